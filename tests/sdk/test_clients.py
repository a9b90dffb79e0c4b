"""Each task's client, blocking and awaited, against the real app."""

import asyncio
import inspect
from enum import StrEnum
from io import BytesIO

import numpy as np
import pytest
import trimesh
from PIL import Image
from sentence_transformers import CrossEncoder, SentenceTransformer

import modelyard
from hack.hub import fetch
from hack.processes import eventually
from modelyard import errors
from modelyard.clients import Chunk, EmbeddingClient, TextClient
from tests.support import scripted_model, templates, tiny_models, tiny_tasks, tiny_vision
from tests.support.server import in_process

HELLO = [{"role": "user", "content": "Hello"}]
SCRIPTS = {
    "call": [
        *("<think>", "It may\u2028rain.", "</think>", "Let me", " look."),
        *("<tool_call>", '{"name": "weather", "arguments": {"city": "Bern", "unit": "C"}}', "</tool_call>"),
    ],
    "answer": ["Sun", "ny."],
}


class Unit(StrEnum):
    CELSIUS = "C"


def weather(city: str, unit: Unit):
    """Today's weather."""
    return {"city": city, "unit": unit.name}


class Awaiting:
    """An async client, with methods that block."""

    def __init__(self, url, runner):
        self._runner, self._client = runner, runner.run(modelyard.connect_async(url))

    def __getattr__(self, name):
        async def finish(result):
            return [one async for one in result] if inspect.isasyncgen(result) else await result

        return lambda *args, **kwargs: self._runner.run(finish(getattr(self._client, name)(*args, **kwargs)))


@pytest.fixture(params=["blocking", "awaited"])
def connect(request):
    with asyncio.Runner() as runner:
        is_blocking = request.param == "blocking"
        yield lambda server: modelyard.connect(server.url) if is_blocking else Awaiting(server.url, runner)


@pytest.fixture(scope="module")
def llama(tiny_llama):
    with in_process(tiny_llama, maxTotalTokens=100_000) as server:
        yield server


@pytest.fixture(scope="module")
def reciter(tmp_path_factory):
    special = ["<think>", "</think>", "<tool_call>", "</tool_call>"]
    starts = scripted_model.save(folder := tmp_path_factory.mktemp("reciter"), SCRIPTS, special)
    with in_process(folder, chatTemplate=templates.RECITING) as server:
        server.saying = lambda script: {"temperature": 0, "logit_bias": {starts[script]: 20}}
        yield server


def test_a_function_is_offered_called_and_answered(reciter, connect):
    client = connect(reciter)
    chunks = list(client.complete("Hello", tools=[weather], **reciter.saying("call")))
    reply = Chunk.join(chunks)
    assert (len(chunks) > 3, reply.thinking, str(reply)) == (True, "It may\u2028rain.", "Let me look.")
    [call] = reply.tool_calls
    assert (reply.finish_reason, call()) == ("tool_calls", {"city": "Bern", "unit": "CELSIUS"})
    history = [*HELLO, reply.message, call.answer(call())]
    last = client.reply(history, tools=[weather], **reciter.saying("answer"))
    assert (last.content, last.usage.prompt_tokens > reply.usage.total_tokens) == ("Sunny.", True)


def test_scores_and_states_are_those_of_transformers(llama, tiny_llama, connect):
    client, model, tokenizer = connect(llama), tiny_models.reference(tiny_llama), tiny_models.tokenizer()
    asked = {"messages": HELLO, "continuations": ["a", "bc"]}
    assert client.loglikelihoods("Hello", ["a", "bc"]) == pytest.approx(
        llama.post("/loglikelihoods", **asked)["loglikelihoods"], abs=1e-4
    )
    first, second = client.last_hidden_states(["One", " two"], [["a", "b"], []])
    expected = tiny_models.last_state(
        model, tokenizer.encode("One") + tokenizer.encode("b", add_special_tokens=False)
    )
    np.testing.assert_allclose(first[1], expected, atol=1e-3)
    assert (len(first), len(second)) == (2, 0)


def test_errors_are_typed_and_name_the_field(llama, connect):
    client = connect(llama)
    with pytest.raises(errors.InvalidRequestError, match="temprature: unknown field") as raised:
        client.reply("Hi", temprature=1)
    assert (raised.value.status, raised.value.param, len(raised.value.request_id)) == (400, "temprature", 32)
    with pytest.raises(errors.NotFoundError):
        client.reply("Hi", adapter="none")
    with pytest.raises(errors.TooLargeError):
        client.reply("x" * 1_000_001)
    with pytest.raises(errors.ResponseError, match=r"not a number|NaN"):
        client.reply("Hi", temperature=0, logit_bias={tiny_models.BROKEN: 100})
    with pytest.raises(errors.UnsupportedError, match="its client is TextClient"):
        modelyard.connect(llama.url, EmbeddingClient)


