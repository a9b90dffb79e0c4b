"""A reply's token masks. A costly grammar's masks are computed off the engine's thread."""

import re
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

from llguidance import LLMatcher

from modelyard_serving.errors import BadRequestError

# CPU seconds. Any mask may take USUAL_SECONDS. Once a request's excess over that passes SLOW_SECONDS, its
# masks leave the engine's thread, and at MOST_SECONDS the request fails.
USUAL_SECONDS, SLOW_SECONDS, MOST_SECONDS = 0.002, 0.05, 20

_SLOW_MASKS = ThreadPoolExecutor(1, "masks")


def cannot_enforce(param: str, cause: str) -> BadRequestError:
    # Strips the positions and excerpts, which refer to our generated grammar and not the caller's input.
    cause = re.sub(r"^(at )?\d+\(\d+\): |\n +\d+ \|(?s:.*)|<non-verbose/>", "", cause)
    cause = cause.replace("NoExtensionBias", "no text matches it").partition(" Enable '")[0]
    return BadRequestError(f"{param} cannot be enforced: {' '.join(cause.split())[:400]}", param)


@dataclass
class Excess:
    """The mask time of one request's replies beyond USUAL_SECONDS each. Quick masks reduce it again."""

    seconds: float = 0


class GuidanceMatcher:
    """Implements GrammarMatcher. Use it only on the engine's thread."""

    def __init__(self, grammar: str, start: LLMatcher, param: str, excess: Excess) -> None:
        self.grammar, self._start, self._param, self._excess = grammar, start, param, excess
        self._next: Future[bytes] | None = None

    def another(self) -> "GuidanceMatcher":
        return GuidanceMatcher(self.grammar, self._start, self._param, self._excess)

    @cached_property
    def _matcher(self) -> LLMatcher:
        return self._start.deep_copy()

    @property
    def is_slow(self) -> bool:
        return self._excess.seconds > SLOW_SECONDS

    def _mask(self) -> bytes:
        if self._excess.seconds > MOST_SECONDS:
            raise cannot_enforce(self._param, f"following it takes over {MOST_SECONDS} s")
        began, mask = time.thread_time(), self._matcher.compute_logit_bias()
        self._excess.seconds = max(0, self._excess.seconds + time.thread_time() - began - USUAL_SECONDS)
        if self._matcher.is_error():
            raise cannot_enforce(self._param, self._matcher.get_error())
        return mask

    def _begun(self) -> Future[bytes]:
        if self._next is None and self.is_slow:
            self._next = _SLOW_MASKS.submit(self._mask)
        elif self._next is None:
            self._next = Future()
            try:
                self._next.set_result(self._mask())
            except BadRequestError as error:
                self._next.set_exception(error)
        return self._next

    def prepare(self) -> bool:
        return self._begun().done()

    def allowed(self) -> bytes:
        # A mask that was not prepared is computed here, so it never queues behind other requests' slow masks.
        return self._next.result() if self._next else self._mask()

    def accept(self, token: int) -> None:
        self._next = None
        self._matcher.consume_token(token)
