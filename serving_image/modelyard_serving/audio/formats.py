"""A transcript in each of OpenAI's response formats."""

import html
import math

from fastapi import Response
from fastapi.responses import JSONResponse, PlainTextResponse

from modelyard.wire.audio import Segment, Transcript


def _time(seconds: float, point: str) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds // 1000:02}{point}{milliseconds % 1000:03}"


def _cue(segment: Segment, point: str, text: str) -> str:
    # An empty line would end the cue.
    return f"{_time(segment.start, point)} --> {_time(segment.end, point)}\n{' '.join(text.split())}\n\n"


def written(transcript: Transcript, response_format: str) -> Response:
    segments, usage = transcript.segments, {"type": "duration", "seconds": math.ceil(transcript.duration)}
    if response_format == "text":
        return PlainTextResponse(f"{transcript.text}\n")
    if response_format == "srt":
        cues = (f"{one.id + 1}\n{_cue(one, ',', one.text.replace('-->', '->'))}" for one in segments)
        return PlainTextResponse("".join(cues))
    if response_format == "vtt":
        cues = (_cue(one, ".", html.escape(one.text, quote=False)) for one in segments)
        return PlainTextResponse(f"WEBVTT\n\n{''.join(cues)}")
    fields = None if response_format == "verbose_json" else {"text"}
    return JSONResponse({**transcript.model_dump(include=fields), "usage": usage})
