"""A tokenizer and an engine, with the checks that come before a reply's first byte."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry

from modelyard.resources.schema import Json
from modelyard.wire.messages import MOST_MESSAGES, Message
from modelyard.wire.sampling import Sampling
from modelyard_serving.errors import BadRequestError, TooLargeError
from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.generation import MOST_WAITING, Engine, Generation
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.replies import Replies

if TYPE_CHECKING:
    from modelyard_serving.text.tokenizer import Tokenizer

# Enough of a prompt's end to tell whether the reply starts a word or finishes a character.
CONTEXT_TOKENS = 6


class TextModel:
    def __init__(self, name: str, tokenizer: "Tokenizer", engine: Engine, metrics: CollectorRegistry) -> None:
        self.name, self.engine, self._tokenizer = name, engine, tokenizer
        self._metrics = TextMetrics(engine, metrics)
        # Tokenizing takes over 100 bytes of memory for a character, so far too much is refused unread.
        self._most_characters = max(1_000_000, 8 * engine.max_total_tokens)

    def describe(self) -> Json:
        limits = {
            "total_tokens": self.engine.max_total_tokens,
            "prompt_characters": self._most_characters,
            "messages": MOST_MESSAGES,
            "running_requests": self.engine.most_running,
            "waiting_requests": MOST_WAITING,
        }
        return {**self.engine.describe(), "limits": limits}

    def _check_length(self, characters: int, param: str) -> None:
        if characters > self._most_characters:
            message = f"{param} has {characters:,} characters, and the limit is {self._most_characters:,}."
            raise TooLargeError(message, param)

    def _check_tokens(self, tokens: Iterable[int], param: str) -> None:
        if (largest := max(tokens, default=0)) >= (size := self.engine.vocabulary_size):
            raise BadRequestError(
                f"{param} has the token id {largest}, and this model's end at {size - 1}.", param
            )

    async def encode_chat(self, messages: Sequence[Message]) -> list[int]:
        self._check_length(sum(len(message.text) for message in messages), "messages")
        return await self._tokenizer.encode_chat(messages)

    async def encode(self, prompt: str | list[int]) -> list[int]:
        if isinstance(prompt, list):
            return prompt
        self._check_length(len(prompt), "prompt")
        return await self._tokenizer.encode(prompt)

    def _stop_tokens(self, sampling: Sampling) -> frozenset[int]:
        # The tokenizer and the generation config may name different end tokens.
        ends = frozenset() if sampling.ignore_eos else self.engine.end_tokens | self._tokenizer.end_tokens
        # A special token never becomes text, so a stop string could not find it.
        named = (token for token, text in self._tokenizer.special_tokens.items() if text in sampling.stop)
        return frozenset(
            token
            for token in ends.union(sampling.stop_token_ids, named)
            if token < self.engine.vocabulary_size
        )

    def generate(
        self,
        prompts: Sequence[list[int]],
        max_new_tokens: int,
        sampling: Sampling,
        *,
        continues_text: bool = False,
    ) -> Replies:
        """The caller has made each prompt fit, and must cancel the replies when it is done with them."""
        param = "prompt" if continues_text else "messages"
        for prompt in prompts:
            if not prompt:
                raise BadRequestError(f"{param} must give at least one token.", param)
            self._check_tokens(prompt, param)
        self._check_tokens(sampling.logit_bias, "logit_bias")
        self._check_tokens(sampling.stop_token_ids, "stop_token_ids")
        if sampling.min_tokens > max_new_tokens:
            raise BadRequestError(
                f"min_tokens is over the {max_new_tokens} that the reply may have.", "min_tokens"
            )

        replies, stop_tokens = Replies(self.engine, self._metrics), self._stop_tokens(sampling)
        try:
            for prompt in prompts:
                context = prompt[-CONTEXT_TOKENS:] if continues_text else []
                detokenizer = Detokenizer(self._tokenizer.decode, self._tokenizer.special_tokens, context)
                replies.start(Generation(prompt, max_new_tokens, sampling, stop_tokens), detokenizer)
        except BaseException:
            replies.cancel()
            raise
        return replies