def test_leaving_a_stream_stops_the_work(llama):
    endless = {"ignore_eos": True, "logit_bias": {tiny_models.BROKEN: -100}, "max_new_tokens": 50_000}
    for _ in TextClient(f"{llama.url}/v1/").complete("Hi", **endless):
        assert llama.metric("requests_running") == 1
        break
    eventually(lambda: llama.metric("requests_running") == 0, 5)


def test_a_method_shows_its_own_signature():
    assert list(inspect.signature(TextClient("localhost:1").complete).parameters)[:2] == ["messages", "tools"]


def test_images_join_the_last_message(tmp_path):
    tiny_vision.save("llava", tmp_path)
    picture, options = tiny_vision.noise(0), {"temperature": 0, "max_new_tokens": 6}
    with in_process(tmp_path) as server:
        direct = server.complete(messages=[tiny_vision.message(picture, "What?")], **options)
        reply = TextClient(server.url).reply("What?", pictures=[picture], **options)
    assert (reply.content, reply.usage.prompt_tokens) == (
        "".join(line["content"] for line in direct),
        direct[-1]["usage"]["prompt_tokens"],
    )


def test_an_image_saves_itself_shows_in_a_notebook_and_starts_another(tmp_path, connect):
    with in_process(tiny_tasks.save_pipeline("unet", tmp_path / "model"), options={"steps": 2}) as server:
        client = connect(server)
        picture = client.generate("A fox", size=48, seed=np.int64(7))
        starts = (
            picture,
            picture.png,
            picture.to_pil(),
            picture.save(tmp_path / "fox.png"),
            str(tmp_path / "fox.png"),
        )
        assert len({client.generate("A cat", one, seed=1).png for one in starts}) == 1
    assert (Image.open(BytesIO(picture._repr_png_())).size, picture.seed) == ((48, 48), 7)
    assert Image.open(picture.save(tmp_path / "fox.JPG")).format == "JPEG"


def test_a_mesh_has_arrays_and_saves_the_servers_glb(tmp_path, connect):
    tiny_tasks.save_depth(tmp_path / "model")
    with in_process(tmp_path / "model") as server:
        mesh = connect(server).mesh(picture := tiny_vision.noise(0, (64, 32)), resolution=8)
        body = {"image": tiny_vision.data_url(tiny_vision.encoded(picture)), "resolution": 8}
        served = server.http.post("/mesh", json=body, headers={"Accept": "model/gltf-binary"}).content
    assert (mesh.vertices.shape, mesh.faces.shape, mesh.colours.dtype) == ((32, 3), (42, 3), np.uint8)
    assert mesh.save(tmp_path / "a.glb").read_bytes() == served
    np.testing.assert_array_equal(trimesh.load_mesh(tmp_path / "a.glb", process=False).faces, mesh.faces)
    with pytest.raises(errors.ModelyardError, match=r"must end with \.glb"):
        mesh.save(tmp_path / "a.obj")


def test_rewriting(tmp_path, connect):
    with in_process(tiny_tasks.save_rewriter(tmp_path)) as server:
        expected = server.post("/rewrite", text="Hello", max_new_tokens=5)["text"]
        assert connect(server).rewrite("Hello", max_new_tokens=5) == expected


@pytest.mark.model
def test_vectors_and_ranks_are_those_of_sentence_transformers(connect):
    texts = ["Cats sleep.", "Berlin has 3.7 million people."]
    with in_process(folder := fetch("sentence-transformers/all-MiniLM-L6-v2")) as server:
        client = connect(server)
        np.testing.assert_allclose(
            client.embed(iter(texts)), SentenceTransformer(str(folder)).encode(texts), atol=1e-4
        )
        assert client.embed("One", dimensions=8).shape == (8,)
    with in_process(folder := fetch("cross-encoder/ms-marco-MiniLM-L6-v2")) as server:
        [best] = connect(server).rerank("How large is Berlin?", texts, top_n=1)
    logit = CrossEncoder(str(folder)).predict([("How large is Berlin?", texts[1])])[0]
    assert (best.index, best.document) == (1, texts[1])
    assert best.relevance_score == pytest.approx(1 / (1 + np.exp(-logit)), abs=1e-4)
