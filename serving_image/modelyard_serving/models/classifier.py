"""A sequence classifier of transformers."""

from collections.abc import Sequence
from typing import Any

from transformers import AutoModelForSequenceClassification, AutoTokenizer

from modelyard_serving.errors import nan_error
from modelyard_serving.memory import keep_freed_memory
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.token_counter import TokenCounter


class Classifier:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.model = runtime, runtime.load(AutoModelForSequenceClassification)
        self._tokenizer: Any = AutoTokenizer.from_pretrained(
            runtime.spec.folder, trust_remote_code=runtime.spec.config.trust_remote_code
        )
        config = self.model.config
        self.labels: list[str] = [config.id2label[number] for number in range(config.num_labels)]
        # RoBERTa and its kin count their positions from after the padding token's id.
        offset = getattr(getattr(self.model.base_model, "embeddings", None), "padding_idx", -1) + 1
        positions = getattr(config, "max_position_embeddings", 0) - offset
        limits = (self._tokenizer.model_max_length, runtime.spec.config.max_total_tokens, positions)
        self.longest: int = min(one for one in limits if one > 0)
        self.counter = TokenCounter(self._tokenizer)
        # A decoder finds a text's last token by the padding token, which some have none of.
        padding = self._tokenizer.pad_token_id
        self.can_pad = padding is not None and padding == config.get_text_config().pad_token_id
        self._warm_up()
        keep_freed_memory()

    def _warm_up(self) -> None:
        self.score(["Hello"])

    def score(self, texts: Sequence[str]) -> list[list[float]]:
        """As transformers' pipeline does: the labels share 1, unless several may hold at once."""
        inputs = self._tokenizer(
            list(texts), padding=len(texts) > 1, truncation=True, max_length=self.longest, return_tensors="pt"
        )
        scores = self.model(**inputs.to(self._runtime.device)).logits.double().cpu()
        if not scores.isfinite().all():
            raise nan_error()
        if (kind := self.model.config.problem_type) != "regression":
            is_each_apart = kind == "multi_label_classification" or len(self.labels) == 1
            scores = scores.sigmoid() if is_each_apart else scores.softmax(-1)
        rows: list[list[float]] = scores.tolist()
        return rows

    def compile(self) -> None:
        self._runtime.compile([self.model], self._warm_up, dynamic=True)
