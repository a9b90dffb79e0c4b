"""Generates for one sequence at a time, with the model's own cache."""

import inspect
from collections import deque

import torch
from transformers import PreTrainedModel
from transformers.utils.generic import ModelOutput

from modelyard.resources.schema import Json
from modelyard_serving.engine.sampling import sample
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.worker import Results
from modelyard_serving.text.generation import Step

# What transformers' models call their cache, by family.
CACHE_NAMES = ("cache", "state")


def cache_of(output: ModelOutput) -> dict[str, object]:
    return {name: output[name] for name in CACHE_NAMES if name in output}


class SerialStepper:
    most_running = 1

    def __init__(self, model: PreTrainedModel, why: str, wants_compile: bool) -> None:
        self.model, self._why = model, why
        self._compile = "failed: only a model that is batched can be compiled" if wants_compile else "off"
        self._queue: deque[Sequence] = deque()
        self._cache: dict[str, object] = {}
        takes_limit = "logits_to_keep" in inspect.signature(model.forward).parameters
        self._options = {"use_cache": True, **({"logits_to_keep": 1} if takes_limit else {})}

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

    def _advance(self, sequence: Sequence) -> Step | Exception:
        # A model that gives no cache back reads everything again.
        unread = sequence.tokens[sequence.computed if self._cache else 0 :]
        output = self.model(torch.tensor([unread], device=self.model.device), **self._cache, **self._options)
        self._cache = cache_of(output)
        sequence.computed = len(sequence.tokens)
        return sample(output.logits[:, -1], [sequence])[0]

    def step(self) -> Results:
        sequence = self._queue[0]
        try:
            return [(sequence, self._advance(sequence))]
        except Exception as error:
            return [(sequence, error)]
