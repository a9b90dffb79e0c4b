"""How a model's input module turns texts into tokens, so that a request is counted as it will be read."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sentence_transformers.base.modules import Transformer
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import ProcessorMixin

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard_serving.models.token_counter import Frame, Texts, TokenCounter
from modelyard_serving.models.tokenizer import check_vocabulary, follow_special_tokens, longest_input

# The roles of the messages that a chat template gets, by the number of texts.
ROLES = {1: ("user",), 2: ("query", "document")}
# These keys in a module's chat template settings are not variables of the template.
NOT_VARIABLES = {"padding", "truncation", "max_length", "return_tensors", "restore_suffix"}
# Markers to look for in a template's output.
SAMPLES = ("Sample text 4711", "Sample text 0815")
SAMPLE_PROMPT = "Sample prompt 1234"
# Roughly how many characters a template adds to each input.
TEMPLATE_CHARACTERS = 400


def _word_counter() -> Tokenizer:
    tokenizer = Tokenizer(models.WordLevel({"word": 0}, unk_token="word"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer


class TextInput:
    """The input of a module that averages a vector per token or word, and adds no special tokens."""

    def __init__(self, module: Any, max_total_tokens: int) -> None:
        tokenizer = getattr(module, "tokenizer", None)
        if not isinstance(tokenizer, Tokenizer) and not hasattr(tokenizer, "encode"):
            tokenizer = _word_counter()
        self.counter = TokenCounter(tokenizer, needs_tokens=False)
        truncation = getattr(tokenizer, "truncation", None) or {}
        own = truncation.get("max_length") or getattr(module, "max_seq_length", None)
        self._longest = int(min(own or max_total_tokens, max_total_tokens))
        self._adds_special_tokens = not isinstance(tokenizer, Tokenizer)

    def longest(self, task: str | None = None) -> int:
        return self._longest

    def frame(self, prompt: str, task: str | None = None) -> Frame:
        return Frame(lambda texts: (prompt + texts[0], *texts[1:]), self._adds_special_tokens, len(prompt))

    def arguments(self, inputs: Sequence[Texts], prompt: str, task: str | None) -> Json:
        """The arguments for sentence-transformers' `preprocess`."""
        return {"inputs": [one if len(one) > 1 else one[0] for one in inputs], "prompt": prompt or None}


class TransformerInput(TextInput):
    """The input of a Transformer module. It renders the template itself, so the library cuts nothing."""

    def __init__(self, module: Transformer, max_total_tokens: int, folder: Path) -> None:
        self._module = module
        self.tokenizer: Any = module.tokenizer
        if self.tokenizer is None:
            raise ModelError(Reason.UNSUPPORTED_MODEL, "The model has no tokenizer, so it reads no text.")
        check_vocabulary(self.tokenizer)
        follow_special_tokens(self.tokenizer, folder)
        # Any token will do for padding, since the attention mask hides it.
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self.counter, self.vocabulary_size = TokenCounter(self.tokenizer), len(self.tokenizer)
        # The special tokens that the tokenizer adds to every text.
        self.special_ids = frozenset(self.tokenizer.encode(""))

        settings: Any = module.processing_kwargs
        self._settings = {**settings.get("text", {}), **settings.get("common", {})}
        template_settings = settings.get("chat_template", {})
        self._variables = {name: one for name, one in template_settings.items() if name not in NOT_VARIABLES}
        own_limits = (module.max_seq_length, (self._settings | template_settings).get("max_length"))
        self._longest = longest_input(module.model, max_total_tokens, *own_limits)

        self.uses_template = "message" in module.modality_config
        self._template: str | None = None
        self._is_flat = module.input_formatter.message_format == "flat"
        # With other modalities, the library would fetch a text that looks like an image's URL.
        if not (text := module.modality_config.get("message") or module.modality_config.get("text")):
            raise ModelError(Reason.UNSUPPORTED_MODEL, "The model reads no text.")
        self.reads_every_layer = "hidden_states" in (text["method_output_name"] or ())
        module.modality_config = {"text": text}
        module.input_formatter.supported_modalities = ["text"]
        self._choose_special_tokens()

    @property
    def has_own_template(self) -> bool:
        return bool(getattr(self._module.processor, "chat_template", None))

    def use_template(self, template: str) -> None:
        """Replaces the model's own template. The new one gets messages whose content is plain text."""
        self.uses_template, self._template, self._is_flat = True, template, True
        self._choose_special_tokens()

    def _choose_special_tokens(self) -> None:
        """Decides whether to add special tokens, as transformers does.

        A template writes them itself, but a processor adds them unless the text starts with BOS.
        """
        adds = not self.uses_template
        if self.uses_template and isinstance(self._module.processor, ProcessorMixin):
            start = self.tokenizer.bos_token
            adds = not (start and self._sample(1).startswith(start))
        self._adds_special_tokens = self._settings.get("add_special_tokens", adds)

    def _render(self, prompt: str, task: str | None, texts: Texts) -> Texts:
        turns = [("system", prompt)] if prompt else []
        turns += zip(ROLES[len(texts)], texts, strict=True)
        messages = [
            {"role": role, "content": text if self._is_flat else [{"type": "text", "text": text}]}
            for role, text in turns
        ]
        # sentence-transformers' templates read the system message, and some of vLLM's read `instruction`.
        given = {name: one for name, one in [("instruction", prompt), ("task", task)] if one}
        processor: Any = self._module.processor
        written = processor.apply_chat_template(
            messages, chat_template=self._template, tokenize=False, **self._variables | given
        )
        return (written,)

    def _sample(self, count: int, prompt: str = "") -> str:
        """The template's output for `count` sample texts."""
        return self._render(prompt, None, SAMPLES[:count])[0]

    def template_problem(self, count: int, prompt: str = "") -> str | None:
        """Why the template fails to pass `count` texts, or the prompt, to the model. None if it works."""
        if self._template is None and not self.has_own_template:
            return "is missing"
        try:
            written = self._sample(count, prompt)
        # A template is a program, and can raise anything.
        except Exception as error:
            return f"fails with {type(error).__name__}: {error}"
        samples = [*zip(ROLES[count], SAMPLES, strict=False), ("system", prompt)]
        lost = [role for role, sample in samples if sample not in written]
        return f"leaves out the message with the role {lost[0]}" if lost else None

    def drops_prompt(self, count: int) -> bool:
        return self.uses_template and self.template_problem(count, SAMPLE_PROMPT) is not None

    def longest(self, task: str | None = None) -> int:
        own = {"query": self._module.query_length, "document": self._module.document_length}
        return min(own.get(task or "") or self._longest, self._longest)

    def frame(self, prompt: str, task: str | None = None) -> Frame:
        if not self.uses_template:
            return super().frame(prompt, task)
        write = partial(self._render, prompt, task)
        return Frame(write, self._adds_special_tokens, len(prompt) + TEMPLATE_CHARACTERS)

    def arguments(self, inputs: Sequence[Texts], prompt: str, task: str | None) -> Json:
        if self.uses_template:
            inputs, prompt = [self._render(prompt, task, texts) for texts in inputs], ""
        settings = {"truncation": False, "add_special_tokens": self._adds_special_tokens, "verbose": False}
        return super().arguments(inputs, prompt, task) | {"processing_kwargs": {"text": settings}}
