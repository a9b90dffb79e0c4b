"""Adds LoRA updates to the outputs of a model's layers. No weight is changed."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

import torch
from torch import Tensor

from modelyard_serving.engines.lora.loading import LoraWeights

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
    def __init__(self, adapters: Mapping[str, Mapping[str, LoraWeights]]) -> None:
        """`adapters` maps each adapter's name to its weights, by the name of the layer that they change."""
        self._adapters, self._in_use = adapters, _InUse()
        self.layer_names = {name for layers in adapters.values() for name in layers}

    @property
    def are_in_use(self) -> bool:
        return bool(self._in_use.tokens)

    def add(self, layer: str, values: Tensor, output: Tensor, *, is_head: bool = False) -> None:
        """Adds the LoRA updates in place to `output`, which `layer` has computed from `values`."""
        for adapter, rows in (self._in_use.outputs if is_head else self._in_use.tokens).items():
            if (update := self._adapters[adapter].get(layer)) is None:
                continue
            if rows is None:
                output += update(values)
            else:
                rows = rows.to(output.device)
                added = update(values.flatten(0, output.dim() - 2)[rows]).to(output.dtype)
                output.view(-1, output.shape[-1]).index_add_(0, rows, added)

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
