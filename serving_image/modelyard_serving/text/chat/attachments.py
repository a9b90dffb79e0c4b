"""Decides which of a conversation's images and files the model gets.

An unreadable part is an error only in the user's last message. Elsewhere a note replaces it, since a client
resends its history with each turn, and would otherwise get the same error forever.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from modelyard.wire.messages import Conversation, ImagePart, TextPart, UnreadPart
from modelyard.wire.unknown_fields import note_ignored
from modelyard_serving.errors import BadRequestError, RequestError, TooLargeError, UnsupportedError
from modelyard_serving.media.fetching import MAX_IMAGES, ImageFetcher, on_decoder_thread
from modelyard_serving.media.images import ImageFile, check_sizes, decode

KINDS = {"image_url": "image", "input_audio": "audio", "video_url": "video", "file": "file"}

# The images that the model gets, by the request field that holds each.
Images = dict[str, ImageFile]


def part_param(message: int, part: int) -> str:
    return f"messages[{message}].content[{part}]"


def _attachments(conversation: Conversation) -> Iterator[tuple[str, ImagePart | UnreadPart, bool]]:
    """Each non-text part with its field, and whether it is in the user's last, unanswered message."""
    messages = conversation.messages
    speakers = (number for number, one in enumerate(messages) if one.role in ("user", "assistant"))
    last = max(speakers, default=None)
    for number, message in enumerate(messages):
        for index, part in enumerate(message.content):
            if not isinstance(part, TextPart):
                yield part_param(number, index), part, number == last and message.role == "user"


def refuse_unread_parts(conversation: Conversation, error: type[RequestError], advice: str) -> None:
    for param, part, is_required in _attachments(conversation):
        if is_required and isinstance(part, UnreadPart):
            raise error(f"{param}: {advice}", param)


async def _readable(required: dict[str, str], earlier: dict[str, str], fetcher: ImageFetcher) -> Images:
    # If not all images fit a request's limits, the newest are kept.
    newest = dict(list(earlier.items())[::-1][: max(0, MAX_IMAGES - len(required))])
    files = await fetcher.fetch(required | newest, optional=newest)
    kept = files[: len(required)]
    check_sizes(kept)
    for file in files[len(required) :]:
        with suppress(BadRequestError, TooLargeError):
            check_sizes([*kept, file])
            await on_decoder_thread(partial(decode, file))
            kept.append(file)
    return {file.param: file for file in kept}


async def read_images(conversation: Conversation, fetcher: ImageFetcher | None) -> Images:
    """Fetches the conversation's images. `fetcher` is None for a model that reads only text."""
    refuse_unread_parts(conversation, UnsupportedError, "only text and image_url parts are read")
    attachments = list(_attachments(conversation))
    required, earlier = dict[str, str](), dict[str, str]()
    for param, part, is_required in attachments:
        if isinstance(part, ImagePart):
            (required if is_required else earlier)[param] = part.image_url.url
    if fetcher is None and (first := next(iter(required), None)):
        raise UnsupportedError(f"{first} is a picture, and this deployment reads text only.", first)
    images = await _readable(required, earlier, fetcher) if fetcher else {}
    for kind in {KINDS[part.type] for param, part, _ in attachments if param not in images}:
        note_ignored(f"content.{kind}")
    return images
