"""The routes of speech2text."""

import base64
from os import PathLike
from pathlib import Path

from modelyard.clients.calls import Call
from modelyard.wire.audio import Transcript

# A file's path, or its content.
Recording = str | PathLike[str] | bytes


def _call(route: str, recording: Recording, options: dict[str, object]) -> Call[Transcript]:
    content = recording if isinstance(recording, bytes) else Path(recording).expanduser().read_bytes()
    body = {**options, "file": base64.b64encode(content).decode(), "response_format": "verbose_json"}
    return Call(f"/v1/audio/{route}", body, Transcript.model_validate_json)


def transcribe(recording: Recording, **options: object) -> Call[Transcript]:
    """Transcribes the recording, with timestamps. `options` include language and prompt."""
    return _call("transcriptions", recording, options)


def translate(recording: Recording, **options: object) -> Call[Transcript]:
    """Translates the recording into English text, with timestamps."""
    return _call("translations", recording, options)
