"""Checks the sizes for models' configs: python -m tests.support.config_check FOLDER

For each FOLDER/*.json, it builds the model with no weights. The importer gets headers as a checkpoint would
have them, and its estimate is compared with one from the model's own modules. Both are for vLLM on a GPU.
"""

import json
import math
import sys
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForImageTextToText

from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_common.sizing import SEQUENCES_WITH_STATE, Sizes
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.files import TensorHeader

TOKENS, SEQUENCES, TOLERANCE = 131_072, SEQUENCES_WITH_STATE["gpu"], 0.15
BYTES = {"BF16": 2, "F8_E4M3": 1, "U8": 1}
# Kimi K2 has its own name for DeepSeek V3's architecture.
SAME_AS = {"kimi_k2": "deepseek_v3"}


def build(raw):
    settings = {key: value for key, value in raw.items() if key not in ("model_type", "quantization_config")}
    config = AutoConfig.for_model(SAME_AS.get(raw["model_type"], raw["model_type"]), **settings)
    with torch.device("meta"):
        return (AutoModelForImageTextToText if "vision_config" in raw else AutoModelForCausalLM).from_config(
            config
        )


def headers(model, method):
    for name, weight in model.named_parameters():
        is_linear = weight.ndim > 1 and ".layers." in name and "bias" not in name and "visual" not in name
        if method == "fp8" and is_linear:
            yield name, TensorHeader("F8_E4M3", list(weight.shape))
        elif is_linear and (method == "modelopt" or (method == "mxfp4" and "experts" in name)):
            yield name, TensorHeader("U8", [weight.numel() // 2])
            yield f"{name}_scales", TensorHeader("U8", [weight.numel() // 32])
        else:
            yield name, TensorHeader("BF16", list(weight.shape))


class Checkpoint:
    title, revision = "The model", None

    def __init__(self, raw, tensors):
        self._raw, self._tensors = raw, tensors
        code = [f"{one.rpartition('.')[0]}.py" for one in raw.get("auto_map", {}).values()]
        self.names = ["config.json", "tokenizer.json", "model.safetensors", *code]

    def size(self, name):
        stored = (math.prod(one.shape) * BYTES[one.dtype] for one in self._tensors.values())
        return sum(stored) if name == "model.safetensors" else 0

    def read(self, name):
        return json.dumps(self._raw).encode()

    def tensors(self, name):
        return self._tensors


def cache_bytes(model):
    """By the widths of each layer's projections."""
    config, total = model.config.get_text_config(), 0
    for module in model.get_decoder().modules():
        if hasattr(module, "kv_a_proj_with_mqa"):
            index = module.indexer.wk.out_features if getattr(module, "indexer", None) else 0
            total += 2 * TOKENS * (module.kv_a_proj_with_mqa.out_features + index)
        elif hasattr(module, "k_proj"):
            slides = (getattr(config, "layer_types", None) or {module.layer_idx: ""})[module.layer_idx]
            tokens = min(TOKENS, SEQUENCES * config.sliding_window) if "sliding" in slides else TOKENS
            total += 2 * tokens * 2 * module.k_proj.out_features
        elif hasattr(module, "conv1d"):
            width = getattr(module, "head_k_dim", None) or module.ssm_state_size
            total += 4 * SEQUENCES * (module.out_proj.in_features * width + module.conv1d.weight.numel())
    return total


def ratios(raw):
    """Ours over the other figure: for the weights unpacked, the weights as stored, and the KV cache."""
    model = build(raw)
    checkpoint = Checkpoint(raw, dict(headers(model, raw.get("quantization_config", {}).get("quant_method"))))
    facts, _ = inspect(checkpoint, Task.TEXT2TEXT)
    builtin, vllm = (
        Sizes(facts, Config(engine=one, cache_tokens=TOKENS), "gpu") for one in ("builtin", "vllm")
    )
    unpacked, stored = 2 * model.num_parameters(), checkpoint.size("model.safetensors")
    return builtin.weights / unpacked, vllm.weights / stored, vllm.cache / cache_bytes(model)


def main():
    print("config | weights, unpacked | weights, as stored | KV cache")
    worst = 0
    for path in sorted(Path(sys.argv[1]).glob("*.json")):
        found = ratios(json.loads(path.read_text()))
        print(path.stem, *(f"{one:.3f}" for one in found), sep=" | ")
        worst = max(worst, *(abs(one - 1) for one in found))
    sys.exit(worst > TOLERANCE)


if __name__ == "__main__":
    main()
