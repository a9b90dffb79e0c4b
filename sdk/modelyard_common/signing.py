"""Proves to a pod that a request is the gateway's or the operator's, with no Secret.

The sender makes a key pair when it starts. It has the API server sign a token for its ServiceAccount, whose
audience is the public key. That token is a certificate, and opens nothing. With the private key, the sender
then signs a short-lived token for each pod, which no other pod takes.
"""

import base64
import time
from collections.abc import Collection
from contextlib import suppress

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from modelyard.resources.schema import Json

AUDIENCE_PREFIX = "modelyard.dev/key/"
ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
TOKEN_SECONDS = 600
# How far the clocks of two nodes may differ.
LEEWAY_SECONDS = 60


def public_keys(key_set: Json) -> list[jwt.PyJWK]:
    """The keys of a JWK set that can verify a signature. A symmetric key would let anyone sign."""
    with suppress(jwt.PyJWTError):
        return [one for one in jwt.PyJWKSet.from_dict(key_set).keys if one.algorithm_name in ALGORITHMS]
    return []


def keys_for(token: str, keys: Collection[jwt.PyJWK]) -> list[jwt.PyJWK]:
    id_ = jwt.get_unverified_header(token).get("kid")
    return [one for one in keys if id_ in (None, one.key_id)]


def verified_claims(token: str, keys: Collection[jwt.PyJWK], audience: str | None) -> Json:
    """Raises PyJWTError unless one of the keys signed the token, and it is current."""
    for key in keys_for(token, keys):
        with suppress(jwt.InvalidSignatureError, jwt.InvalidAlgorithmError):
            return jwt.decode(
                token,
                key,
                ALGORITHMS,
                {"require": ["exp", "sub"], "verify_aud": audience is not None},
                audience=audience,
                leeway=LEEWAY_SECONDS,
            )
    raise jwt.InvalidSignatureError("none of its issuer's keys has signed it")


def pod_audience(namespace: str, address: str) -> str:
    return f"{namespace}/{address}"


class Signer:
    def __init__(self) -> None:
        self._key = Ed25519PrivateKey.generate()
        # The audience to ask the API server for, and the token that it gives.
        self.audience = (
            AUDIENCE_PREFIX + base64.urlsafe_b64encode(self._key.public_key().public_bytes_raw()).decode()
        )
        self.certificate = ""
        self._tokens: dict[str, str] = {}
        self._signed_at = 0.0

    def proof(self, audience: str) -> str:
        if time.time() > self._signed_at + TOKEN_SECONDS / 2:
            self._tokens, self._signed_at = {}, time.time()
        if audience not in self._tokens:
            claims = {"aud": audience, "exp": int(self._signed_at) + TOKEN_SECONDS}
            self._tokens[audience] = jwt.encode(claims, self._key, "EdDSA")
        return f"{self.certificate} {self._tokens[audience]}"


def proven_sender(proof: str, keys: Collection[jwt.PyJWK], audience: str) -> tuple[str, float] | None:
    """The ServiceAccount that made the proof for this audience, and until when the proof holds."""
    certificate, _, token = proof.partition(" ")
    with suppress(jwt.PyJWTError, ValueError, LookupError):
        claims = verified_claims(certificate, keys, None)
        [named] = claims["aud"]
        if named.startswith(AUDIENCE_PREFIX):
            key = Ed25519PublicKey.from_public_bytes(
                base64.urlsafe_b64decode(named.removeprefix(AUDIENCE_PREFIX))
            )
            own = jwt.decode(token, key, ["EdDSA"], audience=audience, leeway=LEEWAY_SECONDS)
            return claims["sub"], min(claims["exp"], own["exp"]) + LEEWAY_SECONDS
    return None
