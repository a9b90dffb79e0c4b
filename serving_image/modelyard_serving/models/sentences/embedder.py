"""An embedding model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from sentence_transformers.base.modules import Normalize
from torch import Tensor

from modelyard_serving.errors import BadRequestError, TextTooLongError, nan_error
from modelyard_serving.models.padding import SHORT
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.sentences.lone_text import lone_text
from modelyard_serving.models.sentences.model import SentenceModel, load_options
from modelyard_serving.models.sentences.prompts import task_of
from modelyard_serving.models.sentences.text_input import TransformerInput
from modelyard_serving.models.token_counter import Limit

Vector = NDArray[np.float32]
LANGCHAIN = "LangChain sends OpenAI's ids unless you set check_embedding_ctx_length=False."


class EmbedSettings(NamedTuple):
    prompt: str
    # `query` or `document`, if the request's prompt name says which.
    task: str | None
    normalizes: bool


class Embedder(SentenceModel):
    output, texts = "sentence_embedding", 1

    def __init__(self, runtime: Runtime, prompts: Mapping[str, str]) -> None:
        model = SentenceTransformer(runtime.spec.folder, **load_options(runtime))
        # `embed` does this last step itself, since a request may ask for the unnormalized vector.
        ends_normalized = isinstance(model[-1], Normalize) and model[-1].module_input_name == self.output
        if ends_normalized:
            del model[-1]
        super().__init__(model, runtime, prompts)
        self._lone_text = lone_text(
            model, self.text_input(), lambda prompt, text: self._run(self._features([(text,)], prompt))
        )
        [example] = self.embed([SHORT], EmbedSettings("", None, normalizes=False))
        self.dimensions = len(example)
        # The model may also normalize elsewhere, such as in each route of a Router,
        # where it cannot be skipped.
        self._always_normalizes = bool(np.isclose(np.linalg.norm(example), 1, atol=0.01)) and any(
            isinstance(module, Normalize) for module in model.modules()
        )
        self._normalizes = ends_normalized or self._always_normalizes

    def settings(self, prompt_name: str | None, param: str, normalizes: bool | None) -> EmbedSettings:
        """Resolves a request's settings. None takes the model's default, and `param` is for errors."""
        if normalizes is False and self._always_normalizes:
            raise BadRequestError("normalize: this model always normalizes its vectors.", "normalize")
        normalizes = self._normalizes if normalizes is None else normalizes
        return EmbedSettings(self.prompt(prompt_name, param), task_of(prompt_name), normalizes)

    def fit_ids(self, ids: list[int], settings: EmbedSettings, limit: Limit, param: str) -> list[int]:
        """Checks and truncates token ids. Ids from another tokenizer would give a meaningless vector."""
        text_input = self.text_input(settings.task)
        if not isinstance(text_input, TransformerInput):
            raise BadRequestError(f"{param} must be text for this model. {LANGCHAIN}", param)
        if settings.prompt:
            raise BadRequestError(f"{param} must be text, since a prompt goes before it. {LANGCHAIN}", param)
        size, special = text_input.vocabulary_size, text_input.special_ids
        if not (ids and max(ids) < size and special.issubset(ids)):
            with_special = f", with its special tokens {sorted(special)}" if special else ""
            message = f"{param} needs this model's token ids, below {size}{with_special}. Or send text."
            raise BadRequestError(f"{message} {LANGCHAIN}", param)
        if (excess := len(ids) - limit.tokens) <= 0:
            return ids
        # The special tokens are kept, since the vector may be read at one of them.
        ordinary = [place for place, token in enumerate(ids) if token not in special]
        if not limit.truncates or len(ordinary) <= excess:
            raise TextTooLongError(param, len(ids), limit.tokens)
        dropped = set(ordinary[:excess] if limit.keeps_end else ordinary[-excess:])
        return [token for place, token in enumerate(ids) if place not in dropped]

    def _vectors(self, inputs: Sequence[str | list[int]], settings: EmbedSettings) -> Tensor:
        text_input, first = self.text_input(settings.task), inputs[0]
        if isinstance(first, list) and isinstance(text_input, TransformerInput):
            ids = {"input_ids": list(inputs)}
            features = dict(text_input.tokenizer.pad(ids, return_tensors="pt", verbose=False))
        elif self._lone_text and len(inputs) == 1:
            return self._lone_text(settings.prompt, str(first))
        else:
            features = self._features([(str(text),) for text in inputs], settings.prompt, settings.task)
        return self._forward(features, settings.task)

    def embed(self, inputs: Sequence[str | list[int]], settings: EmbedSettings) -> list[Vector]:
        """Embeds a batch. The inputs must be all texts or all token ids."""
        vectors = self._vectors(inputs, settings).numpy()
        if not np.isfinite(vectors).all():
            raise nan_error()
        if settings.normalizes:
            vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-12))
        return list(vectors[:, : self.model.truncate_dim])
