"""Turns a function that describes a call into a client method with the same signature and docstring."""

import inspect
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import update_wrapper
from typing import Any, Concatenate, ParamSpec, TypeVar

from modelyard.clients.base import AsyncClient, Client
from modelyard.clients.calls import Call, Result, Stream

Arguments = ParamSpec("Arguments")
Method = TypeVar("Method", bound=Callable[..., Any])


def _named_as(describe: Callable[..., object], method: Method) -> Method:
    update_wrapper(method, describe)
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(method)["__signature__"] = inspect.Signature([own, *inspect.signature(describe).parameters.values()])
    return method


def blocking(describe: Callable[Arguments, Call[Result]]) -> Callable[Concatenate[Client, Arguments], Result]:
    def method(self: Client, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.call(describe(*args, **kwargs))

    return _named_as(describe, method)


def awaited(
    describe: Callable[Arguments, Call[Result]],
) -> Callable[Concatenate[AsyncClient, Arguments], Coroutine[Any, Any, Result]]:
    async def method(self: AsyncClient, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await self.call(describe(*args, **kwargs))

    return _named_as(describe, method)


def iterated(
    describe: Callable[Arguments, Stream[Result]],
) -> Callable[Concatenate[Client, Arguments], Generator[Result, None, None]]:
    return _named_as(describe, lambda self, /, *args, **kwargs: self.stream(describe(*args, **kwargs)))


def iterated_async(
    describe: Callable[Arguments, Stream[Result]],
) -> Callable[Concatenate[AsyncClient, Arguments], AsyncGenerator[Result, None]]:
    return _named_as(describe, lambda self, /, *args, **kwargs: self.stream(describe(*args, **kwargs)))


def joined(
    describe: Callable[Arguments, Stream[Result]], join: Callable[[list[Result]], Result]
) -> Callable[Concatenate[Client, Arguments], Result]:
    def method(self: Client, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return join(list(self.stream(describe(*args, **kwargs))))

    return _named_as(describe, method)


def joined_async(
    describe: Callable[Arguments, Stream[Result]], join: Callable[[list[Result]], Result]
) -> Callable[Concatenate[AsyncClient, Arguments], Coroutine[Any, Any, Result]]:
    async def method(self: AsyncClient, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return join([record async for record in self.stream(describe(*args, **kwargs))])

    return _named_as(describe, method)
