"""Text to token ids and back."""

import asyncio
import copy
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from llguidance import LLTokenizer

from modelyard_serving.engines.interface import Engine
from modelyard_serving.errors import ContextLengthError, TooLargeError
from modelyard_serving.models.long_texts import characters_to_pass

logger = logging.getLogger(__name__)

# llguidance can precompute tables that speed up its masks. Below this size they save almost nothing.
LARGE_VOCABULARY = 100_000
# More text than QUICK_BYTES is tokenized on the slow thread. Each text also counts as BYTES_PER_TEXT.
QUICK_BYTES, BYTES_PER_TEXT = 2**17, 100

Result = TypeVar("Result")


def _vocabulary(tokenizer: Any, size: int, ends: frozenset[int]) -> LLTokenizer | None:
    """Builds llguidance's vocabulary. That holds the GIL for a second or two, so it happens at load."""
    try:
        slices: list[str] | None = None if size > LARGE_VOCABULARY else []
        backend = tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        return LLTokenizer(backend.to_str(), max(size, len(tokenizer)), sorted(ends), slices)
    except (AttributeError, ValueError) as error:
        logger.warning("Structured output is off, since llguidance cannot read this tokenizer: %s", error)
        return None


def _ids(encoder: Any, text: str, special: bool = False) -> list[int]:
    ids: list[int] = encoder.encode(text, add_special_tokens=special, verbose=False)
    return ids


def is_short(texts: Sequence[str]) -> bool:
    return sum(len(text.encode(errors="replace")) + BYTES_PER_TEXT for text in texts) <= QUICK_BYTES


def load_in_background(folder: str, trust_remote_code: bool) -> Future[tuple[Any, Any]]:
    """Loads transformers' tokenizer and a copy of it, while the caller reads the weights."""
    # Imported here, since it takes seconds and the probes must answer meanwhile.
    from modelyard_serving.models.tokenizer import load_tokenizer

    def load() -> tuple[Any, Any]:
        encoder = load_tokenizer(folder, trust_remote_code)
        # The copy shares the Python token tables, which never change and take a quarter of a second to copy.
        shared = {id(one): one for one in vars(encoder).values() if isinstance(one, dict | list)}
        return encoder, copy.deepcopy(encoder, shared)

    loading = (thread := ThreadPoolExecutor(1, "tokenizer-load")).submit(load)
    thread.shutdown(wait=False)
    if trust_remote_code:
        # Waits, since the tokenizer and the model would both copy the repo's code to the same place.
        wait([loading])
    return loading


class Tokenizer:
    def __init__(self, encoders: tuple[Any, Any], engine: Engine) -> None:
        # Encoding changes a tokenizer's settings, so each thread has its own. Decoding reads none of those.
        self.encoder, self._copy = encoders
        self._thread = ThreadPoolExecutor(1, "tokenizer")
        self._slow_thread = ThreadPoolExecutor(1, "slow-tokenizer")
        self._decode_one: Callable[[int], str] = lru_cache(2**15)(lambda token: self._decode([token]))
        added = self.encoder.added_tokens_decoder
        self._added: dict[str, int] = {token.content: id_ for id_, token in added.items()}
        self.special_tokens: dict[int, str] = {
            id_: token.content for id_, token in added.items() if token.special
        }
        # The tokenizer and the generation config may name different EOS tokens.
        ends = engine.eos_tokens | {self.encoder.eos_token_id} - {None}
        self.eos_tokens = frozenset(token for token in ends if 0 <= token < engine.vocabulary_size)
        self.vocabulary = (
            _vocabulary(self.encoder, engine.vocabulary_size, self.eos_tokens) if self.eos_tokens else None
        )
        # Tokenizing takes over 100 bytes of memory per character, so a huge text is refused before that.
        self.max_characters = max(1_000_000, 8 * engine.max_total_tokens)
        # The cap is above the context length, since /tokenize also counts texts that do not fit.
        self._longest, self._most_tokens = engine.max_total_tokens, max(2**18, 2 * engine.max_total_tokens)

    def check_length(self, characters: int, param: str) -> None:
        if characters > self.max_characters:
            message = f"{param} has {characters:,} characters, and the limit is {self.max_characters:,}."
            raise TooLargeError(message, param)

    async def check_tokens(self, texts: Iterable[str], param: str) -> None:
        """Refuses a text that is far too long, counting in pieces so that it is never tokenized whole."""
        # A token has at least one byte.
        if len((text := "".join(texts)).encode(errors="replace")) <= 2 * self._most_tokens:
            return

        def passed(encoder: Any) -> int:
            return characters_to_pass(text, self._most_tokens, lambda piece: len(_ids(encoder, piece)))

        if await self.run_on_thread(passed, slow=True) < len(text):
            raise ContextLengthError(f"{param} has over {self._most_tokens} tokens", self._longest, param)

    async def run_on_thread(self, work: Callable[[Any], Result], *, slow: bool) -> Result:
        """Runs `work` with that thread's tokenizer. Short prompts never wait for the slow thread."""
        thread, encoder = (self._slow_thread, self._copy) if slow else (self._thread, self.encoder)
        return await asyncio.get_running_loop().run_in_executor(thread, copy_context().run, work, encoder)

    def run_blocking(self, work: Callable[[Any], Result]) -> Result:
        """The same on the slow thread, for a caller that is off the event loop."""
        return self._slow_thread.submit(work, self._copy).result()

    async def encode(self, texts: Sequence[str], param: str, *, special: bool) -> list[list[int]]:
        """Tokenizes the texts. `special` adds the start token and the tokenizer's other special tokens."""
        self.check_length(sum(map(len, texts)), param)
        for text in texts:
            await self.check_tokens([text], param)
        return await self.run_on_thread(
            lambda encoder: [_ids(encoder, text, special) for text in texts], slow=not is_short(texts)
        )

    def decode(self, tokens: Sequence[int]) -> str:
        # Single tokens are cached, since a stream decodes each token alone, as the context of the next.
        return self._decode_one(tokens[0]) if len(tokens) == 1 else self._decode(tokens)

    def _decode(self, tokens: Sequence[int]) -> str:
        return str(self._copy.decode(list(tokens), clean_up_tokenization_spaces=False))

    def token_bytes(self, token: int) -> bytes:
        """A token's bytes, which may be only part of a character."""
        if self.vocabulary and not self.vocabulary.is_special_token(token):
            return self.vocabulary.decode_bytes([token])
        return self.decode([token]).encode()

    @cached_property
    def control_tokens(self) -> dict[str, int]:
        """The added tokens that a grammar can match only by id, since llguidance treats them as special."""
        is_special = self.vocabulary.is_special_token if self.vocabulary else lambda _: False
        return {text: token for text, token in self._added.items() if is_special(token)}
