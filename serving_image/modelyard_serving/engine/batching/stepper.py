"""One step of the batching engine: schedule, run the model, sample."""

import logging

from torch import Tensor
from transformers import PreTrainedModel

from modelyard.resources.schema import Json
from modelyard_serving.engine.batching.batch import Batch
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS
from modelyard_serving.engine.batching.cache import Cache
from modelyard_serving.engine.batching.layout import lay_out
from modelyard_serving.engine.batching.scheduler import Chunk, Scheduler
from modelyard_serving.engine.batching.stock_model import run_model
from modelyard_serving.engine.compiling.compiled import Compiled
from modelyard_serving.engine.sampling import sample
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.worker import Results

logger = logging.getLogger(__name__)

# The most tokens in a step, and so the longest that a prompt holds up the running streams.
STEP_TOKENS = {"cpu": 256, "cuda": 2048}
MOST_RUNNING = {"cpu": 64, "cuda": 128}


class BatchingStepper:
    def __init__(self, model: PreTrainedModel, cache: Cache) -> None:
        self.model, self.cache, self.device = model, cache, model.device
        self.most_running = MOST_RUNNING[self.device.type]
        self.scheduler = Scheduler(cache.blocks, STEP_TOKENS[self.device.type], self.most_running)
        self.compiled = Compiled()

    @property
    def running(self) -> int:
        return len(self.scheduler.running)

    def describe(self) -> Json:
        cache = {
            "tokens": self.cache.blocks * BLOCK_TOKENS,
            "bytes": self.cache.bytes,
            "used_tokens": (self.cache.blocks - self.scheduler.pool.available) * BLOCK_TOKENS,
            "preemptions": self.scheduler.preemptions,
        }
        kernels = any(layer.has_kernel for layer in self.cache.layers)
        return {
            "batching": "continuous",
            "cache": cache,
            "cpu_kernels": kernels,
            "compile": self.compiled.state,
        }

    def add(self, sequence: Sequence) -> None:
        self.scheduler.add(sequence)

    def remove(self, sequence: Sequence) -> None:
        self.scheduler.remove(sequence)

    def run_eagerly(self, batch: Batch) -> Tensor:
        layers = self.cache.layers
        return run_model(
            self.model,
            batch.tokens,
            batch.positions,
            batch.sampled,
            lambda number, *tensors: layers[number].attend(batch, *tensors),
        )

    def _compute(self, chunks: list[Chunk]) -> Results:
        if computed := self.compiled.run(chunks):
            logits, sampled = computed
        else:
            batch, sampled = lay_out(chunks, self.device)
            logits = self.run_eagerly(batch)
        sequences = [chunk.sequence for chunk in sampled]
        return list(zip(sequences, sample(logits[: len(sequences)], sequences), strict=True))

    def step(self) -> Results:
        chunks = self.scheduler.schedule()
        try:
            results = self._compute(chunks)
        except Exception as error:
            logger.exception("A step failed")
            results = [(chunk.sequence, error) for chunk in chunks]
        faulty = [sequence for sequence, result in results if isinstance(result, Exception)]
        # What failed may be another sequence's doing, or a NaN left in the cache. So a sequence
        # fails only when it does so alone, on a clean cache.
        results = [(one, result) for one, result in results if one.suspect or one not in faulty]
        for sequence, _ in results:
            sequence.suspect = False
        if faulty:
            self.cache.wipe()
            self.scheduler.restart(faulty)
        return results
