"""For models whose images cannot be batched: alternates batched text steps with serial image steps."""

from transformers import PreTrainedModel

from modelyard.resources.schema import Json
from modelyard_serving.engines.builtin.core import EngineCore
from modelyard_serving.engines.builtin.postprocess import StepOutputs
from modelyard_serving.engines.sequence import Sequence


class MixedCore:
    def __init__(
        self, model: PreTrainedModel, own_attention: str, batch: EngineCore, serial: EngineCore
    ) -> None:
        self._config, self._own_attention = model.config.get_text_config(), own_attention
        self._batch, self._serial = batch, serial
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

    def step(self) -> StepOutputs:
        results = self._batch.step() if self._batched else []
        if self._serial.running:
            ours, self._config._attn_implementation = self._config._attn_implementation, self._own_attention
            results += self._serial.step()
            self._config._attn_implementation = ours
        return results
