"""What the operator and the gateway agree on to scale a model up from zero."""

import zlib

from pydantic import Field

from modelyard.resources.schema import Schema

# Below the ports that Linux gives to outgoing connections.
WAKE_PORTS = range(10000, 32000)


def wake_port(uid: str) -> int:
    """The activator's port for a ModelDeployment. It goes by port, since Host may lack the namespace."""
    return WAKE_PORTS[zlib.crc32(uid.encode()) % len(WAKE_PORTS)]


class Held(Schema):
    """The requests that one gateway holds, and the targets that it has taken out of their split."""

    # Changes whenever the rest does.
    version: int = 0
    # By the ModelDeployment's uid.
    requests: dict[str, int]
    # By the ModelRoute's uid.
    ejected: dict[str, list[str]] = Field(default_factory=dict)
