"""Replaces a model's linear layers with the device's kernels. Those that read the same input are merged."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels, LinearWeights, merged
from modelyard_serving.engines.builtin.models.input_scales import mean_squares, random_tokens, widened_linear
from modelyard_serving.engines.builtin.models.transformers.mapped_checkpoint import MappedCheckpoint
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.linear import LinearKernel
from modelyard_serving.models.pretrained import cache_of, weight_of

# The outputs of these layers are known to work as views of a merged matmul's columns, with no copy.
READ_IN_PLACE = {"q_proj", "k_proj", "v_proj", "gate_proj", "up_proj"}


def _weights(layer: nn.Module) -> LinearWeights:
    return weight_of(layer), getattr(layer, "bias", None)


class _Recorder(nn.Module):
    """Stands in for a linear layer, and records its inputs and whether the model reads its weight."""

    def __init__(self, layer: nn.Module, compute: Callable[[nn.Module, Tensor], Tensor]) -> None:
        super().__init__()
        self.layer, self._compute = layer, compute
        self.inputs: list[Tensor] = []
        self.weight_was_read = False

    def forward(self, values: Tensor) -> Tensor:
        self.inputs.append(values)
        return self._compute(self.layer, values)

    def __getattr__(self, name: str) -> Tensor | nn.Module:
        try:
            return super().__getattr__(name)
        except AttributeError:
            self.weight_was_read = True
            value: Tensor = getattr(self.layer, name)
            return value


@contextmanager
def _recording(
    model: nn.Module, compute: Callable[[nn.Module, Tensor], Tensor]
) -> Iterator[dict[str, _Recorder]]:
    layers = {name: layer for name, layer in model.named_modules() if type(layer) in (nn.Linear, Conv1D)}
    recorders = {name: _Recorder(layer, compute) for name, layer in layers.items()}
    try:
        for name, recorder in recorders.items():
            model.set_submodule(name, recorder)
        yield recorders
    finally:
        for name, layer in layers.items():
            model.set_submodule(name, layer)


def _groups(model: PreTrainedModel) -> list[list[str]]:
    """The names of the layers that can be replaced, in groups that one matmul can compute."""

    # Only the data flow matters, and a real matmul would page every weight into memory.
    def zeros(layer: nn.Module, values: Tensor) -> Tensor:
        return values.new_zeros(*values.shape[:-1], len(weight_of(layer)))

    with _recording(model, zeros) as recorders:
        # Some models use different code for a prefill and for a decode, so both are run.
        tokens = torch.tensor([[1, 2]], device=model.device)
        model(tokens[:, :1], use_cache=True, **cache_of(model(tokens, use_cache=True)))
    groups = defaultdict(list)
    for name, recorder in recorders.items():
        if recorder.inputs and not recorder.weight_was_read:
            groups[name.rpartition(".")[0], *map(id, recorder.inputs)].append(name)
    return list(groups.values())


def _input_squares(model: PreTrainedModel) -> dict[str, Tensor]:
    with _recording(model, lambda layer, values: widened_linear(values, *_weights(layer))) as recorders:
        model(random_tokens(model.config.get_text_config().vocab_size)[None], use_cache=False)
    return {name: mean_squares(one.inputs[-1]) for name, one in recorders.items() if one.inputs}


class _MergedLinear:
    """Computes the matmul when the group's first layer is called, and hands each layer its columns."""

    def __init__(self, kernel: LinearKernel, sizes: list[int], in_place: bool) -> None:
        self._kernel, self._sizes, self._in_place = kernel, sizes, in_place
        self._input: Tensor | None = None
        self._shares: dict[int, Tensor] = {}

    def share(self, index: int, values: Tensor) -> Tensor:
        if values is not self._input or index not in self._shares:
            self._shares = dict(enumerate(self._kernel(values).split_with_sizes(self._sizes, -1)))
        share = self._shares.pop(index)
        self._input = values if self._shares else None
        return share if self._in_place else share.contiguous()


class _KernelLayer(nn.Module):
    def __init__(self, kernel: LinearKernel) -> None:
        super().__init__()
        self.forward = kernel


@torch.no_grad()
def replace_linears(
    model: PreTrainedModel,
    folder: str,
    quantization: str,
    kernels: DeviceKernels,
    device_of: Callable[[str], torch.device],
) -> dict[tuple[str, ...], LinearKernel]:
    """Returns the kernels, by the names of the layers that each computes."""
    made = {}
    head, mapped = model.get_output_embeddings(), MappedCheckpoint(folder)
    squares = _input_squares(model) if kernels.needs_input_squares(quantization) else {}
    for names in _groups(model):
        layers = [model.get_submodule(name) for name in names]
        # On a GPU, replacing the output layer would only untie it from the embeddings.
        if (is_head := layers == [head]) and not kernels.pack:
            continue
        # Each group moves to the device by itself, so the whole model never has to fit there unquantized.
        (weight, bias), device = merged(list(map(_weights, layers))), device_of(names[0])
        weight, bias = weight.to(device), None if bias is None else bias.to(device)
        # The output layer is never quantized, since it loses the most accuracy.
        if kernel := kernels.converted(
            weight, bias, "none" if is_head else quantization, squares.get(names[0])
        ):
            mapped.release(map(weight_of, layers))
        made[tuple(names)] = kernel = kernel or linear.plain(weight, bias)
        in_place = not kernels.pack and {name.rpartition(".")[2] for name in names} <= READ_IN_PLACE
        shared = _MergedLinear(kernel, [len(weight_of(layer)) for layer in layers], in_place)
        for index, name in enumerate(names):
            model.set_submodule(
                name, _KernelLayer(partial(shared.share, index) if len(names) > 1 else kernel)
            )
    return made
