"""What the operator and the gateway agree on to scale a model up from zero."""

import hashlib
import zlib

from pydantic import Field

from modelyard.resources.schema import Schema
from modelyard.resources.sources import ApiKeysRef

# Below the ports that Linux gives to outgoing connections.
WAKE_PORTS = range(10000, 32000)


def wake_port(uid: str) -> int:
    """The activator's port that a ModelDeployment gets if it is free. Host may lack the namespace."""
    return WAKE_PORTS[zlib.crc32(uid.encode()) % len(WAKE_PORTS)]


def key_hash(key: bytes, secret: ApiKeysRef) -> str:
    """Tells a sleeping model's key from a made-up one. Slow, so that it is no help in guessing a weak key."""
    salt = f"{secret.name}/{secret.key or ''}".encode()
    return hashlib.scrypt(key, salt=salt, n=2**11, r=8, p=1, dklen=4).hex()


class Held(Schema):
    """The models that one gateway needs a pod of, and the targets that it has taken out of their split."""

    # Changes whenever the rest does.
    version: int = 0
    # By the ModelDeployment's uid: how many are held. With 0, a request has come and has not waited.
    requests: dict[str, int]
    # The uids of those that were called with a key which is not known to be good.
    unverified: list[str] = Field(default_factory=list)
    # By the ModelRoute's uid.
    ejected: dict[str, list[str]] = Field(default_factory=dict)
