"""Batches the layers that keep a state and no keys: convolution, state-space and linear attention.

Each running sequence has one slot of state in each such layer. The layer's own code runs once for all the
decodes of a step, and once for each prefill.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import Cache, PreTrainedModel
from transformers.cache_utils import LinearAttentionLayer

from modelyard_serving.engines.builtin.scheduler import Chunk


@dataclass(frozen=True)
class _Group:
    """Sequences with the same number of tokens in this step."""

    # Their tokens' rows in the batch, shaped (sequences, tokens).
    rows: Tensor
    slots: Tensor
    # Which of them begin at their first token, and so with a state of zeros.
    new: Tensor


def _groups(chunks: list[Chunk]) -> list[_Group]:
    decodes: list[tuple[Chunk, int]] = []
    prefills: list[list[tuple[Chunk, int]]] = []
    row = 0
    for chunk in chunks:
        if chunk.end - chunk.start == 1:
            decodes.append((chunk, row))
        else:
            prefills.append([(chunk, row)])
        row += chunk.end - chunk.start
    return [
        _Group(
            torch.tensor([range(row, row + chunk.end - chunk.start) for chunk, row in members]),
            torch.tensor([chunk.sequence.state_slot for chunk, _ in members]),
            torch.tensor([at for at, (chunk, _) in enumerate(members) if not chunk.start], dtype=torch.long),
        )
        for members in (*prefills, decodes)
        if members
    ]


def _is_mixer(module: nn.Module) -> bool:
    """transformers' layers of all three kinds have a short convolution, and take the cache."""
    has_convolution = any(isinstance(child, nn.Conv1d) for child in module.children())
    return (
        has_convolution
        and hasattr(module, "layer_idx")
        and "cache" in inspect.signature(module.forward).parameters
    )


class _StateLayer:
    def __init__(self, mixer: nn.Module, states_per_layer: int) -> None:
        self.mixer, self._count = mixer, states_per_layer
        self.own_forward: Callable[..., Tensor] = mixer.forward
        # By the name of the cache layer's table and the number in it. Each is shaped (slots, ...).
        self.states: dict[tuple[str, int], Tensor] = {}
        self._resumes = True

    def _call(self, layer: LinearAttentionLayer, hidden_states: Tensor) -> Tensor:
        index: Any = self.mixer.layer_idx
        return self.own_forward(hidden_states, cache=Cache(layers=[layer] * (index + 1)))

    def learn_shapes(self, hidden_states: Tensor) -> Tensor:
        output = self._call(layer := LinearAttentionLayer(self._count), hidden_states)
        for table in ("conv_states", "recurrent_states"):
            own = getattr(layer, table).items()
            self.states |= {(table, number): torch.zeros_like(one) for number, one in own if one is not None}
        self._resumes = self._reads_its_state(hidden_states)
        return output

    def _reads_its_state(self, like: Tensor) -> bool:
        """Given several tokens, the scan of the first Mamba starts from zeros, whatever came before."""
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

    def run(self, hidden_states: Tensor, groups: list[_Group]) -> Tensor:
        output = torch.zeros_like(hidden_states[0])
        for group in groups:
            rows, slots, new = (one.to(hidden_states.device) for one in (group.rows, group.slots, group.new))
            layer: Any = LinearAttentionLayer(self._count)
            for (table, number), states in self.states.items():
                getattr(layer, table)[number] = states.index_select(0, slots).index_fill_(0, new, 0)
                getattr(layer, f"is_{table}_initialized")[number] = layer.has_previous_state[number] = True
                if table == "conv_states":
                    layer.conv_kernel_size[number] = states.shape[-1]
            for part in [rows] if self._resumes or len(new) else rows.split(1, 1):
                output[part] = self._call(layer, hidden_states[0, part]).to(output.dtype)
            for (table, number), states in self.states.items():
                states.index_copy_(0, slots, getattr(layer, table)[number])
        return output[None]


class StateCache:
    def __init__(self, model: PreTrainedModel) -> None:
        count = getattr(model.config.get_text_config(), "number_of_conv_states", 1)
        self.layers = [
            _StateLayer(module, count) for module in model.get_decoder().modules() if _is_mixer(module)
        ]
        self._groups: list[_Group] | None = None
        self._is_learning = False
        for layer in self.layers:
            self._intercept(layer)

    def _intercept(self, layer: _StateLayer) -> None:
        def forward(hidden_states: Tensor, *arguments: Any, **options: Any) -> Tensor:
            if self._groups is not None:
                return layer.run(hidden_states, self._groups)
            if self._is_learning:
                return layer.learn_shapes(hidden_states)
            # The serial core brings the model's own cache.
            return layer.own_forward(hidden_states, *arguments, **options)

        layer.mixer.forward = forward
        if layer.mixer._compiled_call_impl:
            layer.mixer._compiled_call_impl = forward

    @property
    def bytes(self) -> int:
        return sum(states.nbytes for layer in self.layers for states in layer.states.values())

    @contextmanager
    def learning_shapes(self) -> Iterator[None]:
        """Around a forward pass of one sequence."""
        self._is_learning = True
        try:
            yield
        finally:
            self._is_learning = False

    def allocate(self, slots: int) -> None:
        for layer in self.layers:
            layer.states = {key: one.new_zeros(slots, *one.shape[1:]) for key, one in layer.states.items()}

    @contextmanager
    def running(self, chunks: list[Chunk]) -> Iterator[None]:
        """Around a forward pass of these chunks, in this order."""
        self._groups = _groups(chunks) if self.layers else None
        try:
            yield
        finally:
            self._groups = None
