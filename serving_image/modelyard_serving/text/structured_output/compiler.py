"""Compiles a grammar without holding up the event loop or the engine."""

import asyncio
import contextlib
import random
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE
from collections import OrderedDict
from functools import lru_cache

import numpy as np
from llguidance import LLMatcher, LLParserLimits, LLTokenizer

from modelyard.quantities import MIB
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.turns import FairSemaphore
from modelyard_serving.errors import BadRequestError, TooLargeError
from modelyard_serving.text.structured_output import grammar_check
from modelyard_serving.text.structured_output.matcher import Excess, GuidanceMatcher, cannot_enforce

LONGEST_GRAMMAR = MIB // 2
CHECK_SECONDS = 20
MAX_CONCURRENT_CHECKS = 2
CACHED_CHECKS = 64
LIMITS = LLParserLimits(verbose_errors=False)
# An ordinary grammar takes a fiftieth of TRIAL_SECONDS for this many masks, and a costly one far longer.
TRIAL_TOKENS, TRIAL_SECONDS = 64, 1


class GrammarCompiler:
    def __init__(self, vocabulary: LLTokenizer, refuses_slow_masks: bool = False) -> None:
        """`refuses_slow_masks` is for vLLM, whose every step waits for its slowest mask."""
        self._vocabulary, self._refuses_slow_masks = vocabulary, refuses_slow_masks
        self._is_slow = lru_cache(CACHED_CHECKS)(lambda grammar, _salt: self._has_slow_masks(grammar))
        self._checks = FairSemaphore(MAX_CONCURRENT_CHECKS)
        self._passed: OrderedDict[tuple[str | None, ...], str] = OrderedDict()

    async def _run_check(self, text: str, param: str, *arguments: str) -> str:
        command = [sys.executable, "-P", grammar_check.__file__, *arguments]
        process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                output, _ = await process.communicate(text.encode())
        except TimeoutError:
            raise cannot_enforce(param, f"compiling it takes over {CHECK_SECONDS} s") from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
        if process.returncode:
            is_explained = process.returncode == grammar_check.REFUSED
            raise cannot_enforce(
                param, output.decode() if is_explained else "it is too large, or nested too deeply"
            )
        return output.decode()

    async def _try(self, text: str, param: str, *arguments: str) -> str:
        if len(text) > LONGEST_GRAMMAR:
            message = (
                f"{param} makes a grammar of {len(text):,} characters, and the limit is {LONGEST_GRAMMAR:,}."
            )
            raise TooLargeError(message, param)
        if (key := (request_usage().caller.cache_salt, text, *arguments)) not in self._passed:
            async with self._checks:
                if key not in self._passed:
                    self._passed[key] = await self._run_check(text, param, *arguments)
        self._passed.move_to_end(key)
        while len(self._passed) > CACHED_CHECKS:
            self._passed.popitem(last=False)
        return self._passed[key]

    async def takes(self, grammar: str) -> bool:
        try:
            await self.compile(grammar, "")
        except (BadRequestError, TooLargeError):
            return False
        return True

    async def as_lark(self, grammar: str, param: str) -> str:
        return await self._try(grammar, param, "convert")

    def _matcher(self, grammar: str) -> tuple[LLMatcher, Excess]:
        matcher = LLMatcher(self._vocabulary, grammar, log_level=0, limits=LIMITS)
        # Computing the first mask shows whether any text matches at all.
        began, _ = time.thread_time(), matcher.compute_bitmask()
        return matcher, Excess(time.thread_time() - began)

    def _has_slow_masks(self, grammar: str) -> bool:
        """Times the grammar's masks by following it with random tokens."""
        chance, deadline = random.Random(0), time.thread_time() + TRIAL_SECONDS
        matcher, _ = self._matcher(grammar)
        for _ in range(TRIAL_TOKENS):
            allowed = np.flatnonzero(np.frombuffer(matcher.compute_logit_bias(), np.uint8))
            if matcher.is_stopped() or time.thread_time() > deadline:
                break
            matcher.consume_token(int(allowed[chance.randrange(len(allowed))]))
        return time.thread_time() > deadline

    async def compile(self, grammar: str, param: str) -> GuidanceMatcher:
        await self._try(grammar, param)
        matcher, excess = await asyncio.to_thread(self._matcher, grammar)
        if matcher.is_error():
            raise cannot_enforce(param, matcher.get_error())
        salt = request_usage().caller.cache_salt
        if self._refuses_slow_masks and await asyncio.to_thread(self._is_slow, grammar, salt):
            raise cannot_enforce(param, "following it is so slow that vLLM's other replies would wait")
        return GuidanceMatcher(grammar, matcher, param, excess)
