"""A route's request and how to read its response. It does no I/O, so blocking and async clients share it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from modelyard.resources.schema import Json

Result = TypeVar("Result")


@dataclass(frozen=True)
class Call(Generic[Result]):
    path: str
    # A call with no body is a GET.
    body: Json | None
    read: Callable[[bytes], Result]


@dataclass(frozen=True)
class Stream(Generic[Result]):
    path: str
    body: Json
    read: Callable[[bytes], Result]
    # Whether the stream is complete, given the number of records so far and the latest one.
    is_whole: Callable[[int, Result | None], bool]
