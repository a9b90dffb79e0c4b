"""One step of the batching engine: schedule, run the model, sample."""

import logging

from torch import Tensor
from transformers import PreTrainedModel

from modelyard.resources.schema import Json
from modelyard_serving.engine.adapters.applying import Adapters
from modelyard_serving.engine.batching.batch import Batch
from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS
from modelyard_serving.engine.batching.cache import Cache
from modelyard_serving.engine.batching.layout import lay_out
from modelyard_serving.engine.batching.scheduler import Chunk, Scheduler
from modelyard_serving.engine.batching.stock_model import run_model
from modelyard_serving.engine.compiling.compiled import Compiled
from modelyard_serving.engine.outputs import conclude, last_hidden_states
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.vision.in_batch import needs_picture_inputs, picture_inputs
from modelyard_serving.engine.worker import Results
from modelyard_serving.errors import BadRequestError

logger = logging.getLogger(__name__)

# The most tokens in a step, and so the longest that a prompt holds up the running streams.
STEP_TOKENS = {"cpu": 256, "cuda": 2048}
MOST_RUNNING = {"cpu": 64, "cuda": 128}


def _needs_extras(chunks: list[Chunk]) -> bool:
    """A compiled step takes nothing but tokens, and gives nothing but logits."""
    generations = ((chunk.sequence.generation, chunk) for chunk in chunks)
    return needs_picture_inputs(chunks) or any(
        one.adapter or (one.wants_state and chunk.is_last) for one, chunk in generations
    )


def _wanted(chunks: list[Chunk]) -> list[tuple[Sequence, range]]:
    return [(chunk.sequence, chunk.wanted) for chunk in chunks]


class BatchingStepper:
    def __init__(self, model: PreTrainedModel, adapters: Adapters, cache: Cache) -> None:
        self._adapters = adapters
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

    def run_eagerly(self, batch: Batch, **inputs: object) -> Tensor:
        layers = self.cache.layers
        return run_model(
            self.model,
            batch.tokens,
            batch.positions,
            batch.sampled,
            lambda number, *tensors: layers[number].attend(batch.on(layers[number].heads.card), *tensors),
            **inputs,
        )

    def _compute_with_extras(self, chunks: list[Chunk]) -> Results:
        batch, ordered = lay_out(chunks, self.device)
        names = [
            chunk.sequence.generation.adapter for chunk in ordered for _ in range(chunk.start, chunk.end)
        ]
        names += names[-1:] * (batch.tokens.shape[1] - len(names))
        with self._adapters.for_each(names, batch.sampled), last_hidden_states(self.model) as states:
            logits = self.run_eagerly(batch, **picture_inputs(self.model, batch, ordered))
        wants_states = any(chunk.sequence.generation.wants_state for chunk in chunks)
        return conclude(_wanted(ordered), logits, states[-1][batch.sampled] if wants_states else None)

    def _compute(self, chunks: list[Chunk]) -> Results:
        if _needs_extras(chunks):
            return self._compute_with_extras(chunks)
        if computed := self.compiled.run(chunks):
            logits, ordered = computed
        else:
            batch, ordered = lay_out(chunks, self.device)
            logits = self.run_eagerly(batch)
        return conclude(_wanted(ordered), logits)

    def step(self) -> Results:
        chunks = self.scheduler.schedule()
        try:
            results = self._compute(chunks)
        except Exception as error:
            logger.exception("A step failed")
            results = [(chunk.sequence, error) for chunk in chunks]
        faulty = [
            one
            for one, result in results
            if isinstance(result, Exception) and not isinstance(result, BadRequestError)
        ]
        # What failed may be another sequence's doing, or a NaN left in the cache. So a sequence
        # fails only when it does so alone, on a clean cache.
        results = [(one, result) for one, result in results if one.suspect or one not in faulty]
        for sequence, _ in results:
            sequence.suspect = False
        if faulty:
            self.cache.wipe()
            self.scheduler.restart(faulty)
        return results
