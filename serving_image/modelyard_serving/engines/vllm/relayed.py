"""A request that is relayed to vLLM. vLLM cannot pause one, so it is aborted and later continued."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from modelyard_serving.engines.interface import EngineOutput, EngineRequest, Listener
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.engines.vllm.wire import LOWEST_TEMPERATURE
from modelyard_serving.errors import TooSlowError

# The most unread logprobs to buffer for a paused reply that cannot be continued.
# Each token counts once, and once more for each of its top logprobs.
MAX_SCORES_WHILE_PAUSED = 4096


def can_continue(request: EngineRequest) -> bool:
    """Whether a new request can continue the reply. It would reset a grammar, penalty counts or a seed."""
    sampling = request.sampling
    is_seeded = sampling.seed is not None and sampling.temperature >= LOWEST_TEMPERATURE
    return not (request.matcher or sampling.presence_penalty or sampling.frequency_penalty or is_seeded)


class RelayedRequest:
    """Implements RequestHandle. `peers` are all requests in vLLM, which runs `max_num_seqs` at once."""

    task: asyncio.Task[None]

    def __init__(
        self,
        request: EngineRequest,
        listener: Listener,
        priority: int,
        peers: set["RelayedRequest"],
        max_num_seqs: int,
    ) -> None:
        self.sequence, self.listener, self.priority = Sequence(request), listener, priority
        self._peers, self._max_num_seqs = peers, max_num_seqs
        self.resumed = asyncio.Event()
        self.resumed.set()
        self._paused_at = 0
        # True once the last token has come, and only vLLM's count of cached tokens is still to come.
        self.is_whole = False
        self._may_run = asyncio.Event()
        self._may_run.set()
        self._running: asyncio.Timeout | None = None

    def set_yielding(self, yields: bool) -> None:
        """For a flex request. One that has begun and cannot be continued only has the lowest priority."""
        (self._may_run.clear if yields else self._may_run.set)()
        self.check_yielding()

    def check_yielding(self) -> None:
        """Call it after new tokens too. They can come between the order to yield and its effect."""
        can_stop = can_continue(self.sequence.request) or not self.sequence.num_output_tokens
        if self._running and not self._running.expired():
            must_yield = can_stop and not (self.is_whole or self._may_run.is_set())
            self._running.reschedule(0 if must_yield else None)

    async def unless_yielding(
        self, generate: Callable[[], Awaitable[EngineOutput | None]]
    ) -> EngineOutput | None:
        """Runs `generate` once the request may run. Gives None if it had to yield before its end."""
        while not self._may_run.is_set():
            await self._may_run.wait()
        try:
            async with asyncio.timeout(None) as self._running:
                return await generate()
        except TimeoutError:
            if self._running and self._running.expired():
                return None
            raise
        finally:
            self._running = None

    def cancel(self) -> None:
        self.listener = lambda _: None
        self.task.cancel()

    def pause(self) -> None:
        self._paused_at = self.sequence.num_output_tokens
        self.resumed.clear()

    def resume(self) -> None:
        self.resumed.set()

    def has_started(self) -> bool:
        """vLLM reports nothing before the first token, so until then this guesses from the queue order."""
        if self.sequence.num_output_tokens:
            return True
        if not self._may_run.is_set():
            return False
        place = (self.priority, self.sequence.arrival)
        ahead = sum(
            one.sequence.num_output_tokens > 0 or (one.priority, one.sequence.arrival) < place
            for one in self._peers
        )
        return ahead < self._max_num_seqs

    def cached_tokens(self) -> int:
        """Always 0, since vLLM reports the cached tokens only at the end of a reply."""
        return 0

    def must_abort(self) -> bool:
        """Whether to abort now and continue later. A paused reply that cannot continue fails eventually."""
        if self.resumed.is_set():
            return False
        request = self.sequence.request
        if can_continue(request):
            return True
        unread = self.sequence.num_output_tokens - self._paused_at
        if unread * (1 + (request.top_logprobs or 0)) > MAX_SCORES_WHILE_PAUSED:
            raise TooSlowError("This stream was read too slowly, and vLLM cannot pause its reply.")
        return False

    def rest(self) -> EngineRequest:
        """The request for the tokens that are still to come."""
        request, made = self.sequence.request, self.sequence.num_output_tokens
        if not made:
            return request
        min_tokens = max(0, request.sampling.min_tokens - made)
        return replace(
            request,
            prompt=self.sequence.tokens,
            output_tokens=(),
            max_new_tokens=request.max_new_tokens - made,
            sampling=request.sampling.model_copy(update={"min_tokens": min_tokens}),
        )
