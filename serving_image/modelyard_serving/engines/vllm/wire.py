"""Translates engine requests to vLLM's completions route, and its logprobs back."""

from collections.abc import Iterable

from modelyard.resources.schema import Json
from modelyard_serving.engines.interface import EngineRequest, TokenScore
from modelyard_serving.engines.vllm.lora import served_name
from modelyard_serving.errors import UnsupportedError

# vLLM would raise a lower one to this, and the likeliest token is nearer to what was asked.
LOWEST_TEMPERATURE = 0.01
HIGHEST_TEMPERATURE = 2
SAME_NAME = {
    "top_p",
    "top_k",
    "min_p",
    "repetition_penalty",
    "presence_penalty",
    "frequency_penalty",
    "logit_bias",
    "min_tokens",
}


def check(request: EngineRequest, longest: int) -> None:
    if request.sampling.temperature > HIGHEST_TEMPERATURE:
        raise UnsupportedError(f"vLLM takes a temperature of at most {HIGHEST_TEMPERATURE}.", "temperature")
    if request.matcher and request.sampling.min_tokens:
        raise UnsupportedError("vLLM cannot keep to both min_tokens and structured output.", "min_tokens")
    if request.wants_hidden_state:
        raise UnsupportedError(
            "vLLM gives no hidden states. It generates and scores; the built-in engine gives them."
        )
    if request.prompt_logprobs_from is not None and len(request.prompt) >= longest:
        raise UnsupportedError(f"vLLM scores at most {longest - 1} tokens.", "prompt")


def _prompt(request: EngineRequest) -> Json:
    return {
        "prompt": list(request.prompt),
        "model": request.adapter and served_name(request.adapter),
    }


def reply_request(request: EngineRequest) -> Json:
    sampling = request.sampling
    return {
        **sampling.model_dump(include=SAME_NAME),
        **_prompt(request),
        "max_tokens": request.max_new_tokens,
        "temperature": 0 if sampling.temperature < LOWEST_TEMPERATURE else sampling.temperature,
        "seed": None if sampling.seed is None else sampling.seed % 2**63,
        "stop_token_ids": sorted(request.stop_tokens),
        "ignore_eos": request.matcher is None,
        "structured_outputs": request.matcher and {"grammar": request.matcher.grammar},
        "logprobs": request.top_logprobs,
        "return_tokens_as_token_ids": True,
        "return_token_ids": True,
        "stream": True,
        "stream_options": {"include_usage": True},
    }


def scoring_request(request: EngineRequest) -> Json:
    """A separate request, since vLLM does not stream prompt logprobs."""
    return {**_prompt(request), "max_tokens": 1, "prompt_logprobs": request.top_logprobs or 0}


def _likeliest(pairs: Iterable[tuple[str, float]], count: int | None) -> list[tuple[int, float]]:
    ranked = sorted(pairs, key=lambda pair: -pair[1])[: count or 0]
    return [(int(name.removeprefix("token_id:")), logprob) for name, logprob in ranked]


def prompt_logprobs(choice: Json, request: EngineRequest) -> list[TokenScore]:
    pairs = zip(request.prompt, choice["prompt_logprobs"], strict=True)
    return [
        TokenScore(
            token,
            row[str(token)]["logprob"],
            _likeliest(((name, one["logprob"]) for name, one in row.items()), request.top_logprobs),
        )
        for token, row in list(pairs)[request.prompt_logprobs_from :]
    ]


def reply_tokens(choice: Json, request: EngineRequest) -> list[tuple[int, TokenScore | None]]:
    if not (scores := choice.get("logprobs")):
        return [(token, None) for token in choice["token_ids"]]
    rows = zip(choice["token_ids"], scores["token_logprobs"], scores["top_logprobs"], strict=True)
    return [
        (token, TokenScore(token, own, _likeliest(top.items(), request.top_logprobs)))
        for token, own, top in rows
    ]
