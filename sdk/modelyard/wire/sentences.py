"""POST /v1/embeddings, /v1/rerank and /v2/rerank, with the fields of vLLM, TEI, Cohere, Jina and Voyage."""

from itertools import islice
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, WrapValidator, model_validator

from modelyard.resources.schema import Json
from modelyard.wire.base import in_one_sentence, refusal, set_once
from modelyard.wire.openai import Prompt, as_prompts
from modelyard.wire.truncation import TruncationOptions
from modelyard.wire.unknown_fields import MOST_IGNORED, note_ignored

MOST_TEXTS = 2048
# Cohere's values of `truncate`, with the side that each cuts off.
COHERE_SIDES = {"NONE": None, "START": "left", "END": "right"}
ONLY_FLOATS = "Vectors are float32, as numbers or as little-endian base64."
ONLY_TEXT = "Only text is read."
IN_THE_TEXT = "Put it before the text, or name one of the model's prompts in prompt_name."
IN_THE_DEPLOYMENT = "The template belongs to the model."

PromptName = Annotated[str, Field(min_length=1, max_length=256)]


def _as_text(given: object) -> object:
    if not isinstance(given, dict) or "text" not in given:
        return given
    if given.get("image") is not None:
        raise ValueError("has an image, and only text is read")
    for name in islice(given.keys() - {"text", "image", "type"}, MOST_IGNORED):
        note_ignored(name)
    return given["text"]


def _as_inputs(given: object) -> object:
    listed = [given] if isinstance(given, dict) else given
    return as_prompts([_as_text(one) for one in listed] if isinstance(listed, list) else listed)


class SentenceOptions(TruncationOptions):
    """What is left out comes from config.options."""

    field_aliases: ClassVar = {"truncation": "truncate", "truncation_direction": "truncation_side"}
    refused: ClassVar = {
        "add_special_tokens": ("The model's special tokens are always added.", True),
        "padding": ("Padding never reaches the result.", "do_not_pad"),
        "chat_template": (IN_THE_DEPLOYMENT,),
        "prompt": (IN_THE_TEXT, ""),
        "images": (ONLY_TEXT, []),
    }

    prompt_name: PromptName | None = None
    """One of the model's prompts, such as query. Its default one when left out."""

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        # TEI writes Left and Right.
        if isinstance(side := fields.get("truncation_direction"), str):
            fields["truncation_direction"] = side.lower()
        if isinstance(way := fields.get("truncate"), str) and way in COHERE_SIDES:
            fields["truncate"] = way != "NONE"
            if COHERE_SIDES[way]:
                set_once(fields, "truncation_side", COHERE_SIDES[way], "truncate")
        return fields


class EmbeddingOptions(SentenceOptions):
    normalize: bool | None = None
    """Whether a vector is scaled to a length of 1. As the model does when left out."""


