"""Generations and scores in the terms of vLLM's completions route."""

from collections.abc import Iterable

from modelyard.resources.schema import Json
from modelyard_serving.engine.vllm.adapters import served_name
from modelyard_serving.errors import UnsupportedError
from modelyard_serving.text.generation import Generation, Score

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


def check(generation: Generation, longest: int) -> None:
    if generation.sampling.temperature > HIGHEST_TEMPERATURE:
        raise UnsupportedError(f"vLLM takes a temperature of at most {HIGHEST_TEMPERATURE}.", "temperature")
    if generation.guide and generation.sampling.min_tokens:
        raise UnsupportedError("vLLM cannot keep to both min_tokens and a guide.", "min_tokens")
    if generation.wants_state:
        raise UnsupportedError(
            "vLLM gives no hidden states. It generates and scores; the built-in engine gives them."
        )
    if generation.scored_from is not None and len(generation.prompt) >= longest:
        raise UnsupportedError(f"vLLM scores at most {longest - 1} tokens.", "prompt")


def _prompt(generation: Generation) -> Json:
    return {
        "prompt": list(generation.prompt),
        "model": generation.adapter and served_name(generation.adapter),
    }


def reply_request(generation: Generation) -> Json:
    sampling = generation.sampling
    return {
        **sampling.model_dump(include=SAME_NAME),
        **_prompt(generation),
        "max_tokens": generation.max_new_tokens,
        "temperature": 0 if sampling.temperature < LOWEST_TEMPERATURE else sampling.temperature,
        "seed": None if sampling.seed is None else sampling.seed % 2**63,
        "stop_token_ids": sorted(generation.stop_tokens),
        "ignore_eos": generation.guide is None,
        "structured_outputs": generation.guide and {"grammar": generation.guide.grammar},
        "logprobs": generation.alternatives,
        "return_tokens_as_token_ids": True,
        "return_token_ids": True,
        "stream": True,
        "stream_options": {"include_usage": True},
    }


def scoring_request(generation: Generation) -> Json:
    """Apart from the reply's, since vLLM does not stream a prompt's scores."""
    return {**_prompt(generation), "max_tokens": 1, "prompt_logprobs": generation.alternatives or 0}


def _likeliest(pairs: Iterable[tuple[str, float]], count: int | None) -> list[tuple[int, float]]:
    ranked = sorted(pairs, key=lambda pair: -pair[1])[: count or 0]
    return [(int(name.removeprefix("token_id:")), logprob) for name, logprob in ranked]


def prompt_scores(choice: Json, generation: Generation) -> list[Score]:
    pairs = zip(generation.prompt, choice["prompt_logprobs"], strict=True)
    return [
        Score(
            token,
            row[str(token)]["logprob"],
            _likeliest(((name, one["logprob"]) for name, one in row.items()), generation.alternatives),
        )
        for token, row in list(pairs)[generation.scored_from :]
    ]


def reply_tokens(choice: Json, generation: Generation) -> list[tuple[int, Score | None]]:
    if not (scores := choice.get("logprobs")):
        return [(token, None) for token in choice["token_ids"]]
    rows = zip(choice["token_ids"], scores["token_logprobs"], scores["top_logprobs"], strict=True)
    return [
        (token, Score(token, own, _likeliest(top.items(), generation.alternatives)))
        for token, own, top in rows
    ]
