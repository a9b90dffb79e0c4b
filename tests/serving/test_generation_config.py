"""What a model's and an adapter's files declare about replies is applied, or refused."""

import json
import shutil

import pytest

from modelyard.errors import ModelError
from modelyard_common.launch import ServedAdapter
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from modelyard_serving.text.generation_config import TextOptions, generation_defaults
from tests.support import tiny_models
from tests.support.server import in_process
from tests.support.tiny_tasks import edit_json

CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]


@pytest.mark.parametrize(("options", "is_greedy"), [(None, True), ({"top_k": 0}, False)])
def test_the_publishers_values_fill_in_what_a_request_and_the_options_leave_out(tmp_path, options, is_greedy):
    folder = tiny_models.save("qwen3", tmp_path)
    (folder / "generation_config.json").write_text(json.dumps({"top_k": 1, "do_sample": True}))
    with in_process(folder, options=options) as server:

        def reply(**fields):
            body = {"prompt": "Hi", "seed": 1, "ignore_eos": True, **fields}
            return server.post("/v1/completions", **body)["choices"][0]["text"]

        assert (reply() == reply(temperature=0)) == is_greedy
        assert reply(top_k=0) != reply(temperature=0)
        hello = {"messages": [{"role": "user", "content": "Hi"}], "max_new_tokens": 16, "seed": 1}
        assert server.complete(**hello) != server.complete(**hello, temperature=0)


def test_greedy_decoding_suppressed_tokens_and_a_length_give_transformers_own_reply(tmp_path):
    folder, prompt = tiny_models.save("qwen3", tmp_path), [tiny_models.START, *b"Hi"]
    [plain] = tiny_models.greedy(folder, [prompt], 8)
    config = {
        "do_sample": False,
        "suppress_tokens": plain[:1],
        "bad_words_ids": [plain[1:2]],
        "max_new_tokens": 3,
    }
    (folder / "generation_config.json").write_text(json.dumps(config))
    with in_process(folder, maxTotalTokens=64) as server:
        reply = server.post(
            "/v1/completions", prompt=prompt, max_tokens=8, ignore_eos=True, return_token_ids=True
        )
        assert [plain] != [reply["choices"][0]["token_ids"]] == tiny_models.greedy(folder, [prompt], 8)
        left_out, unlimited = (
            server.post(CHAT, messages=HELLO, ignore_eos=True, **one) for one in ({}, {"max_tokens": -1})
        )
        assert (left_out["usage"]["completion_tokens"], unlimited["usage"]["total_tokens"]) == (3, 64)
        # Each prompt gets all that fits after it.
        both = server.post(
            "/v1/completions",
            prompt=[[5] * 2, [5] * 62],
            max_tokens=-1,
            ignore_eos=True,
            return_token_ids=True,
        )
        assert [len(one["token_ids"]) for one in both["choices"]] == [62, 2]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"num_beams": 4}', "sets num_beams"),
        ('{"no_repeat_ngram_size": 3}', "sets no_repeat_ngram_size"),
        ('{"bad_words_ids": [[1, 2]]}', "several tokens"),
        ('{"top_p": 7}', "top_p: Input should be less"),
        ('{"top_p"', "generation_config.json"),
    ],
)
def test_a_generation_config_that_cannot_be_followed_is_refused_unless_it_is_turned_off(
    tmp_path, text, words
):
    (tmp_path / "generation_config.json").write_text(text)
    with pytest.raises(ModelError, match=words):
        generation_defaults(str(tmp_path), TextOptions())
    assert generation_defaults(str(tmp_path), TextOptions(use_generation_config=False, top_k=3)).sampling == {
        "top_k": 3
    }


def test_a_chat_ends_with_the_templates_end_of_turn_though_no_config_names_it(tmp_path):
    folder = tiny_models.save("qwen3", tmp_path, eos_token_id=tiny_models.END)
    fields = {"max_tokens": 4, "logit_bias": {tiny_models.TURN: 100}}
    with in_process(folder) as server:
        assert server.post(CHAT, messages=HELLO, **fields)["choices"][0]["finish_reason"] == "stop"
        assert (
            server.post("/v1/completions", prompt="Hi", **fields)["choices"][0]["finish_reason"] == "length"
        )


