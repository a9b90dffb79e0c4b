"""Tells valid API keys from made-up ones without reading Secrets. The pods still check every key."""

import asyncio
import hashlib
from collections import OrderedDict, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus

import aiohttp

from modelyard.resources.sources import ApiKeysRef
from modelyard.wire.base import KEY_HEADER
from modelyard_common.waking import key_hash
from modelyard_gateway.clients import Client
from modelyard_gateway.replicas import Replica
from modelyard_gateway.resources import Model

MOST_KEYS_OF_A_SECRET = 4096
# With this many hashes queued for one Secret, a further key counts as unknown and is not hashed.
MOST_WAITING_HASHES = 8
ANSWER_SECONDS = 2

# An API key Secret and its namespace. Several models may share one Secret.
Secret = tuple[str, ApiKeysRef | None]


def _digest(client: Client) -> bytes:
    return hashlib.sha256(b"\0".join(client.keys)).digest()


class KnownKeys:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session, self._thread = session, ThreadPoolExecutor(1, "key-hashes")
        # The accepted keys and the running hash checks of each Secret, by the key's digest.
        self._accepted: dict[Secret, OrderedDict[bytes, None]] = defaultdict(OrderedDict)
        self._checks: dict[Secret, dict[bytes, asyncio.Task[None]]] = defaultdict(dict)

    def note(self, model: Model, client: Client, *, is_accepted: bool) -> None:
        """Records whether a pod accepts the client's key."""
        if not model.checks_keys:
            return
        accepted = self._accepted[model.namespace, model.secret]
        accepted.pop(digest := _digest(client), None)
        if is_accepted:
            accepted[digest] = None
        if len(accepted) > MOST_KEYS_OF_A_SECRET:
            accepted.popitem(last=False)

    def caller(self, model: Model, client: Client) -> object:
        """Identifies a ModelCaller by its uid, and others by their key's digest or else their address.

        All unverified keys count as one caller, None.
        """
        if model.secret is None:
            return client.caller or client.address
        digest = _digest(client)
        return digest if digest in self._accepted.get((model.namespace, model.secret), ()) else None

    async def _check_hashes(self, model: Model, client: Client) -> None:
        assert model.secret
        run = asyncio.get_running_loop().run_in_executor
        try:
            hashes = await asyncio.gather(
                *(run(self._thread, key_hash, key, model.secret) for key in client.keys)
            )
        finally:
            del self._checks[model.namespace, model.secret][_digest(client)]
        if not model.key_hashes.isdisjoint(hashes):
            self.note(model, client, is_accepted=True)

    async def is_good(self, model: Model, client: Client) -> bool:
        """Whether a pod has accepted the client's key, or the key's hash is in the model's status."""
        if model.key_hashes and self.caller(model, client) is None:
            checks, digest = self._checks[model.namespace, model.secret], _digest(client)
            if digest not in checks and len(checks) < MOST_WAITING_HASHES:
                checks[digest] = asyncio.create_task(self._check_hashes(model, client))
            if digest in checks:
                await asyncio.shield(checks[digest])
        return self.caller(model, client) is not None

    async def ask(self, model: Model, client: Client, replica: Replica) -> None:
        headers = {
            name: prefix + key.decode()
            for (name, prefix), key in zip(
                ((KEY_HEADER, ""), ("Authorization", "Bearer ")), client.keys, strict=False
            )
        }
        with suppress(aiohttp.ClientError, TimeoutError, ValueError):
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                self._session.get(
                    replica.origin / "v1/models", headers=headers, allow_redirects=False
                ) as answer,
            ):
                if answer.status in (HTTPStatus.OK, HTTPStatus.UNAUTHORIZED):
                    self.note(model, client, is_accepted=answer.status == HTTPStatus.OK)
