"""Finds a model's weights, and reads its dtype, quantization and size from their headers."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from modelyard.resources.schema import Json
from modelyard_serving.store.files import Files, TensorHeader, read_json, unsupported
from modelyard_serving.store.model_config import number, text_part

# The names of a checkpoint's weight files, in transformers' own order of preference.
WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
FLOATS = {"F32": "float32", "F16": "float16", "BF16": "bfloat16"}
INTEGER_BITS = {"U8": 8, "I32": 32, "U32": 32}
# Matches the tensors that a quantized layer keeps beside its weight.
AUXILIARY = re.compile(
    r"(scales?(_inv|_2)?|qzeros|g_idx|zero_point|absmax|quant_map|weight_shape)$|quant_state"
)
MODELOPT_CONFIG = "hf_quant_config.json"


def _shards(files: Files, index: str) -> list[str]:
    weight_map = read_json(files, index).get("weight_map")
    if not (isinstance(weight_map, dict) and weight_map):
        raise unsupported(files, f"has a {index} with no weight_map.")
    shards = sorted({str(shard) for shard in weight_map.values()})
    if absent := [shard for shard in shards if shard not in files.names]:
        raise unsupported(files, f"lacks {absent[0]}, which {index} lists.")
    return shards


def checkpoint_files(files: Files) -> tuple[list[str], list[str]]:
    """The weights that transformers would load, and their index. Either list may be empty."""
    chosen = [name for name in WEIGHTS if name in files.names][:1]
    if chosen and chosen[0].endswith(".json"):
        return _shards(files, chosen[0]), chosen
    return chosen, []


def checkpoint_tensors(files: Files) -> Iterator[TensorHeader]:
    """The tensor headers of only the weights that are loaded. A pickled checkpoint yields none."""
    for name in checkpoint_files(files)[0]:
        if name.endswith(".safetensors"):
            yield from files.tensors(name).values()


def dtype_of(config: Json, tensors: Iterable[TensorHeader]) -> str | None:
    """The config's dtype, or else the dtype of most weights. `tensors` is consumed only in that case."""
    named = (part.get(key) for part in (config, text_part(config)) for key in ("dtype", "torch_dtype"))
    if name := next((one for one in named if one in FLOATS.values()), None):
        return str(name)
    sizes: Counter[str] = Counter()
    for tensor in tensors:
        if tensor.dtype in FLOATS:
            sizes[FLOATS[tensor.dtype]] += math.prod(tensor.shape)
    return max(sizes, key=sizes.__getitem__, default=None)


def quantization_of(config: Json, names: Collection[str]) -> str | None:
    settings = config.get("quantization_config") or text_part(config).get("quantization_config")
    if MODELOPT_CONFIG in names and not settings:
        return "modelopt"
    if not isinstance(settings, dict):
        return None
    if "quant_method" in settings:
        return str(settings["quant_method"]).lower()[:32]
    # MLX's own checkpoints name no method, and nor did the first ones of bitsandbytes.
    return "bitsandbytes" if settings.keys() & {"load_in_4bit", "load_in_8bit"} else "mlx"


def count_parameters(config: Json, tensors: Mapping[str, TensorHeader], *, is_quantized: bool) -> int:
    """The number of parameters, counting packed weights as if they were unpacked."""
    settings = config.get("quantization_config")
    bits = (number(settings, "bits") if isinstance(settings, dict) else None) or 4
    if not is_quantized:
        return sum(math.prod(one.shape) for one in tensors.values())
    return sum(
        math.prod(one.shape) * INTEGER_BITS.get(one.dtype, bits) // bits
        for name, one in tensors.items()
        if not AUXILIARY.search(name)
    )
