"""Batches the layers that keep a state and no keys: convolution, state-space and linear attention.

Each running sequence has one slot of state in each such layer. The layer's own code runs once for all the
decodes of a step, and once for each prefill.
"""

import inspect
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn
from transformers import Cache, PreTrainedModel
from transformers.cache_utils import LinearAttentionLayer

from modelyard_serving.engines.builtin.kv_cache.block_pool import NULL_BLOCK
from modelyard_serving.engines.builtin.kv_cache.states import Segment, segments_of
from modelyard_serving.engines.builtin.models.interface import Zeros
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.lora.layers import LoraLayers


@dataclass(frozen=True)
class _Group:
    """Segments with the same number of tokens."""

    # The rows of their tokens in the batch, shaped (segments, tokens).
    rows: Tensor
    sources: Tensor
    destinations: Tensor
    # Whether it is a prefill from the first token.
    is_new: bool


def _groups(chunks: list[Chunk]) -> list[_Group]:
    """The prefills one by one, then the decodes together, and then the copies of their saved states."""
    prefills, decodes, copies = list[list[Segment]](), list[Segment](), list[Segment]()
    segments = iter(segments_of(chunks))
    for chunk in chunks:
        own = list(islice(segments, 1 + len(chunk.states.saves if chunk.states else ())))
        if chunk.end - chunk.start == 1:
            decodes.append(own[0])
            copies += own[1:]
        else:
            prefills += ([one] for one in own)
    return [
        _Group(
            torch.tensor([range(one.row, one.row + one.rows) for one in members], dtype=torch.long),
            torch.tensor([one.source for one in members]),
            torch.tensor([one.destination for one in members]),
            members[0].source == NULL_BLOCK,
        )
        for members in (*prefills, decodes, copies)
        if members
    ]


def _is_mixer(module: nn.Module) -> bool:
    """Whether the module is a state layer. All three kinds have a short convolution and take `cache`."""
    has_convolution = any(isinstance(child, nn.Conv1d) for child in module.children())
    return (
        has_convolution
        and hasattr(module, "layer_idx")
        and "cache" in inspect.signature(module.forward).parameters
    )


class _StateLayer(nn.Module):
    """Wraps a mixer in the model, and keeps its state for each running sequence."""

    def __init__(self, mixer: nn.Module, states_per_layer: int, adapters: LoraLayers) -> None:
        super().__init__()
        self.mixer, self._count, self._adapters = mixer, states_per_layer, adapters
        # These two are set around a forward pass. If neither is set, the model uses its own cache.
        self.groups: list[_Group] | None = None
        self.is_learning = False
        # The states, each shaped (slots, ...), by the cache layer's attribute name and the index in it.
        self.states: dict[tuple[str, int], Tensor] = {}
        self._resumes = True

    def _call(self, layer: LinearAttentionLayer, hidden_states: Tensor) -> Tensor:
        index: Any = self.mixer.layer_idx
        output: Tensor = self.mixer(hidden_states, cache=Cache(layers=[layer] * (index + 1)))
        return output

    def forward(self, hidden_states: Tensor, *arguments: Any, **options: Any) -> Any:
        if self.groups is not None:
            return self._run(hidden_states, self.groups)
        if self.is_learning:
            return self._learn_shapes(hidden_states)
        return self.mixer(hidden_states, *arguments, **options)

    def _learn_shapes(self, hidden_states: Tensor) -> Tensor:
        output = self._call(layer := LinearAttentionLayer(self._count), hidden_states)
        for table in ("conv_states", "recurrent_states"):
            own = getattr(layer, table).items()
            self.states |= {(table, number): torch.zeros_like(one) for number, one in own if one is not None}
        self._resumes = self._reads_its_state(hidden_states)
        return output

    def _reads_its_state(self, like: Tensor) -> bool:
        """Whether a multi-token call continues from the stored state. Mamba 1's scan starts from zeros."""
        tokens = torch.randn(1, 2, like.shape[-1], generator=torch.Generator().manual_seed(0)).to(like)
        outputs = []
        for value in (0, 1):
            self._call(layer := LinearAttentionLayer(self._count), tokens)
            if not (states := [one for one in layer.recurrent_states.values() if one is not None]):
                return True
            for state in states:
                state.fill_(value)
            outputs.append(self._call(layer, tokens))
        return not torch.equal(*outputs)

    def _run(self, hidden_states: Tensor, groups: list[_Group]) -> Tensor:
        output = torch.zeros_like(hidden_states[0])
        for group in groups:
            indices = group.rows, group.sources, group.destinations
            rows, sources, destinations = (one.to(hidden_states.device) for one in indices)
            layer: Any = LinearAttentionLayer(self._count)
            for (table, number), states in self.states.items():
                getattr(layer, table)[number] = states.index_select(0, sources)
                getattr(layer, f"is_{table}_initialized")[number] = layer.has_previous_state[number] = True
                if table == "conv_states":
                    layer.conv_kernel_size[number] = states.shape[-1]
            for part in [rows] if self._resumes or group.is_new else rows.split(1, 1):
                if part.numel():
                    with self._adapters.within(part):
                        output[part] = self._call(layer, hidden_states[0, part]).to(output.dtype)
            for (table, number), states in self.states.items():
                states.index_copy_(0, destinations, getattr(layer, table)[number])
        return output[None]


class StateLayers:
    def __init__(self, model: PreTrainedModel, adapters: LoraLayers) -> None:
        count, decoder = (
            getattr(model.config.get_text_config(), "number_of_conv_states", 1),
            model.get_decoder(),
        )
        by_name = {
            name: _StateLayer(one, count, adapters) for name, one in decoder.named_modules() if _is_mixer(one)
        }
        for name, layer in by_name.items():
            decoder.set_submodule(name, layer)
        self.layers = list(by_name.values())

    def _set(self, groups: list[_Group] | None, is_learning: bool) -> None:
        for layer in self.layers:
            layer.groups, layer.is_learning = groups, is_learning

    @contextmanager
    def _around_forward(self, groups: list[_Group] | None, *, is_learning: bool) -> Iterator[None]:
        self._set(groups, is_learning)
        try:
            yield
        finally:
            self._set(None, False)

    def learning_shapes(self) -> AbstractContextManager[None]:
        """A context for a forward pass of one sequence, which records the shapes of the layers' states."""
        return self._around_forward(None, is_learning=True)

    def running(self, chunks: list[Chunk]) -> AbstractContextManager[None]:
        """A context for a forward pass of these chunks, in this order."""
        return self._around_forward(_groups(chunks) if self.layers else None, is_learning=False)

    def allocate(self, slots: int, zeros: Zeros) -> int:
        """Allocates the state in `slots` slots, and returns its size in bytes."""
        for layer in self.layers:
            layer.states = {
                key: zeros(slots * one[0].numel(), one.device, one.dtype).view(slots, *one.shape[1:])
                for key, one in layer.states.items()
            }
        return sum(states.nbytes for layer in self.layers for states in layer.states.values())
