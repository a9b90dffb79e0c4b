"""Batches text, and reads prompts with pictures one at a time, by turns on the same model."""

from transformers import PreTrainedModel

from modelyard.resources.schema import Json
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.worker import Results, Stepper


class TwoLanes:
    def __init__(self, model: PreTrainedModel, stock_attention: str, batch: Stepper, serial: Stepper) -> None:
        self._config, self._stock_attention = model.config.get_text_config(), stock_attention
        self._batch, self._serial = batch, serial
        self._batched = 0
        self.most_running = batch.most_running + serial.most_running

    @property
    def running(self) -> int:
        return self._batch.running + self._serial.running

    def describe(self) -> Json:
        return self._batch.describe()

    def _lane(self, sequence: Sequence) -> Stepper:
        return self._serial if sequence.generation.pictures else self._batch

    def add(self, sequence: Sequence) -> None:
        self._batched += not sequence.generation.pictures
        self._lane(sequence).add(sequence)

    def remove(self, sequence: Sequence) -> None:
        self._batched -= not sequence.generation.pictures
        self._lane(sequence).remove(sequence)

    def step(self) -> Results:
        results = self._batch.step() if self._batched else []
        if self._serial.running:
            ours, self._config._attn_implementation = self._config._attn_implementation, self._stock_attention
            results += self._serial.step()
            self._config._attn_implementation = ours
        return results
