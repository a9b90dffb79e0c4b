"""FP8 and MXFP4 checkpoints are unpacked at load, and answer as the same weights do unpacked by hand."""

import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file

from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from tests.support import tiny_models
from tests.support.engines import generate, load
from tests.support.image_packages import as_in_the_image
from tests.support.server import local_manifest, run

PROMPT, BLOCK = list(range(5, 45)), 32
FP4 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])


def as_fp8(name, weight):
    """Returns the checkpoint's tensors, and the weight that they stand for. Scales are powers of two."""
    if not name.endswith("_proj.weight"):
        return {name: weight}, weight
    scales = 2.0 ** torch.randint(-3, 0, [size // BLOCK for size in weight.shape])
    spread = scales.repeat_interleave(BLOCK, 0).repeat_interleave(BLOCK, 1)
    codes = (weight / spread).to(torch.float8_e4m3fn)
    return {name: codes, f"{name}_scale_inv": scales}, codes.float() * spread


def as_mxfp4(name, weight):
    if not name.endswith(("experts.gate_up_proj", "experts.down_proj")):
        return {name: weight}, weight
    experts, inputs, outputs = weight.shape
    codes = torch.randint(0, 16, (experts, outputs, inputs // BLOCK, BLOCK))
    exponents = torch.randint(-5, -3, codes.shape[:-1])
    tensors = {
        f"{name}_blocks": (codes[..., ::2] | codes[..., 1::2] << 4).to(torch.uint8),
        f"{name}_scales": (exponents + 127).to(torch.uint8),
    }
    return tensors, (FP4[codes] * 2.0 ** exponents[..., None]).flatten(2).transpose(1, 2).contiguous()


KINDS = {
    "fp8": ("qwen3", as_fp8, {"weight_block_size": [BLOCK, BLOCK], "activation_scheme": "dynamic"}),
    "mxfp4": ("gpt_oss", as_mxfp4, {"modules_to_not_convert": ["model.layers.*.self_attn", "lm_head"]}),
}


@pytest.fixture(scope="module", params=KINDS)
def case(request, tmp_path_factory):
    family, pack, settings = KINDS[request.param]
    plain = tiny_models.save(family, tmp_path_factory.mktemp("plain"))
    packed = shutil.copytree(plain, tmp_path_factory.mktemp("packed") / "model")
    results = {name: pack(name, one) for name, one in load_file(plain / "model.safetensors").items()}
    stored = {name: one for tensors, _ in results.values() for name, one in tensors.items()}
    save_file(stored, packed / "model.safetensors", {"format": "pt"})
    save_file({name: one.clone() for name, (_, one) in results.items()}, plain / "unpacked", {"format": "pt"})
    (plain / "unpacked").replace(plain / "model.safetensors")
    config = json.loads((plain / "config.json").read_text())
    config["quantization_config"] = {"quant_method": request.param, **settings}
    (packed / "config.json").write_text(json.dumps(config))
    return request.param, plain, packed


def test_it_is_counted_and_answers_as_the_unpacked_weights_do(case):
    method, plain, packed = case
    facts, _ = inspect(Folder(packed), None)
    assert (facts.quantization, facts.parameters) == (method, tiny_models.reference(plain).num_parameters())
    assert generate(load(packed), [PROMPT], 12) == tiny_models.greedy(plain, [PROMPT], 12)


@pytest.mark.slow
@pytest.mark.parametrize("case", ["fp8"], indirect=True)
def test_it_loads_with_only_the_packages_of_the_image(case, tmp_path):
    _, plain, packed = case
    assert subprocess.call([sys.executable, "-c", "import peft"], env=as_in_the_image()) == 1
    with run(local_manifest(packed, tmp_path), tmp_path) as server:
        options = {"max_tokens": 4, "temperature": 0, "return_token_ids": True, "ignore_eos": True}
        [choice] = server.post("/v1/completions", prompt=PROMPT, **options)["choices"]
    assert [choice["token_ids"]] == tiny_models.greedy(plain, [PROMPT], 4)
