import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models
from transformers.convert_slow_tokenizer import bytes_to_unicode

from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.stop_strings import StopStrings
from tests.support import tiny_models
from tests.support.seeded import seeded

BYTES = tiny_models.tokenizer()
SPECIAL = range(tiny_models.START, tiny_models.VOCABULARY)


def streamed(detokenizer, tokens):
    return [*map(detokenizer.push, tokens), detokenizer.flush()]


@seeded(300)
@given(st.lists(st.integers(0, tiny_models.VOCABULARY - 1)))
def test_any_tokens_stream_to_their_whole_text(tokens):
    pieces = streamed(Detokenizer(BYTES.decode, SPECIAL), tokens)
    assert "".join(pieces) == BYTES.decode(tokens, skip_special_tokens=True)


def test_a_character_is_held_until_it_is_whole():
    tokens = BYTES.encode("a🙂", add_special_tokens=False)
    assert streamed(Detokenizer(BYTES.decode, SPECIAL), tokens) == ["a", "", "", "", "🙂", ""]


def test_spaces_that_depend_on_the_token_before_are_kept():
    words = Tokenizer(models.WordLevel({"▁one": 0, "▁two": 1, "<hidden>": 2}, "<hidden>"))
    words.decoder = decoders.Metaspace()
    assert "".join(streamed(Detokenizer(words.decode, {2}), [0, 2, 1])) == "one two"
    assert "".join(streamed(Detokenizer(words.decode, {2}, context=[0]), [1])) == " two"


@seeded(300)
@given(st.lists(st.text("abc", max_size=5)), st.lists(st.text("abc", min_size=1, max_size=4), max_size=3))
def test_however_text_is_cut_it_stops_at_the_same_place(pieces, stops):
    text, expected = "".join(pieces), None
    for end in range(len(text) + 1):
        if ending := [stop for stop in stops if text[:end].endswith(stop)]:
            expected = text[: end - max(map(len, ending))]
            break

    finder, sent = StopStrings(stops), ""
    for piece in pieces:
        sent += "" if finder.found else finder.push(piece)
    assert (finder.found, sent + finder.flush()) == (
        expected is not None,
        text if expected is None else expected,
    )


@pytest.mark.parametrize("content", [b"\x80", b"\xf0", b"\xf0\x9f\x99", "\ufffd".encode()])
def test_a_run_of_lone_bytes_streams_with_bounded_work(content):
    sizes, letters = [], bytes_to_unicode()
    tokens = BYTES.convert_tokens_to_ids([letters[byte] for byte in content * 200 + "🙂".encode()])
    pieces = streamed(
        Detokenizer(lambda some: sizes.append(len(some)) or BYTES.decode(some), SPECIAL), tokens
    )
    assert "".join(pieces) == BYTES.decode(tokens)
    assert (max(map(len, pieces)) < 6, max(sizes) < 20) == (True, True)


@seeded(300)
@given(
    st.lists(
        st.lists(st.sampled_from(b"a\x80\x9f\xc3\xe2\xf0"), min_size=1, max_size=3).map(bytes), max_size=30
    )
)
def test_tokens_that_end_within_characters_stream_to_their_whole_text(words):
    def decode(tokens):
        return b"".join(words[token] for token in tokens).decode(errors="replace")

    assert "".join(streamed(Detokenizer(decode, ()), range(len(words)))) == decode(range(len(words)))


@seeded(300)
@given(st.lists(st.sampled_from([[256], [257], [257] * 4, "🙂".encode(), "東".encode()]), max_size=12))
def test_sentencepieces_bytes_after_replacement_characters_stay_their_character(characters):
    vocabulary = {f"<0x{byte:02X}>": byte for byte in range(256)} | {"a": 256, "\ufffd": 257}
    pieces = Tokenizer(models.BPE(vocabulary, [], byte_fallback=True))
    pieces.decoder = decoders.ByteFallback()
    tokens = [token for own in characters for token in own]
    assert "".join(streamed(Detokenizer(pieces.decode, ()), tokens)) == pieces.decode(tokens)
