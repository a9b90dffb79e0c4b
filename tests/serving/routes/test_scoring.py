"""Log probabilities and hidden states, beside plain transformers and PEFT."""

import math

import pytest
from pytest import approx  # noqa: PT013

from tests.support import tiny_models
from tests.support.tiny_models import BROKEN, END, START

pytestmark = pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")

HELLO = [{"role": "user", "content": "Héllo there. " * 3}]
TOKENIZER = tiny_models.tokenizer()
PROMPT = TOKENIZER.apply_chat_template(HELLO, add_generation_prompt=True, return_dict=False)
SAMPLED = {"seed": 0, "logit_bias": {BROKEN: -100}}
STATES = "/last_hidden_states"


def bare(text):
    return TOKENIZER.encode(text, add_special_tokens=False)


@pytest.fixture(scope="module", params=[None, "law"])
def adapter(request):
    return request.param


@pytest.fixture(scope="module")
def reference(tiny_llama, tiny_adapters, adapter):
    return tiny_models.reference(tiny_llama, tiny_adapters.get(adapter))


def test_loglikelihoods_sum_each_continuations_tokens(server, reference, adapter):
    continuations = ["a", " é🙂", "", "long " * 70, *map(str, range(80))]
    expected = [
        sum(tiny_models.logprobs(reference, PROMPT + bare(one))[1][len(PROMPT) - 1 :])
        for one in continuations
    ]
    answer = server.post("/loglikelihoods", messages=HELLO, continuations=continuations, adapter=adapter)
    assert answer == {"loglikelihoods": approx(expected, abs=1e-3, rel=1e-6)}


def test_hidden_states_are_read_after_the_parts_so_far(server, reference, adapter, engine):
    parts, continuations = ["One part. " * 5, "", "Two", " and three"], [["a", "bc"], ["d"], [], ["e"] * 70]
    body = {"parts": parts, "continuations_of_each_part": continuations, "adapter": adapter}
    if engine == "vllm":
        assert server.refusal(STATES, **body)[0] == 501
        return
    for number, (line, own) in enumerate(zip(server.lines(STATES, **body), continuations, strict=True)):
        before = [START, *bare("".join(parts[: number + 1]))]
        expected = [approx(tiny_models.last_state(reference, before + bare(one)), abs=1e-3) for one in own]
        assert line == {"last_hidden_states": expected}


def test_continuations_share_their_prompt(server, engine):
    if engine == "vllm":
        pytest.skip("vLLM reads the whole of a prompt that it scores")
    names = ("prompt_tokens_total", "cached_prompt_tokens_total")
    before = [server.metric(name) for name in names]
    messages = [{"role": "user", "content": "z" * 1000}]
    server.post(
        "/loglikelihoods",
        messages=messages,
        continuations=list(map(str, range(50))),
    )
    asked, cached = (server.metric(name) - old for name, old in zip(names, before, strict=True))
    # Each reads the last token of the prompt, and its own 1 or 2.
    assert asked - cached == server.post("/tokenize", messages=messages)["count"] - 1 + 50 + 90


@pytest.mark.parametrize(
    ("path", "body", "status", "param"),
    [
        (
            "/loglikelihoods",
            {"messages": HELLO, "continuations": ["a", "b" * 100_000]},
            400,
            "continuations[1]",
        ),
        ("/loglikelihoods", {"messages": HELLO, "continuations": ["a"], "adapter": "lw"}, 404, "adapter"),
        ("/complete", {"messages": HELLO, "adapter": "lw"}, 404, "adapter"),
        (STATES, {"parts": ["a"], "continuations_of_each_part": []}, 400, None),
        ("/v1/completions", {"prompt": "a", "n": 3, "best_of": 2}, 400, None),
        ("/v1/completions", {"prompt": "a", "best_of": 2, "stream": True}, 400, None),
        ("/v1/completions", {"prompt": ["a"] * 64, "n": 3}, 400, None),
        ("/v1/chat/completions", {"messages": HELLO, "top_logprobs": 2}, 400, None),
        ("/tokenize", {}, 400, None),
        ("/detokenize", {"tokens": [999]}, 400, "tokens"),
    ],
)
def test_a_wrong_request_is_refused(server, path, body, status, param):
    assert server.refusal(path, **body)[:2] == (status, param)


def test_echo_scores_the_prompt_also_when_it_is_cached(server, reference, adapter):
    text = "Scoré this, and this too. " * 12
    rows, expected = tiny_models.logprobs(reference, TOKENIZER.encode(text))
    for _ in range(2):
        answer = server.openai.completions.create(
            model=adapter or "tiny", prompt=text, echo=True, logprobs=2, max_tokens=0
        )
        [choice], scores = answer.choices, answer.choices[0].logprobs
        assert (choice.text, choice.finish_reason, answer.usage.completion_tokens) == (text, "length", 0)
        assert (scores.token_logprobs[0], scores.top_logprobs[0]) == (None, None)
        assert scores.token_logprobs[1:] == approx(expected, abs=1e-3)
        assert [max(top.values()) for top in scores.top_logprobs[1:]] == approx(
            rows.amax(1).tolist(), abs=1e-3
        )
    assert answer.model == (adapter or "tiny")
    assert scores.tokens[:8] == ["<s>", "S", "c", "o", "r", "bytes:\\xc3", "bytes:\\xa9", " "]
    assert scores.text_offset[:8] == [0, 0, 1, 2, 3, 4, 4, 5]


