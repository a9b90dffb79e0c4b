"""Whisper, for a batch of windows of 30 s."""

import copy
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import (
    AutoFeatureExtractor,
    AutoModelForSpeechSeq2Seq,
    GenerationMixin,
    LogitsProcessorList,
    WhisperTimeStampLogitsProcessor,
)
from transformers.models.whisper.tokenization_whisper import LANGUAGES, TO_LANGUAGE_CODE

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.wire.sampling import GREEDY_TEMPERATURE
from modelyard_serving.admission.batch_queue import CancelCheck
from modelyard_serving.errors import BadRequestError, UnsupportedError, nan_error
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.speech import RATE, Heard, Phrase, SpeechConfig, Token, Window
from modelyard_serving.models.tokenizer import load_tokenizer
from modelyard_serving.models.whisper_alignment import best_path, cross_attention, declared_heads, upper_heads
from modelyard_serving.models.whisper_generation import (
    EncodedWindows,
    ForcedPrefixes,
    LogprobSums,
    StepCheck,
    Suppressed,
)

# The resolution of Whisper's timestamps, and of its encoder's output.
FRAME_SECONDS = 0.02


class Whisper:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.model = runtime, runtime.load(AutoModelForSpeechSeq2Seq)
        runtime.fuse(self.model, has_decoder=True)
        self._extractor: Any = AutoFeatureExtractor.from_pretrained(runtime.spec.folder)
        self._tokenizer = load_tokenizer(runtime.spec.folder, trusted=False)
        self._generation = generation = self.model.generation_config
        if not hasattr(generation, "no_timestamps_token_id"):
            message = "Its generation_config.json lacks no_timestamps_token_id. Use its base model's."
            raise ModelError(Reason.UNSUPPORTED_MODEL, message)
        if (rate := self._extractor.sampling_rate) != RATE:
            message = f"Its feature extractor takes {rate} Hz, and only {RATE} Hz is supported."
            raise ModelError(Reason.UNSUPPORTED_MODEL, message)
        # `listen` brings its own cache.
        generation.cache_implementation = None
        self._first_timestamp, self._end = generation.no_timestamps_token_id + 1, self._tokenizer.eos_token_id
        named = getattr(generation, "lang_to_id", {}) if getattr(generation, "is_multilingual", True) else {}
        # The token of each language code. Empty for a model that knows only English.
        self._languages: dict[str, int] = {token.strip("<|>"): number for token, number in named.items()}
        self._alignment_heads = declared_heads(self.model) or upper_heads(self.model)
        self.config = SpeechConfig(
            window_samples=self._extractor.n_samples,
            max_prompt_tokens=self.model.config.max_target_positions // 2 - 1,
            language=self._declared_language(),
            condition_on_prev_tokens=bool(getattr(generation, "condition_on_prev_tokens", False)),
            no_speech_threshold=getattr(generation, "no_speech_threshold", None),
            logprob_threshold=getattr(generation, "logprob_threshold", None),
            has_alignment_heads=bool(declared_heads(self.model)),
        )
        self._warm_up()

    def _warm_up(self) -> None:
        self.listen([Window(np.zeros(RATE, np.int16), "transcribe")], lambda: None, most_tokens=2)

    def _declared_language(self) -> str | None:
        """The config's language. As in transformers, `forced_decoder_ids` counts only with no task set."""
        if declared := getattr(self._generation, "language", None):
            try:
                return self.language_code(declared[0] if isinstance(declared, list) else declared)
            except BadRequestError:
                message = f"Its generation_config.json has the language {declared}, which the model lacks."
                raise ModelError(Reason.LOAD_FAILED, message) from None
        if getattr(self._generation, "task", None):
            return None
        forced = getattr(self._generation, "forced_decoder_ids", None)
        by_position = dict(forced or getattr(self.model.config, "forced_decoder_ids", None) or ())
        return next((code for code, token in self._languages.items() if token == by_position.get(1)), None)

    def language_code(self, given: str) -> str | None:
        """The code for a language given as en, en-US, English or <|en|>. None for auto."""
        if (name := given.strip("<|> ").lower()) == "auto":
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
        if not text.strip():
            return ()
        tokens = self._tokenizer.encode(
            f" {text.strip()}", add_special_tokens=False, split_special_tokens=True
        )
        return tuple(one for one in tokens if one < self._end)

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(tokens))

    def _language(self, window: Window, first_logits: Tensor) -> str:
        if not self._languages:
            return "en"
        likeliest = int(first_logits[list(self._languages.values())].argmax())
        return window.language or list(self._languages)[likeliest]

    def _task_tokens(self, window: Window, language: str) -> list[int]:
        chosen = (
            [self._languages[language], self._generation.task_to_id[window.task]] if self._languages else []
        )
        return [self._generation.decoder_start_token_id, *chosen]

    def _start_tokens(self, window: Window, language: str) -> list[int]:
        before = [self._tokenizer.convert_tokens_to_ids("<|startofprev|>")] if window.prompt else []
        return [*before, *window.prompt, *self._task_tokens(window, language)]

    def _generation_config(self, temperature: float, begin: int, most_tokens: int | None) -> Any:
        """The model's generation config, changed as transformers' Whisper changes it for one window."""
        config = copy.deepcopy(self._generation)
        declared = most_tokens or config.max_new_tokens or config.max_length
        tokens_left = self.model.config.max_target_positions - begin
        config.update(max_new_tokens=None, max_length=begin + min(declared or tokens_left, tokens_left))
        config.update(num_return_sequences=1, return_dict_in_generate=False, use_cache=True)
        # `generate` would take a None here from the model's own config.
        config.update(suppress_tokens=[], begin_suppress_tokens=[])
        if temperature >= GREEDY_TEMPERATURE:
            config.update(do_sample=True, temperature=temperature, num_beams=1)
        else:
            config.update(do_sample=False, temperature=1.0)
        return config

    def _generate(
        self,
        encoded: EncodedWindows,
        starts: Tensor,
        windows: Sequence[Window],
        config: Any,
        check_cancelled: CancelCheck,
    ) -> list[tuple[list[int], float]]:
        """Returns each window's new tokens without the end token, and the sum of their log probabilities."""
        begin = starts.shape[1]
        prefixes = [(self._first_timestamp, *one.prefix) if one.prefix else () for one in windows]
        sums = LogprobSums(len(windows), begin, self._end)
        suppressed = Suppressed(self._generation, begin, self.model.config.vocab_size)
        timestamps = WhisperTimeStampLogitsProcessor(config, begin_index=begin)
        processors = [
            StepCheck(check_cancelled),
            suppressed,
            timestamps,
            ForcedPrefixes(prefixes, begin),
            sums,
        ]
        # Whisper's own `generate` would move on to the next window by its own rules.
        rows = GenerationMixin.generate(
            self.model,
            generation_config=config,
            logits_processor=LogitsProcessorList(processors),
            decoder_input_ids=starts,
            **encoded.inputs(config.num_beams or 1),
        )
        ended = [row[: row.index(self._end)] if self._end in row else row for row in rows[:, begin:].tolist()]
        return [(tokens, sums.of(number, tokens)) for number, tokens in enumerate(ended)]

    def _aligned(
        self, window: Window, language: str, encoded: EncodedWindows, words: list[int]
    ) -> list[Token]:
        if not words:
            return []
        start = [*self._task_tokens(window, language), self._generation.no_timestamps_token_id]
        # Each row attends to the token that it predicts.
        inputs = torch.tensor([start + words[:-1]], device=self._runtime.device)
        attention = cross_attention(self.model, self._alignment_heads, encoded, inputs)[len(start) - 1 :]
        frames, shares = best_path(attention[:, : int(len(window.samples) / RATE / FRAME_SECONDS) + 1])
        tokens: list[Token] = []
        for word, frame, share in zip(words, frames.tolist(), shares.tolist(), strict=True):
            if all(unicodedata.category(one)[0] in "PZ" for one in self.text([word])):
                # For punctuation, the model attends to the next word, so it takes the previous token's time.
                tokens.append(Token(word, tokens[-1].time if tokens else frame * FRAME_SECONDS, None))
            else:
                tokens.append(Token(word, frame * FRAME_SECONDS, share))
        return tokens

    def _phrases(
        self, window: Window, generated: list[int], aligned: list[Token]
    ) -> tuple[list[Phrase], bool]:
        """Splits the tokens into phrases at timestamps. Also returns whether the last phrase was closed."""
        phrases, start, words = list[Phrase](), 0.0, list[Token]()
        next_words = iter(aligned)
        for token in generated:
            if token < self._end:
                words.append(next(next_words))
            elif token >= self._first_timestamp:
                time = (token - self._first_timestamp) * FRAME_SECONDS
                phrases += [Phrase(start, time, words)] if words else []
                start, words = time, []
        is_complete = not words and len(generated) > 1 and generated[-2] < self._first_timestamp
        # A model that was tuned without timestamps never ends its one phrase.
        if words and not phrases:
            phrases, is_complete = [Phrase(start, len(window.samples) / RATE, words)], True
        if phrases:
            phrases[0] = replace(phrases[0], tokens=phrases[0].tokens[len(window.prefix) :])
        return phrases, is_complete

    def listen(
        self, windows: Sequence[Window], check_cancelled: CancelCheck, most_tokens: int | None = None
    ) -> list[Heard]:
        """Transcribes a batch of windows, which must have the same temperature and prompt length."""
        device = self._runtime.device
        waves = [one.samples.astype(np.float32) / 2**15 for one in windows]
        features = self._extractor(waves, sampling_rate=RATE, return_tensors="pt").input_features
        states = self.model.get_encoder()(features.to(device, self._runtime.dtype)).last_hidden_state
        start = torch.full((len(windows), 1), self._generation.decoder_start_token_id, device=device)
        output = self.model(encoder_outputs=(states,), decoder_input_ids=start, use_cache=True)
        cached = output.cache.cross_attention_cache.layers
        encoded = EncodedWindows(states, [(one.keys, one.values) for one in cached])
        first = output.logits[:, 0].float()
        if not first.isfinite().all():
            raise nan_error()
        no_speech = first.softmax(-1)[:, self._generation.no_timestamps_token_id - 1].tolist()
        languages = list(map(self._language, windows, first))
        starts = list(map(self._start_tokens, windows, languages))
        begin = len(starts[0])
        config = self._generation_config(windows[0].temperature, begin, most_tokens)
        rows = self._generate(encoded, torch.tensor(starts, device=device), windows, config, check_cancelled)
        heard = []
        for number, (tokens, logprob) in enumerate(rows):
            window = windows[number]
            words = [one for one in tokens if one < self._end]
            aligned = self._aligned(window, languages[number], encoded[number], words)
            phrases, is_complete = self._phrases(window, tokens, aligned)
            generated = max(0, len(tokens) - len(window.prefix))
            heard.append(
                Heard(
                    phrases=phrases,
                    is_complete=is_complete,
                    reached_token_limit=begin + len(tokens) >= config.max_length,
                    language=languages[number],
                    avg_logprob=logprob / (generated + 1),
                    no_speech_prob=no_speech[number],
                    generated_tokens=generated,
                )
            )
        return heard

    def compile(self) -> None:
        self._runtime.compile([self.model.get_encoder()], self._warm_up, dynamic=True)
