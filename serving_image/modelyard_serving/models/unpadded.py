"""Linear layers that skip a batch's padding. They are most of a small encoder's work on a CPU."""

from functools import partial

from torch import Tensor, nn
from torch.nn.functional import pad

from modelyard_serving.kernels.linear import LinearKernel, can_prepack, prepacked


class _Layer(nn.Linear):
    """Keeps the weight of the layer that it replaces, which some models read."""

    def __init__(self, layer: nn.Linear, kernel: LinearKernel) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias, self._kernel = layer.weight, layer.bias, kernel

    def forward(self, input: Tensor) -> Tensor:
        return self._kernel(input)


class UnpaddedLinears:
    def __init__(self) -> None:
        self._shape: tuple[int, ...] = ()
        self._real = self._sources = Tensor()

    def replace_in(self, model: nn.Module) -> None:
        for name, layer in list(model.named_modules()):
            if type(layer) is nn.Linear and can_prepack(layer.weight.dtype):
                kernel = partial(self._forward, prepacked(layer.weight, layer.bias))
                model.set_submodule(name, _Layer(layer, kernel))

    def expect(self, mask: Tensor | None) -> None:
        """Takes the next batch's attention mask, which tells the real tokens from the padding."""
        self._shape = ()
        if mask is not None and mask.any() and not mask.all():
            real = mask.flatten().nonzero()[:, 0]
            # Padded to a multiple of 16, since oneDNN generates a kernel for each row count.
            self._shape, self._real = tuple(mask.shape), pad(real, (0, -len(real) % 16))
            # Padding gets the result of a real token, and nothing reads it.
            self._sources = (mask.flatten().cumsum(0) - 1).clamp_(min=0)

    def _forward(self, kernel: LinearKernel, values: Tensor) -> Tensor:
        if values.shape[:-1] != self._shape:
            return kernel(values)
        real = kernel(values.flatten(0, 1).index_select(0, self._real))
        return real.index_select(0, self._sources).view(*self._shape, -1)
