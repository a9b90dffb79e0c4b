import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import pipeline

from hack.hub import fetch
from modelyard.clients import SpeechClient
from modelyard_serving.audio.decoding import decode
from modelyard_serving.errors import BadRequestError, TooLargeError
from tests.support.seeded import seeded
from tests.support.server import in_process
from tests.support.speech import RATE, WHISPER, recording, spoken

pytestmark = pytest.mark.model

SHORT = "The weather is very nice today, and we are going to the park."
PLACES = ("morning", "children", "water", "music", "summer", "window")
FORMATS = [
    ("wav", "pcm_s24le", 44_100, "stereo"),
    ("wav", "pcm_mulaw", 8000, "mono"),
    ("mp3", "libmp3lame", 44_100, "stereo"),
    ("ipod", "aac", 48_000, "stereo"),
    ("ogg", "libopus", 48_000, "mono"),
    ("flac", "flac", 96_000, "5.1"),
    ("webm", "libopus", 48_000, "stereo"),
]
TONE = 8000 * np.sin(np.arange(RATE) / 8)


@pytest.fixture(scope="module")
def server():
    with in_process(fetch(WHISPER), dtype="float32") as server:
        yield server


@pytest.fixture(scope="module")
def reference():
    transcriber = pipeline("automatic-speech-recognition", fetch(WHISPER), dtype="float32")
    return lambda samples, **asked: transcriber(
        samples.astype(np.float32) / 2**15, return_timestamps=True, generate_kwargs={"num_beams": 1, **asked}
    )


@pytest.fixture(scope="module")
def short():
    return spoken(SHORT)


def transcribe(server, content, **fields):
    return server.openai.audio.transcriptions.create(model="tiny", file=("speech", content), **fields)


def test_text_and_times_are_those_of_transformers_beyond_one_window(server, reference):
    pause = np.zeros(3 * RATE, np.int16)
    parts = [spoken(f"This is a story about the {one}, and it is not very long.") for one in PLACES]
    samples = np.concatenate([one for part in parts for one in (part, pause)][:-1])
    heard = transcribe(server, recording(samples), response_format="verbose_json")
    wanted, seeks = reference(samples), sorted({one.seek for one in heard.segments})
    assert (len(seeks), heard.language) == (2, "english")
    # By window, since the pipeline pads a long recording's last one with something else than silence.
    for seek in seeks:
        window = reference(samples[seek * RATE // 100 :][: 30 * RATE])["text"]
        assert window.startswith("".join(one.text for one in heard.segments if one.seek == seek))
    assert heard.duration == pytest.approx(len(samples) / RATE, abs=0.01)
    assert heard.segments[-1].start > 30
    starts = [one["timestamp"][0] for one in wanted["chunks"]]
    assert [one.start for one in heard.segments] == pytest.approx(starts)


def test_a_translation_is_that_of_transformers(server, reference):
    samples = spoken("Guten Morgen, wie geht es Ihnen heute?", "de")
    heard = server.openai.audio.translations.create(
        model="tiny", file=("a.wav", recording(samples)), extra_body={"language": "German"}
    )
    assert heard.text == reference(samples, task="translate", language="de")["text"].strip()


def test_every_format_is_heard_and_requests_share_batches(server, short, monkeypatch):
    sizes = server.batch_sizes(monkeypatch)
    with ThreadPoolExecutor(len(FORMATS)) as pool:
        texts = list(pool.map(lambda one: transcribe(server, recording(short, *one)).text, FORMATS))
    assert all("going to the park" in one for one in texts), texts
    assert max(sizes) > 1


def test_each_response_format_and_the_sdk_have_the_same_words(server, short):
    content, time = recording(short), r"00:00:0\d[,.]\d{3}"
    text = SpeechClient(server.url).transcribe(content).text
    assert transcribe(server, content, response_format="text") == f"{text}\n"
    for name, head in [("srt", "1\n"), ("vtt", "WEBVTT\n\n")]:
        cue = f"{head}{time} --> {time}\n{re.escape(text)}\n\n"
        assert re.fullmatch(cue, transcribe(server, content, response_format=name))


def test_a_prompt_steers_the_text_as_in_transformers(server, reference, short):
    prompt = "all in lower case with no stops"
    ids = server.app.whisper._tokenizer.get_prompt_ids(prompt, return_tensors="pt")
    heard = transcribe(server, recording(short), prompt=prompt, language="en-US").text
    assert heard == reference(short, prompt_ids=ids, language="en")["text"].strip()
    assert heard != transcribe(server, recording(short)).text


@pytest.mark.parametrize("level", [0, 10, 300, 3000])
def test_silence_and_hiss_give_no_text(server, level):
    assert transcribe(server, recording(np.random.default_rng(0).normal(0, level, 8 * RATE))).text == ""


def test_an_upload_of_25_mb_is_taken(server, short):
    content = recording(np.concatenate([short, np.zeros(25 * 2**19 - len(short))]))
    assert "going to the park" in transcribe(server, content).text


@pytest.mark.parametrize(
    ("content", "fields", "status", "words"),
    [
        (b"no recording", {}, 400, "no recording"),
        (b"#EXTM3U\n#EXTINF:1,\nother.wav\n", {}, 400, "no recording"),
        (recording(np.zeros(4 * 3600 * 10), "flac", "flac", 10, given_rate=10), {}, 413, "60 minutes"),
        (recording(np.zeros(4 * 3600), rate=1, given_rate=1), {}, 413, "60 minutes"),
        (recording(TONE), {"language": "xx"}, 400, "language must be"),
        (recording(TONE), {"timestamp_granularities": ["word"]}, 501, "segments only"),
    ],
    ids=range(6),
)
def test_bad_input_is_refused_with_its_cause(server, content, fields, status, words):
    with pytest.raises(openai.APIStatusError, match=words) as refusal:
        transcribe(server, content, **fields)
    assert refusal.value.status_code == status


@seeded(150)
@given(
    st.sampled_from([recording(TONE, *one) for one in FORMATS]),
    st.dictionaries(st.integers(0, 600), st.integers(0, 255), max_size=6),
    st.floats(0, 1),
)
def test_a_damaged_file_is_decoded_or_refused(content, changes, kept):
    damaged = bytearray(content)
    for index, value in changes.items():
        damaged[index] = value
    with suppress(BadRequestError, TooLargeError):
        assert decode(bytes(damaged[: int(kept * len(content))]), lambda: None).dtype == np.int16
