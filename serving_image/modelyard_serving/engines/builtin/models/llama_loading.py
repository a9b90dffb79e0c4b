"""Decides whether our own decoder computes a checkpoint, and builds it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import PreTrainedConfig
from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS

from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.models.checkpoint import Checkpoint
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels, LinearWeights, merged
from modelyard_serving.engines.builtin.models.input_scales import mean_squares, random_tokens, widened_linear
from modelyard_serving.engines.builtin.models.layer_split import split_layers
from modelyard_serving.engines.builtin.models.llama import EMBEDDINGS, HEAD, Layer, Linear, Llama
from modelyard_serving.engines.generation_config import read_generation_config
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.engines.lora.loading import BaseLayer
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.linear import LinearKernel

# An allowlist, since families that look like Llama can differ in ways that show only in long contexts.
FAMILIES = ("llama", "mistral", "qwen2", "qwen3")
QKV, OUTPUT = ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"), ("self_attn.o_proj",)
GATE_UP, DOWN = ("mlp.gate_proj", "mlp.up_proj"), ("mlp.down_proj",)

# Takes the names of the checkpoint's layers that are merged, and their device.
MakeKernel = Callable[[tuple[str, ...], torch.device], LinearKernel]


def _head_size(config: PreTrainedConfig) -> int:
    return int(getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads)


def _biased(config: PreTrainedConfig) -> tuple[str, ...]:
    """The linear layers that have a bias."""
    if config.model_type in ("mistral", "qwen2"):
        return QKV if config.model_type == "qwen2" else ()
    has_mlp_bias = config.model_type == "llama" and config.mlp_bias
    return (QKV + OUTPUT if config.attention_bias else ()) + (GATE_UP + DOWN if has_mlp_bias else ())


def _layer_shapes(config: PreTrainedConfig) -> dict[str, tuple[int, ...]]:
    hidden, inner, head = config.hidden_size, config.intermediate_size, _head_size(config)
    queries, keys = config.num_attention_heads * head, config.num_key_value_heads * head
    weights = {
        **dict(zip(QKV, [(queries, hidden), (keys, hidden), (keys, hidden)], strict=True)),
        **dict.fromkeys(OUTPUT, (hidden, queries)),
        **dict.fromkeys(GATE_UP, (inner, hidden)),
        **dict.fromkeys(DOWN, (hidden, inner)),
        **dict.fromkeys(("input_layernorm", "post_attention_layernorm"), (hidden,)),
        **dict.fromkeys(
            ("self_attn.q_norm", "self_attn.k_norm") if config.model_type == "qwen3" else (), (head,)
        ),
    }
    biases = {f"{name}.bias": weights[name][:1] for name in _biased(config)}
    return {f"{name}.weight": shape for name, shape in weights.items()} | biases


def tensor_shapes(config: PreTrainedConfig) -> dict[str, tuple[int, ...]]:
    """The shape of each of the model's tensors, by its name in a checkpoint."""
    shapes: dict[str, tuple[int, ...]] = {"model.norm.weight": (config.hidden_size,)}
    shapes |= {f"{name}.weight": (config.vocab_size, config.hidden_size) for name in (EMBEDDINGS, HEAD)}
    layer = _layer_shapes(config).items()
    numbers = range(config.num_hidden_layers)
    return shapes | {f"model.layers.{number}.{name}": shape for number in numbers for name, shape in layer}


def _stored_name(name: str, config: PreTrainedConfig, checkpoint: Checkpoint) -> str:
    """The tensor's name in the checkpoint. As in transformers, a stored lm_head wins over tied weights."""
    is_tied = name == f"{HEAD}.weight" and config.tie_word_embeddings and name not in checkpoint.shapes
    return f"{EMBEDDINGS}.weight" if is_tied else name


def _has_fixed_frequencies(config: PreTrainedConfig, max_total_tokens: int) -> bool:
    """Whether RoPE is static here. Dynamic RoPE and LongRoPE change their frequencies past a length."""
    rope = config.rope_parameters
    limits = {
        "dynamic": config.max_position_embeddings,
        "longrope": rope.get("original_max_position_embeddings", 0),
    }
    is_known = rope.get("rope_type") in ("default", *ROPE_INIT_FUNCTIONS)
    rotates_all = rope.get("partial_rotary_factor", 1) == 1 and _head_size(config) % 2 == 0
    return is_known and rotates_all and max_total_tokens <= limits.get(rope["rope_type"], math.inf)


