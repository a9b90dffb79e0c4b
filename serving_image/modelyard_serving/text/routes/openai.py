"""What OpenAI's chat and completions routes share."""

from collections.abc import AsyncGenerator, AsyncIterator

from fastapi import Response
from pydantic_core import to_json

from modelyard.resources.schema import Json
from modelyard.wire.openai import OpenAIRequest, StreamOptions
from modelyard.wire.sampling import Sampling
from modelyard_serving.admission.identity import identity
from modelyard_serving.errors import ContextLengthError
from modelyard_serving.responses.streaming import SSE, RecordStream
from modelyard_serving.text.model import TextModel
from modelyard_serving.text.replies import ReplyStream


def sampling_of(model: TextModel, request: OpenAIRequest, max_new_tokens: int) -> Sampling:
    defaults = dict(model.defaults.sampling)
    if "min_tokens" in defaults:
        # As in transformers, the caller's limit wins over the model's minimum.
        defaults["min_tokens"] = min(defaults["min_tokens"], max_new_tokens)
    return request.model_copy(
        update={name: defaults[name] for name in defaults.keys() - request.model_fields_set}
    )


def max_reply_tokens(model: TextModel, prompt_tokens: int, asked: int | None, param: str) -> int:
    total = model.engine.max_total_tokens
    if prompt_tokens + (1 if asked is None else asked) > total:
        reply = f" and the reply may have {asked}" if asked else ""
        raise ContextLengthError(f"The prompt has {prompt_tokens} tokens{reply}", total, param)
    return total - prompt_tokens if asked is None else asked


def token_name(content: bytes) -> str:
    """A token's text as OpenAI spells it, even if the token is only part of a character."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        return "bytes:" + "".join(f"\\x{byte:02x}" for byte in content)


def head(name: str, id_prefix: str, kind: str) -> Json:
    return {
        "id": f"{id_prefix}-{identity().journal.start.id}",
        "object": kind,
        "created": identity().journal.start.created,
        "model": name,
        "system_fingerprint": identity().fingerprint,
    }


async def _chunks(
    head: Json, choices: AsyncIterator[Json], replies: ReplyStream, options: StreamOptions
) -> AsyncGenerator[Json]:
    head = {**head, **({"usage": None} if options.include_usage else {})}
    async for choice in choices:
        yield {
            **head,
            "choices": [choice],
            **({"usage": replies.usage()} if options.continuous_usage_stats else {}),
        }
    if options.include_usage:
        yield {**head, "choices": [], "usage": replies.usage()}


def streamed(
    head: Json, choices: AsyncIterator[Json], replies: ReplyStream, options: StreamOptions
) -> Response:
    return RecordStream(_chunks(head, choices, replies, options), SSE)


def whole(head: Json, choices: list[Json], replies: ReplyStream) -> Response:
    return Response(
        to_json({**head, "choices": choices, "usage": replies.usage()}), media_type="application/json"
    )
