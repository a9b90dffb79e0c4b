"""Multi-head latent attention (MLA), as in DeepSeek V3: the KV cache keeps one small vector for each token.

transformers expands that vector into a key and a value for every head. Here the expansion is absorbed into
the queries and the result instead, which gives the same numbers.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from modelyard_serving.engines.lora.layers import LoraLayers


class LatentAttention:
    """Computes absorbed latent attention for one of the model's attention modules."""

    def __init__(self, module: Any, name: str, adapters: LoraLayers) -> None:
        self._expansion, self._adapters = f"{name}.kv_b_proj", adapters
        # Recovers the matrix by running the layer on an identity, since its weight
        # may be packed or quantized.
        identity = torch.eye(module.kv_lora_rank).to(module.kv_a_layernorm.weight)
        by_head = module.kv_b_proj(identity[None]).view(module.kv_lora_rank, module.num_heads, -1)
        to_keys, to_values = by_head.split([module.qk_nope_head_dim, module.v_head_dim], -1)
        self._to_keys, self._to_values = (
            to_keys.permute(1, 2, 0).contiguous(),
            to_values.transpose(0, 1).contiguous(),
        )
        module.kv_b_proj.register_forward_pre_hook(self._keep_latent)

    def _keep_latent(self, _: nn.Module, inputs: tuple[Tensor]) -> None:
        self._latent = inputs[0].flatten(0, -2)[:, None]

    def attend(
        self, queries: Tensor, keys: Tensor, attend: Callable[[Tensor, Tensor, Tensor], Tensor]
    ) -> Tensor:
        """The tensors are shaped (tokens, heads, size). The end of each key is its RoPE part."""
        heads, size, latent_size = self._to_keys.shape
        updates = [
            (one, slice(None) if rows is None else rows.to(queries.device))
            for one, rows in self._adapters.updates(self._expansion)
        ]
        absorbed = (queries[..., :size].transpose(0, 1) @ self._to_keys).transpose(0, 1)
        for update, rows in updates:
            to_keys = update.up.unflatten(0, (heads, -1))[:, :size]
            absorbed[rows] += torch.einsum("thk,hkr->thr", queries[rows, :, :size], to_keys) @ update.down
        cached = torch.cat((self._latent, keys[:, :1, size:]), -1)
        output = attend(torch.cat((absorbed, queries[..., size:]), -1), cached, cached)[..., :latent_size]
        values = torch.matmul(output.transpose(0, 1), self._to_values).transpose(0, 1)
        for update, rows in updates:
            to_values = update.up.unflatten(0, (heads, -1))[:, size:]
            values[rows] += torch.einsum("thr,hvr->thv", output[rows] @ update.down.t(), to_values)
            # On the keys, a bias adds the same to every score, and so changes nothing.
            if update.bias is not None:
                values[rows] += update.bias.view(heads, -1)[:, size:]
        return values


def latent_attention_of(model: nn.Module, adapters: LoraLayers) -> dict[nn.Module, LatentAttention]:
    return {
        module: LatentAttention(module, name, adapters)
        for name, module in model.named_modules()
        if hasattr(module, "expand_kv")
    }
