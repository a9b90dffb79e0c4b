"""Text to token ids and back."""

import asyncio
import contextlib
import copy
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from jinja2 import TemplateError
from transformers import AutoTokenizer

from modelyard.wire.messages import Message
from modelyard_serving.errors import BadRequestError, UnsupportedError


class Tokenizer:
    def __init__(self, folder: str) -> None:
        self._encoder: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        # Encoding changes a tokenizer's settings, so it has one thread, and decoding has a copy.
        self._thread = ThreadPoolExecutor(1, "tokenizer")
        self._decoder = copy.deepcopy(self._encoder)
        added = self._encoder.added_tokens_decoder
        self.special_tokens: dict[int, str] = {
            id_: token.content for id_, token in added.items() if token.special
        }
        self.end_tokens: frozenset[int] = frozenset({self._encoder.eos_token_id} - {None})
        if self._encoder.chat_template:
            # Compiles the template now, not during the first request.
            with contextlib.suppress(BadRequestError):
                self._render([Message(role="user", content="Hello")])

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._decoder.decode(list(tokens), clean_up_tokenization_spaces=False))

    async def encode(self, text: str) -> list[int]:
        return await self._off_the_loop(lambda: self._encoder.encode(text, verbose=False))

    async def encode_chat(self, messages: Sequence[Message]) -> list[int]:
        if not self._encoder.chat_template:
            raise UnsupportedError(
                "This model has no chat template. It can answer /v1/completions.", "messages"
            )
        return await self._off_the_loop(lambda: self._render(messages))

    async def _off_the_loop(self, work: Callable[[], list[int]]) -> list[int]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _render(self, messages: Sequence[Message]) -> list[int]:
        conversation = [
            {
                "role": "system" if message.role == "developer" else message.role,
                "content": message.text,
                **({"name": message.name} if message.name else {}),
            }
            for message in messages
        ]
        try:
            return list(
                self._encoder.apply_chat_template(
                    conversation,
                    add_generation_prompt=True,
                    return_dict=False,
                    # A user who writes the end-of-turn token's text must not end the turn.
                    sanitize_control_tokens=True,
                    tokenizer_kwargs={"verbose": False},
                )
            )
        except (TemplateError, ValueError) as error:
            raise BadRequestError(
                f"The model's chat template refuses these messages: {error}", "messages"
            ) from None
