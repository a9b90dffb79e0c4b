"""What the headers of a model's weights say: its dtype, its quantization, and how many parameters it has."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from modelyard.resources.schema import Json
from modelyard_serving.store.files import TensorHeader
from modelyard_serving.store.model_config import number, text_part

FLOATS = {"F32": "float32", "F16": "float16", "BF16": "bfloat16"}
INTEGER_BITS = {"U8": 8, "I32": 32, "U32": 32}
# What a quantized layer keeps beside its weight.
AUXILIARY = re.compile(
    r"(scales?(_inv|_2)?|qzeros|g_idx|zero_point|absmax|quant_map|weight_shape)$|quant_state"
)
MODELOPT_CONFIG = "hf_quant_config.json"


def dtype_of(config: Json, tensors: Iterable[TensorHeader]) -> str | None:
    """The config's dtype, or else that of most weights. `tensors` is read only then."""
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
    """As many as there are once they are unpacked."""
    settings = config.get("quantization_config")
    bits = (number(settings, "bits") if isinstance(settings, dict) else None) or 4
    if not is_quantized:
        return sum(math.prod(one.shape) for one in tensors.values())
    return sum(
        math.prod(one.shape) * INTEGER_BITS.get(one.dtype, bits) // bits
        for name, one in tensors.items()
        if not AUXILIARY.search(name)
    )
