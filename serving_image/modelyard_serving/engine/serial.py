"""Generates for one sequence at a time, with the model's own cache."""

import inspect
from collections import deque

import torch
from transformers import PreTrainedModel
from transformers.utils.generic import ModelOutput

from modelyard.resources.schema import Json
from modelyard_serving.engine.adapters.applying import Adapters
from modelyard_serving.engine.outputs import conclude, last_hidden_states
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.vision.pictures import RawPictures
from modelyard_serving.engine.worker import Results

# What transformers' models call their cache, by family.
CACHE_NAMES = ("cache", "state")
# Each scored token has a whole vocabulary of logits, so a long prompt is scored in several passes.
MOST_SCORED = 512


def cache_of(output: ModelOutput) -> dict[str, object]:
    return {name: output[name] for name in CACHE_NAMES if name in output}


class SerialStepper:
    most_running = 1

    def __init__(self, model: PreTrainedModel, adapters: Adapters, why: str, wants_compile: bool) -> None:
        self.model, self._adapters, self._why = model, adapters, why
        self._compile = "failed: only a model that is batched can be compiled" if wants_compile else "off"
        self._queue: deque[Sequence] = deque()
        self._cache: dict[str, object] = {}
        self._takes_limit = "logits_to_keep" in inspect.signature(model.forward).parameters

    @property
    def running(self) -> int:
        return min(1, len(self._queue))

    def describe(self) -> Json:
        return {"batching": "serial", "why_serial": self._why, "compile": self._compile}

    def add(self, sequence: Sequence) -> None:
        self._queue.append(sequence)

    def remove(self, sequence: Sequence) -> None:
        if sequence is self._queue[0]:
            self._cache = {}
        self._queue.remove(sequence)

    def _advance(self, sequence: Sequence) -> Results:
        generation, first = sequence.generation, sequence.first_wanted
        wanted = range(first, min(first + MOST_SCORED, len(sequence.tokens)))
        # With no cache, everything is read again.
        tokens = torch.tensor(
            [sequence.tokens[sequence.computed if self._cache else 0 : wanted.stop]], device=self.model.device
        )
        inputs = self._cache | ({"logits_to_keep": len(wanted)} if self._takes_limit else {})
        if not self._cache:
            if isinstance(generation.pictures, RawPictures):
                inputs |= generation.pictures.inputs(tokens)
            # Qwen's vision models keep the last prompt's offset of positions.
            if hasattr(self.model.base_model, "rope_deltas"):
                self.model.base_model.rope_deltas = None  # type: ignore[assignment]
        with self._adapters.for_all(generation.adapter), last_hidden_states(self.model) as states:
            output = self.model(tokens, use_cache=True, **inputs)
        self._cache = cache_of(output) if wanted.stop == len(sequence.tokens) else {}
        sequence.computed = wanted.stop
        rows = slice(-len(wanted), None)
        return conclude(
            [(sequence, wanted)], output.logits[0, rows], states[-1][rows] if generation.wants_state else None
        )

    def step(self) -> Results:
        sequence = self._queue[0]
        try:
            return self._advance(sequence)
        except Exception as error:
            return [(sequence, error)]