def test_the_models_stop_strings_hold_on_each_api(tmp_path):
    folder = tiny_models.save("qwen3", tmp_path)
    with in_process(folder) as server:
        text = server.post(CHAT, messages=HELLO, max_tokens=16, temperature=0)["choices"][0]["message"]
        stop = next(filter(str.isascii, text["content"]))
    (folder / "generation_config.json").write_text(json.dumps({"stop_strings": stop, "do_sample": False}))
    with in_process(folder) as server:
        assert server.post(CHAT, messages=HELLO, max_tokens=16)["choices"][0]["finish_reason"] == "stop"
        assert server.post("/v1/messages", messages=HELLO, max_tokens=16)["stop_sequence"] == stop


def test_the_models_least_length_gives_way_to_a_requests_limit(tmp_path):
    edit_json(tiny_models.save("qwen3", tmp_path) / "generation_config.json", min_new_tokens=3)
    fields = {"messages": HELLO, "logit_bias": {tiny_models.TURN: 100}}
    with in_process(tmp_path) as server:
        usages = [server.post(CHAT, max_tokens=limit, **fields)["usage"] for limit in (1, 9)]
    assert [one["completion_tokens"] for one in usages] == [1, 4]


def test_a_prompt_gets_the_end_token_that_the_tokenizers_settings_declare(tmp_path):
    edit_json(tiny_models.save("qwen3", tmp_path) / "tokenizer_config.json", add_eos_token=True)
    with in_process(tmp_path) as server:
        assert server.post("/tokenize", prompt="a")["tokens"][::2] == [tiny_models.START, tiny_models.END]


def saved_with(tokenizer, adapter, folder):
    """Only the files that an import would download."""
    tokenizer.save_pretrained(shutil.copytree(adapter, folder / "saved"))
    (folder / "imported").mkdir()
    for name in inspect(Folder(folder / "saved"), None)[1]:
        shutil.copy(folder / "saved" / name, folder / "imported")
    return ServedAdapter(name=folder.name, folder=str(folder / "imported"))


def test_an_adapter_gets_the_chat_template_and_the_end_token_that_it_was_saved_with(
    tiny_llama, tiny_adapters, tmp_path
):
    own = tiny_models.tokenizer("{% for one in messages %}[{{ one.content }}]{{ eos_token }}{% endfor %}")
    own.eos_token = "<s>"
    adapters = [
        saved_with(own, tiny_adapters["law"], tmp_path / "own"),
        saved_with(tiny_models.tokenizer(), tiny_adapters["law"], tmp_path / "same"),
    ]
    with in_process(
        tiny_llama, fields={"adapters": adapters}, chatTemplate="{{ messages[0].content }}!"
    ) as server:
        tokens = (
            server.post("/tokenize", model=name, messages=HELLO)["tokens"] for name in ("own", "same", "tiny")
        )
        assert list(map(own.decode, tokens)) == ["[Hello]<s>", "Hello!", "Hello!"]
        fields = {"messages": HELLO, "max_tokens": 2, "logit_bias": {tiny_models.START: 100}}
        replies = (server.post(CHAT, model=name, **fields)["choices"][0] for name in ("own", "same"))
        assert [one["finish_reason"] for one in replies] == ["stop", "length"]


def test_an_adapter_with_another_tokenizer_is_refused(tiny_llama, tiny_adapters, tmp_path):
    adapter = saved_with(tiny_models.tokenizer(special=["<|new|>"]), tiny_adapters["law"], tmp_path / "law")
    with (
        pytest.raises(ModelError, match=r"law was saved with a tokenizer that has other tokens .*<\|new\|>"),
        in_process(tiny_llama, fields={"adapters": [adapter]}),
    ):
        pass
