"""A reranker: a cross-encoder, or a language model whose score is the odds of a token such as `yes`."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sentence_transformers import CrossEncoder
from sentence_transformers.base.modules import Transformer
from sentence_transformers.cross_encoder.modules import LogitScore

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.errors import BadRequestError
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.sentences import llm_rerankers
from modelyard_serving.models.sentences.model import SentenceModel, load_options
from modelyard_serving.models.sentences.text_input import TransformerInput
from modelyard_serving.models.token_counter import Texts
from modelyard_serving.store.files import read_json
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.model_config import is_causal_lm
from modelyard_serving.store.record import read_record
from modelyard_serving.store.sentence_files import MODULES

logger = logging.getLogger(__name__)

HOW_TO_PROMPT = (
    "Set config.chatTemplate to the prompt of the model's card. It gets messages with the roles "
    "query and document, and the variable instruction."
)


def _load(runtime: Runtime, *, has_modules: bool) -> Any:
    folder, options = runtime.spec.folder, load_options(runtime)
    if has_modules or not is_causal_lm(read_json(Folder(Path(folder)), "config.json")):
        return CrossEncoder(folder, **options)
    # The library would insist on the tokens `yes` and `no`. They are chosen once the prompt is known.
    shared = {name: options[name] for name in ("trust_remote_code", "local_files_only")}
    transformer = Transformer(
        folder,
        transformer_task="text-generation",
        model_kwargs=shared | options["model_kwargs"],
        processor_kwargs=dict(shared),
        config_kwargs=dict(shared),
    )
    return CrossEncoder(
        modules=[transformer, LogitScore(true_token_id=0)], device="cpu", local_files_only=True
    )


class Reranker(SentenceModel):
    output, texts = "scores", 2

    def __init__(self, runtime: Runtime, prompts: Mapping[str, str], tokens: Sequence[str] | None) -> None:
        """`tokens` overrides the tokens, such as `no` and `yes`, that a language model's score comes from."""
        self._has_modules = Path(runtime.spec.folder, MODULES).is_file()
        self._tokens = tokens
        # Where the reranker's prompt template comes from, if it has one.
        self.template: str | None = None
        model = _load(runtime, has_modules=self._has_modules)
        if model.num_labels > 2:
            message = f"A reranker gives one score, and this model has {model.num_labels} classes."
            raise ModelError(Reason.UNSUPPORTED_MODEL, f"{message} Set task: classification.")
        super().__init__(model, runtime, prompts)

    def _choose_template(self) -> None:
        if not isinstance(text_input := self.text_input(), TransformerInput):
            raise ModelError(Reason.UNSUPPORTED_MODEL, "A reranker must begin with a Transformer module.")
        spec, config = self._runtime.spec, self.model.config
        record = read_record(Path(spec.folder))
        known = llm_rerankers.by_name(config, f"{spec.model} {spec.folder} {record.repo if record else ''}")
        # An LLM reranker was trained with a prompt, even if its tokenizer has no template at all.
        is_llm = not self._has_modules and (known or isinstance(self.model[-1], LogitScore))
        if spec.config.chat_template:
            text_input.use_template(spec.config.chat_template)
            if problem := text_input.template_problem(self.texts):
                raise ModelError(Reason.UNSUPPORTED_CONFIG, f"config.chatTemplate {problem}. {HOW_TO_PROMPT}")
            self.template = "config.chatTemplate"
        elif text_input.uses_template or is_llm:
            self.template = "own"
            if problem := text_input.template_problem(self.texts):
                lost_its_template = self._has_modules and not text_input.has_own_template
                known = known or (None if lost_its_template else llm_rerankers.by_family(config))
                if not known:
                    message = f"The model's chat template {problem}. {HOW_TO_PROMPT}"
                    raise ModelError(Reason.UNSUPPORTED_MODEL, message)
                logger.info("The model's files have no prompt for reranking, so it gets %s's.", known.name)
                text_input.use_template(known.template)
                self.template = known.name
        self._choose_tokens(text_input, (known or llm_rerankers.QWEN3).tokens)

    def _choose_tokens(self, text_input: TransformerInput, usual: Sequence[str]) -> None:
        if not isinstance(score := self.model[-1], LogitScore):
            if self._tokens:
                message = "config.options: classifier_from_token is for a model with no layer for a score."
                raise ModelError(Reason.UNSUPPORTED_CONFIG, message)
            return
        if self._has_modules and not self._tokens:
            return
        tokens = self._tokens or getattr(self.model.config, "classifier_from_token", None) or usual
        vocabulary = text_input.tokenizer.get_vocab()
        if unknown := [token for token in tokens if token not in vocabulary]:
            raise ModelError(
                Reason.UNSUPPORTED_MODEL,
                f"The score is read from the token {unknown[0]!r}, which the tokenizer lacks. "
                "Name the model's own in config.options, such as classifier_from_token: ['0', '1'].",
            )
        score.true_token_id = vocabulary[tokens[-1]]
        score.false_token_id = vocabulary[tokens[0]] if len(tokens) > 1 else None

    def instructed(self, instruction: str) -> str:
        """Returns the instruction as the prompt, or raises if the model has no place for one."""
        if not self.template or self._drops_prompt:
            message = "instruction: this model takes none. Leave it out, or use an LLM reranker."
            raise BadRequestError(message, "instruction")
        return instruction

    def score(self, pairs: Sequence[Texts], prompt: str, raw_scores: bool) -> list[float]:
        """Scores from 0 to 1, whatever activation the library would use. Raw scores are the log odds."""
        logits = self._run(self._features(pairs, prompt)).view(len(pairs), -1).double()
        odds = logits[:, 0] if logits.shape[1] == 1 else logits[:, 1] - logits[:, 0]
        scores: list[float] = (odds if raw_scores else odds.sigmoid()).tolist()
        return scores
