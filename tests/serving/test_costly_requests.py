"""Work is bounded by what the model can use, or has a budget. benchmarks/hostile.py has the times."""

import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sentence_transformers import SentenceTransformer
from transformers import AutoTokenizer

from hack.hub import fetch
from modelyard_serving.errors import TooLargeError
from modelyard_serving.media.images import ImageFile, decode, encode
from modelyard_serving.models.long_texts import characters_to_pass
from modelyard_serving.text.chat import time_limit
from modelyard_serving.text.structured_output import matcher
from tests.support import templates
from tests.support.commands import modelyard
from tests.support.seeded import seeded
from tests.support.server import in_process, local_manifest, run

pytestmark = pytest.mark.model

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = st.sampled_from(["the ", "猫", "🧑", ".", " ", "\n", "unbelievable", "<|im_end|>", "[SEP]", "1"])


@pytest.fixture(scope="module")
def tokenizers(smollm):
    return [AutoTokenizer.from_pretrained(one) for one in (smollm, fetch(MINILM))]


@seeded(30)
@given(
    st.lists(st.tuples(WORDS, st.integers(1, 3000)), min_size=1, max_size=6),
    st.integers(1, 3000),
    st.booleans(),
)
def test_what_is_kept_of_a_text_has_more_tokens_than_asked(tokenizers, runs, tokens, from_end):
    text = "".join(word * times for word, times in runs)
    for tokenizer in tokenizers:

        def count(piece, tokenizer=tokenizer):
            return len(tokenizer.encode(piece, verbose=False))

        kept = characters_to_pass(text, tokens, count, from_end)
        assert kept == len(text) or count(text[-kept:] if from_end else text[:kept]) > tokens


def test_only_the_start_of_a_huge_text_is_tokenized_and_its_vector_is_the_same(monkeypatch):
    with in_process(fetch(MINILM), dtype="float32") as server:
        counter, lengths = server.app.embedder.counter, []
        measure = counter._length
        monkeypatch.setattr(
            counter, "_length", lambda text, **how: lengths.append(len(text)) or measure(text, **how)
        )
        assert "over 256 tokens" in server.refusal("/v1/embeddings", input="." * 4_000_000)[2]
        assert server.refusal("/v1/embeddings", input="a" * 4_000_000, truncate=True)[0] == 413
        [one] = server.post("/v1/embeddings", input="猫 and dog " * 390_000, truncate=True)["data"]
    assert max(lengths) < 10_000
    wanted = SentenceTransformer(str(fetch(MINILM))).encode("猫 and dog " * 200)
    assert one["embedding"] == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("size", [(1, 20_000_000), (40_000, 1)])
def test_a_thin_image_is_refused_by_its_header(size):
    with pytest.raises(TooLargeError, match="side"):
        decode(ImageFile(encode(Image.new("1", size)), "image"))


def test_a_huge_message_and_an_endless_template_fail_alone(tiny_llama, monkeypatch):
    monkeypatch.setattr(time_limit, "TEMPLATE_SECONDS", 0.3)
    loops = "{% set all = range(100000) %}{% for a in all %}{% for b in all %}{% endfor %}{% endfor %}"
    endless = f"{{% if messages[0].content == 'loop' %}}{loops}{{% endif %}}{templates.RECITING}"
    with in_process(tiny_llama, chatTemplate=endless) as server:
        for content, words in [("🧑" * 999_000, "over 262144 tokens"), ("loop", "template takes over")]:
            status, _, message = server.refusal("/complete", messages=[{"role": "user", "content": content}])
            assert (status, words in message) == (400, True), message
        assert server.complete(messages=[{"role": "user", "content": "Hi"}], max_new_tokens=1)
    with in_process(tiny_llama, chatTemplate=loops) as server:
        assert server.post("/v1/completions", prompt="Hi", max_tokens=1)["choices"]


def test_slow_masks_give_the_same_reply_until_their_budget_is_spent(tiny_llama, monkeypatch):
    body = {"prompt": "Hi", "guided_regex": "[a-f]{20}", "temperature": 0, "max_tokens": 30, "n": 2}
    with in_process(tiny_llama, dtype="float32") as server:
        usual = [one["text"] for one in server.post("/v1/completions", **body)["choices"]]
        monkeypatch.setattr(matcher, "SLOW_SECONDS", -1)
        assert [one["text"] for one in server.post("/v1/completions", **body)["choices"]] == usual
        monkeypatch.setattr(matcher, "USUAL_SECONDS", -2)
        assert "following it takes over" in server.refusal("/v1/completions", **body)[2]
        assert server.post("/v1/completions", prompt="Hi", max_tokens=1)["choices"]


def test_long_headers_in_one_write_are_refused(tiny_llama, tmp_path):
    with (
        run(local_manifest(tiny_llama, tmp_path), tmp_path) as server,
        socket.create_connection(("127.0.0.1", server.http.base_url.port)) as connection,
    ):
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\nX-Long: %b\r\n\r\n" % (b"a" * 66_000))
        assert connection.recv(12) == b"HTTP/1.1 400"
        assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("path", ["~no-such-user/x", "./a\0b"])
def test_a_path_that_cannot_be_gets_a_message(path):
    result = modelyard("run", path)
    assert (result.exit_code, "is no folder" in result.output) == (1, True), result.output


def test_a_stray_items_field_is_an_error(tiny_llama, tmp_path):
    manifest = local_manifest(tiny_llama, tmp_path)
    manifest.write_text(manifest.read_text().replace("{", '{"items": [], ', 1))
    assert "items" in modelyard("run", "-f", manifest).output
