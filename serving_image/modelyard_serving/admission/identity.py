"""How a reply names its model: by a name that the caller can send back, and by a fingerprint."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

RESOURCE_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")


@dataclass(frozen=True)
class Identity:
    fingerprint: str | None = None
    # The ModelDeployment's name, if the request came through the gateway.
    deployment: str | None = None
    # The ModelRoute's name, if the request came through one. The target may be in another namespace.
    route: str | None = None
    # The first label of the Host header. At a model's own URL, that is the ModelDeployment's name.
    service: str | None = None

    def name(self, model: str, adapter: str | None = None) -> str:
        if self.route:
            return self.route
        if self.deployment is None:
            return adapter or model
        return f"{self.deployment}:{adapter}" if adapter else self.deployment


_current: ContextVar[Identity] = ContextVar("identity")


def identity() -> Identity:
    """The current request's identity. A streaming response must read it before the stream starts."""
    return _current.get(Identity())


@contextmanager
def answering_as(fingerprint: str | None, deployment: str, route: str, host: str) -> Iterator[None]:
    service = host.partition(".")[0].partition(":")[0]
    names = (name if RESOURCE_NAME.fullmatch(name) else None for name in (deployment, route, service))
    token = _current.set(Identity(fingerprint, *names))
    try:
        yield
    finally:
        _current.reset(token)
