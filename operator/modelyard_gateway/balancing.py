"""Prefix-aware routing: picks the replica whose prefix cache has the prompt, unless it is much busier."""

import hashlib
import math
import random
from collections.abc import Collection

from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard_gateway.replicas import Replica

# A replica gets no more requests for its prefixes at LOAD_FACTOR times the mean load, plus SLACK.
LOAD_FACTOR, SLACK = 1.25, 1
PREFIX_LENGTH = 256


def _text_of(message: object) -> object:
    """The text of a message, without the details that change from turn to turn.

    Agents move `cache_control` to the newest message, and write the same text as a string or a block.
    """
    if not isinstance(content := message.get("content") if isinstance(message, dict) else message, list):
        return [content]
    return [part.get("text", part) if isinstance(part, dict) else part for part in content]


def _key(start: list[object]) -> bytes:
    return hashlib.sha256(to_json(start)).digest()


def conversation_of(document: Json, path: str) -> bytes | None:
    """A key that all turns of one chat share: the hash of the messages up to the first user message."""
    # The Responses API has its messages in `input`, where embeddings have their texts.
    messages = document.get("messages") or (path.endswith("/responses") and document.get("input"))
    messages = [{"content": messages}] if isinstance(messages, str) else messages
    if not (isinstance(messages, list) and messages and isinstance(messages[0], dict)):
        return None
    turns = (
        number
        for number, one in enumerate(messages, 1)
        if isinstance(one, dict) and one.get("role") == "user"
    )
    return _key(list(map(_text_of, messages[: next(turns, 1)])))


def prompt_prefix_of(document: Json) -> bytes | None:
    prompt = document.get("prompt")
    return _key([prompt[:PREFIX_LENGTH]]) if isinstance(prompt, str | list) else None


def choose(replicas: Collection[Replica], prefix: bytes | None) -> Replica:
    if prefix is None:
        return min(replicas, key=lambda one: (one.in_flight, random.random()))
    most = math.ceil(LOAD_FACTOR * sum(one.in_flight for one in replicas) / len(replicas)) + SLACK
    # Rendezvous hashing: all gateways agree, and adding or removing a replica moves few prefixes.
    return max(
        (one for one in replicas if one.in_flight < most),
        key=lambda one: hashlib.sha256(prefix + str(one.origin).encode()).digest(),
    )
