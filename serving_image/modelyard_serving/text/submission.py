"""Submits one request to the engine for a caller, and counts its tokens as they are made."""

from dataclasses import replace

from modelyard_serving.admission.callers import RequestUsage
from modelyard_serving.engines.interface import Engine, EngineOutput, EngineRequest, Listener


class Submission:
    def __init__(
        self,
        engine: Engine,
        usage: RequestUsage,
        request: EngineRequest,
        listener: Listener,
        *,
        counts_prompt: bool = True,
    ) -> None:
        """Submits the request. `counts_prompt` is False for further replies to the same prompt."""
        self._usage, self._listener = usage, listener
        self.prompt_tokens = len(request.prompt) if counts_prompt else 0
        self.cached_tokens = 0
        self._has_counted_prompt = self.has_ended = False
        own = replace(
            request, caller=usage.caller.name, priority=usage.priority, cache_salt=usage.caller.cache_salt
        )
        self.handle = engine.submit(own, self._take)

    def _count(self, cached: int, generated: int) -> None:
        """Counts the prompt once, and the cached tokens whenever the engine reports them."""
        prompt = 0 if self._has_counted_prompt else self.prompt_tokens
        newly_cached = max(0, min(cached, self.prompt_tokens) - self.cached_tokens)
        self._has_counted_prompt, self.cached_tokens = True, self.cached_tokens + newly_cached
        self._usage.count(prompt, newly_cached, generated)

    def _take(self, output: EngineOutput | Exception) -> None:
        if isinstance(output, Exception):
            self.cancel()
        else:
            if not self._has_counted_prompt:
                self._usage.note_started(output.started_at)
                self._usage.note_first_token()
            self._count(output.cached_tokens, output.token is not None)
            self.has_ended = output.finish is not None
        self._listener(output)

    def cancel(self) -> None:
        """Cancels the request. Its prompt still counts if the engine had started on it."""
        if self.has_ended:
            return
        self.has_ended = True
        if self.prompt_tokens and self.handle.has_started():
            self._count(self.handle.cached_tokens(), 0)
        self.handle.cancel()
