"""How a reply names its model: by a name that the caller can send back, and by a fingerprint."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from modelyard_serving.admission.journal import Journal

RESOURCE_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")


@dataclass
class Identity:
    fingerprint: str | None = None
    # The ModelDeployment's name, if the request came through the gateway.
    deployment: str | None = None
    # The ModelRoute's name, if the request came through one. The target may be in another namespace.
    route: str | None = None
    # The first label of the Host header. At a model's own URL, that is the ModelDeployment's name.
    service: str | None = None

    # The adapter that the gateway asks for, and then the one that answers.
    adapter: str | None = None

    journal: Journal = field(default_factory=Journal)

    def name_adapter(self, name: str, fingerprint: str) -> None:
        self.adapter = name
        self.fingerprint = self.fingerprint and f"{self.fingerprint}-{name}-{fingerprint}"

    def name(self, model: str) -> str:
        if self.route:
            return self.route
        if self.deployment is None:
            return self.adapter or model
        return f"{self.deployment}:{self.adapter}" if self.adapter else self.deployment


_current: ContextVar[Identity] = ContextVar("identity")


def identity() -> Identity:
    """The current request's identity. A streaming response must read it before the stream starts."""
    return _current.get(None) or Identity()


@contextmanager
def answering_as(
    fingerprint: str | None, adapter: str, deployment: str, route: str, host: str
) -> Iterator[Identity]:
    service = host.partition(".")[0].partition(":")[0]
    names = (name if RESOURCE_NAME.fullmatch(name) else None for name in (deployment, route, service))
    token = _current.set(own := Identity(fingerprint, adapter=adapter or None))
    own.deployment, own.route, own.service = names
    try:
        yield own
    finally:
        _current.reset(token)
