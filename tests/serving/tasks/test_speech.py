import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import openai
import pytest
from transformers import AutoModelForSpeechSeq2Seq, AutoProcessor, pipeline

from hack.hub import fetch
from modelyard.clients import SpeechClient
from modelyard.errors import ModelError
from tests.support.server import in_process
from tests.support.speech import (
    FORMATS,
    RATE,
    WHISPER,
    gusts,
    hiss,
    hum,
    recording,
    silence,
    spoken,
    without_pauses,
)

pytestmark = pytest.mark.model

SHORT = "The weather is very nice today, and we are going to the park."
PLACES = ("morning", "children", "water", "music", "summer", "window")
SENTENCE = "Every summer she likes to listen to music with her friends from the city"
FILLER = "we would like to tell you something about the people who work in this town every day of the year"
STORY = (
    "this morning their mother is making dinner for the family while the teacher is reading a story about a "
    "little girl who lived in a small house near the water and every summer she likes to listen to music "
    "with her friends from the city but today they want to visit the museum and learn something about the "
    "history of their country before they come back to school on monday with questions for the "
    "people who are waiting for them in the garden behind the old building"
)
# From a length and the speech's level. The hum is 10 dB louder than the speech.
BACKGROUNDS = {
    "hiss": lambda length, level: hiss(length, level / 50),
    "hum": lambda length, level: hum(length, 3.2 * level) + hiss(length, level / 200),
    "gusts": lambda length, level: gusts(length, level / 50),
}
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


def test_beyond_one_window_each_sentence_is_heard_once_at_its_time(server, reference):
    pause = np.zeros(3 * RATE, np.int16)
    parts = [spoken(f"This is a story about the {one}, and it is not very long.") for one in PLACES]
    samples = np.concatenate([one for part in parts for one in (part, pause)][:-1])
    heard = transcribe(server, recording(samples), response_format="verbose_json")
    wanted, seeks = reference(samples), sorted({one.seek for one in heard.segments})
    assert (len(seeks) > 1, heard.language) == (True, "english")
    # Later windows begin at other places than the pipeline's, and so may mishear other words.
    assert wanted["text"].startswith("".join(one.text for one in heard.segments if one.seek == 0))
    assert [words(one.text)[:5] for one in heard.segments] == [words("This is a story about")] * len(PLACES)
    assert heard.duration == pytest.approx(len(samples) / RATE, abs=0.01)
    starts = np.cumsum([0, *(len(part) + len(pause) for part in parts[:-1])]) / RATE
    assert [one.start for one in heard.segments] == pytest.approx(starts, abs=2.2)


def test_later_windows_are_heard_in_one_batch_and_as_they_are_alone(server, monkeypatch):
    parts = [spoken(f"This is a story about the {one}, and it is not very long.") for one in PLACES]
    content = recording(np.concatenate([one for part in parts for one in (part, silence(6))]))
    sizes = server.batch_sizes(monkeypatch)
    together = transcribe(server, content, response_format="verbose_json").segments
    assert sizes == [1, 4, 1]
    monkeypatch.setattr("modelyard_serving.audio.windows.WINDOWS_AT_ONCE", 1)
    alone = transcribe(server, content, response_format="verbose_json").segments
    assert [(one.text, one.start, one.end) for one in together] == [
        (one.text, one.start, one.end) for one in alone
    ]


def test_a_sentence_that_the_model_skips_is_heard_again(server, monkeypatch):
    parts = [spoken(f"This is a story about the {one}, and it is not very long.") for one in PLACES[:3]]
    content, whisper = (
        recording(np.concatenate([one for part in parts for one in (part, silence(1))])),
        server.app.whisper,
    )
    expected, listen = transcribe(server, content).text, whisper.listen

    def skipping(windows, *more):
        monkeypatch.undo()
        [heard] = listen(windows, *more)
        first, _, last = heard.phrases
        return [replace(heard, phrases=[first, last])]

    monkeypatch.setattr(whisper, "listen", skipping)
    assert words(transcribe(server, content).text).count("story") == words(expected).count("story") == 3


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


