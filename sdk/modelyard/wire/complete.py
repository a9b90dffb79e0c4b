"""POST /complete."""

from typing import Literal

from pydantic import BaseModel

from modelyard.wire.messages import Conversation
from modelyard.wire.sampling import Sampling, Temperature, TokenCount, TopK, TopP, Usage
from modelyard.wire.structured_outputs import Choices, StructuredOutputs
from modelyard.wire.tools import ToolCall

FinishReason = Literal["stop", "length", "tool_calls", "content_filter"]


class CompleteRequest(Sampling, StructuredOutputs, Conversation):
    adapter: str | None = None
    max_new_tokens: TokenCount = 16384
    """Lowered to what fits."""
    truncate: bool = False
    """Keeps up to half of maxTotalTokens for the reply, at the cost of the prompt's start."""
    choices: Choices = []
    """The reply's content is exactly one of these."""
    temperature: Temperature = 0.7
    top_p: TopP = 0.9
    top_k: TopK = 50


class CompleteLine(BaseModel):
    content: str = ""
    thinking: str = ""
    tool_calls: list[ToolCall] = []
    finish_reason: FinishReason | None = None


class LastCompleteLine(CompleteLine):
    usage: Usage
    truncated_prompt_tokens: int
