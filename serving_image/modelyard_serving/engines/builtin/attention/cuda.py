"""The attention back end for NVIDIA GPUs: gathers each group's blocks, and calls torch's fused kernel."""

from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from modelyard_serving.engines.builtin.attention.metadata import AttentionGroup
from modelyard_serving.engines.builtin.attention.torch_ops import TorchAttention


class CudaAttention(TorchAttention):
    tile_tokens = 1024
    gather_tokens = 65536

    def prefill(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        return self.sdpa_prefill(group, queries) if self.fits_sdpa else super().prefill(group, queries)

    def decode(self, group: AttentionGroup, queries: Tensor) -> Tensor:
        if not self.fits_sdpa:
            return super().decode(group, queries)
        spec = self.spec
        keys, values = (one.gather(group).unflatten(0, (group.rows, -1)) for one in (self.keys, self.values))
        mask = group.mask(spec.window, queries.dtype)[:, 0]
        # The query heads that share a KV head are passed as if they were successive queries.
        return scaled_dot_product_attention(
            queries.unflatten(1, (spec.kv_heads, -1)), keys, values, mask, scale=spec.scale
        )