class EmbeddingsRequest(EmbeddingOptions):
    ignored: ClassVar = frozenset({"user", "model"})
    field_aliases: ClassVar = SentenceOptions.field_aliases | {
        "task": "input_type",
        "output_dimension": "dimensions",
        "normalized": "normalize",
        "use_activation": "normalize",
        "texts": "input",
        "inputs": "input",
    }
    refused: ClassVar = SentenceOptions.refused | {
        "embed_dtype": (ONLY_FLOATS, "float32"),
        "endianness": (ONLY_FLOATS, "native", "little"),
        "output_dtype": (ONLY_FLOATS, "float"),
        "embedding_types": (ONLY_FLOATS, ["float"]),
        "encoding_type": (ONLY_FLOATS, "float"),
        "instruction": (IN_THE_TEXT, ""),
        "max_tokens": ("Use truncate_prompt_tokens.",),
        "late_chunking": ("Each text is embedded alone.", False),
        "return_multivector": ("Each text gets one vector.", False),
        "return_tokenized_input": ("Only vectors are returned.", False),
        "messages": ("Send the text as input.",),
        "chat_template_kwargs": (IN_THE_DEPLOYMENT, {}),
        "add_generation_prompt": (IN_THE_DEPLOYMENT, False),
        "continue_final_message": (IN_THE_DEPLOYMENT, False),
    }

    input: Annotated[
        list[Prompt],
        Field(min_length=1, max_length=MOST_TEXTS, fail_fast=True),
        WrapValidator(in_one_sentence(f"text, token ids, or a list of 1 to {MOST_TEXTS} of either")),
        BeforeValidator(_as_inputs, json_schema_input_type=Prompt | list[Prompt]),
    ]
    input_type: PromptName | None = None
    """Another name for prompt_name."""
    encoding_format: Literal["float", "base64"] = "float"
    dimensions: int | None = Field(default=None, ge=1)

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        if (kind := fields.pop("embedding_type", "float")) in ("base64", ["base64"]):
            set_once(fields, "encoding_format", "base64", "embedding_type")
        elif kind not in ("float", ["float"]):
            raise refusal("embedding_type", f"not supported. {ONLY_FLOATS}")
        return super()._normalized(fields)

    @model_validator(mode="after")
    def _one_prompt(self) -> Self:
        if self.input_type and self.prompt_name not in (None, self.input_type):
            raise refusal("input_type", "it contradicts prompt_name. Send one of the two")
        return self


class RerankOptions(SentenceOptions):
    instruction: str | None = Field(default=None, max_length=32768)
    """Tells an LLM reranker what makes a document relevant."""
    raw_scores: bool = False
    """Gives each score as log odds, and not from 0 to 1."""
    max_tokens_per_query: int | None = Field(default=None, ge=0)
    """The query is cut to this many tokens, unless it is 0."""
    max_tokens_per_doc: int | None = Field(default=None, ge=0)
    """Each document is cut to this many tokens, unless it is 0."""


class RerankRequest(RerankOptions):
    ignored: ClassVar = frozenset({"user", "model"})
    field_aliases: ClassVar = SentenceOptions.field_aliases | {
        "texts": "documents",
        "top_k": "top_n",
        "return_text": "return_documents",
        "max_doc_length": "max_tokens_per_doc",
    }
    refused: ClassVar = SentenceOptions.refused | {
        "rank_fields": ("Put the fields into each document's text.", ["text"], []),
        "max_chunks_per_doc": ("Split a long document, and send its parts as documents.", 1),
        "relevant_spans": ("Only scores are returned.", {"mode": "disabled"}),
        "return_embeddings": ("Only scores are returned.", False),
    }

    query: Annotated[str, BeforeValidator(_as_text)]
    documents: Annotated[
        list[Annotated[str, BeforeValidator(_as_text)]],
        Field(max_length=MOST_TEXTS, fail_fast=True),
        BeforeValidator(
            lambda one: [one] if isinstance(one, str) else one, json_schema_input_type=str | list[str]
        ),
    ]
    """Strings, or objects with a `text`."""
    top_n: int | None = Field(default=None, ge=0)
    """Returns only the best so many. All when left out or 0."""
    return_documents: bool = False

    @classmethod
    def _normalized(cls, fields: Json) -> Json:
        variables = fields.pop("chat_template_kwargs", {})
        if not isinstance(variables, dict) or variables.keys() - {"instruction"}:
            raise refusal("chat_template_kwargs", "not supported, except for instruction")
        if variables.get("instruction") is not None:
            set_once(fields, "instruction", variables["instruction"], "chat_template_kwargs")
        # vLLM has used these three names for the opposite of `raw_scores`.
        for name in [name for name in ("use_activation", "activation", "softmax") if name in fields]:
            if not isinstance(activates := fields.pop(name), bool):
                raise refusal(name, "must be true or false")
            set_once(fields, "raw_scores", not activates, name)
        return super()._normalized(fields)

    @model_validator(mode="after")
    def _one_prompt(self) -> Self:
        if self.instruction and self.prompt_name:
            raise refusal("instruction", "it replaces the prompt of prompt_name. Send one of the two")
        return self
