"""The generation defaults from a model's generation_config.json and a deployment's options."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json, without_nulls
from modelyard.validation import describe_problems
from modelyard.wire.sampling import Sampling, SamplingDefaults, TokenCount, TokenId
from modelyard_serving.store.files import read_json
from modelyard_serving.store.folder import Folder

FILE = "generation_config.json"
SAME_NAME = (*SamplingDefaults.model_fields, "presence_penalty", "frequency_penalty")
# Settings that transformers follows and no engine here can, each with its no-op value.
UNSUPPORTED = {
    "num_beams": 1,
    "no_repeat_ngram_size": 0,
    "typical_p": 1,
    "epsilon_cutoff": 0,
    "eta_cutoff": 0,
    "top_h": 1,
    "penalty_alpha": 0,
    "guidance_scale": 1,
    "sequence_bias": [],
    "exponential_decay_length_penalty": [],
}
ADVICE = "To serve the model without that file's settings, set config.options.use_generation_config to false."


class TextOptions(SamplingDefaults):
    """config.options of a text model."""

    use_generation_config: bool = True


class _Limits(BaseModel):
    max_new_tokens: TokenCount | None = None
    suppress_tokens: list[TokenId] = []
    bad_words_ids: list[list[TokenId]] = []


@dataclass(frozen=True)
class GenerationDefaults:
    # Defaults for the sampling fields that an OpenAI request leaves out.
    sampling: Json = field(default_factory=dict)
    max_new_tokens: int | None = None
    # The tokens that must never be generated.
    suppressed_tokens: frozenset[int] = frozenset()


def refusal_of_file(problem: str) -> ModelError:
    return ModelError(Reason.UNSUPPORTED_MODEL, f"{FILE} {problem.rstrip('.')}. {ADVICE}")


def _from_file(config: Json, options: Json) -> GenerationDefaults:
    for name, neutral in UNSUPPORTED.items():
        if config.get(name, neutral) != neutral:
            raise refusal_of_file(f"sets {name}, which is not supported")
    given = {name: config[name] for name in SAME_NAME if name in config}
    given |= {"temperature": 0} if config.get("do_sample") is False else {}
    given |= {"stop": config["stop_strings"]} if config.get("stop_strings") else {}
    given |= {"min_tokens": config["min_new_tokens"]} if config.get("min_new_tokens") else {}
    try:
        sampling = Sampling.model_validate(given | options).model_dump(exclude_unset=True)
        limits = _Limits.model_validate(config)
    except ValidationError as error:
        raise refusal_of_file(f"is wrong: {describe_problems(error.errors())}") from None
    if any(len(word) > 1 for word in limits.bad_words_ids):
        raise refusal_of_file("has bad_words_ids of several tokens, which are not supported")
    suppressed = frozenset(limits.suppress_tokens).union(*limits.bad_words_ids)
    return GenerationDefaults(sampling, limits.max_new_tokens, suppressed)


def generation_defaults(folder: str, options: TextOptions) -> GenerationDefaults:
    own = options.model_dump(exclude_unset=True, exclude={"use_generation_config"})
    if not (options.use_generation_config and Path(folder, FILE).is_file()):
        return GenerationDefaults(own)
    config = without_nulls(read_json(Folder(Path(folder)), FILE))
    assert isinstance(config, dict)
    return _from_file(config, own)