@pytest.mark.parametrize(
    "samples",
    [
        *(hiss(8 * RATE, level) for level in (0, 10, 300, 3000)),
        hum(40 * RATE, 8000, 60),
        np.concatenate([silence(1), hiss(5 * RATE, 300), silence(2)]),
        np.concatenate([silence(1), hiss(RATE, 300), silence(2)]),
        hiss(8 * RATE, 1000) * np.linspace(0, 1, 8 * RATE),
        20_000 * (np.arange(8 * RATE) % 11_000 == 0),
        gusts(10 * RATE, 300),
        silence(0.001),
    ],
    ids=range(11),
)
def test_silence_and_noise_give_no_text(server, samples):
    assert transcribe(server, recording(samples)).text == ""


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
        (recording(TONE), {"extra_body": {"repetition_penalty": 1.3}}, 501, "repetition_penalty"),
    ],
    ids=range(7),
)
def test_bad_input_is_refused_with_its_cause(server, content, fields, status, words):
    with pytest.raises(openai.APIStatusError, match=words) as refusal:
        transcribe(server, content, **fields)
    assert refusal.value.status_code == status


def words(text):
    return re.findall(r"[a-z']+", text.lower())


def lost_or_doubled(said, heard):
    """Whisper tiny mishears a word or two of a synthetic voice, and those are not counted."""
    said, heard = words(said), words(heard)
    changes = SequenceMatcher(None, said, heard, autojunk=False).get_opcodes()
    pairs = [(said[a:b], heard[c:d]) for kind, a, b, c, d in changes if kind != "equal"]
    return [pair for pair in pairs if len(pair[0]) != len(pair[1])]


def slide(server, text, starts, background):
    """What is lost or doubled, for each second at which the speech starts."""
    speech = without_pauses(spoken(text)) / 2

    def faults(start):
        samples = np.concatenate([silence(start), speech, silence(1)])
        content = recording(samples + BACKGROUNDS[background](len(samples), speech.std()))
        return lost_or_doubled(text, transcribe(server, content, language="en").text)

    with ThreadPoolExecutor(4) as pool:
        return {start: found for start, found in zip(starts, pool.map(faults, starts), strict=True) if found}


@pytest.mark.parametrize(
    ("text", "starts", "background"),
    [(SENTENCE, (28, 28.5), "hiss"), (SENTENCE, (26.25, 28.5), "gusts"), (STORY, (0, 0.25), "hum")],
    ids=["hiss", "gusts", "story"],
)
def test_no_word_is_lost_or_doubled_at_a_windows_end(server, text, starts, background):
    assert slide(server, text, starts, background) == {}


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("background", BACKGROUNDS)
def test_a_sentence_slides_across_a_windows_end(server, background):
    assert slide(server, SENTENCE, np.arange(24, 30.25, 0.25).tolist(), background) == {}


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("background", BACKGROUNDS)
def test_a_windows_end_slides_through_speech_with_no_pause(server, background):
    """Words are put in front, since a window skips a steady start."""
    speech = without_pauses(spoken(STORY)) / 2
    filler = without_pauses(spoken(FILLER)) / 2

    def faults(seconds):
        samples = np.concatenate([filler[: round(seconds * RATE)], speech])
        content = recording(samples + BACKGROUNDS[background](len(samples), speech.std()))
        heard = transcribe(server, content, language="en").text
        # The filler ends in the middle of a word, which the model makes anything of.
        return lost_or_doubled(STORY.partition("summer")[2], heard.partition("summer")[2])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(faults, np.arange(0, 6.25, 0.25))) == [[]] * 25


@pytest.mark.parametrize(
    "changed",
    [
        lambda speech: speech / 2 + hum(len(speech), 3.2 * speech.std() / 2),
        lambda speech: speech / 20 + hum(len(speech), 30 * speech.std() / 20, 60),
        lambda speech: speech / 1000,
        lambda speech: speech / 2 + hiss(len(speech), speech.std() / 4),
    ],
    ids=["hum", "loud hum", "quiet", "hiss"],
)
def test_speech_that_transformers_hears_is_not_dropped(server, reference, short, changed):
    samples = np.rint(changed(short))
    heard = transcribe(server, recording(samples)).text
    assert (heard, "going to" in heard) == (reference(samples)["text"].strip(), True)


