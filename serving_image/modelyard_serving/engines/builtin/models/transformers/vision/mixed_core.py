"""For models whose images cannot be batched: alternates batched text steps with serial image steps."""

from modelyard.resources.schema import Json
from modelyard_serving.engines.builtin.core import EngineCore
from modelyard_serving.engines.builtin.models.transformers.attention import PagedAttention
from modelyard_serving.engines.builtin.postprocess import StepOutputs
from modelyard_serving.engines.sequence import Sequence


class MixedCore:
    def __init__(self, attention: PagedAttention, batch: EngineCore, serial: EngineCore) -> None:
        self._attention, self._batch, self._serial = attention, batch, serial
        self._batched = 0
        self.max_num_seqs = batch.max_num_seqs + serial.max_num_seqs

    @property
    def running(self) -> int:
        return self._batch.running + self._serial.running

    def describe(self) -> Json:
        return self._batch.describe()

    def _core_for(self, sequence: Sequence) -> EngineCore:
        return self._serial if sequence.request.images else self._batch

    def add(self, sequence: Sequence) -> None:
        self._batched += not sequence.request.images
        self._core_for(sequence).add(sequence)

    def remove(self, sequence: Sequence) -> None:
        self._batched -= not sequence.request.images
        self._core_for(sequence).remove(sequence)

    def reset(self) -> None:
        self._batch.reset()
        self._serial.reset()

    def step(self) -> StepOutputs:
        results = []
        for core, has_work in ((self._batch, self._batched), (self._serial, self._serial.running)):
            if has_work:
                self._attention.switch(is_paged=core is self._batch)
                results += core.step()
        return results
