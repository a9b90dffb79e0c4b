"""The engine's step, with continuous batching: schedule, run, postprocess."""

import logging
import time
from typing import Protocol

from modelyard.resources.schema import Json
from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE
from modelyard_serving.engines.builtin.postprocess import StepOutputs, postprocess
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.builtin.scheduler import Scheduler
from modelyard_serving.engines.builtin.speculation.proposer import Proposer
from modelyard_serving.engines.interface import EngineOutput
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.errors import BadRequestError

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.001


class EngineCore(Protocol):
    """Runs steps. The engine removes a sequence once it has finished, failed or been cancelled."""

    @property
    def max_num_seqs(self) -> int: ...

    @property
    def running(self) -> int: ...

    def add(self, sequence: Sequence) -> None: ...

    def remove(self, sequence: Sequence) -> None: ...

    def step(self) -> StepOutputs: ...

    def reset(self) -> None:
        """Forgets what is cached. The running sequences are prefilled again."""

    def describe(self) -> Json: ...


def _is_fault(result: EngineOutput | Exception) -> bool:
    return isinstance(result, Exception) and not isinstance(result, BadRequestError)


class BatchingCore:
    def __init__(self, runner: ModelRunner, proposer: Proposer | None = None) -> None:
        self.runner, self.max_num_seqs, self._proposer = runner, runner.max_num_seqs, proposer
        self.scheduler = Scheduler(
            runner.kv_cache.num_blocks,
            runner.max_num_batched_tokens,
            runner.max_num_seqs,
            runner.kv_cache.window,
            cached_states=runner.cached_states,
        )

    @property
    def running(self) -> int:
        return len(self.scheduler.running) + len(self.scheduler.paused)

    def add(self, sequence: Sequence) -> None:
        self.scheduler.add(sequence)

    def remove(self, sequence: Sequence) -> None:
        self.scheduler.remove(sequence)

    def step(self) -> StepOutputs:
        if proposer := self._proposer:
            proposer.before_scheduling(self.scheduler)
        if not (chunks := self.scheduler.schedule()):
            # Every sequence is paused, or is waiting for its grammar's token mask.
            time.sleep(IDLE_SECONDS)
            return []
        try:
            output = self.runner.run(proposer.before_running(chunks) if proposer else chunks)
            results = postprocess(output, self.runner.choose)
        except Exception as error:
            logger.exception("A step failed")
            results = [(chunk.sequence, error) for chunk in chunks]
        self.scheduler.roll_back_rejected(chunks)
        if proposer:
            proposer.after_sampling(chunks)
        return self._retry_faults_alone(results)

    def reset(self) -> None:
        self.scheduler.restart(())

    def _retry_faults_alone(self, results: StepOutputs) -> StepOutputs:
        """Reruns each failed sequence alone before failing it, since another's NaN may be the cause."""
        faulty = [sequence for sequence, result in results if _is_fault(result)]
        results = [(one, result) for one, result in results if one.retry_alone or not _is_fault(result)]
        for sequence, _ in results:
            sequence.retry_alone = False
        if faulty:
            self.runner.kv_cache.wipe()
            if self._proposer:
                self._proposer.wipe()
            self.scheduler.restart(faulty)
        return results

    def describe(self) -> Json:
        kv_cache = self.runner.kv_cache
        return {
            "batching": "continuous",
            "cache": {
                "tokens": kv_cache.num_blocks * BLOCK_SIZE,
                "bytes": kv_cache.bytes + self.runner.state_bytes,
                "used_tokens": (kv_cache.num_blocks - self.scheduler.kv_cache.pool.available) * BLOCK_SIZE,
                "preemptions": self.scheduler.preemptions,
            },
            "cpu_kernels": any(layer.has_kernel for layer in kv_cache.layers),
            "compile": self.runner.compile_state,
            "speculation": self._proposer.describe() if self._proposer else {"method": "none"},
        }