def is_supported(config: PreTrainedConfig, checkpoint: Checkpoint, max_total_tokens: int) -> bool:
    """Whether our decoder can run this checkpoint. Anything unusual or incomplete goes to transformers."""
    if config.model_type not in FAMILIES or not type(config).__module__.startswith("transformers."):
        return False
    kinds = getattr(config, "layer_types", None) or ()
    return (
        config.hidden_act == "silu"
        and not hasattr(config, "quantization_config")
        and not getattr(config, "transformers_weights", None)
        and getattr(config, "is_causal", True)
        and set(kinds) <= {"full_attention", "sliding_attention"}
        and not (config.model_type == "llama" and getattr(config, "sliding_window", None))
        and config.num_attention_heads % config.num_key_value_heads == 0
        and _has_fixed_frequencies(config, max_total_tokens)
        and all(
            checkpoint.shapes.get(_stored_name(name, config, checkpoint)) == shape
            for name, shape in tensor_shapes(config).items()
        )
    )


def _rope(config: PreTrainedConfig) -> tuple[Tensor, float]:
    rope, size = config.rope_parameters, _head_size(config)
    if rope["rope_type"] == "default":
        frequencies, scale = 1 / rope["rope_theta"] ** (torch.arange(0, size, 2).float() / size), 1.0
    else:
        frequencies, scale = ROPE_INIT_FUNCTIONS[rope["rope_type"]](config)
    return frequencies.repeat(2), scale


def _causal_attention(_: int, *tensors: Tensor) -> Tensor:
    queries, keys, values = (one.transpose(0, 1).float() for one in tensors)
    output = scaled_dot_product_attention(queries, keys, values, is_causal=True, enable_gqa=True)
    return output.transpose(0, 1).to(tensors[0].dtype)


