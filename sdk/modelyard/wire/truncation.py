"""What happens to a text that is too long for an embedder, a reranker, a classifier or a rewriter."""

from typing import Literal

from pydantic import Field

from modelyard.wire.base import Body


class TruncationOptions(Body):
    truncate: bool = False
    """Cuts a text that is too long for the model, which is otherwise refused."""
    truncate_prompt_tokens: int | None = Field(default=None, ge=-1, lt=2**31)
    """Cuts each input to this many tokens. With -1 or 0, to what the model takes."""
    truncation_side: Literal["left", "right"] | None = None
    """The side that is cut off. The tokenizer's own when left out, which is mostly the right."""
