"""Finds the ModelCallers that a client's keys and tokens belong to."""

import hashlib
from datetime import UTC, datetime

from modelyard.resources.model_caller import KEY_PREFIX
from modelyard_gateway.callers.directory import Identity
from modelyard_gateway.callers.tokens import Tokens
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.clients import Client
from modelyard_gateway.errors import GatewayError


class ExpiredError(GatewayError):
    def __init__(self, identity: Identity, expires: datetime) -> None:
        super().__init__(
            401, f"The key {identity.key} expired at {expires.isoformat()}.", code="invalid_api_key"
        )
        self.identity = identity


def _refusal(message: str) -> GatewayError:
    return GatewayError(401, message, code="invalid_api_key")


class Authenticator:
    def __init__(self, catalog: Catalog, tokens: Tokens) -> None:
        self._catalog, self._tokens = catalog, tokens

    def _is_callers(self, key: bytes) -> bool:
        digest = hashlib.sha256(key).hexdigest()
        return (
            key.startswith(KEY_PREFIX.encode())
            or self._tokens.is_token(key)
            or any(one.by_key(digest) for one in self._catalog.directories())
        )

    def has_credential(self, client: Client) -> bool:
        """Whether the client has sent what is, or was, any ModelCaller's. No pod may see that."""
        return any(map(self._is_callers, client.keys))

    async def _of_key(self, key: bytes, namespace: str) -> list[Identity]:
        if found := self._catalog.directory(namespace).by_key(hashlib.sha256(key).hexdigest()):
            if (expires := found[0].expires) and expires <= datetime.now(UTC):
                raise ExpiredError(found[0], expires)
            return found
        if not self._tokens.is_token(key):
            return []
        bearer = await self._tokens.bearer(key)
        directory = self._catalog.directory(namespace)
        if found := [one for tier in bearer.credentials for one in directory.by_token(bearer.subject, *tier)]:
            return found
        raise _refusal(
            f"The token of {bearer.subject[:200]} is good, but no ModelCaller of {namespace} lists it."
        )

    async def identities(self, client: Client, namespace: str) -> list[Identity] | GatewayError:
        """The callers that the client is, in the order in which they are charged. Or else why it is none."""
        if not (client.is_external or self._catalog.directory(namespace).callers):
            return _refusal(
                f"This needs a ModelCaller's key, and the namespace {namespace} has no ModelCaller."
            )
        if not client.keys:
            return _refusal("Send a ModelCaller's key in the header Authorization: Bearer KEY.")
        refusal = _refusal("This key is no ModelCaller's. It may have been revoked.")
        for key in client.keys:
            try:
                if found := await self._of_key(key, namespace):
                    return found
            except GatewayError as error:
                refusal = error
        return refusal
