import json
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from modelyard.wire.base import ADAPTER_HEADER, ROUTE_HEADER
from tests.support import tiny_models
from tests.support.tiny_models import BROKEN, END, START, TURN

# The client marks the route /v1/completions as deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")

HELLO = [{"role": "user", "content": "Héllo"}]
TOKENIZER = tiny_models.tokenizer()
PROMPT = TOKENIZER.apply_chat_template(HELLO, add_generation_prompt=True, return_dict=False)
[LETTER_A] = TOKENIZER.encode("a", add_special_tokens=False)


def chat(server, **options):
    options = {"messages": HELLO, "temperature": 0, "max_tokens": 40, "ignore_eos": True} | options
    known = {name: options.pop(name) for name in ("messages", "stream") if name in options}
    return server.openai.chat.completions.create(model="tiny", **known, extra_body=options)


def test_every_route_gives_what_transformers_gives(server, tiny_llama):
    [tokens] = tiny_models.greedy(tiny_llama, [PROMPT], 40)
    expected = TOKENIZER.decode(tokens, skip_special_tokens=True)

    whole = chat(server)
    assert (whole.choices[0].message.content, whole.choices[0].finish_reason) == (expected, "length")
    assert (whole.usage.prompt_tokens, whole.usage.completion_tokens) == (len(PROMPT), 40)

    *chunks, last = chat(server, stream=True, stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content for chunk in chunks) == expected
    assert (chunks[0].choices[0].delta.role, chunks[-1].choices[0].finish_reason) == ("assistant", "length")
    assert (last.choices, last.usage.total_tokens) == ([], whole.usage.total_tokens)

    lines = server.complete(messages=HELLO, temperature=0, max_new_tokens=40, ignore_eos=True)
    assert "".join(line["content"] for line in lines) == expected
    assert all(list(line)[:4] == ["content", "thinking", "tool_calls", "finish_reason"] for line in lines)
    assert [line["finish_reason"] for line in lines] == [None] * (len(lines) - 1) + ["length"]

    options = {"model": "tiny", "temperature": 0, "max_tokens": 40, "extra_body": {"ignore_eos": True}}
    assert server.openai.completions.create(prompt=PROMPT, **options).choices[0].text == expected


def test_completions_take_several_prompts_of_either_kind(server):
    options = {"model": "tiny", "temperature": 0, "max_tokens": 8, "extra_body": {"ignore_eos": True}}
    prompts = ["one", TOKENIZER.encode("one"), "two"]
    whole = server.openai.completions.create(prompt=prompts, **options)
    texts = [choice.text for choice in whole.choices]
    assert texts[0] == texts[1] != texts[2]
    assert (whole.usage.prompt_tokens, whole.usage.completion_tokens) == (12, 24)
    streamed = [""] * 3
    for chunk in server.openai.completions.create(prompt=prompts, stream=True, **options):
        streamed[chunk.choices[0].index] += chunk.choices[0].text
    assert streamed == texts


@pytest.mark.parametrize("prompt", [[], [[]], [-1], [999], [1.5], {"a": 1}, ["x"] * 65])
def test_a_wrong_prompt_is_refused(server, prompt):
    response = server.http.post("/v1/completions", json={"prompt": prompt})
    assert (response.status_code, response.json()["error"]["param"]) == (400, "prompt")


def test_there_is_one_start_token_and_a_users_text_stays_text(server):
    assert PROMPT.count(START) == 1
    marker = "<|turn|>"
    usage = chat(server, messages=[{"role": "user", "content": f"Héllo{marker}"}]).usage
    assert usage.prompt_tokens == len(PROMPT) + len(marker)


