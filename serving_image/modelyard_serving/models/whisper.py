"""Whisper, for a batch of windows of 30 s."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoFeatureExtractor, AutoModelForSpeechSeq2Seq, AutoTokenizer
from transformers.generation.logits_process import WhisperTimeStampLogitsProcessor
from transformers.models.whisper.tokenization_whisper import LANGUAGES, TO_LANGUAGE_CODE

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.errors import BadRequestError, UnsupportedError, nan_error
from modelyard_serving.models.pretrained import GREEDY_TEMPERATURE
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.speech import Heard, Phrase, Window
from modelyard_serving.server.batch_queue import CancelCheck

SECONDS_PER_TIMESTAMP = 0.02


class Whisper:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.model = runtime, runtime.load(AutoModelForSpeechSeq2Seq)
        self._extractor: Any = AutoFeatureExtractor.from_pretrained(runtime.spec.folder)
        self._tokenizer: Any = AutoTokenizer.from_pretrained(runtime.spec.folder)
        self._config = config = self.model.generation_config
        if not hasattr(config, "no_timestamps_token_id"):
            message = "Its generation_config.json lacks no_timestamps_token_id. Use its base model's."
            raise ModelError(Reason.UNSUPPORTED_MODEL, message)
        self._first_timestamp, self._end = config.no_timestamps_token_id + 1, self._tokenizer.eos_token_id
        named = config.lang_to_id if getattr(config, "is_multilingual", False) else {}
        # Empty for a model that knows only English.
        self._languages: dict[str, int] = {token.strip("<|>"): number for token, number in named.items()}
        self._warm_up()

    def _warm_up(self) -> None:
        self.listen([Window(np.zeros(16_000, np.int16), "transcribe")], lambda: None, most_tokens=2)

    def language_code(self, given: str | None) -> str | None:
        """Takes en, en-US or English."""
        if not given or (name := given.strip().lower()) == "auto":
            return None
        code = TO_LANGUAGE_CODE.get(name, name.replace("_", "-").partition("-")[0])
        if code not in (self._languages or ["en"]):
            known = ", ".join(sorted(self._languages)) or "en"
            raise BadRequestError(f"language must be one of this model's: {known}.", "language")
        return code

    @staticmethod
    def language_name(code: str | None) -> str:
        return LANGUAGES.get(code or "", "")

    def check_task(self, task: str) -> None:
        if task == "translate" and not self._languages:
            raise UnsupportedError("This model knows only English, and so cannot translate.")

    def prompt_tokens(self, text: str) -> tuple[int, ...]:
        """Its end, which may fill half of the context."""
        if not text.strip():
            return ()
        tokens = self._tokenizer.encode(
            f" {text.strip()}", add_special_tokens=False, split_special_tokens=True
        )
        most = self.model.config.max_target_positions // 2 - 1
        before = self._tokenizer.convert_tokens_to_ids("<|startofprev|>")
        return before, *[one for one in tokens if one < self._end][-most:]

    def _start(self, window: Window, first_logits: Tensor) -> tuple[str, list[int]]:
        """The language, and the tokens that the decoder begins with."""
        tokens = [*window.prompt, self._config.decoder_start_token_id]
        if not self._languages:
            return "en", tokens
        likeliest = int(first_logits[list(self._languages.values())].argmax())
        language = window.language or list(self._languages)[likeliest]
        return language, [*tokens, self._languages[language], self._config.task_to_id[window.task]]

    def _generate(
        self, encoded: Any, tokens: Tensor, temperatures: Tensor, most: int, check_cancelled: CancelCheck
    ) -> tuple[Tensor, Tensor]:
        """Returns the new tokens, and each row's sum of log probabilities."""
        begin, new, cache = tokens.shape[1], tokens, None
        timestamps = WhisperTimeStampLogitsProcessor(self._config, begin_index=begin)
        sums, ended = torch.zeros_like(temperatures), torch.zeros_like(temperatures, dtype=torch.bool)
        samples = bool((temperatures >= GREEDY_TEMPERATURE).any())
        for step in range(min(most, self.model.config.max_target_positions - begin)):
            check_cancelled()
            output = self.model(encoder_outputs=encoded, decoder_input_ids=new, cache=cache, use_cache=True)
            logits, cache = output.logits[:, -1].float(), output.cache
            barred = [
                *(self._config.suppress_tokens or ()),
                *((step == 0 and self._config.begin_suppress_tokens) or ()),
            ]
            logits[:, barred] = -torch.inf
            logprobs = timestamps(tokens, logits).log_softmax(-1)
            # The Gumbel trick: with a temperature of 0 it gives the likeliest token.
            noise = -torch.empty_like(logprobs).exponential_().clamp_(min=1e-20).log() if samples else 0
            new = (logprobs + temperatures[:, None] * noise).argmax(-1, keepdim=True)
            sums += logprobs.gather(1, new)[:, 0].masked_fill(ended, 0)
            tokens = torch.cat((tokens, new.masked_fill_(ended[:, None], self._end)), 1)
            if (ended := new[:, 0] == self._end).all():
                break
        return tokens[:, begin:], sums

    def _phrases(self, tokens: list[int], seconds: float) -> tuple[list[Phrase], float | None]:
        """Each lies between two timestamps. If the last has only its first, the window has cut it."""
        phrases, start, words = list[Phrase](), 0.0, list[int]()
        for token in tokens:
            if token < self._end:
                words.append(token)
            elif token >= self._first_timestamp:
                time = (token - self._first_timestamp) * SECONDS_PER_TIMESTAMP
                phrases += [Phrase(start, time, self._tokenizer.decode(words), words)] if words else []
                start, words = time, []
        is_closed = not words and len(tokens) > 1 and tokens[-2] < self._first_timestamp
        if phrases and not is_closed:
            return phrases, phrases[-1].end
        return phrases + (
            [Phrase(start, seconds, self._tokenizer.decode(words), words)] if words else []
        ), None

    def listen(
        self, windows: Sequence[Window], check_cancelled: CancelCheck, most_tokens: int = 448
    ) -> list[Heard]:
        """Their prompts must be equally long."""
        device, rate = self._runtime.device, self._extractor.sampling_rate
        waves = [one.samples.astype(np.float32) / 2**15 for one in windows]
        features = self._extractor(waves, sampling_rate=rate, return_tensors="pt").input_features
        encoded = self.model.get_encoder()(features.to(device, self._runtime.dtype))
        start = torch.full((len(windows), 1), self._config.decoder_start_token_id, device=device)
        first = (
            self.model(encoder_outputs=encoded, decoder_input_ids=start, use_cache=False).logits[:, 0].float()
        )
        if not first.isfinite().all():
            raise nan_error()
        no_speech = first.softmax(-1)[:, self._config.no_timestamps_token_id - 1].tolist()
        languages, starts = zip(*map(self._start, windows, first), strict=True)
        temperatures = torch.tensor([one.temperature for one in windows], dtype=torch.float32, device=device)
        rows, sums = self._generate(
            encoded, torch.tensor(starts, device=device), temperatures, most_tokens, check_cancelled
        )
        heard = []
        for number, row in enumerate(rows.tolist()):
            tokens = [one for one in row if one != self._end]
            phrases, cut_at = self._phrases(tokens, len(waves[number]) / rate)
            mean = float(sums[number]) / (len(tokens) + 1)
            heard.append(Heard(phrases, cut_at, languages[number], mean, no_speech[number], len(tokens)))
        return heard

    def compile(self) -> None:
        self._runtime.compile([self.model.get_encoder()], self._warm_up, dynamic=True)
