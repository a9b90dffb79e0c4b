"""POST /rewrite."""

from typing import Literal

from pydantic import BaseModel, Field

from modelyard.wire.sampling import Temperature, TokenCount, TopP
from modelyard.wire.truncation import TruncationOptions


class RewriteOptions(TruncationOptions):
    """What is left out comes from config.options, or else from the model's generation config."""

    max_new_tokens: TokenCount | None = None
    """If the model has no limit of its own either, as many as the deployment's maxTotalTokens."""
    min_new_tokens: int | None = Field(default=None, ge=0, lt=2**31)
    num_beams: int | None = Field(default=None, ge=1, le=16)
    length_penalty: float | None = Field(default=None, ge=-10, le=10)
    early_stopping: bool | None = None
    no_repeat_ngram_size: int | None = Field(default=None, ge=0, le=64)
    encoder_no_repeat_ngram_size: int | None = Field(default=None, ge=0, le=64)
    repetition_penalty: float | None = Field(default=None, ge=0.01, le=100)
    do_sample: bool | None = None
    """When left out, it is on if temperature, top_p or top_k is set."""
    temperature: Temperature | None = None
    top_p: TopP | None = None
    top_k: int | None = Field(default=None, ge=0, lt=2**31)
    seed: int | None = Field(default=None, ge=0, lt=2**63)
    src_lang: str | None = Field(default=None, max_length=32)
    """For a model of many languages: the text's, by the model's own code, such as eng_Latn."""
    tgt_lang: str | None = Field(default=None, max_length=32)
    """And the reply's."""


class RewriteRequest(RewriteOptions):
    text: str = Field(max_length=1_000_000)
    """With its task prefix, if the model wants one."""


class Rewritten(BaseModel):
    text: str
    # `length` if max_new_tokens cut the reply. An app that changes the reply may not know.
    finish_reason: Literal["stop", "length"] | None = None
