"""POST /complete."""

from typing import ClassVar, Literal

from pydantic import BaseModel

from modelyard.resources.schema import Json
from modelyard.wire.messages import Messages
from modelyard.wire.sampling import Sampling, Temperature, TokenCount, TopK, TopP, Usage

FinishReason = Literal["stop", "length"]


class CompleteRequest(Sampling):
    unsupported: ClassVar = {"tools": ([],), "choices": ([],)}

    messages: Messages
    max_new_tokens: TokenCount = 16384
    """Lowered to what fits. Up to half of maxTotalTokens is guaranteed, at the cost of the prompt's start."""
    temperature: Temperature = 0.7
    top_p: TopP = 0.9
    top_k: TopK = 50


class CompleteLine(BaseModel):
    content: str = ""
    thinking: str = ""
    tool_calls: list[Json] = []
    finish_reason: FinishReason | None = None


class LastCompleteLine(CompleteLine):
    usage: Usage
    truncated_prompt_tokens: int
