"""What is heard in a file. A tone stands for speech, so that no model is needed."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelyard_serving.audio.decoding import decode
from modelyard_serving.errors import BadRequestError, TooLargeError
from tests.support.seeded import seeded
from tests.support.speech import FORMATS, RATE, hiss, hum, recording, with_tracks

TONE, LOW, HIGH = hum(RATE, 5000, 320), hum(3 * RATE, 5000, 400), hum(3 * RATE, 5000, 1000)
# It changes as syllables do.
BEEPS = np.rint(LOW * (np.arange(len(LOW)) % 12_000 < 4000))
MP3 = ("mp3", "libmp3lame", 44_100, "stereo")
ID3 = b"ID3\3\0\0\0\0\1\0" + bytes(128)


def samples_of(content):
    return decode(content, lambda: None)


def pitches(content):
    """That of each whole second."""
    samples = samples_of(content)
    seconds = samples[: len(samples) // RATE * RATE].reshape(-1, RATE)
    return np.round(np.abs(np.fft.rfft(seconds)).argmax(1), -1).tolist()


@pytest.mark.parametrize(
    "kind",
    [
        *FORMATS,
        ("aiff", "pcm_s16be"),
        ("caf", "alac"),
        ("au", "pcm_mulaw", 8000),
        ("mpegts", "mp2", 48_000),
        ("flv", "aac", 44_100),
        ("avi", "ac3", 48_000, "5.1"),
        ("wv", "wavpack"),
        ("w64", "pcm_f32le"),
    ],
    ids=lambda kind: "-".join(kind[:2]),
)
def test_a_format_is_read(kind):
    assert pitches(recording(np.tile(LOW, 2), *kind))[:5] == [400] * 5


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (MP3, MP3),
        (MP3, ("mp3", "libmp3lame", 8000, "mono")),
        (("adts", "aac", 48_000, "stereo"), ("adts", "aac", 22_050, "mono")),
        (("ogg", "libopus", 48_000, "stereo"), ("ogg", "libopus", 48_000, "mono")),
        (("ogg", "libopus", 8000), ("ogg", "libopus", 48_000)),
        (("flac", "flac"), ("flac", "flac")),
    ],
    ids=range(6),
)
def test_joined_files_are_both_heard(first, second):
    assert pitches(recording(LOW, *first) + recording(HIGH, *second)) == [400] * 3 + [1000] * 3


@pytest.mark.parametrize("kind", [MP3, ("flac", "flac"), ("adts", "aac"), ("wav",)], ids=lambda kind: kind[0])
def test_tags_and_padding_are_passed_over(kind):
    assert pitches(ID3 + recording(LOW, *kind) + bytes(2000)) == [400] * 3


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (MP3, {}),
        (("flac", "flac"), {}),
        (("mp4", "aac"), {"movflags": "empty_moov", "frag_duration": "500000"}),
        (("webm", "libopus", 48_000), {}),
    ],
    ids=range(4),
)
def test_a_file_that_is_cut_short_is_heard_up_to_the_cut(kind, options):
    content = recording(np.tile(LOW, 2), *kind, **options)
    assert pitches(content[: len(content) * 6 // 10]) == [400] * 3


@pytest.mark.parametrize("kind", [MP3, ("flac", "flac"), ("adts", "aac")], ids=lambda kind: kind[0])
def test_what_follows_a_damaged_part_is_heard(kind):
    content = bytearray(recording(np.concatenate([LOW, HIGH]), *kind))
    content[len(content) // 4 : len(content) // 4 + 500] = np.random.default_rng(0).bytes(500)
    assert pitches(bytes(content))[-2:] == [1000] * 2


@pytest.mark.parametrize(
    "tracks",
    [
        [(HIGH, "stereo", False), (LOW, "mono", True)],
        [(HIGH, "mono", False), (LOW, "stereo", False)],
        [(LOW, "mono", False), (HIGH, "mono", False)],
        [([], "stereo", True), (LOW, "mono", False)],
    ],
    ids=["default", "channels", "first", "empty"],
)
def test_the_track_is_the_one_that_ffmpeg_picks(tracks):
    assert pitches(with_tracks(*tracks)) == [400] * 3


@pytest.mark.parametrize(("layout", "count"), [("stereo", 2), ("2.1", 3), ("5.1", 6), ("hexadecagonal", 16)])
def test_sound_in_any_one_channel_is_heard(layout, count):
    for channel in np.eye(count):
        assert pitches(recording(np.outer(channel, LOW), layout=layout)) == [400] * 3


def test_two_speakers_in_two_channels_are_both_heard():
    other = np.rint(HIGH * (BEEPS != 0))
    mixed = samples_of(recording(np.stack([BEEPS, other]), layout="stereo"))
    np.testing.assert_allclose(mixed, (BEEPS + other) / 2, atol=1)


@pytest.mark.parametrize("shared", [0, hum(len(BEEPS), 10_000), hiss(len(BEEPS), 3000)], ids=range(3))
def test_an_inverted_channel_cancels_nothing(shared):
    mixed = samples_of(recording(np.stack([shared + BEEPS, shared - BEEPS]), layout="stereo"))
    np.testing.assert_allclose(np.abs(mixed - shared), np.abs(BEEPS), atol=1)


def test_a_file_of_which_nothing_decodes_is_refused():
    content = recording(LOW, "ipod", "aac")
    start, end = content.index(b"mdat") + 4, content.index(b"moov") - 4
    with pytest.raises(BadRequestError, match="damaged"):
        samples_of(content[:start] + bytes(end - start) + content[end:])


def test_endless_changes_of_rate_are_refused():
    pair = b"".join(recording(TONE[:100], "adts", "aac", rate) for rate in (8000, 16_000))
    with pytest.raises(TooLargeError, match="changes its rate"):
        samples_of(pair * 600)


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
