"""What Whisper adds to transformers' `generate`: a forced prefix, log probabilities and cancelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache, LogitsProcessor
from transformers.modeling_outputs import BaseModelOutput

from modelyard_serving.admission.batch_queue import CancelCheck
from modelyard_serving.errors import nan_error


@dataclass(frozen=True)
class EncodedWindows:
    """The encoder's output, and each decoder layer's keys and values of it, which are costly to compute."""

    states: Tensor
    layers: list[tuple[Tensor, Tensor]]

    def __getitem__(self, number: int) -> "EncodedWindows":
        own = [(keys[number, None], values[number, None]) for keys, values in self.layers]
        return EncodedWindows(self.states[number, None], own)

    def inputs(self, beams: int = 1) -> dict[str, Any]:
        """The arguments for a new pass of the model."""
        cross = DynamicCache()
        for number, (keys, values) in enumerate(self.layers):
            # An update with no frames makes the layer, which then shares the tensors instead of copying them.
            cross.update(keys[:, :, :0], values[:, :, :0], number)
            layer: Any = cross.layers[number]
            layer.keys, layer.values = keys, values
        if beams > 1:
            cross.batch_repeat_interleave(beams)
        return {
            "encoder_outputs": BaseModelOutput(self.states),
            "cache": EncoderDecoderCache(DynamicCache(), cross),
        }


class StepCheck(LogitsProcessor):
    """Raises if the client has disconnected, or if the logits are NaN."""

    def __init__(self, check_cancelled: CancelCheck) -> None:
        self._check_cancelled = check_cancelled

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Any:
        self._check_cancelled()
        if scores.isnan().any():
            raise nan_error()
        return scores


class Suppressed(LogitsProcessor):
    """The config's suppressed tokens. transformers would search the vocabulary for them in each step."""

    def __init__(self, config: Any, begin: int, vocabulary: int) -> None:
        always, at_begin = (
            [token for token in one or () if 0 <= token < vocabulary]
            for one in (config.suppress_tokens, config.begin_suppress_tokens)
        )
        self._always, self._first, self._begin = always, always + at_begin, begin

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Any:
        scores[:, self._first if input_ids.shape[1] == self._begin else self._always] = -torch.inf
        return scores


class ForcedPrefixes(LogitsProcessor):
    """Forces each window's text to begin with its prefix. Prefixes in the input would need equal lengths."""

    def __init__(self, prefixes: Sequence[Sequence[int]], begin: int) -> None:
        self._prefixes, self._begin = prefixes, begin

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Any:
        step = input_ids.shape[1] - self._begin
        by_window = scores.unflatten(0, (len(self._prefixes), -1))
        for beams, prefix in zip(by_window, self._prefixes, strict=True):
            if step < len(prefix):
                beams.fill_(-torch.inf)
                beams[:, prefix[step]] = 0
        return scores


class LogprobSums(LogitsProcessor):
    """Sums each sequence's log probabilities. `output_scores` would keep all logits of all steps."""

    def __init__(self, windows: int, begin: int, end_token: int) -> None:
        self._windows, self._begin, self._end_token = windows, begin, end_token
        # Beam search reorders the rows, so a sequence is keyed by its window and its tokens.
        self._last_step: dict[tuple[int, ...], tuple[float, Tensor]] = {}
        self._if_ended: dict[tuple[int, ...], float] = {}

    def _sum(self, sequence: tuple[int, ...]) -> float:
        if sequence[:-1] not in self._last_step:
            return 0
        before, logprobs = self._last_step[sequence[:-1]]
        return before + float(logprobs[sequence[-1]])

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Any:
        beams, step = len(input_ids) // self._windows, {}
        rows = zip(input_ids[:, self._begin :].tolist(), scores.log_softmax(-1).cpu(), strict=True)
        for row, (tokens, logprobs) in enumerate(rows):
            sequence = (row // beams, *tokens)
            total = self._sum(sequence)
            step[sequence] = total, logprobs
            self._if_ended[sequence] = total + float(logprobs[self._end_token])
        self._last_step = step
        return scores

    def of(self, window: int, tokens: Sequence[int]) -> float:
        """The sequence's total logprob. It includes the end token, unless the token limit came first."""
        sequence = (window, *tokens)
        return self._if_ended[sequence] if sequence in self._if_ended else self._sum(sequence)
