"""Counts the tokens of a prompt that a diffusers pipeline would cut off."""

import copy
from typing import Any

from transformers import PreTrainedTokenizerBase

from modelyard_serving.errors import TextTooLongError
from modelyard_serving.models.diffusion_arguments import parameters

# CLIP's fixed context length. `max_sequence_length` applies only to the other text encoders.
CLIP_TOKENS = 77


def _limit(pipeline: Any, tokenizer: PreTrainedTokenizerBase) -> int:
    own = int(tokenizer.model_max_length)
    chosen = getattr(parameters(pipeline).get("max_sequence_length"), "default", None)
    return own if own == CLIP_TOKENS else chosen or own


class PromptLimit:
    """The prompt length limit of the pipeline's text encoder with the longest context."""

    def __init__(self, pipeline: Any) -> None:
        tokenizers = [one for one in pipeline.components.values() if isinstance(one, PreTrainedTokenizerBase)]
        longest = max(tokenizers, key=lambda one: _limit(pipeline, one), default=None)
        self._tokens = 0 if longest is None else _limit(pipeline, longest)
        # A copy, since the pipeline changes its own tokenizer's settings on another thread.
        self._tokenizer = copy.deepcopy(longest)

    def cut_tokens(self, text: str, param: str, may_truncate: bool) -> int:
        if self._tokenizer is None:
            return 0
        count = len(self._tokenizer.encode(text, verbose=False))
        if count > self._tokens and not may_truncate:
            raise TextTooLongError(param, count, self._tokens)
        return max(0, count - self._tokens)
