"""Multi-head latent attention (MLA), as in DeepSeek V3: the KV cache keeps one small vector for each token.

transformers would expand that vector into a key and a value for every head. Here the expansion is absorbed
into the queries and the result instead, which gives the same numbers.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

# Where a module keeps its absorbed weights.
WEIGHTS = "modelyard_absorbed"


def absorb_latent_attention(model: nn.Module, is_batched: Callable[[], bool]) -> None:
    for module in model.modules():
        # A LoRA adapter on the expansion would be left out.
        if hasattr(module, "expand_kv") and not module.get_submodule("kv_b_proj")._forward_hooks:
            _absorb(module, is_batched)


def _absorb(module: Any, is_batched: Callable[[], bool]) -> None:
    # By running it, since the layer's weight may have been packed or quantized.
    identity = torch.eye(module.kv_lora_rank).to(module.kv_a_layernorm.weight)
    by_head = module.kv_b_proj(identity[None]).view(module.kv_lora_rank, module.num_heads, -1)
    to_keys, to_values = by_head.split([module.qk_nope_head_dim, module.v_head_dim], -1)
    vars(module)[WEIGHTS] = to_keys.permute(1, 2, 0).contiguous(), to_values.transpose(0, 1).contiguous()
    expand = module.expand_kv

    def keep_latent(latent: Tensor, rotary: Tensor) -> Any:
        return (torch.cat((latent, rotary), -1),) * 2 if is_batched() else expand(latent, rotary)

    module.expand_kv = keep_latent


def is_absorbed(module: nn.Module) -> bool:
    return WEIGHTS in vars(module)


def attend_in_latent_space(module: nn.Module, queries: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
    """`queries` is shaped (1, heads, tokens, size), and both results (1, tokens, heads, size)."""
    to_keys, to_values = vars(module)[WEIGHTS]
    plain, rotary = queries.split([to_keys.shape[1], queries.shape[-1] - to_keys.shape[1]], -1)
    latent = attend(torch.cat((plain @ to_keys, rotary), -1))[..., : to_values.shape[1]]
    return torch.matmul(latent.transpose(1, 2), to_values).transpose(1, 2)
