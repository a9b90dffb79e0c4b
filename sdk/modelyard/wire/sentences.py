"""POST /v1/embeddings, /v1/rerank and /v2/rerank."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field, WrapValidator

from modelyard.wire.base import Body, in_one_sentence
from modelyard.wire.openai import Prompt, as_prompts

MOST_TEXTS = 2048


class SentenceOptions(Body):
    """What is left out comes from config.options."""

    truncate: bool = False
    """Cuts a text that is too long for the model, which is otherwise refused."""
    prompt_name: str | None = None
    """One of the model's own prompts, such as query. Its default one when left out."""


class EmbeddingsRequest(SentenceOptions):
    ignored: ClassVar = frozenset({"user", "model"})

    input: Annotated[
        list[Prompt],
        Field(min_length=1, max_length=MOST_TEXTS, fail_fast=True),
        WrapValidator(in_one_sentence(f"text, token ids, or a list of 1 to {MOST_TEXTS} of either")),
        BeforeValidator(as_prompts, json_schema_input_type=Prompt | list[Prompt]),
    ]
    encoding_format: Literal["float", "base64"] = "float"
    dimensions: int | None = Field(default=None, ge=1)


def _as_text(document: object) -> object:
    return document["text"] if isinstance(document, dict) and "text" in document else document


class RerankRequest(SentenceOptions):
    ignored: ClassVar = frozenset({"user", "model"})

    query: str
    documents: list[Annotated[str, BeforeValidator(_as_text)]] = Field(max_length=MOST_TEXTS, fail_fast=True)
    """Strings, or objects with a `text`."""
    top_n: int | None = Field(default=None, ge=1)
    return_documents: bool = False


class CohereRerankRequest(RerankRequest):
    max_tokens_per_doc: int | None = Field(default=None, ge=1)
    """Each document is cut to this many tokens, and to what the model takes."""
