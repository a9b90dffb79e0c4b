"""Counts a hosted reply's tokens by the provider's reports, and estimates those that it never reports."""

import math

from pydantic_core import to_json

from modelyard_serving.admission.callers import RequestUsage
from modelyard_serving.hosted.request import HostedRequest
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.replies import TokenUsage, usage_of

BYTES_PER_TOKEN = 4
IMAGE_TOKENS = 1000


def _tokens(size: int) -> int:
    return math.ceil(size / BYTES_PER_TOKEN)


def estimate_prompt(hosted: HostedRequest) -> int:
    turns = hosted.turns
    parts = [part for turn in turns for part in turn.parts]
    parts += [part for turn in turns for result in turn.results for part in result.parts]
    texts = [part for part in parts if isinstance(part, str)]
    arguments = [call.arguments for turn in turns for call in turn.calls]
    others = [one for one in (hosted.system, arguments, hosted.request.tools, hosted.schema) if one]
    return _tokens(len(to_json([*texts, *others]))) + IMAGE_TOKENS * (len(parts) - len(texts))


class TokenCount:
    """The token count of one reply."""

    def __init__(self, usage: RequestUsage, estimated_prompt: int) -> None:
        self._usage, self._estimated_prompt = usage, estimated_prompt
        self.total = usage_of(0, 0, 0)
        self._reply_bytes, self.is_final = 0, False

    def report(self, total: TokenUsage) -> None:
        """Counts what is new in a provider's report, which gives the totals so far."""
        before = self.total
        prompt = max(total.prompt_tokens, before.prompt_tokens)
        completion = max(total.completion_tokens, before.completion_tokens)
        cached_before = before.prompt_tokens_details.cached_tokens
        cached = max(total.prompt_tokens_details.cached_tokens, cached_before)
        self.total = usage_of(prompt, completion, cached, total.reasoning_tokens, total.cache_write_tokens)
        self._usage.count(
            prompt - before.prompt_tokens, cached - cached_before, completion - before.completion_tokens
        )

    def add(self, delta: Delta) -> None:
        """Reserves an estimate of the delta's tokens, since the provider may report them only at the end."""
        text = "".join([delta.content, delta.thinking, *(piece.arguments for piece in delta.pieces)])
        before, self._reply_bytes = self._reply_bytes, self._reply_bytes + len(text.encode(errors="replace"))
        self._usage.reserve(_tokens(self._reply_bytes) - _tokens(before))
        # A service with OpenAI's API may never report.
        self.is_final = delta.finish is not None and self.total.prompt_tokens > 0

    def end(self) -> None:
        """Counts an estimate if the reply ends before the provider's last report, as it is still billed."""
        if not self.is_final:
            self.is_final, prompt = True, self.total.prompt_tokens or self._estimated_prompt
            estimate = {"prompt_tokens": prompt, "completion_tokens": _tokens(self._reply_bytes)}
            self.report(self.total.model_copy(update=estimate))
