"""An embedder follows its files and the request, also where the library alone would not."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers as hf
from safetensors.torch import save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from modelyard.errors import ModelError
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from tests.support import tiny_tasks
from tests.support.server import in_process
from tests.support.tiny_tasks import edit_json

ROUTE = "/v1/embeddings"
TEXTS = ["a cat", "where do cats sleep?", "https://example.com/cat.jpg"]
PROMPTS = {"query": "query: ", "passage": "passage: ", "Clustering": "group: "}


def embed(server, given=TEXTS, **fields):
    return [one["embedding"] for one in server.post(ROUTE, input=given, **fields)["data"]]


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-4, rtol=0)


def as_imported(folder, destination):
    """Only the files that a download would fetch."""
    for name in inspect(Folder(folder), None)[1]:
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / name, destination / name)
    return destination


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_tasks.save_embedder(tmp_path_factory.mktemp("embedder"), prompts=PROMPTS)


@pytest.fixture(scope="module")
def library(folder):
    return SentenceTransformer(str(folder))


@pytest.fixture(scope="module")
def server(folder):
    with in_process(folder, maxTotalTokens=48) as server:
        yield server


def save_decoder(folder, family="mistral", **settings):
    decoder = modules.Transformer(str(tiny_tasks.save_llm(folder / "plain", family, hf.AutoModel, None)))
    saved = tiny_tasks.save_sentence_model(folder / "model", decoder, modules.Pooling(64, "lasttoken"))
    edit_json(saved / "tokenizer_config.json", **settings)
    return saved


def at_last_token(folder, ids):
    with torch.no_grad():
        return hf.AutoModel.from_pretrained(folder)(torch.tensor([ids])).last_hidden_state[0, -1]


@pytest.mark.parametrize(
    ("settings", "starts", "ends"),
    [
        ({"add_eos_token": True}, True, True),
        ({"add_eos_token": True, "pad_token": None}, True, True),
        ({"add_bos_token": False, "tokenizer_class": "GPTNeoXTokenizer"}, False, False),
        ({"add_eos_token": False}, True, False),
    ],
)
def test_special_tokens_follow_the_tokenizers_settings(tmp_path, settings, starts, ends):
    folder = save_decoder(tmp_path, **settings)
    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    start, end = [tokenizer.bos_token_id] * starts, [tokenizer.eos_token_id] * ends
    ids = [start + tokenizer.encode(text, add_special_tokens=False) + end for text in TEXTS]
    cut = ids[1][: 8 - ends] + end
    with in_process(folder) as server:
        close(embed(server), [at_last_token(folder, one) for one in ids])
        close(embed(server, [TEXTS[1], ids[1]], truncate_prompt_tokens=8), [at_last_token(folder, cut)] * 2)
        assert server.post(ROUTE, input=TEXTS)["usage"]["prompt_tokens"] == sum(map(len, ids))


def test_a_vector_does_not_depend_on_its_batch_where_padding_counts_as_positions(tmp_path):
    folder = save_decoder(tmp_path, "gpt2", padding_side="left")
    ids = hf.AutoTokenizer.from_pretrained(folder)(["a cat", "two cats"])["input_ids"]
    with in_process(folder) as server:
        close(embed(server, ["a cat", "two cats"]), [at_last_token(folder, one) for one in ids])


def test_an_embedders_chat_template_is_written_and_counted(tmp_path):
    decoder = modules.Transformer(str(tiny_tasks.save_llm(tmp_path / "plain", kind=hf.AutoModel)))
    layers = decoder, modules.Pooling(64, "lasttoken")
    folder = tiny_tasks.save_sentence_model(tmp_path / "model", *layers, prompts={"query": "Find it"})
    library = SentenceTransformer(str(folder))
    with in_process(folder) as server:
        close(embed(server, input_type="query"), library.encode_query(TEXTS))
        tokens = server.post(ROUTE, input=TEXTS)["usage"]["prompt_tokens"]
    assert tokens == library.preprocess(TEXTS)["attention_mask"].sum()


@pytest.mark.parametrize(
    ("fields", "prompt"),
    [
        ({"input_type": "query"}, "query: "),
        ({"input_type": "search_query"}, "query: "),
        ({"task": "retrieval.query"}, "query: "),
        ({"input_type": "document"}, "passage: "),
        ({"prompt_name": "document"}, "passage: "),
        ({"task": "retrieval.passage"}, "passage: "),
        ({"input_type": "clustering"}, "group: "),
        ({"input_type": None}, ""),
    ],
)
def test_each_apis_name_for_a_prompt_gives_the_models_prefix(server, library, fields, prompt):
    close(embed(server, **fields), library.encode([prompt + text for text in TEXTS]))


def test_a_prompt_that_the_model_lacks_is_refused_until_the_deployment_gives_it(tmp_path):
    folder = tiny_tasks.save_embedder(tmp_path)
    with in_process(folder) as server:
        for field, name in [("prompt_name", "query"), ("prompt_name", "document"), ("input_type", "query")]:
            status, param, words = server.refusal(ROUTE, input="a", **{field: name})
            assert (status, param, "config.options" in words) == (400, field, True)
    with in_process(folder, options={"prompts": {"query": "query: "}}) as server:
        close(embed(server, "a", prompt_name="query"), embed(server, "query: a"))
        close(embed(server, "a", input_type="document"), embed(server, "a"))
    with (
        pytest.raises(ModelError, match="no prompt 'query'"),
        in_process(folder, options={"prompt_name": "query"}),
    ):
        pass


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"truncate": True}, "a " * 46),
        ({"truncation": True}, "a " * 46),
        ({"truncate": "END"}, "a " * 46),
        ({"truncate_prompt_tokens": -1}, "a " * 46),
        ({"truncate_prompt_tokens": 5}, "a " * 3),
        ({"truncate": "START"}, "b " * 46),
        ({"truncate": True, "truncation_direction": "Left"}, "b " * 46),
        ({"truncate_prompt_tokens": 10, "truncation_side": "left", "input_type": "query"}, "query: b b"),
    ],
)
def test_each_apis_way_to_cut_a_text(server, library, fields, kept):
    close(embed(server, "a " * 3000 + "b " * 3000, **fields), library.encode([kept]))


def test_normalizing_and_dimensions_under_their_other_names(server, library):
    pooled = SentenceTransformer(modules=list(library)[:2]).encode(TEXTS)
    for name in ("normalize", "normalized", "use_activation"):
        close(embed(server, **{name: False}), pooled)
    close(embed(server, output_dimension=8), library.encode(TEXTS, truncate_dim=8, normalize_embeddings=True))
    close(embed(server, [{"text": text} for text in TEXTS]), library.encode(TEXTS))
    assert embed(server, embedding_type="base64") == embed(server, encoding_format="base64")


@pytest.mark.parametrize(
    "fields",
    [
        {"add_special_tokens": False},
        {"embed_dtype": "float16"},
        {"endianness": "big"},
        {"output_dtype": "int8"},
        {"embedding_type": "binary"},
        {"embedding_types": ["int8"]},
        {"late_chunking": True},
        {"return_multivector": True},
        {"instruction": "Find cats"},
        {"messages": [{"role": "user", "content": "a"}]},
        {"input_type": "classification"},
        {"input_type": "query", "prompt_name": "passage"},
        {"output_dimension": 8, "dimensions": 16},
        {"input": [{"text": "a", "image": "data:,"}]},
    ],
    ids=str,
)
def test_a_field_that_cannot_be_applied_is_refused(server, fields):
    assert server.refusal(ROUTE, **{"input": "a"} | fields)[:2] == (400, next(iter(fields)))


def test_values_that_ask_for_nothing_are_taken(server):
    neutral = {"add_special_tokens": True, "output_dtype": "float", "late_chunking": False, "priority": 0}
    assert embed(server, truncate="NONE", **neutral) == embed(server)


def test_a_text_is_not_cut_further_than_was_asked_and_token_ids_get_no_prompt(server):
    assert server.refusal(ROUTE, input="a " * 60, truncate_prompt_tokens=100)[:2] == (400, "input[0]")
    assert server.refusal(ROUTE, input=[2, 5, 3], input_type="query")[:2] == (400, "input[0]")


def static_layer(folder):
    torch.manual_seed(0)
    return modules.StaticEmbedding(hf.AutoTokenizer.from_pretrained(folder), embedding_dim=8)


def as_model2vec(bert, folder):
    layer = static_layer(bert)
    folder.mkdir()
    layer.tokenizer.save(str(folder / "tokenizer.json"))
    save_file({"embeddings": layer.embedding.weight.detach()}, folder / "model.safetensors")
    config = {"model_type": "model2vec", "architectures": ["StaticModel"], "normalize": True}
    (folder / "config.json").write_text(json.dumps(config))
    listed = [
        {"idx": 0, "name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"},
        {"idx": 1, "name": "1", "path": "1_Normalize", "type": "sentence_transformers.models.Normalize"},
    ]
    (folder / "modules.json").write_text(json.dumps(listed))


def in_a_subfolder(folder, name):
    (folder / name).mkdir()
    for file in [one for one in folder.iterdir() if one.is_file()]:
        if file.name not in ("modules.json", "config_sentence_transformers.json"):
            file.rename(folder / name / file.name)
    first, *others = json.loads((folder / "modules.json").read_text())
    (folder / "modules.json").write_text(json.dumps([first | {"path": name}, *others]))


def as_word_vectors(_bert, folder):
    tokenizer = modules.tokenizer.WhitespaceTokenizer(["PADDING", "a", "cat", "cats", "sleep"], stop_words=[])
    layer = modules.WordEmbeddings(tokenizer, torch.randn(5, 8))
    tiny_tasks.save_sentence_model(folder, layer, modules.Pooling(8))


LAYOUTS = {
    "model2vec": as_model2vec,
    "static": lambda bert, folder: tiny_tasks.save_sentence_model(folder, static_layer(bert)),
    "0_StaticEmbedding": lambda bert, folder: in_a_subfolder(
        tiny_tasks.save_sentence_model(folder, static_layer(bert)), "0_StaticEmbedding"
    ),
    "0_Transformer": lambda bert, folder: in_a_subfolder(shutil.copytree(bert, folder), "0_Transformer"),
    "word vectors": as_word_vectors,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_that_the_library_loads_is_imported_and_served(folder, tmp_path, layout):
    LAYOUTS[layout](folder, repo := tmp_path / "repo")
    with in_process(as_imported(repo, tmp_path / "download")) as server:
        close(embed(server, [*TEXTS, ""]), SentenceTransformer(str(repo)).encode([*TEXTS, ""]))
        assert server.refusal(ROUTE, input="a " * 5000)[:2] == (400, "input[0]")


def test_a_router_sends_queries_and_documents_their_own_ways(folder, tmp_path):
    router = modules.Router.for_query_document(
        query_modules=[static_layer(folder)],
        document_modules=[modules.Transformer(str(folder)), modules.Pooling(32), modules.Dense(32, 8)],
    )
    repo = tiny_tasks.save_sentence_model(tmp_path / "repo", router)
    library = SentenceTransformer(str(repo))
    with in_process(as_imported(repo, tmp_path / "download")) as server:
        close(embed(server, input_type="query"), library.encode_query(TEXTS))
        close(embed(server, input_type="document"), library.encode_document(TEXTS))
        close(embed(server), library.encode(TEXTS))
