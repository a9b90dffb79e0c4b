"""The fallback for a model that cannot be batched: one sequence at a time, in the model's own cache."""

import inspect
import time

import torch

from modelyard.resources.schema import Json
from modelyard_serving.admission.turns import Turns
from modelyard_serving.engines.builtin.models.transformers.model import TransformersModel
from modelyard_serving.engines.builtin.models.transformers.vision.image_inputs import RawImages
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput, StepOutputs, postprocess
from modelyard_serving.engines.builtin.runner.base import ModelRunner
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.models.pretrained import cache_of

# Each row of logits is as wide as the vocabulary, so prompt logprobs take several passes.
MAX_LOGITS_ROWS = 512


class SerialCore:
    max_num_seqs = 1

    def __init__(self, runner: ModelRunner, model: TransformersModel, why: str) -> None:
        self.runner, self._model, self._module, self._why = runner, model, model.module, why
        self._queue: list[Sequence] = []
        self._turns = Turns[Sequence]()
        # The sequence that the cache belongs to.
        self._current: Sequence | None = None
        self._cache: dict[str, object] = {}
        self._takes_limit = "logits_to_keep" in inspect.signature(self._module.forward).parameters

    @property
    def running(self) -> int:
        return min(1, len(self._queue))

    def describe(self) -> Json:
        return {"batching": "serial", "why_serial": self._why, "compile": "off"}

    def add(self, sequence: Sequence) -> None:
        self._queue.append(sequence)

    def remove(self, sequence: Sequence) -> None:
        if sequence is self._current:
            self._current, self._cache = None, {}
        self._queue.remove(sequence)

    def reset(self) -> None:
        self._current, self._cache = None, {}

    def _advance(self, sequence: Sequence) -> StepOutputs:
        request, first = sequence.request, sequence.first_logits_position
        wanted = range(first, min(first + MAX_LOGITS_ROWS, len(sequence.tokens)))
        # Without a cache, the prefill starts again from the first token.
        tokens = torch.tensor(
            [sequence.tokens[sequence.num_computed_tokens if self._cache else 0 : wanted.stop]],
            device=self._module.device,
        )
        inputs = self._cache | ({"logits_to_keep": len(wanted)} if self._takes_limit else {})
        if not self._cache:
            if isinstance(request.images, RawImages):
                inputs |= request.images.inputs(tokens)
            # Qwen's vision models would otherwise reuse the previous prompt's position offset.
            if hasattr(self._module.base_model, "rope_deltas"):
                self._module.base_model.rope_deltas = None  # type: ignore[assignment]
        with self._model.adapters.for_all(request.adapter), self._model.last_hidden_states() as states:
            output = self._module(tokens, use_cache=True, **inputs)
        self._cache = cache_of(output) if wanted.stop == len(sequence.tokens) else {}
        sequence.num_computed_tokens = wanted.stop
        rows = slice(-len(wanted), None)
        hidden_states = states[-1][rows] if request.wants_hidden_state else None
        chunk = Chunk(sequence, wanted.start, wanted.stop)
        return postprocess(
            ModelRunnerOutput([chunk], output.logits[0, rows], hidden_states), self.runner.choose
        )

    def step(self) -> StepOutputs:
        if (sequence := self._current) is None or sequence.paused:
            if not (heads := self._turns.heads(one for one in self._queue if not one.paused)):
                return []
            self._turns.take(sequence := heads[0])
            self._current, self._cache = sequence, {}
            sequence.started_at = sequence.started_at or time.monotonic()
        try:
            return self._advance(sequence)
        except Exception as error:
            return [(sequence, error)]