def test_stereo_with_an_inverted_channel_is_heard(server, short):
    content = recording(np.stack([short, -short]), layout="stereo")
    assert transcribe(server, content).text == transcribe(server, recording(short)).text != ""


def test_a_sentence_that_is_said_again_and_again_is_no_loop(server):
    samples = np.tile(np.concatenate([spoken("We are going to the park."), silence(1)]), 8)
    heard = transcribe(server, recording(samples), response_format="verbose_json")
    assert (words(heard.text).count("park"), {one.temperature for one in heard.segments}) == (8, {0})


def test_a_segment_after_other_sound_starts_with_its_words(server, short):
    samples = np.concatenate([silence(15), short / 2])
    content = recording(samples + gusts(len(samples), 30))
    assert 13 <= transcribe(server, content, response_format="verbose_json").segments[0].start <= 15.5


@contextmanager
def declaring(tmp_path, **settings):
    for file in fetch(WHISPER).iterdir():
        if file.name == "generation_config.json":
            (tmp_path / file.name).write_text(json.dumps(json.loads(file.read_text()) | settings))
        else:
            (tmp_path / file.name).symlink_to(file.resolve())
    with in_process(tmp_path, dtype="float32") as server:
        yield server


def generated(folder, samples):
    processor = AutoProcessor.from_pretrained(folder)
    features = processor(samples / 2**15, sampling_rate=RATE, return_tensors="pt").input_features
    model = AutoModelForSpeechSeq2Seq.from_pretrained(folder)
    return processor.decode(
        model.generate(features, return_timestamps=True)[0], skip_special_tokens=True
    ).strip()


@pytest.mark.parametrize(
    "settings",
    [
        {"language": "german", "cache_implementation": "static"},
        {"forced_decoder_ids": [[1, 50261], [2, 50359]], "alignment_heads": [[31, 0]]},
        {"num_beams": 3, "repetition_penalty": 3.0, "bad_words_ids": [[3884]], "language": "<|en|>"},
    ],
    ids=["language", "forced", "search"],
)
def test_the_generation_config_is_followed_as_by_transformers(server, short, tmp_path, settings):
    samples = short if "num_beams" in settings else spoken("Guten Morgen, wie geht es Ihnen heute?", "de")
    usual = transcribe(server, recording(samples), language="en").text
    with declaring(tmp_path, **settings) as own:
        heard = transcribe(own, recording(samples), response_format="verbose_json")
        if "num_beams" not in settings:
            assert (heard.language, transcribe(own, recording(samples), language="en").text) == (
                "german",
                usual,
            )
    assert heard.text == generated(tmp_path, samples) != usual


def test_declared_thresholds_decide_what_is_no_speech(tmp_path, short):
    with declaring(tmp_path, no_speech_threshold=0.001, logprob_threshold=-0.01) as server:
        assert transcribe(server, recording(short)).text == ""


def test_a_model_may_ask_to_see_the_text_before_a_window(tmp_path, short, monkeypatch):
    with declaring(tmp_path, condition_on_prev_tokens=True) as server:
        whisper, prompts = server.app.whisper, []
        listen = whisper.listen
        monkeypatch.setattr(
            whisper,
            "listen",
            lambda windows, *more: prompts.append(windows[0].prompt) or listen(windows, *more),
        )
        samples = np.concatenate([short, silence(8), spoken("Good morning to all of you.")])
        segments = transcribe(server, recording(samples), response_format="verbose_json").segments
    assert prompts == [(), tuple(token for one in segments if one.start < 8 for token in one.tokens)]


def test_a_declared_language_that_the_model_lacks_fails_the_load(tmp_path):
    with pytest.raises(ModelError, match="language klingon"), declaring(tmp_path, language="klingon"):
        pass
