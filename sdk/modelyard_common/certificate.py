"""Keeps the certificate with which the gateway or the operator proves itself to pods."""

import asyncio
import logging
import time
from collections.abc import Callable

import jwt

from modelyard.errors import ClusterError
from modelyard_common.apiserver import ApiServer, path_of
from modelyard_common.backoff import backoff
from modelyard_common.signing import Signer

logger = logging.getLogger(__name__)

CERTIFICATE_SECONDS = 24 * 3600
# A new certificate waits this long for its turn, since pods may not know the key that signed it yet.
SETTLE_SECONDS = 120

# Takes an audience, and gives a token of the sender's ServiceAccount. It blocks, and raises ClusterError.
Mint = Callable[[str], str]


def mint_token(api: ApiServer, namespace: str, account: str, audience: str) -> str:
    path = path_of("v1", "serviceaccounts", namespace, account, "token")
    request = {"spec": {"audiences": [audience], "expirationSeconds": CERTIFICATE_SECONDS}}
    return str(api.request("POST", path, json=request)["status"]["token"])


async def keep_certified(signer: Signer, mint: Mint) -> None:
    failures = 0
    while True:
        try:
            certificate = await asyncio.to_thread(mint, signer.audience)
        except ClusterError as error:
            logger.warning(
                "The API server gives no token, which requireCaller, standby and shared GPUs need: %s", error
            )
            await asyncio.sleep(backoff(failures))
            failures += 1
            continue
        if signer.certificate and not failures:
            await asyncio.sleep(SETTLE_SECONDS)
        signer.certificate, failures = certificate, 0
        expires = jwt.decode(certificate, options={"verify_signature": False})["exp"]
        await asyncio.sleep(max(SETTLE_SECONDS, (expires - time.time()) / 2))
