"""The built-in engine's sleep, wake and probe. All three run on the engine's thread, between steps."""

from collections.abc import Collection

from modelyard.wire.sampling import Sampling
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.core import BatchingCore, EngineCore
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.interface import PROBE_LOGPROBS, PROBE_TOKENS, EngineOutput, EngineRequest
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.models.offloading import Weights


def probe(core: EngineCore, paused: Collection[Sequence] = ()) -> list[float]:
    """Runs a prefill and a decode, with no other sequence in their steps."""
    # The bias fixes the first token, so that the decode always has the same input.
    sampling = Sampling(seed=0, logit_bias={PROBE_TOKENS[0]: 100})
    own = Sequence(EngineRequest(PROBE_TOKENS, 2, sampling, frozenset(), top_logprobs=PROBE_LOGPROBS))
    logprobs: list[float] = []
    for sequence in paused:
        sequence.yields = True
    core.add(own)
    while own.num_output_tokens < 2:
        for _, result in core.step():
            if not isinstance(result, EngineOutput):
                raise result
            logprobs += (logprob for _, logprob in (result.score.top_logprobs if result.score else ()))
    core.remove(own)
    for sequence in paused:
        sequence.yields = False
    return logprobs


class Standby:
    def __init__(self, spec: ServingSpec, core: EngineCore, runners: list[ModelRunner]) -> None:
        self._spec, self._core, self._runners = spec, core, runners
        self._weights = Weights([memory for runner in runners for memory in runner.cache_memory])

    def sleep(self) -> None:
        # Only the batching core has all that its sequences need in the runners' caches.
        is_in_use = isinstance(self._core, BatchingCore) and self._core.running > 0
        are_kept = [runner.release_cache(is_in_use=is_in_use) for runner in self._runners]
        if not all(are_kept):
            self._core.reset()
        self._weights.sleep()

    def wake_up(self) -> None:
        self._weights.wake_up()
        for runner in self._runners:
            runner.restore_cache()
            if runner.compile_state == "ready":
                runner.compile(self._spec)

    def probe(self, paused: Collection[Sequence]) -> list[float]:
        logprobs = probe(self._core, paused)
        for runner in self._runners:
            runner.after_probe()
        return logprobs
