"""The source and target language of a model that translates between many, such as NLLB, M2M100 or mBART."""

from typing import Any

from transformers import GenerationConfig, PreTrainedConfig

from modelyard.resources.schema import Json
from modelyard.wire.rewrite import RewriteOptions
from modelyard_serving.errors import BadRequestError


def _language_ids(tokenizer: Any) -> dict[str, int]:
    if not hasattr(tokenizer, "src_lang"):
        return {}
    if by_code := getattr(tokenizer, "lang_code_to_id", None):
        return dict(by_code)
    # A language code is a special token such as deu_Latn. The other special tokens have brackets.
    return {token: one for token, one in tokenizer.get_added_vocab().items() if token.isidentifier()}


class Languages:
    def __init__(self, tokenizer: Any, config: PreTrainedConfig, generation: GenerationConfig) -> None:
        self._tokenizer, self._ids = tokenizer, _language_ids(tokenizer)
        self._source: str | None = getattr(tokenizer, "src_lang", None)
        # The original mBART starts its reply with the language token. The others put it after a start token.
        is_first_mbart = type(tokenizer).__name__ == "MBartTokenizer"
        self._setting = "decoder_start_token_id" if is_first_mbart else "forced_bos_token_id"
        is_chosen = not self._ids or getattr(generation, self._setting) is not None
        self._target: str | None = None if is_chosen else tokenizer.init_kwargs.get("tgt_lang")
        # With no target, these models pick any language. mBART is usually fine-tuned for one.
        self._needs_target = not (is_chosen or self._target) and config.model_type in ("m2m_100", "nllb-moe")

    def check(self, options: RewriteOptions) -> None:
        for param, code in [("src_lang", options.src_lang), ("tgt_lang", options.tgt_lang)]:
            if code is not None and code not in self._ids:
                codes = (
                    f"codes such as {', '.join(sorted(self._ids)[:3])}" if self._ids else "no language codes"
                )
                raise BadRequestError(f"{param}: this model has {codes}, and not {code!r}.", param)
        if self._needs_target and options.tgt_lang is None:
            message = "This model translates into many languages. Set tgt_lang, and src_lang for the text's."
            raise BadRequestError(message, "tgt_lang")

    def read_as(self, source: str | None) -> None:
        """Sets the language token that the tokenizer adds to the next texts."""
        if self._ids and self._tokenizer.src_lang != (source := source or self._source):
            self._tokenizer.src_lang = source

    def settings(self, target: str | None) -> Json:
        """The arguments for `generate` that select the target language."""
        target = target or self._target
        return {self._setting: self._ids[target]} if target in self._ids else {}
