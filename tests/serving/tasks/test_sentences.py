"""In float32, embeddings and scores equal sentence-transformers' own."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from hack.hub import fetch
from modelyard.errors import ModelError
from modelyard.tasks import Task
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from tests.support.server import in_process

pytestmark = pytest.mark.model

MINILM, MARCO = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
TEXTS = [
    "Berlin has 3.7 million people.",
    "",
    "Ünïcode 🙂 [SEP] stays",
    "Cats sleep. " * 40,
    "Paris is in France.",
]
LONG = "Far too long. " * 200


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-4, rtol=0)


@pytest.fixture(scope="module")
def embedder():
    with in_process(fetch(MINILM)) as server:
        yield server


@pytest.fixture(scope="module")
def library():
    return SentenceTransformer(str(fetch(MINILM)))


def embed(server, given, **options):
    return [
        one.embedding for one in server.openai.embeddings.create(model="any", input=given, **options).data
    ]


def test_every_form_of_input_and_output(embedder, library):
    expected, ids = library.encode(TEXTS), library.tokenizer(TEXTS)["input_ids"]
    close(embed(embedder, TEXTS), expected)
    close(embed(embedder, [*TEXTS[:2], *ids[2:]], encoding_format="float"), expected)
    close(embed(embedder, TEXTS[0]) + embed(embedder, ids[0]), expected[[0, 0]])
    close(
        embed(embedder, TEXTS, dimensions=64),
        library.encode(TEXTS, truncate_dim=64, normalize_embeddings=True),
    )
    assert embedder.post("/v1/embeddings", input=TEXTS)["usage"]["prompt_tokens"] == sum(map(len, ids))


def test_concurrent_requests_are_merged_into_batches_of_similar_length(embedder, library):
    texts, shapes = [f"{number} " + "word " * (number % 2 * 100) for number in range(64)], []
    noting = embedder.app.embedder.model.register_forward_pre_hook(
        lambda _, given: shapes.append(given[0]["attention_mask"])
    )
    with noting, ThreadPoolExecutor(32) as clients:
        answers = list(clients.map(lambda text: embedder.post("/v1/embeddings", input=text), texts))
    close([answer["data"][0]["embedding"] for answer in answers], library.encode(texts))
    assert len(shapes) < 64
    assert all(mask.all() for mask in shapes)


def test_a_text_is_cut_only_when_that_is_asked_for(embedder, library):
    status, param, message = embedder.refusal("/v1/embeddings", input=["a", LONG])
    assert (status, param, "802 tokens, and the limit is 256" in message) == (400, "input[1]", True)
    close(embed(embedder, LONG, extra_body={"truncate": True}), library.encode([LONG]))


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"input": []}, "input"),
        ({"input": [[]]}, "input[0]"),
        ({"input": [99_999]}, "input[0]"),
        ({"dimensions": 385}, "dimensions"),
        ({"prompt_name": "x"}, "prompt_name"),
    ],
)
def test_bad_input_is_refused_by_its_field(embedder, fields, param):
    assert embedder.refusal("/v1/embeddings", **{"input": "a"} | fields)[:2] == (400, param)


def test_pooling_prompts_and_further_layers_follow_the_model(tmp_path):
    layers = [
        modules.Transformer(str(fetch(MINILM))),
        modules.Pooling(384, "max", include_prompt=False),
        modules.Dense(384, 8),
    ]
    library = SentenceTransformer(
        modules=layers, prompts={"query": "query: ", "passage": "passage: "}, default_prompt_name="passage"
    )
    library.save(str(tmp_path), create_model_card=False)
    assert len(inspect(Folder(tmp_path), None)[1]) == sum(path.is_file() for path in tmp_path.rglob("*"))
    with in_process(tmp_path) as server:
        close(embed(server, TEXTS), library.encode(TEXTS))
        close(
            embed(server, TEXTS, extra_body={"prompt_name": "query"}),
            library.encode(TEXTS, prompt_name="query"),
        )


def test_compiled_it_gives_the_same(library, compiled_graphs):
    with in_process(fetch(MINILM), compile=True) as server:
        close(embed(server, TEXTS[:3]), library.encode(TEXTS[:3]))
        assert (server.http.get("/info").json()["compile"], len(compiled_graphs) > 0) == ("ready", True)


def test_reranking():
    query, library = "How many people live in Berlin?", CrossEncoder(str(fetch(MARCO)))
    expected = library.predict([(query, text) for text in [*TEXTS, LONG]], activation_fn=torch.nn.Sigmoid())
    with in_process(fetch(MARCO)) as server:
        results = server.post("/v1/rerank", query=query, documents=[*TEXTS, LONG], truncate=True)["results"]
        best = server.post(
            "/v1/rerank",
            query=query,
            documents=[{"text": one} for one in TEXTS],
            top_n=1,
            return_documents=True,
        )
        assert server.refusal("/v1/rerank", query=query, documents=[LONG])[:2] == (400, "documents[0]")
        assert server.post("/v1/rerank", query=query, documents=[])["results"] == []
    assert [one["index"] for one in results] == np.argsort(-expected).tolist()
    np.testing.assert_allclose([one["relevance_score"] for one in results], -np.sort(-expected), rtol=1e-4)
    assert [one["document"] for one in best["results"]] == [{"text": TEXTS[0]}]


def test_an_embedding_model_is_not_given_a_random_head_to_rerank_with():
    with pytest.raises(ModelError, match="cannot rerank"):
        inspect(Folder(fetch(MINILM)), Task.RERANK)


def test_another_tokenizers_ids_are_refused_with_langchains_switch(embedder):
    status, param, words = embedder.refusal("/v1/embeddings", input=[[15339, 1917]])
    assert (status, param, "check_embedding_ctx_length=False" in words) == (400, "input[0]", True)


@pytest.fixture
def reranker():
    with in_process(fetch(MARCO)) as server:
        yield server


def test_coheres_route_cuts_documents_and_two_models_have_two_fingerprints(embedder, reranker):
    def scores(path, *documents, **options):
        answer = reranker.post(path, query="Who lives in Berlin?", documents=documents, **options)
        return [one["relevance_score"] for one in answer["results"]]

    assert scores("/v2/rerank", *TEXTS, LONG) == scores("/v1/rerank", *TEXTS, LONG, truncate=True)
    assert scores("/v2/rerank", TEXTS[0], max_tokens_per_doc=2) == scores("/v1/rerank", "Berlin has")
    titled = reranker.http.post(
        "/v1/rerank", json={"query": "Hi", "documents": [{"text": "a", "title": "b"}]}
    )
    assert titled.headers["X-Modelyard-Ignored"] == "title"
    answers = [
        embedder.http.post("/v1/embeddings", json={"input": "Hi"}),
        reranker.http.post("/v2/rerank", json={"query": "Hi", "documents": ["Hi"]}),
    ]
    assert len({one.headers["x-modelyard-fingerprint"] for one in answers}) == 2


def test_the_tokens_of_embeddings_are_counted(embedder):
    before = embedder.metric("prompt_tokens_total")
    usage = embedder.post("/v1/embeddings", input=TEXTS)["usage"]
    assert embedder.metric("prompt_tokens_total") - before == usage["prompt_tokens"] > 0


@pytest.mark.long
def test_e5_gets_its_prefixes_from_the_deployment():
    folder = fetch("intfloat/e5-small-v2")
    library = SentenceTransformer(str(folder))
    with in_process(folder) as server:
        assert server.refusal("/v1/embeddings", input="Hi", prompt_name="query")[:2] == (400, "prompt_name")
    with in_process(folder, options={"prompts": {"query": "query: ", "document": "passage: "}}) as server:
        for name, prefix in [("query", "query: "), ("passage", "passage: ")]:
            actual = embed(server, [*TEXTS, LONG], extra_body={"input_type": name, "truncate": True})
            close(actual, library.encode([prefix + text for text in [*TEXTS, LONG]]))
