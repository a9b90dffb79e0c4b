"""Embedding and reranking models, as sentence-transformers runs them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.errors import BadRequestError, nan_error
from modelyard_serving.memory import keep_freed_memory
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.token_counter import Text, TokenCounter
from modelyard_serving.models.unpadded import UnpaddedLinears

Vector = NDArray[np.float32]


class SentenceModel:
    def __init__(self, kind: Any, runtime: Runtime) -> None:
        self._runtime, self._unpadded = runtime, UnpaddedLinears()
        options = {"device": str(runtime.device), "model_kwargs": {"dtype": runtime.follow_config()}}
        self.model = kind(
            runtime.spec.folder,
            trust_remote_code=runtime.spec.config.trust_remote_code,
            local_files_only=True,
            **options,
        )
        self.model.eval().requires_grad_(False)
        self.longest: int = min(self.model.max_seq_length, runtime.spec.config.max_total_tokens)
        self.model.max_seq_length = self.longest
        self.counter = TokenCounter(self.model.tokenizer)
        if runtime.device.type == "cpu" and not runtime.spec.config.compile:
            self._unpadded.take_over(self.model)
        keep_freed_memory()

    def prompt(self, name: str | None) -> str:
        prompts: dict[str, str | None] = self.model.prompts
        if name is not None and name not in prompts:
            raise BadRequestError(
                f"prompt_name must be one of this model's: {', '.join(prompts) or 'none'}.", "prompt_name"
            )
        return prompts.get(name or self.model.default_prompt_name) or ""

    def _run(self, features: dict[str, Any], output: str) -> torch.Tensor:
        device = self._runtime.device
        on_device = {
            name: one.to(device) if isinstance(one, torch.Tensor) else one for name, one in features.items()
        }
        self._unpadded.expect(features.get("attention_mask"))
        result: torch.Tensor = self.model(on_device)[output].float().cpu()
        if not result.isfinite().all():
            raise nan_error()
        return result

    def _features(self, texts: Sequence[Text], prompt: str) -> dict[str, Any]:
        features: dict[str, Any] = self.model.preprocess(list(texts), prompt=prompt or None)
        return features


class Embedder(SentenceModel):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(SentenceTransformer, runtime)
        self.vocabulary_size = len(self.model.tokenizer)
        # Those that the tokenizer adds to every text.
        self.special_ids = frozenset(self.model.tokenizer.encode(""))
        [example] = self.embed(["Hello"], "")
        self.dimensions = len(example)
        self.normalizes = any(type(module).__name__ == "Normalize" for module in self.model)

    def embed(self, inputs: Sequence[str | list[int]], prompt: str) -> list[Vector]:
        """All are texts, or all are token ids."""
        if texts := [one for one in inputs if isinstance(one, str)]:
            features = self._features(texts, prompt)
        else:
            features = dict(
                self.model.tokenizer.pad({"input_ids": list(inputs)}, return_tensors="pt", verbose=False)
            )
        return list(self._run(features, "sentence_embedding")[:, : self.model.truncate_dim].numpy())

    def compile(self) -> None:
        self._runtime.compile(
            [self.model[0]], lambda: self.embed(["Hello", "Good morning to you"], ""), dynamic=True
        )


class Reranker(SentenceModel):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(CrossEncoder, runtime)
        if self.model.num_labels > 2:
            raise ModelError(
                Reason.UNSUPPORTED_MODEL,
                f"A reranker gives one score, and this model has {self.model.num_labels} classes.",
            )
        self._warm_up()

    def _warm_up(self) -> None:
        self.score([("Hello", "Hello"), ("Hello", "Good morning to you")], "")

    def score(self, pairs: Sequence[tuple[str, str]], prompt: str) -> list[float]:
        """From 0 to 1, also for a model that the library would give logits for."""
        logits = self._run(self._features(pairs, prompt), "scores").view(len(pairs), -1).double()
        scores: list[float] = (
            logits[:, 0].sigmoid() if logits.shape[1] == 1 else logits.softmax(1)[:, 1]
        ).tolist()
        return scores

    def compile(self) -> None:
        self._runtime.compile([self.model[0]], self._warm_up, dynamic=True)
