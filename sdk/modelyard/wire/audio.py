"""POST /v1/audio/transcriptions and /v1/audio/translations."""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, Field

from modelyard.wire.base import Body


class SpeechOptions(Body):
    """What is left out comes from config.options."""

    language: str | None = Field(default=None, max_length=40)
    """That of the recording, such as en. When left out, the model's own, or else it is detected."""
    prompt: str = Field(default="", max_length=10_000)
    """Text that the recording goes on from, which shows how to spell names. Only its end is used."""
    temperature: float = Field(default=0, ge=0, le=1)
    """With 0, it is raised only for a part whose text is an endless loop."""


class SpeechRequest(SpeechOptions):
    ignored: ClassVar = frozenset({"model", "user", "chunking_strategy"})
    # Includes vLLM's decoding fields. A form sends numbers as text, so both forms are listed.
    unsupported: ClassVar = {
        **dict.fromkeys(("stream", "use_beam_search"), (False, "false")),
        **dict.fromkeys(("include", "known_speaker_names", "hotwords"), ([], "")),
        **dict.fromkeys(("n", "top_p", "repetition_penalty", "length_penalty"), (1, "1", "1.0")),
        **dict.fromkeys(("min_p", "frequency_penalty", "presence_penalty"), (0, "0", "0.0")),
        **dict.fromkeys(("top_k", "seed", "max_completion_tokens"), ()),
        "to_language": ("en",),
    }

    file: str
    """A file in a form, or base64 in JSON."""
    response_format: Literal["json", "text", "srt", "vtt", "verbose_json"] = "json"
    timestamp_granularities: Annotated[
        list[Literal["segment", "word"]],
        Field(max_length=2, fail_fast=True),
        BeforeValidator(lambda one: [one] if isinstance(one, str) else one),
    ] = []


class Segment(BaseModel):
    id: int
    # Where the segment's audio window began, in hundredths of a second.
    seek: int
    start: float
    end: float
    text: str
    tokens: list[int]
    temperature: float
    avg_logprob: float
    compression_ratio: float
    no_speech_prob: float


class Transcript(BaseModel):
    task: Literal["transcribe", "translate"]
    # The language's English name, such as german. Empty if nothing was said.
    language: str
    duration: float
    text: str
    segments: list[Segment]