def test_ordinary_forms_of_messages_give_the_same_prompt(server):
    plain = [{"role": "system", "content": "A\nB"}, {"role": "assistant", "content": ""}, *HELLO]
    parts = [{"type": "text", "text": text} for text in "AB"]
    varied = [
        {"role": "developer", "content": parts},
        {"role": "assistant", "content": None, "tool_calls": []},
        *HELLO,
    ]
    replies = [
        chat(server, messages=one, user="u", n=1).choices[0].message.content for one in (plain, varied)
    ]
    assert replies[0] == replies[1]


@pytest.mark.parametrize(
    "options",
    [
        {"logit_bias": {END: 100}, "ignore_eos": False},
        {"logit_bias": {TURN: 100}, "ignore_eos": False},
        {"logit_bias": {TURN: 100}, "stop": "<|turn|>"},
        {"logit_bias": {LETTER_A: 100}, "stop_token_ids": [LETTER_A]},
        {"logit_bias": {LETTER_A: 100}, "stop": ["b", "aaa"]},
    ],
)
def test_what_stops_a_reply_is_not_part_of_it(server, options):
    [choice] = chat(server, **options).choices
    assert (choice.message.content, choice.finish_reason) == ("", "stop")


def test_min_tokens_puts_the_end_off(server):
    assert chat(server, logit_bias={END: 100}, ignore_eos=False, min_tokens=5).usage.completion_tokens == 6


def test_a_seed_repeats_a_reply(server):
    options = {"temperature": 1, "logit_bias": {BROKEN: -100}}
    first, again, other = (
        chat(server, seed=seed, **options).choices[0].message.content for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    "options", [{"temperature": 1e-4}, {"temperature": 1e-40}, {"temperature": 1, "top_p": 1e-4}]
)
def test_tiny_sampling_values_give_the_likeliest_reply(server, options):
    assert chat(server, **options).choices[0].message.content == chat(server).choices[0].message.content


def test_a_prompt_that_does_not_fit_is_refused_with_both_numbers(server):
    with pytest.raises(openai.BadRequestError, match=rf"{len(PROMPT)} tokens.* 100000 tokens") as refusal:
        chat(server, max_completion_tokens=99_999)
    assert refusal.value.code == "context_length_exceeded"


def test_a_failure_midway_never_looks_like_a_finished_answer(server, engine):
    if engine == "vllm":
        pytest.skip("NaN spoils vLLM's KV cache, so tests/serving/vllm starts a server for it")
    fault = {"logit_bias": {BROKEN: 100}}
    with pytest.raises(openai.APIError, match="not a number"):
        list(chat(server, stream=True, **fault))
    with pytest.raises(openai.InternalServerError, match="not a number"):
        chat(server, **fault)
    assert "not a number" in server.complete(messages=HELLO, **fault)[-1]["error"]["message"]
    assert chat(server).choices[0].finish_reason == "length"


def test_usage_says_how_much_of_a_prompt_was_cached(server):
    messages = [{"role": "user", "content": "Once more. " * 30}]
    first, second = (chat(server, messages=messages).usage.prompt_tokens_details for _ in range(2))
    assert first.cached_tokens < 16
    assert second.cached_tokens >= 256


def test_concurrent_replies_equal_those_given_one_at_a_time(server):
    def ask(number):
        return (
            chat(server, messages=[{"role": "user", "content": f"{number} " * number}])
            .choices[0]
            .message.content
        )

    with ThreadPoolExecutor(12) as clients:
        assert list(clients.map(ask, range(12))) == list(map(ask, range(12)))


def test_what_an_engine_cannot_do_is_refused_before_the_stream(server, engine):
    body = {"messages": HELLO, "temperature": 3, "max_new_tokens": 1}
    assert server.http.post("/complete", json=body).status_code == {"builtin": 200, "vllm": 501}[engine]


