"""What each family's layers consist of, under their names in transformers, and which configs are computed."""

import math
from dataclasses import dataclass, field

import torch
from torch import Tensor
from transformers import PreTrainedConfig
from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS

from modelyard.resources.schema import Json

# Allowlists, since families that look like Llama can differ in ways that show only in long contexts.
QWEN3_5, GEMMA3, GEMMA4 = "qwen3_5_text", "gemma3_text", "gemma4_text"
FAMILIES, CPU_FAMILIES = ("llama", "mistral", "qwen2", "qwen3"), (QWEN3_5, GEMMA3, GEMMA4)
HEAD = "lm_head"

Shapes = dict[str, tuple[int, ...]]


@dataclass
class LayerLayout:
    """The names are below the layer's own. The keys are fields of `Layer`."""

    # For each merged matmul, the shapes of its parts.
    linears: dict[str, Shapes] = field(default_factory=dict)
    # For each norm, its name and size.
    norms: dict[str, tuple[str, int]] = field(default_factory=dict)
    biased: list[str] = field(default_factory=list)
    others: Shapes = field(default_factory=dict)

    @property
    def shapes(self) -> Shapes:
        weights = {name: shape for parts in self.linears.values() for name, shape in parts.items()}
        biases = {f"{name}.bias": weights[name][:1] for name in self.biased}
        weights |= {name: (size,) for name, size in self.norms.values()}
        return {f"{name}.weight": shape for name, shape in weights.items()} | biases | self.others