def test_token_ids_come_with_the_models_own_log_probabilities_whole_and_streamed(server, reference, adapter):
    options = {
        "model": adapter or "tiny",
        "prompt": PROMPT,
        "max_tokens": 20,
        "logprobs": 0,
        "echo": True,
        **SAMPLED,
    }
    options["extra_body"] = {"return_token_ids": True, "temperature": 1.5, "repetition_penalty": 2}
    [choice] = server.openai.completions.create(**options).choices
    expected = tiny_models.logprobs(reference, PROMPT + choice.token_ids)[1]
    assert (choice.prompt_token_ids, choice.logprobs.token_logprobs[1:]) == (
        PROMPT,
        approx(expected, abs=1e-3),
    )
    assert choice.cumulative_logprob == approx(sum(expected[len(PROMPT) - 1 :]), abs=1e-3)

    chunks = [chunk.choices[0] for chunk in server.openai.completions.create(stream=True, **options)]
    assert "".join(chunk.text for chunk in chunks) == choice.text
    assert [token for chunk in chunks for token in chunk.token_ids] == choice.token_ids
    assert [at for chunk in chunks for at in chunk.logprobs.text_offset] == choice.logprobs.text_offset
    assert chunks[-1].cumulative_logprob == approx(choice.cumulative_logprob, abs=1e-3)


def test_chat_gives_log_probabilities_for_what_it_says(server, tiny_llama):
    [tokens] = tiny_models.greedy(tiny_llama, [PROMPT], 9)
    rows = tiny_models.logprobs(tiny_models.reference(tiny_llama), PROMPT + tokens)[0][-9:]
    options = {"model": "tiny", "messages": HELLO, "temperature": 0, "logprobs": True, "top_logprobs": 3}
    with server.openai.chat.completions.stream(**options, max_tokens=9) as stream:
        streamed = stream.until_done().current_completion_snapshot
    for answer in (server.openai.chat.completions.create(**options, max_tokens=9), streamed):
        [choice] = answer.choices
        scores = choice.logprobs.content
        assert b"".join(bytes(one.bytes) for one in scores).decode(errors="replace") == choice.message.content
        assert [[top.logprob for top in one.top_logprobs] for one in scores] == [
            approx(row, abs=1e-3) for row in rows.topk(3).values.tolist()
        ]


@pytest.mark.parametrize(("fields", "said"), [({}, "abcd"), ({"stop": "cd"}, "ab")])
def test_chat_has_no_log_probability_for_what_ended_the_reply(server, fields, said):
    [choice] = server.post(
        "/v1/chat/completions", messages=HELLO, guided_choice=["abcd"], logprobs=True, **fields
    )["choices"]
    assert [one["token"] for one in choice["logprobs"]["content"]] == list(said)


def test_completions_score_the_end_token_as_harnesses_expect(server):
    [choice] = server.post("/v1/completions", prompt="a", logprobs=1, max_tokens=1, logit_bias={END: 100})[
        "choices"
    ]
    assert (choice["text"], choice["logprobs"]["tokens"], choice["finish_reason"]) == ("", ["</s>"], "stop")


def test_n_gives_different_replies_and_best_of_keeps_the_likeliest(server):
    options = {
        "prompt": ["one", "two"],
        "max_tokens": 6,
        "return_token_ids": True,
        "ignore_eos": True,
        **SAMPLED,
    }
    every, best = (
        server.post("/v1/completions", n=5, **options),
        server.post("/v1/completions", n=2, best_of=5, **options),
    )
    assert every["usage"] == best["usage"]
    assert (every["usage"]["prompt_tokens"], every["usage"]["completion_tokens"]) == (8, 60)
    assert len({tuple(choice["token_ids"]) for choice in every["choices"]}) == 10
    ranked = [
        sorted(every["choices"][at : at + 5], key=lambda one: -one["cumulative_logprob"])[:2] for at in (0, 5)
    ]
    assert [(one["index"], one["token_ids"]) for one in best["choices"]] == list(
        enumerate(one["token_ids"] for two in ranked for one in two)
    )
    assert all(math.isfinite(one["cumulative_logprob"]) for one in best["choices"])


def test_n_streams_side_by_side(server):
    options = {"model": "tiny", "messages": HELLO, "n": 3, "max_tokens": 12, **SAMPLED}
    with server.openai.chat.completions.stream(**options) as stream:
        streamed = stream.until_done().current_completion_snapshot
    whole = server.openai.chat.completions.create(**options)
    assert [one.message.content for one in streamed.choices] == [one.message.content for one in whole.choices]
    assert (len(whole.choices), whole.usage.prompt_tokens) == (3, len(PROMPT))


def test_tokenize_and_detokenize(server):
    assert server.post("/tokenize", messages=HELLO) == {
        "tokens": PROMPT,
        "count": len(PROMPT),
        "max_model_len": 100_000,
    }
    tokens = server.post("/tokenize", prompt="é🙂 ", model="tiny")["tokens"]
    assert (tokens, server.post("/detokenize", tokens=tokens)) == (
        [START, *bare("é🙂 ")],
        {"prompt": "<s>é🙂 "},
    )
