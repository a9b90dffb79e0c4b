"""Adds LoRA updates to the outputs of a model's layers. No weight is changed."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

import torch
from torch import Tensor

from modelyard_common.launch import ServedAdapter
from modelyard_serving.engines.lora.loading import FindLayer, LoraWeights, load_lora, read_shapes

# For each adapter in use, the rows of a layer's input that it applies to. None means all rows.
Rows = Mapping[str, Tensor | None]


class _InUse(threading.local):
    """The adapters of the current forward pass. The vision encoder's thread has its own."""

    tokens: Rows = {}  # noqa: RUF012
    # The output layer sees only the tokens whose logits are wanted.
    outputs: Rows = {}  # noqa: RUF012


def _rows(names: Sequence[str | None], device: torch.device) -> Rows:
    rows = defaultdict(list)
    for row, name in enumerate(names):
        if name is not None:
            rows[name].append(row)
    return {
        name: None if len(own) == len(names) else torch.tensor(own, device=device)
        for name, own in rows.items()
    }


class LoraLayers:
    def __init__(self, find_layer: FindLayer, hook: Callable[[Iterable[str]], None] = lambda _: None) -> None:
        """`hook` is given the names of the layers that must call `add` from then on."""
        self._find_layer, self._hook, self._in_use = find_layer, hook, _InUse()
        # By each adapter's key, and then by the name of the layer that the weights change.
        self._adapters: dict[str, Mapping[str, LoraWeights]] = {}

    def parameters_of(self, adapter: ServedAdapter) -> int:
        """Raises ModelError unless the adapter fits the model."""
        return sum(
            one.down.numel() + one.up.numel() for one in read_shapes(adapter, self._find_layer).values()
        )

    def read(self, adapter: ServedAdapter) -> dict[str, LoraWeights]:
        return load_lora(adapter, self._find_layer)

    def put(self, key: str, weights: Mapping[str, LoraWeights]) -> None:
        self._hook(weights)
        self._adapters[key] = weights

    def remove(self, key: str) -> None:
        del self._adapters[key]

    def updates(self, layer: str, *, is_head: bool = False) -> Iterator[tuple[LoraWeights, Tensor | None]]:
        """The weights that change the layer in this forward pass, each with its rows."""
        for adapter, rows in (self._in_use.outputs if is_head else self._in_use.tokens).items():
            if weights := self._adapters[adapter].get(layer):
                yield weights, rows

    @property
    def are_in_use(self) -> bool:
        return bool(self._in_use.tokens)

    def add(self, layer: str, values: Tensor, output: Tensor, *, is_head: bool = False) -> None:
        """Adds the LoRA updates in place to `output`, which `layer` has computed from `values`."""
        for update, rows in self.updates(layer, is_head=is_head):
            if rows is None:
                output += update(values)
            else:
                rows = rows.to(output.device)
                added = update(values.flatten(0, output.dim() - 2)[rows]).to(output.dtype)
                output.view(-1, output.shape[-1]).index_add_(0, rows, added)

    @contextmanager
    def within(self, part: Tensor) -> Iterator[None]:
        """For layers that get only these rows of the batch."""
        whole = self._in_use.tokens
        self._in_use.tokens = {
            adapter: None
            if rows is None
            else torch.isin(part.flatten(), rows.to(part.device)).nonzero()[:, 0]
            for adapter, rows in whole.items()
        }
        try:
            yield
        finally:
            self._in_use.tokens = whole

    @contextmanager
    def _using(self, tokens: Rows, outputs: Rows) -> Iterator[None]:
        self._in_use.tokens, self._in_use.outputs = tokens, outputs
        try:
            yield
        finally:
            self._in_use.tokens, self._in_use.outputs = {}, {}

    def for_all(self, name: str | None) -> AbstractContextManager[None]:
        """Applies one adapter to every token."""
        rows = {} if name is None else {name: None}
        return self._using(rows, rows)

    def for_each(self, names: Sequence[str | None], logits_indices: Tensor) -> AbstractContextManager[None]:
        """Applies `names[i]` to the batch's token i. With no names, nothing is read from the device."""
        outputs = [names[row] for row in logits_indices.tolist()] if names else []
        return self._using(_rows(names, logits_indices.device), _rows(outputs, logits_indices.device))