class Layout:
    def __init__(self, config: PreTrainedConfig, prefix: str = "model") -> None:
        """`config` is the language model's, and `prefix` its name in the whole model."""
        self.config, self.prefix, self.family = config, prefix, config.model_type
        self.is_gemma, self.embeddings = self.family in (GEMMA3, GEMMA4), f"{prefix}.embed_tokens"
        slides = self.family == "mistral" and config.sliding_window
        usual = ["sliding_attention" if slides else "full_attention"] * config.num_hidden_layers
        self.kinds: list[str] = (self.family not in ("llama", "mistral") and config.layer_types) or usual
        # Gemma has other RoPE frequencies for each kind of layer.
        self.rope_kinds: list[str | None] = [*sorted(set(self.kinds))] if self.is_gemma else [None]
        # The size of each token's own input to each layer, which Gemma 4's small models have.
        self.input_size: int = config.hidden_size_per_layer_input or 0 if self.family == GEMMA4 else 0
        # These families store a norm's gain less 1.
        self.gain_offset = int(self.family in (QWEN3_5, GEMMA3))

    def heads(self, number: int) -> tuple[int, int, int]:
        """A layer's numbers of query heads and KV heads, and their size."""
        own = self.config.per_layer_config[number] if self.family == GEMMA4 else self.config
        size = getattr(own, "head_dim", None) or own.hidden_size // own.num_attention_heads
        return own.num_attention_heads, own.num_key_value_heads, size

    def attention_scale(self, number: int) -> float:
        size = self.config.query_pre_attn_scalar if self.family == GEMMA3 else self.heads(number)[2]
        return 1 if self.family == GEMMA4 else float(size**-0.5)

    def reuses_keys(self, number: int) -> bool:
        return self.family == GEMMA4 and self.config.kv_sharing_modes[number] == "reuse"

    def _add_attention(self, layer: LayerLayout, number: int) -> None:
        config, hidden, (heads, kv_heads, size) = self.config, self.config.hidden_size, self.heads(number)
        parts = (
            "qk"
            if self.family == GEMMA4 and config.attention_k_eq_v and "full" in self.kinds[number]
            else "qkv"
        )
        parts = "q" if self.reuses_keys(number) else parts
        counts = {"q": heads * (2 if self.family == QWEN3_5 else 1), "k": kv_heads, "v": kv_heads}
        layer.linears["qkv"] = {f"self_attn.{one}_proj": (counts[one] * size, hidden) for one in parts}
        layer.linears["output"] = {"self_attn.o_proj": (hidden, heads * size)}
        if self.family in ("qwen3", *CPU_FAMILIES):
            fields = zip(("query_norm", "key_norm"), parts, strict=False)
            layer.norms |= {name: (f"self_attn.{one}_norm", size) for name, one in fields}
        if self.family == "qwen2":
            layer.biased += layer.linears["qkv"]
        elif self.family != "mistral" and config.attention_bias:
            layer.biased += (*layer.linears["qkv"], *layer.linears["output"])

    def _add_delta_rule(self, layer: LayerLayout) -> None:
        config, heads = self.config, self.config.linear_num_value_heads
        values = heads * config.linear_value_head_dim
        channels = 2 * config.linear_num_key_heads * config.linear_key_head_dim + values
        outputs = {"qkv": channels, "z": values, "b": heads, "a": heads}.items()
        layer.linears["qkv"] = {
            f"linear_attn.in_proj_{name}": (count, config.hidden_size) for name, count in outputs
        }
        layer.linears["output"] = {"linear_attn.out_proj": (config.hidden_size, values)}
        # In the order of DeltaRule's arguments.
        layer.others |= {
            "linear_attn.conv1d.weight": (channels, 1, config.linear_conv_kernel_dim),
            "linear_attn.A_log": (heads,),
            "linear_attn.dt_bias": (heads,),
            "linear_attn.norm.weight": (config.linear_value_head_dim,),
        }

    def layer(self, number: int) -> LayerLayout:
        config, hidden, layer = self.config, self.config.hidden_size, LayerLayout()
        if self.kinds[number] == "linear_attention":
            self._add_delta_rule(layer)
        else:
            self._add_attention(layer, number)
        inner = config.intermediate_size * (
            2 if self.reuses_keys(number) and config.use_double_wide_mlp else 1
        )
        layer.linears["gate_up"] = dict.fromkeys(("mlp.gate_proj", "mlp.up_proj"), (inner, hidden))
        layer.linears["down"] = {"mlp.down_proj": (hidden, inner)}
        if self.family == "llama" and config.mlp_bias:
            layer.biased += (*layer.linears["gate_up"], *layer.linears["down"])
        norms = {"attention_norm": "input_layernorm", "mlp_norm": "post_attention_layernorm"}
        if self.is_gemma:
            norms |= {
                "attention_output_norm": "post_attention_layernorm",
                "mlp_norm": "pre_feedforward_layernorm",
                "mlp_output_norm": "post_feedforward_layernorm",
            }
        if self.input_size:
            norms["input_norm"] = "post_per_layer_input_norm"
            layer.linears["input_gate"] = {"per_layer_input_gate": (self.input_size, hidden)}
            layer.linears["input_projection"] = {"per_layer_projection": (hidden, self.input_size)}
        layer.norms |= {role: (name, hidden) for role, name in norms.items()}
        layer.others |= {"layer_scalar": (1,)} if self.family == GEMMA4 else {}
        return layer

    def tensor_shapes(self) -> Shapes:
        config, prefix = self.config, self.prefix
        shapes: Shapes = {f"{prefix}.norm.weight": (config.hidden_size,)}
        shapes |= {
            f"{name}.weight": (config.vocab_size, config.hidden_size) for name in (self.embeddings, HEAD)
        }
        if width := self.input_size * config.num_hidden_layers:
            shapes |= {
                f"{prefix}.embed_tokens_per_layer.weight": (config.vocab_size_per_layer_input, width),
                f"{prefix}.per_layer_model_projection.weight": (width, config.hidden_size),
                f"{prefix}.per_layer_projection_norm.weight": (self.input_size,),
            }
        for number in range(config.num_hidden_layers):
            shapes |= {
                f"{prefix}.layers.{number}.{name}": one for name, one in self.layer(number).shapes.items()
            }
        return shapes

    def _rope_parameters(self, kind: str | None) -> Json:
        parameters: Json = self.config.rope_parameters[kind] if kind else self.config.rope_parameters
        return parameters

    def rope(self, kind: str | None) -> tuple[Tensor, float]:
        """The frequency of each rotated dimension of a head, and the factor on the cosines and sines."""
        rope, number = self._rope_parameters(kind), self.kinds.index(kind) if kind else 0
        if rope["rope_type"] != "default":
            config = self.config.per_layer_config[number] if self.family == GEMMA4 else self.config
            frequencies, scale = ROPE_INIT_FUNCTIONS[rope["rope_type"]](config, layer_type=kind)
            return frequencies.repeat(2), scale
        size = int(self.heads(number)[2] * rope.get("partial_rotary_factor", 1))
        return (1 / rope["rope_theta"] ** (torch.arange(0, size, 2).float() / size)).repeat(2), 1.0

    def _has_fixed_frequencies(self, kind: str | None, max_total_tokens: int) -> bool:
        """Whether RoPE is static here. Dynamic RoPE and LongRoPE change their frequencies past a length."""
        rope = self._rope_parameters(kind) or {}
        limits = {
            "dynamic": self.config.max_position_embeddings,
            "longrope": rope.get("original_max_position_embeddings", 0),
        }
        may_rotate_part = self.family == QWEN3_5 or rope.get("rope_type") == "proportional"
        return (
            rope.get("rope_type") in ("default", *ROPE_INIT_FUNCTIONS)
            and (may_rotate_part or rope.get("partial_rotary_factor", 1) == 1)
            and max_total_tokens <= limits.get(rope["rope_type"], math.inf)
        )

    def _is_usual(self) -> bool:
        config = self.config
        if not self.is_gemma:
            return config.hidden_act == "silu" and not (
                self.family == "llama" and getattr(config, "sliding_window", None)
            )
        # transformers applies Gemma 3's caps in some of its classes and not in others.
        unusual = (
            ("attn_logit_softcapping", "final_logit_softcapping")
            if self.family == GEMMA3
            else ("enable_moe_block",)
        )
        return (
            config.hidden_activation == "gelu_pytorch_tanh"
            and config.use_bidirectional_attention in (None, False, "vision")
            and not any(getattr(config, name) for name in unusual)
        )

    def is_supported(self, max_total_tokens: int) -> bool:
        """Whether our decoder computes this config. Anything unusual goes to transformers."""
        kinds = {"full_attention", "linear_attention" if self.family == QWEN3_5 else "sliding_attention"}
        heads = map(self.heads, range(len(self.kinds)))
        return (
            self._is_usual()
            and getattr(self.config, "is_causal", True)
            and set(self.kinds) <= kinds
            and "full_attention" in (self.kinds if self.family == QWEN3_5 else kinds)
            and all(queries % keys == 0 and size % 2 == 0 for queries, keys, size in heads)
            and all(self._has_fixed_frequencies(kind, max_total_tokens) for kind in self.rope_kinds)
        )


def layout_of(config: PreTrainedConfig, families: tuple[str, ...], prefix: str = "model") -> Layout | None:
    is_known = config.model_type in families and type(config).__module__.startswith("transformers.")
    return Layout(config, prefix) if is_known else None
