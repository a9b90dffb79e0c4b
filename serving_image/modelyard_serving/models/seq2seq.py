"""An encoder-decoder model, through transformers' generate."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Literal

import torch
from transformers import AutoModelForSeq2SeqLM

from modelyard.resources.schema import Json
from modelyard.wire.rewrite import RewriteOptions
from modelyard.wire.sampling import GREEDY_TEMPERATURE
from modelyard.wire.truncation import TruncationOptions
from modelyard_serving.admission.batch_queue import CancelCheck
from modelyard_serving.models.languages import Languages
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.token_counter import Frame, Texts, TokenCounter
from modelyard_serving.models.tokenizer import load_tokenizer

PADDED_LENGTHS = (32, 64, 128, 256, 512)
# A generated token takes a whole step, so in a batch's size it counts as this many input tokens.
GENERATED_TOKEN_SIZE = 4
SAMPLING = {"temperature", "top_p", "top_k"}
NOT_FOR_GENERATE = {"seed", "src_lang", "tgt_lang", *TruncationOptions.model_fields}


class Reply(str):
    """A reply with its finish reason. It is a str, so that subclasses can edit it in `compute`."""

    finish_reason: Literal["stop", "length"]


def _settings(options: RewriteOptions) -> Json:
    settings = options.model_dump(exclude_none=True, exclude=NOT_FOR_GENERATE)
    if settings.keys() & SAMPLING:
        settings.setdefault("do_sample", True)
    if settings.get("temperature", 1) < GREEDY_TEMPERATURE:
        settings["do_sample"] = False
    unused = SAMPLING if settings.get("do_sample") is False else set()
    return {name: value for name, value in settings.items() if name not in unused}


@contextmanager
def _other_random_numbers(device: torch.device) -> Iterator[None]:
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.seed()
        yield


class Rewriter:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.model = runtime, runtime.load(AutoModelForSeq2SeqLM)
        self.tokenizer = load_tokenizer(runtime.spec.folder, runtime.spec.config.trust_remote_code)
        # Padding on the left would move a text's positions.
        self.tokenizer.padding_side = "right"
        self.counter = TokenCounter(self.tokenizer)
        self.longest = runtime.spec.config.max_total_tokens
        self._prefix = str(getattr(self.model.config, "prefix", None) or "").lstrip()
        self.frame = Frame(self._with_prefix, characters=len(self._prefix))
        generation = self.model.generation_config
        self.languages = Languages(self.tokenizer, self.model.config, generation)
        # max_length counts the token that the decoder starts with.
        own_limit = generation.max_new_tokens or (generation.max_length and generation.max_length - 1)
        # The most tokens of a reply if the request sets no limit.
        self.reply_tokens: int = own_limit or self.longest
        # Each request passes max_new_tokens, and transformers would warn that max_length is set too.
        generation.max_length = None
        ends = generation.eos_token_id
        self._ends = ends if isinstance(ends, list) else [ends]
        self._pads = False
        self.rewrite(["Hello"], RewriteOptions(max_new_tokens=2), lambda: None)

    def _with_prefix(self, texts: Texts) -> Texts:
        """Adds the task prefix that the model's config names, unless the text has it already."""
        return (self._prefix + texts[0].removeprefix(self._prefix),)

    def _reply(self, row: torch.Tensor, options: RewriteOptions) -> Reply:
        reply = Reply(self.tokenizer.decode(row, skip_special_tokens=True))
        generated = row[1:].tolist()
        # Some models are forced to write an end token in the last place.
        is_forced = self.model.generation_config.forced_eos_token_id is not None
        own_tokens = generated[: (options.max_new_tokens or 0) - is_forced]
        is_cut = len(generated) == options.max_new_tokens and not set(own_tokens) & set(self._ends)
        reply.finish_reason = "length" if is_cut else "stop"
        return reply

    def beams(self, options: RewriteOptions) -> int:
        return options.num_beams or self.model.generation_config.num_beams or 1

    def rewrite(
        self,
        texts: Sequence[str],
        options: RewriteOptions,
        check_cancelled: CancelCheck,
        deliver_early: Callable[[int, str], None] = lambda _number, _text: None,
        run_others: Callable[[int], None] = lambda _growth: None,
    ) -> list[str]:
        self.languages.read_as(options.src_lang)
        inputs = self.tokenizer([self._with_prefix((text,))[0] for text in texts], verbose=False)
        length = max(map(len, inputs["input_ids"]))
        if self._pads:
            fitting = (one for one in PADDED_LENGTHS if length <= one <= self.longest)
            length = next(fitting, length)
        padded = self.tokenizer.pad(inputs, "max_length", length, return_tensors="pt", verbose=False).to(
            self._runtime.device
        )

        # Beam search knows no reply until it ends, so nothing is delivered early.
        unfinished = set(range(len(texts))) if self.beams(options) == 1 else set()

        def after_step(tokens: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            check_cancelled()
            last = tokens[:, -1].tolist()
            for row in [row for row in unfinished if last[row] in self._ends]:
                unfinished.remove(row)
                deliver_early(row, self._reply(tokens[row], options))
            with nullcontext() if options.seed is None else _other_random_numbers(tokens.device):
                run_others(GENERATED_TOKEN_SIZE * tokens.shape[1] * self.beams(options))
            return torch.zeros(len(tokens), dtype=torch.bool, device=tokens.device)

        if options.seed is not None:
            torch.manual_seed(options.seed)
        try:
            output = self.model.generate(
                padded["input_ids"],
                attention_mask=padded["attention_mask"],
                stopping_criteria=[after_step],
                num_return_sequences=1,
                return_dict_in_generate=False,
                # `generate` needs the tokenizer for any stop strings in the generation config.
                tokenizer=self.tokenizer,
                **_settings(options) | self.languages.settings(options.tgt_lang),
            )
        finally:
            # Reseeds, or the next caller's samples would follow from this request's seed.
            if options.seed is not None:
                torch.seed()
        return [self._reply(row, options) for row in output]

    def compile(self) -> None:
        def warm_up() -> None:
            for count in (1, 2):
                self.rewrite(["Hello"] * count, RewriteOptions(max_new_tokens=1), lambda: None)

        self._pads = True
        self._runtime.compile([self.model.get_encoder()], warm_up, dynamic=True)
        self._pads = self._runtime.compile_state == "ready"
