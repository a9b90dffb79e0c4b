"""A route's request and how its answer is read, with no I/O, so that both kinds of client share it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from modelyard.resources.schema import Json

Result = TypeVar("Result")


@dataclass(frozen=True)
class Call(Generic[Result]):
    path: str
    # With none, it is a GET.
    body: Json | None
    read: Callable[[bytes], Result]


@dataclass(frozen=True)
class Stream(Generic[Result]):
    path: str
    body: Json
    read: Callable[[bytes], Result]
    # From the number of records so far, and the latest.
    is_whole: Callable[[int, Result | None], bool]
