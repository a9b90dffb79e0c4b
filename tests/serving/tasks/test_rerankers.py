"""LLM rerankers score as their model cards' recipes do in plain transformers."""

import pytest
import torch
import transformers as hf
from sentence_transformers import CrossEncoder

from modelyard.errors import ModelError
from modelyard.tasks import Task
from tests.support import tiny_tasks
from tests.support.server import in_process

ROUTE = "/v1/rerank"
QUERY = "where do cats sleep?"
DOCUMENTS = ["on a sofa", "dogs bark.", "in a box", "https://example.com/cat.jpg"]
OWN_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}: {{ message.content }}<|im_end|>{% endfor %}"
    "Relevant?"
)


def qwen3_prompt(document, instruction=None, query=QUERY):
    instruction = instruction or "Given a web search query, retrieve relevant passages that answer the query"
    return (
        "<|im_start|>system\nJudge whether the Document meets the requirements based on the Query and the "
        'Instruct provided. Note that the answer can only be "yes" or "no".<|im_end|>\n<|im_start|>user\n'
        f"<Instruct>: {instruction}\n<Query>: {query}\n<Document>: {document}"
        "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n"
    )


def mxbai_prompt(document, instruction=None):
    start = f"instruction: {instruction}\n" if instruction else ""
    return (
        "<|im_start|>system\nYou are Qwen, created by Alibaba Cloud. You are a helpful assistant.<|im_end|>\n"
        f"<|im_start|>user\n{start}query: {QUERY}\ndocument: {document}\nYou are a search relevance expert "
        "who evaluates how well documents match search queries. For each query-document pair, carefully "
        "analyze the semantic relationship between them, then provide your binary relevance judgment "
        "(0 for not relevant, 1 for relevant).\nRelevance:<|im_end|>\n<|im_start|>assistant\n"
    )


def bge_prompt(document, instruction=None):
    usual = (
        "Given a query A and a passage B, determine whether the passage contains an answer to the query by "
        "providing a prediction of either 'Yes' or 'No'."
    )
    return f"<s>A: {QUERY}\nB: {document}\n{instruction or usual}"


def by_hand(folder, prompts, yes="yes", no="no"):
    model, tokenizer = (
        hf.AutoModelForCausalLM.from_pretrained(folder),
        hf.AutoTokenizer.from_pretrained(folder),
    )
    vocabulary, scores = tokenizer.get_vocab(), []
    for prompt in prompts:
        logits = model(**tokenizer(prompt, add_special_tokens=False, return_tensors="pt")).logits[0, -1]
        scores.append((logits[vocabulary[yes]] - (logits[vocabulary[no]] if no else 0)).sigmoid().item())
    return pytest.approx(scores, abs=1e-4)


def scores(server, documents=DOCUMENTS, route=ROUTE, **fields):
    results = server.post(route, **{"query": QUERY, "documents": documents} | fields)["results"]
    return [one["relevance_score"] for one in sorted(results, key=lambda one: one["index"])]


@pytest.fixture(scope="module")
def qwen3(tmp_path_factory):
    return tiny_tasks.save_llm(tmp_path_factory.mktemp("causal"))


@pytest.fixture(scope="module")
def server(qwen3):
    with in_process(qwen3, task=Task.RERANK, maxTotalTokens=400) as server:
        yield server


def test_qwen3_reranker_as_first_published(server, qwen3):
    assert scores(server) == by_hand(qwen3, map(qwen3_prompt, DOCUMENTS))
    instructed = by_hand(qwen3, [qwen3_prompt(one, "Find dogs") for one in DOCUMENTS])
    assert scores(server, instruction="Find dogs") == instructed
    assert scores(server, chat_template_kwargs={"instruction": "Find dogs"}) == instructed
    assert server.http.get("/info").json()["template"] == "Qwen3-Reranker"


def test_the_template_counts_and_is_never_cut(server, qwen3):
    def count(document):
        return len(hf.AutoTokenizer.from_pretrained(qwen3).encode(qwen3_prompt(document))) - 1

    room = 400 - count("")
    assert server.post(ROUTE, query=QUERY, documents=["x" * room])["usage"]["total_tokens"] == 400
    status, param, words = server.refusal(ROUTE, query=QUERY, documents=["a", "x" * (room + 1)])
    assert (status, param, "401 tokens" in words) == (400, "documents[1]", True)
    assert scores(server, ["x" * 9000], truncate=True) == by_hand(qwen3, [qwen3_prompt("x" * room)])
    # A long query leaves the document its share.
    cut = qwen3_prompt("ab", query="q" * (room + len(QUERY) - 2))
    assert scores(server, ["ab"], "/v2/rerank", query="q" * 9000) == by_hand(qwen3, [cut])
    assert server.refusal(ROUTE, query="", documents=["a"], instruction="x" * 400, truncate=True)[0] == 400


def test_its_conversion_to_a_sequence_classifier(qwen3, tmp_path):
    tokenizer = hf.AutoTokenizer.from_pretrained(qwen3)
    yes, no = hf.AutoModelForCausalLM.from_pretrained(qwen3).lm_head.weight[
        [*map(tokenizer.vocab.get, ["yes", "no"])]
    ]
    converted = hf.AutoModelForSequenceClassification.from_pretrained(qwen3, num_labels=1)
    converted.score.weight.data = (yes - no)[None].detach()
    for part in (tokenizer, converted):
        part.save_pretrained(tmp_path)
    with in_process(tmp_path) as server:
        expected = by_hand(qwen3, [qwen3_prompt(one, "Find dogs") for one in DOCUMENTS])
        assert scores(server, instruction="Find dogs") == expected


