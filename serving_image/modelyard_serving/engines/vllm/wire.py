"""Translates engine requests to vLLM's route for token ids, and its logprobs back."""

from collections.abc import Iterable

from modelyard.resources.schema import Json
from modelyard_serving.engines.interface import PROBE_LOGPROBS, PROBE_TOKENS, EngineRequest, TokenScore
from modelyard_serving.engines.vllm.vision import ImageUrls
from modelyard_serving.errors import UnsupportedError, nan_error

URL = "http://vllm/inference/v1/generate"
LOAD_URL, UNLOAD_URL = "http://vllm/v1/load_lora_adapter", "http://vllm/v1/unload_lora_adapter"
HEALTH_URL, METRICS_URL, MODELS_URL = "http://vllm/health", "http://vllm/metrics", "http://vllm/v1/models"
PROBE = {"token_ids": [0], "sampling_params": {"max_tokens": 2, "detokenize": False, "logprobs": 0}}
# `keep` leaves the requests open. The weights go to the host's memory.
SLEEP_URL, WAKE_URL = "http://vllm/sleep?level=1&mode=keep", "http://vllm/wake_up"
WAKE_PROBE = {
    "token_ids": PROBE_TOKENS,
    "sampling_params": {"max_tokens": 1, "detokenize": False, "temperature": 0, "logprobs": PROBE_LOGPROBS},
    # Ahead of the requests that were paused.
    "priority": -(2**62),
}
# The logprob that vLLM writes for NaN. No token that is really sampled is this unlikely.
NAN_LOGPROB = -9999
# vLLM raises a lower temperature to this, so greedy sampling is closer to what was asked.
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
# vLLM refuses these fields with speculative decoding.
NOT_WITH_DRAFTS = ("min_p", "logit_bias")


def check(request: EngineRequest, longest: int, *, speculates: bool) -> None:
    sampling = request.sampling
    if sampling.temperature > HIGHEST_TEMPERATURE:
        raise UnsupportedError(f"vLLM takes a temperature of at most {HIGHEST_TEMPERATURE}.", "temperature")
    if request.matcher and sampling.min_tokens:
        raise UnsupportedError("vLLM cannot keep to both min_tokens and structured output.", "min_tokens")
    if speculates and (name := next((one for one in NOT_WITH_DRAFTS if getattr(sampling, one)), None)):
        raise UnsupportedError(f"vLLM cannot apply {name} with config.speculation.", name)
    if request.wants_hidden_state:
        raise UnsupportedError("vLLM gives no hidden states. For those, set config.engine to builtin.")
    if request.prompt_logprobs_from is not None and len(request.prompt) >= longest:
        raise UnsupportedError(f"vLLM scores at most {longest - 1} tokens.", "prompt")


def _request(request: EngineRequest, priority: int, sampling: Json) -> Json:
    body: Json = {
        "token_ids": list(request.prompt),
        "model": request.adapter,
        "sampling_params": {**sampling, "detokenize": False},
        "priority": priority,
        "cache_salt": request.cache_salt,
    }
    if isinstance(images := request.images, ImageUrls):
        # Tokens after the expanded prompt, such as a continuation to score, follow the unexpanded prompt.
        body["token_ids"] = [*images.tokens, *request.prompt[images.expanded_length :]]
        body["content_parts"] = [
            # vLLM caches an image under its uuid, if it has one.
            {"type": "image_url", "url": url, "uuid": request.cache_salt and request.cache_salt + digest}
            for url, digest in zip(images.urls, images.digests, strict=True)
        ]
    return body


def reply_request(request: EngineRequest, priority: int) -> Json:
    sampling = request.sampling
    parameters = {
        **sampling.model_dump(include=SAME_NAME),
        "logit_bias": sampling.logit_bias or None,
        "max_tokens": request.max_new_tokens,
        "temperature": 0 if sampling.temperature < LOWEST_TEMPERATURE else sampling.temperature,
        "seed": None if sampling.seed is None else sampling.seed % 2**63,
        "stop_token_ids": sorted(request.stop_tokens),
        "ignore_eos": request.matcher is None,
        "structured_outputs": request.matcher and {"grammar": request.matcher.grammar},
        # Only a token's logprob shows that this request's logits were NaN, so it is always asked for.
        "logprobs": 0 if request.top_logprobs is None else request.top_logprobs + 1,
    }
    return {
        **_request(request, priority, parameters),
        "stream": True,
        "stream_options": {"include_usage": True},
    }


def scoring_request(request: EngineRequest, priority: int) -> Json:
    """The request for prompt logprobs. It is separate, since vLLM does not stream them."""
    return _request(request, priority, {"max_tokens": 1, "prompt_logprobs": request.top_logprobs or 0})


def _likeliest(pairs: Iterable[tuple[int, float]], count: int | None) -> list[tuple[int, float]]:
    return sorted(pairs, key=lambda pair: -pair[1])[: count or 0]


def has_nan(answer: Json) -> bool:
    """Whether vLLM's answer to PROBE has a NaN logprob."""
    return any(one["logprob"] == NAN_LOGPROB for one in answer["choices"][0]["logprobs"]["content"])


def prompt_logprobs(answer: Json, request: EngineRequest) -> list[TokenScore]:
    # Aligned from the end, since vLLM may expand an image to a different number of tokens.
    count = len(request.prompt) - (request.prompt_logprobs_from or 0)
    pairs = zip(request.prompt[::-1][:count], answer["prompt_logprobs"][::-1], strict=False)
    scores = []
    for token, row in pairs:
        # A prompt token may really have NAN_LOGPROB, so NaN is detected by its missing rank.
        if not row[str(token)]["rank"]:
            raise nan_error()
        others = ((int(name), one["logprob"]) for name, one in row.items())
        scores.append(TokenScore(token, row[str(token)]["logprob"], _likeliest(others, request.top_logprobs)))
    return scores[::-1]


def reply_score(entry: Json, request: EngineRequest) -> TokenScore | None:
    """Parses a token's entry in a choice's logprobs. None if the request asked for no logprobs."""
    if entry["logprob"] == NAN_LOGPROB:
        raise nan_error()
    if request.top_logprobs is None:
        return None
    others = ((top["token_id"], top["logprob"]) for top in entry["top_logprobs"])
    return TokenScore(entry["token_id"], entry["logprob"], _likeliest(others, request.top_logprobs))
