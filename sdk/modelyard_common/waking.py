"""What the operator and the gateway agree on to scale a model up from zero."""

import hashlib
import zlib

from pydantic import Field

from modelyard.resources.schema import Schema
from modelyard.resources.sources import ApiKeysRef

# The activator's ports. They lie below the ephemeral ports that Linux gives to outgoing connections.
WAKE_PORTS = range(10000, 32000)


def wake_port(uid: str) -> int:
    """A ModelDeployment's preferred port on the activator.

    The port identifies the model, since the Host header may lack the namespace.
    """
    return WAKE_PORTS[zlib.crc32(uid.encode()) % len(WAKE_PORTS)]


def key_hash(key: bytes, secret: ApiKeysRef) -> str:
    """A hash by which the gateway knows a sleeping model's key. It is slow, to resist guessing weak keys."""
    salt = f"{secret.name}/{secret.key or ''}".encode()
    return hashlib.scrypt(key, salt=salt, n=2**11, r=8, p=1, dklen=4).hex()


class Held(Schema):
    """One gateway's report: the models for which it needs a pod, and the targets that it has ejected."""

    # Changes whenever any other field does.
    version: int = 0
    # The held requests, by the ModelDeployment's uid. 0 means that a request came and did not wait.
    requests: dict[str, int]
    # The uids of the ModelDeployments that were called with an unverified key.
    unverified: list[str] = Field(default_factory=list)
    # The ids of the ejected targets, by the ModelRoute's uid.
    ejected: dict[str, list[str]] = Field(default_factory=dict)
