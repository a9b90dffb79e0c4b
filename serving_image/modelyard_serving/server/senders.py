"""Checks the proof that a request is the gateway's, or the operator's."""

import time
from functools import lru_cache, partial

from modelyard_common.launch import Trust
from modelyard_common.signing import proven_sender, public_keys

MOST_PROOFS = 256


class Senders:
    def __init__(self) -> None:
        self._trust: Trust | None = None

    def is_proven(self, trust: Trust, proof: str, audience: str) -> bool:
        if trust is not self._trust:
            self._trust = trust
            self._sender = lru_cache(MOST_PROOFS)(partial(proven_sender, keys=public_keys(trust.keys)))
        sender, until = self._sender(proof, audience=audience) or ("", 0)
        return sender == trust.sender and until >= time.time()
