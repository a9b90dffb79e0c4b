"""A sequence classifier of transformers."""

from collections import Counter
from collections.abc import Sequence

from torch import Tensor
from transformers import AutoModelForSequenceClassification, PreTrainedConfig

from modelyard_serving.errors import nan_error
from modelyard_serving.memory import keep_freed_memory
from modelyard_serving.models.padding import can_pad
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.token_counter import TokenCounter
from modelyard_serving.models.tokenizer import load_tokenizer, longest_input


def _labels(config: PreTrainedConfig) -> list[str]:
    """The label names. Duplicates get their class number appended, so that no score replaces another."""
    given = {int(number): str(name) for number, name in (config.id2label or {}).items()}
    names = [given.get(number, f"LABEL_{number}") for number in range(len(given))]
    times = Counter(names)
    return [name if times[name] == 1 else f"{name}_{number}" for number, name in enumerate(names)]


class Classifier:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.model = runtime, runtime.load(AutoModelForSequenceClassification)
        self._tokenizer = load_tokenizer(runtime.spec.folder, runtime.spec.config.trust_remote_code)
        self.labels = _labels(self.model.config)
        self.longest = longest_input(
            self.model, self._tokenizer.model_max_length, runtime.spec.config.max_total_tokens
        )
        runtime.fuse(self.model)
        self.counter = TokenCounter(self._tokenizer)
        self.can_pad = can_pad(self._logits, runtime.dtype)
        keep_freed_memory()

    def _logits(self, texts: Sequence[str]) -> Tensor:
        inputs = self._tokenizer(list(texts), padding=len(texts) > 1, return_tensors="pt", verbose=False)
        logits: Tensor = self.model(**inputs.to(self._runtime.device)).logits.double().cpu()
        if not logits.isfinite().all():
            raise nan_error()
        return logits

    def score(self, texts: Sequence[str]) -> list[list[float]]:
        """Each label's score, as in transformers' pipeline: a softmax, or a sigmoid if multi-label."""
        scores = self._logits(texts)
        if (kind := self.model.config.problem_type) != "regression":
            is_each_apart = kind == "multi_label_classification" or len(self.labels) == 1
            scores = scores.sigmoid() if is_each_apart else scores.softmax(-1)
        rows: list[list[float]] = scores.tolist()
        return rows

    def compile(self) -> None:
        self._runtime.compile([self.model], lambda: self.score(["Hello"]), dynamic=True)
