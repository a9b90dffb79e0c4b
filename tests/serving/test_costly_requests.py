"""Work is bounded by what the model can use, or has a budget. benchmarks/hostile.py has the times."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from llguidance import LLTokenizer
from PIL import Image
from sentence_transformers import SentenceTransformer
from transformers import AutoTokenizer

from hack.hub import fetch
from modelyard_serving.errors import BadRequestError, TooLargeError
from modelyard_serving.media.images import ImageFile, decode, encode
from modelyard_serving.models.long_texts import characters_to_pass
from modelyard_serving.text import tokenizer
from modelyard_serving.text.chat import jinja, prompts
from modelyard_serving.text.structured_output import matcher
from modelyard_serving.text.structured_output.compiler import GrammarCompiler
from tests.support.commands import modelyard
from tests.support.seeded import seeded
from tests.support.server import in_process, local_manifest, run

pytestmark = pytest.mark.model

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = st.sampled_from(["the ", "猫", "🧑", ".", " ", "\n", "unbelievable", "<|im_end|>", "[SEP]", "1"])
CHAT = "/v1/chat/completions"
LOOPS = "{% set all = range(100000) %}{% for a in all %}{% for b in all %}{% endfor %}{% endfor %}"
ENDLESS = (
    f"{{% if spin %}}{LOOPS}{{% endif %}}"
    "{% for one in messages if one.role != 'system' %}{{ one.role }}: {{ one.content }}</s>{% endfor %}"
)


def said(content, **more):
    return {"messages": [{"role": "user", "content": content}], "max_tokens": 1, **more}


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
    for one in tokenizers:

        def count(piece, one=one):
            return len(one.encode(piece, verbose=False))

        kept = characters_to_pass(text, tokens, count, from_end)
        assert kept == len(text) or count(text[-kept:] if from_end else text[:kept]) > tokens


def test_only_the_start_of_a_huge_text_is_tokenized_and_its_vector_is_the_same(monkeypatch):
    with in_process(fetch(MINILM), dtype="float32") as server:
        counter, lengths = server.app.embedder.text_input().counter, []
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
    monkeypatch.setattr(prompts, "TEMPLATE_SECONDS", 0.3)
    monkeypatch.setattr(jinja, "CHECK_SECONDS", 0.3)
    tool = {"function": {"name": "f", "description": "🧑" * 999_000}}
    with in_process(tiny_llama, chatTemplate=ENDLESS) as server:
        for body, words in [
            (said("🧑" * 999_000), "over 262144 tokens"),
            (said("Hi", tools=[tool]), "over 262144 tokens"),
            (said("</s>" * 100_000), "template takes over"),
            *[(said("Hi", chat_template_kwargs={"spin": at}), "template takes over") for at in (1, 2, 3)],
        ]:
            status, _, message = server.refusal(CHAT, **body)
            assert (status, words in message) == (400, True), message
        # The template drops this part, so it shows only if the conversation's outline is still checked.
        system = [{"role": "system", "content": "Zebra"}, {"role": "user", "content": "Hi"}]
        tokens = server.post("/tokenize", messages=system)["tokens"]
        assert "Zebra" in server.post("/detokenize", tokens=tokens)["prompt"]
    with in_process(tiny_llama, chatTemplate=LOOPS) as server:
        assert server.post("/v1/completions", prompt="Hi", max_tokens=1)["choices"]


def test_a_short_chat_does_not_wait_for_a_slow_template(tiny_llama, monkeypatch):
    render, entered, released = prompts._render_within, threading.Event(), threading.Event()

    def held(seconds, *arguments):
        if seconds == prompts.TEMPLATE_SECONDS and not entered.is_set():
            entered.set()
            assert released.wait(60)
        return render(min(seconds, 0.3), *arguments)

    monkeypatch.setattr(prompts, "_render_within", held)
    with in_process(tiny_llama, chatTemplate=ENDLESS) as server, ThreadPoolExecutor() as pool:
        slow = pool.submit(server.refusal, CHAT, **said("Hi", chat_template_kwargs={"spin": 1}))
        assert entered.wait(60)
        assert server.post(CHAT, **said("Hi"))["choices"]
        assert not slow.done()
        released.set()
        assert slow.result()[0] == 400


def test_both_of_the_tokenizers_threads_give_the_same_tokens(tiny_llama, monkeypatch):
    with in_process(tiny_llama) as server:
        bodies = [{"messages": said("a </s> 猫")["messages"]}, {"prompt": "a </s> 猫"}]
        quick = [server.post("/tokenize", **body) for body in bodies]
        monkeypatch.setattr(tokenizer, "QUICK_BYTES", 0)
        assert [server.post("/tokenize", **body) for body in bodies] == quick


def test_for_vllm_a_grammar_with_slow_masks_is_refused(smollm):
    compiler = GrammarCompiler(LLTokenizer((smollm / "tokenizer.json").read_text(), eos_token=2), True)
    assert asyncio.run(compiler.takes('start: %json {"type": "string", "maxLength": 2000}'))
    with pytest.raises(BadRequestError, match="other replies would wait"):
        asyncio.run(compiler.compile("start: e\ne: e e | /./", "guided_grammar"))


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