@pytest.mark.parametrize(
    ("name", "family", "prompt", "tokens"),
    [
        ("mxbai-rerank-base-v2", "qwen2", mxbai_prompt, ("1", "0")),
        ("bge-reranker-v2-gemma", "gemma", bge_prompt, ("Yes", None)),
    ],
)
def test_others_are_known_by_their_names(tmp_path, name, family, prompt, tokens):
    folder = tiny_tasks.save_llm(tmp_path / name, family)
    with in_process(folder, task=Task.RERANK) as server:
        for instruction in (None, "Find dogs"):
            expected = by_hand(folder, [prompt(one, instruction) for one in DOCUMENTS], *tokens)
            assert scores(server, instruction=instruction) == expected


def test_the_layout_of_sentence_transformers_keeps_its_own_template_and_default_prompt(tmp_path):
    plain = tiny_tasks.save_llm(tmp_path / "plain", template=OWN_TEMPLATE)
    library = CrossEncoder(str(plain), prompts={"query": "Find cats"}, default_prompt_name="query")
    library.save(str(tmp_path / "model"), create_model_card=False)
    pairs = [(QUERY, one) for one in DOCUMENTS]
    with in_process(tmp_path / "model") as server:
        assert scores(server) == pytest.approx(library.predict(pairs), abs=1e-4)
        expected = library.predict(pairs, prompt="Find dogs")
        assert scores(server, instruction="Find dogs") == pytest.approx(expected, abs=1e-4)
        tokens = server.post(ROUTE, query=QUERY, documents=DOCUMENTS)["usage"]["total_tokens"]
    assert tokens == library.preprocess(pairs, prompt="Find cats")["attention_mask"].sum()


@pytest.mark.parametrize("template", [tiny_tasks.CHATML, None])
def test_an_unknown_language_model_is_served_once_the_deployment_gives_its_prompt(tmp_path, template):
    folder = tiny_tasks.save_llm(tmp_path, "gpt2", template=template)
    with pytest.raises(ModelError, match=r"Set config\.chatTemplate"), in_process(folder, task=Task.RERANK):
        pass
    config = {"task": Task.RERANK, "chatTemplate": "{{ messages[-2].content }}|{{ messages[-1].content }}"}
    with in_process(folder, options={"classifier_from_token": ["0", "1"]}, **config) as server:
        assert server.app.spec.conflict() is None
        assert scores(server) == by_hand(folder, [f"{QUERY}|{one}" for one in DOCUMENTS], "1", "0")
        assert server.refusal(ROUTE, query="a", documents=["b"], instruction="c")[:2] == (400, "instruction")
    unknown = {"classifier_from_token": ["ja"]}
    with pytest.raises(ModelError, match="'ja'"), in_process(folder, options=unknown, **config):
        pass


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cross-encoder")
    with in_process(tiny_tasks.save_bert(folder, hf.BertForSequenceClassification, num_labels=1)) as server:
        server.library = CrossEncoder(str(folder), activation_fn=torch.nn.Identity())
        yield server


@pytest.mark.parametrize(
    ("fields", "query", "document"),
    [
        ({}, "a b c d", "e f g h i j"),
        ({"max_tokens_per_doc": 2, "max_tokens_per_query": 0}, "a b c d", "e f"),
        ({"max_doc_length": 2, "max_tokens_per_query": 1}, "a", "e f"),
        ({"truncate_prompt_tokens": 8}, "a b", "e f g"),
        ({"truncate_prompt_tokens": 11, "truncation_side": "left"}, "a b c d", "g h i j"),
    ],
)
def test_each_apis_way_to_cut_a_pair_and_to_ask_for_logits(bert, fields, query, document):
    expected = pytest.approx(bert.library.predict([(query, document)]), abs=1e-4)
    for raw in ({"raw_scores": True}, {"use_activation": False}):
        assert scores(bert, ["e f g h i j"], query="a b c d", **fields, **raw) == expected


def test_other_names_for_the_documents_and_their_count(bert):
    expected = bert.post(ROUTE, query=QUERY, documents=DOCUMENTS, top_n=2, return_documents=True)
    assert bert.post(ROUTE, query=QUERY, texts=DOCUMENTS, top_k=2, return_text=True) == expected
    assert len(expected["results"]) == 2
    assert len(scores(bert, top_n=0)) == len(DOCUMENTS)


@pytest.mark.parametrize(
    "fields",
    [
        {"instruction": "Find dogs"},
        {"prompt_name": "query"},
        {"rank_fields": ["title"]},
        {"max_chunks_per_doc": 10},
        {"relevant_spans": {"mode": "enabled"}},
        {"return_embeddings": True},
        {"chat_template_kwargs": {"style": "short"}},
        {"top_k": 1, "top_n": 2},
    ],
    ids=str,
)
def test_a_field_that_cannot_be_applied_is_refused(bert, fields):
    assert bert.refusal(ROUTE, query="a", documents=["b"], **fields)[:2] == (400, next(iter(fields)))