class LlamaLoader:
    def __init__(
        self,
        spec: ServingSpec,
        config: PreTrainedConfig,
        checkpoint: Checkpoint,
        dtype: torch.dtype,
        devices: list[torch.device],
        kernels: DeviceKernels,
    ) -> None:
        self._spec, self._config, self._checkpoint = spec, config, checkpoint
        self._dtype, self._device, self._kernels = dtype, devices[0], kernels
        self._shapes = tensor_shapes(config)
        sizes = [sum(map(math.prod, _layer_shapes(config).values()))] * config.num_hidden_layers
        self._layer_devices = split_layers(sizes, sum(map(math.prod, self._shapes.values())), devices)

    def _read(self, name: str) -> Tensor:
        return self._checkpoint.read(_stored_name(name, self._config, self._checkpoint))

    def _linear_weights(self, names: tuple[str, ...]) -> LinearWeights:
        """The merged weight and bias, in the checkpoint's dtype. A single weight is only mapped, not read."""
        biases = (self._read(f"{name}.bias") if f"{name}.bias" in self._shapes else None for name in names)
        return merged(list(zip((self._read(f"{name}.weight") for name in names), biases, strict=True)))

    def _kernel(
        self, input_squares: dict[tuple[str, ...], Tensor], names: tuple[str, ...], device: torch.device
    ) -> LinearKernel:
        weight, bias = self._linear_weights(names)
        # The output layer is never quantized, since it loses the most accuracy.
        quantization = "none" if names == (HEAD,) else self._spec.config.quantization
        is_narrow = (weight.dtype, self._dtype, quantization) == (torch.bfloat16, torch.float32, "none")
        weight = weight if is_narrow and self._kernels.widens() else weight.to(device, self._dtype)
        bias = None if bias is None else bias.to(device, self._dtype, copy=True)
        kernel = self._kernels.converted(weight, bias, quantization, input_squares.get(names))
        return kernel or linear.plain(weight, bias)

    def _layer(self, number: int, device: torch.device, make_kernel: MakeKernel) -> Layer:
        config, prefix = self._config, f"model.layers.{number}"

        def norm(name: str) -> Tensor:
            return self._read(f"{prefix}.{name}.weight").to(device, self._dtype, copy=True)

        def matmul(parts: tuple[str, ...]) -> Linear:
            names = tuple(f"{prefix}.{part}" for part in parts)
            return Linear(
                make_kernel(names, device), {name: self._shapes[f"{name}.weight"][0] for name in names}
            )

        slides = config.model_type == "mistral" or (
            config.model_type != "llama" and config.layer_types[number] == "sliding_attention"
        )
        window, size = config.sliding_window if slides else None, _head_size(config)
        has_head_norms = config.model_type == "qwen3"
        return Layer(
            attention=AttentionSpec(
                query_heads=config.num_attention_heads,
                kv_heads=config.num_key_value_heads,
                key_size=size,
                value_size=size,
                scale=size**-0.5,
                window=window,
                frees_blocks=window is not None and window < self._spec.config.max_total_tokens,
                device=None if device == self._device else device,
            ),
            attention_norm=norm("input_layernorm"),
            qkv=matmul(QKV),
            query_norm=norm("self_attn.q_norm") if has_head_norms else None,
            key_norm=norm("self_attn.k_norm") if has_head_norms else None,
            output=matmul(OUTPUT),
            mlp_norm=norm("post_attention_layernorm"),
            gate_up=matmul(GATE_UP),
            down=matmul(DOWN),
        )

    def _layers(self, make_kernel: MakeKernel) -> list[Layer]:
        return [self._layer(number, one, make_kernel) for number, one in enumerate(self._layer_devices)]

    def _input_squares(self, model: Llama) -> dict[tuple[str, ...], Tensor]:
        """The mean square of each linear layer's inputs on random tokens, for the int4 scales."""
        found: dict[tuple[str, ...], Tensor] = {}

        def record(names: tuple[str, ...], values: Tensor) -> Tensor:
            found[names] = mean_squares(values)
            return widened_linear(values, *self._linear_weights(names))

        recording = replace(model, layers=self._layers(lambda names, _: partial(record, names)))
        tokens = random_tokens(self._config.vocab_size)
        recording.run_layers(_causal_attention, *recording.embed(tokens, torch.arange(len(tokens))))
        return found

    def _base_layer(self, name: str) -> BaseLayer | None:
        if (shape := self._shapes.get(f"{name}.weight")) is None:
            return None
        number = name.removeprefix("model.layers.").partition(".")[0]
        return BaseLayer(
            shape=None if len(shape) != 2 else shape[::-1] if name == EMBEDDINGS else shape,
            read=lambda part: self._read(f"{name}.{part}") if f"{name}.{part}" in self._shapes else None,
            dtype=self._dtype,
            device=self._layer_devices[int(number)] if number.isdecimal() else self._device,
        )

    def _is_tied(self) -> bool:
        """Some checkpoints also store a tied output layer, as a copy of the embeddings."""
        return f"{HEAD}.weight" not in self._checkpoint.shapes or (
            bool(self._config.tie_word_embeddings)
            and self._read(f"{HEAD}.weight").equal(self._read(f"{EMBEDDINGS}.weight"))
        )

    def load(self) -> Llama:
        spec, config, device = self._spec, self._config, self._device
        # On a CPU the embeddings stay mapped from the file, so that only the rows in use are read.
        embeddings = self._read(f"{EMBEDDINGS}.weight")
        embeddings = embeddings if self._kernels.pack else embeddings.to(device, self._dtype)
        shares_memory = not self._kernels.pack and self._is_tied()
        head = linear.plain(embeddings, None) if shares_memory else self._kernel({}, (HEAD,), device)
        frequencies, rope_scale = _rope(config)
        model = Llama(
            config=config,
            generation_config=read_generation_config(spec.folder),
            device=device,
            dtype=self._dtype,
            kernels=self._kernels,
            adapters=LoraLayers(self._base_layer),
            embeddings=embeddings,
            frequencies=frequencies.to(device),
            rope_scale=rope_scale,
            layers=[],
            norm=self._read("model.norm.weight").to(device, self._dtype, copy=True),
            head=Linear(head, {HEAD: config.vocab_size}),
        )
        squares = (
            self._input_squares(model) if self._kernels.needs_input_squares(spec.config.quantization) else {}
        )
        model.layers = self._layers(partial(self._kernel, squares))
        return model
