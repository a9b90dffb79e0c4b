"""Identifies the sender of a request, as far as the gateway can without asking a pod."""

from dataclasses import dataclass
from typing import Self

from aiohttp import web

from modelyard.wire.base import KEY_HEADER, keys_in


@dataclass(frozen=True)
class Client:
    # True if the request came to the port that the chart's Ingress and HTTPRoute lead to.
    is_external: bool
    address: str
    keys: tuple[bytes, ...]
    # The ModelCaller's uid, once the client is known to be one.
    caller: str | None = None

    @classmethod
    def of(cls, request: web.Request, *, is_external: bool = False) -> Self:
        keys = keys_in(request.headers.get("Authorization", ""), request.headers.get(KEY_HEADER, ""))
        return cls(is_external, request.remote or "", tuple(keys))
