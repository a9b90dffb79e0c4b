"""Verifies ServiceAccount tokens and OIDC tokens against their issuers' published keys."""

import asyncio
import logging
import math
import ssl
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

import aiohttp
import jwt

from modelyard.errors import ClusterError
from modelyard.resources.schema import Json
from modelyard_common.apiserver import ApiServer
from modelyard_common.signing import keys_for, public_keys, verified_claims
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.settings import Oidc

logger = logging.getLogger(__name__)

AUDIENCE = "modelyard"
DISCOVERY_PATH = "/.well-known/openid-configuration"
ACCOUNT_PREFIX = "system:serviceaccount:"
# Keys are read again after this long, and for a token with an unknown key after the shorter time.
FRESH_SECONDS, RETRY_SECONDS = 60, 2
FETCH_SECONDS = 5

# Gives an issuer's name and its JWK set.
Fetch = Callable[[], Awaitable[tuple[str, Json]]]


async def fetch_from_cluster(api: ApiServer) -> tuple[str, Json]:
    """The discovery document's own address for the keys may not be reachable from a pod."""
    discovery = await asyncio.to_thread(api.request, "GET", DISCOVERY_PATH, timeout=FETCH_SECONDS)
    return discovery["issuer"], await asyncio.to_thread(api.signing_keys)


async def fetch_from_issuer(oidc: Oidc) -> tuple[str, Json]:
    tls = ssl.create_default_context()
    if oidc.ca_bundle:
        tls.load_verify_locations(cadata=oidc.ca_bundle)
    async with aiohttp.ClientSession(raise_for_status=True, trust_env=True) as session:

        async def get(url: str) -> Json:
            async with session.get(url, ssl=tls) as response:
                return dict(await response.json(content_type=None))

        discovery = await get(oidc.issuer.rstrip("/") + DISCOVERY_PATH)
        if discovery["issuer"].rstrip("/") != oidc.issuer.rstrip("/"):
            raise ValueError(f"it calls itself {discovery['issuer']}")
        return discovery["issuer"], await get(discovery["jwks_uri"])


class Issuer:
    """An issuer's keys. While it is down, the last ones hold."""

    def __init__(self, title: str, fetch: Fetch) -> None:
        self.title, self._fetch = title, fetch
        self.name: str | None = None
        self._keys: list[jwt.PyJWK] = []
        self._tried_at, self._is_down = -math.inf, False
        self._reading: asyncio.Task[None] | None = None

    async def _read(self) -> None:
        try:
            async with asyncio.timeout(FETCH_SECONDS):
                name, key_set = await self._fetch()
            self.name, self._keys, self._is_down = name, public_keys(key_set), False
        except (
            ClusterError,
            aiohttp.ClientError,
            OSError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
        ) as error:
            self._is_down = True
            logger.warning("Reading the keys of %s failed: %r", self.title, error)
        finally:
            self._tried_at, self._reading = time.monotonic(), None

    async def claims(self, token: str, audience: str) -> Json:
        """Raises PyJWTError for a bad token, and a 503 if only the issuer could say."""
        is_known = bool(keys_for(token, self._keys))
        if not self._reading and time.monotonic() > self._tried_at + (
            FRESH_SECONDS if is_known else RETRY_SECONDS
        ):
            self._reading = asyncio.create_task(self._read())
        if self._reading and not is_known:
            await asyncio.shield(self._reading)
        if self._is_down and not keys_for(token, self._keys):
            raise GatewayError(
                503, f"The token cannot be checked, since {self.title} does not give its keys."
            )
        claims = verified_claims(token, self._keys, audience)
        if claims.get("iss") != self.name:
            raise jwt.InvalidIssuerError(f"its issuer is not {self.name}")
        return claims


@dataclass(frozen=True)
class Bearer:
    """Whom a token names."""

    subject: str
    # The entries of a ModelCaller that would admit it, in tiers. An earlier tier wins.
    credentials: list[list[str]]


class Tokens:
    def __init__(self, cluster: Fetch, oidc: Oidc | None) -> None:
        self._cluster, self._oidc = Issuer("the API server", cluster), oidc
        self._provider = Issuer(oidc.issuer, partial(fetch_from_issuer, oidc)) if oidc else None

    def _issuer_of(self, claims: Json) -> Issuer | None:
        if str(claims.get("sub")).startswith(ACCOUNT_PREFIX) and "kubernetes.io" in claims:
            return self._cluster
        is_providers = self._oidc and str(claims.get("iss")).rstrip("/") == self._oidc.issuer.rstrip("/")
        return self._provider if is_providers else None

    def is_token(self, key: bytes) -> bool:
        """Whether the key claims to be a token of one of the issuers."""
        try:
            return self._issuer_of(jwt.decode(key, options={"verify_signature": False})) is not None
        except jwt.PyJWTError:
            return False

    async def bearer(self, key: bytes) -> Bearer:
        """Call it only if `is_token`. Raises a GatewayError that says what is wrong with the token."""
        issuer = self._issuer_of(jwt.decode(key, options={"verify_signature": False}))
        audience = self._oidc.audience if self._oidc and issuer is self._provider else AUDIENCE
        assert issuer
        try:
            claims = await issuer.claims(key.decode(), audience)
        except jwt.PyJWTError as error:
            is_for_others = isinstance(error, jwt.InvalidAudienceError)
            cause = f"its audience must be {audience}" if is_for_others else str(error)[:200].rstrip(".")
            raise GatewayError(401, f"The token is refused: {cause}.", code="invalid_api_key") from None
        if issuer is self._cluster:
            namespace, _, name = claims["sub"].removeprefix(ACCOUNT_PREFIX).partition(":")
            return Bearer(claims["sub"], [[f"serviceaccount:{namespace}/{one}"] for one in (name, "*")])
        assert self._oidc
        groups = claims.get(self._oidc.groups_claim)
        listed = groups if isinstance(groups, list) else [groups]
        return Bearer(claims["sub"], [[f"group:{one}" for one in listed if isinstance(one, str)]])