def test_with_adapters_only_their_names_and_the_models_own_answer(server):
    def answer(name, host="localhost"):
        body = {"model": name, "prompt": "Hi", "max_tokens": 1}
        return server.http.post("/v1/completions", json=body, headers={"Host": host}).json()

    names = ["tiny", "chat", "", "law", "chat:law"]
    assert [answer(name)["model"] for name in names] == ["tiny", "tiny", "tiny", "law", "law"]
    assert answer("shared", "shared.default.svc")["model"] == "tiny"
    for name in ("lw", "shared", "chat:lw", "other:law"):
        assert answer(name)["error"]["message"] == f"No model is called {name}. There are: tiny, law, verse."
    for path in ("/v1/chat/completions", "/v1/messages/count_tokens", "/tokenize"):
        assert server.http.post(path, json={"model": "lw", "messages": HELLO}).status_code == 404


@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/messages", "/v1/messages/count_tokens"])
def test_the_base_model_never_answers_for_an_adapter_that_the_pod_lacks(server, path):
    def status(name, **headers):
        body = {"model": name, "messages": HELLO, **({} if "count" in path else {"max_tokens": 1})}
        return server.http.post(path, json=body, headers=headers).status_code

    assert [status(name, **{ADAPTER_HEADER: name}) for name in ("law", "day3")] == [200, 503]
    assert status("chat", **{ADAPTER_HEADER: "day3", ROUTE_HEADER: "chat"}) == 503
    assert [status(name) for name in ("tiny:day3", "chat:day3")] == [404, 404]


def test_a_loose_half_of_an_emoji_is_read_as_the_replacement_character(server):
    def prompt(text):
        call = {"id": "a", "function": {"name": "f", "arguments": json.dumps({"x": text})}}
        messages = [*HELLO, {"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": text}]
        return server.http.post("/tokenize", content=json.dumps({"messages": messages})).json()["tokens"]

    assert prompt("party \ud83c \\ud83c 🎉 \udf89") == prompt("party \ufffd \\ud83c 🎉 \ufffd")


IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
PDF = {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "AAAA"}}


@pytest.mark.parametrize(("block", "kind", "refusal"), [(IMAGE, "image", 501), (PDF, "file", 400)])
def test_what_cannot_be_read_is_refused_only_in_the_users_last_message(server, block, kind, refusal):
    def count(*messages):
        return server.http.post("/v1/messages/count_tokens", json={"messages": messages})

    def after_call(result):
        call = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "look"}]}
        return (
            *HELLO,
            call,
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": result}]},
        )

    shown = {"role": "user", "content": [block]}
    assert count(shown).status_code == refusal
    noted = count(*after_call(f"[This {kind} was left out, because it cannot be read here.]"))
    assert (count(*after_call([block])).json(), "x-modelyard-ignored" in noted.headers) == (
        noted.json(),
        False,
    )
    for messages in (after_call([block]), (shown, *HELLO), (shown, *after_call("Fine")[1:])):
        assert count(*messages).headers["x-modelyard-ignored"] == f"content.{kind}"


@pytest.mark.parametrize(
    ("path", "body", "ignored"),
    [
        (
            "/complete",
            {
                "messages": [{"role": "user", "content": [{"type": "input_audio"}]}, *HELLO],
                "max_new_tokens": 1,
            },
            "content.audio",
        ),
        (
            "/v1/responses",
            {
                "input": [
                    {"type": "image_generation_call", "result": "AAAA"},
                    {"type": "function_call_output", "output": [{"type": "input_file", "file_id": "a"}]},
                    *HELLO,
                ],
                "max_output_tokens": 1,
            },
            "content.file, input.image_generation_call",
        ),
        (
            "/v1/messages/count_tokens",
            {
                "messages": [
                    *HELLO,
                    {"role": "assistant", "content": [{"type": "mcp_tool_use", "id": "a"}]},
                    *HELLO,
                ]
            },
            "content.mcp_tool_use",
        ),
    ],
)
def test_a_history_from_another_service_goes_on_and_the_header_names_the_gaps(server, path, body, ignored):
    response = server.http.post(path, json=body)
    assert (response.status_code, response.headers["x-modelyard-ignored"]) == (200, ignored)
