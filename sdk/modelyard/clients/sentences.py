"""The routes of textRewriter, embedding, rerank and classification."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from modelyard.clients.calls import Call
from modelyard.wire.classification import Classification, Classified


@dataclass(frozen=True)
class Ranked:
    index: int
    relevance_score: float
    document: str


def rewrite(text: str, **options: object) -> Call[str]:
    """Returns the model's rewrite of a text. `options` include max_new_tokens and num_beams."""
    return Call("/rewrite", {"text": text, **options}, lambda content: from_json(content)["text"])


def embed(texts: str | Iterable[str], **options: object) -> Call[NDArray[np.float32]]:
    """A vector for one text, or a row for each of several. `options` include dimensions and truncate."""

    def read(content: bytes) -> NDArray[np.float32]:
        coded = (one["embedding"] for one in from_json(content)["data"])
        rows = np.stack([np.frombuffer(base64.b64decode(one), "<f4") for one in coded])
        return rows[0] if isinstance(texts, str) else rows

    given = texts if isinstance(texts, str) else list(texts)
    return Call("/v1/embeddings", {**options, "input": given, "encoding_format": "base64"}, read)


def rerank(query: str, documents: Iterable[str], **options: object) -> Call[list[Ranked]]:
    """The documents with their scores, best first. `options` include top_n and truncate."""
    listed = [documents] if isinstance(documents, str) else list(documents)

    def read(content: bytes) -> list[Ranked]:
        results = from_json(content)["results"]
        return [Ranked(one["index"], one["relevance_score"], listed[one["index"]]) for one in results]

    return Call("/v1/rerank", {"query": query, "documents": listed, **options}, read)


def classify(texts: str | Iterable[str], **options: object) -> Call[list[Classified]]:
    """For each text, its likeliest label and every label's score. `options` include truncate."""
    body = {**options, "input": texts if isinstance(texts, str) else list(texts)}
    return Call("/classify", body, lambda content: Classification.model_validate_json(content).data)
