"""In float32, adapters give what PEFT gives."""

import pytest
import torch
from pytest import approx  # noqa: PT013
from safetensors.torch import load_file

from modelyard.errors import ModelError
from tests.support import tiny_models
from tests.support.engines import asking, drive, load, outputs_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:peft")

PROMPT, COUNT = list(range(50)), 12
SETTINGS = {
    "plain": {},
    "scaled": {"use_rslora": True, "lora_alpha": 3},
    "uneven": {"rank_pattern": {r".*\.1\..*": 2}, "alpha_pattern": {r".*\.0\..*": 2}, "lora_bias": True},
    "ends": {"target_modules": ".*(embed_tokens|wte|lm_head)"},
}


def adapter(model, folder, **settings):
    return tiny_models.save_adapter(tiny_models.reference(model), folder, **settings)


@pytest.mark.parametrize("family", ["qwen3", "gemma2", "gpt2", "lfm2", "qwen3_5_text", "deepseek_v3"])
def test_different_adapters_share_a_batch_and_never_a_prefix(family, tmp_path, caplog):
    model = tiny_models.save(family, tmp_path / "model")
    # PEFT would adapt the experts' stacked weights too, which are no linear layers.
    targets = {"target_modules": r".*self_attn\..*proj.*"} if family == "deepseek_v3" else {}
    adapters = {name: adapter(model, tmp_path / name, **targets | own) for name, own in SETTINGS.items()}
    names = [None, *adapters]
    expected = [tiny_models.greedy(model, [PROMPT], COUNT, adapters.get(name))[0] for name in names]
    assert len(set(map(tuple, expected))) == len(names)

    core = load(model, adapters=adapters)
    together = [asking(PROMPT, COUNT, adapter=name, top_logprobs=0) for name in names]
    for name, outputs, tokens in zip(names, outputs_of(core, together), expected, strict=True):
        assert [(output.token, output.cached_tokens) for output in outputs] == [
            (token, 0) for token in tokens
        ]
        scores = tiny_models.logprobs(tiny_models.reference(model, adapters.get(name)), PROMPT + tokens)[1]
        assert [output.score.logprob for output in outputs] == approx(scores[-COUNT:], abs=1e-3)
    assert "A step failed" not in caplog.text
    for name, tokens in zip(names, expected, strict=True):
        alone = asking(PROMPT, COUNT, adapter=name)
        assert (drive(core, [alone]), alone.cached_tokens) == (
            [tokens],
            32 if family in ("lfm2", "qwen3_5_text") else 48,
        )


def test_an_adapter_in_a_bin_file_works_on_quantized_weights(tiny_llama, tmp_path):
    folder = adapter(tiny_llama, tmp_path)
    expected = tiny_models.logprobs(tiny_models.reference(tiny_llama, folder), PROMPT)[1]
    torch.save(load_file(folder / "adapter_model.safetensors"), folder / "adapter_model.bin")
    (folder / "adapter_model.safetensors").unlink()
    core = load(tiny_llama, adapters={"one": folder}, dtype="auto", quantization="int8")
    results = outputs_of(
        core, [asking(PROMPT, 0, prompt_logprobs_from=1, adapter=name) for name in ("one", None)]
    )
    adapted, base = (
        torch.dist(torch.tensor([one.logprob for one in output.prompt_logprobs]), torch.tensor(expected))
        for [output] in results
    )
    assert adapted < base / 5


@pytest.mark.parametrize(
    ("changes", "settings", "words"),
    [
        (
            {"intermediate_size": 96},
            {},
            r"takes model.layers.0.mlp.down_proj to be 64 by 96, and it is 64 by 128",
        ),
        ({"num_hidden_layers": 3}, {}, "model.layers.2.* no such layer"),
        ({"initializer_range": 0.5}, {"target_modules": ["lm_head"]}, "other weights for lm_head"),
    ],
)
def test_an_adapter_of_another_model_is_explained(tiny_llama, tmp_path, changes, settings, words):
    other = adapter(
        tiny_models.save("llama", tmp_path / "other", **changes), tmp_path / "adapter", **settings
    )
    with pytest.raises(ModelError, match=f"adapter law does not fit.*{words}.*trained on .*other") as error:
        load(tiny_llama, adapters={"law": other})
    assert error.value.reason == "AdapterMismatch"
