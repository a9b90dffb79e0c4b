"""Adds LoRA updates to the outputs of the model's layers, by forward hooks. No weight is changed."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from modelyard_serving.engines.lora.loading import LoraWeights

# For each adapter in use, the rows of a layer's input that are its own. None means all of them.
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
    def __init__(self, model: PreTrainedModel, adapters: Mapping[str, Mapping[str, LoraWeights]]) -> None:
        self._in_use = _InUse()
        by_layer: dict[str, dict[str, LoraWeights]] = defaultdict(dict)
        for adapter, layers in adapters.items():
            for name, change in layers.items():
                by_layer[name][adapter] = change
        for name, changes in by_layer.items():
            layer = model.get_submodule(name)
            layer.register_forward_hook(partial(self._add, changes, layer is model.get_output_embeddings()))

    def _add(
        self,
        changes: Mapping[str, LoraWeights],
        is_head: bool,
        _: nn.Module,
        inputs: tuple[Tensor],
        output: Tensor,
    ) -> Tensor:
        values = inputs[0]
        for name, rows in (self._in_use.outputs if is_head else self._in_use.tokens).items():
            if name not in changes:
                continue
            if rows is None:
                output = output + changes[name](values)
            else:
                rows = rows.to(output.device)
                added = changes[name](values.flatten(0, output.dim() - 2)[rows]).to(output.dtype)
                output = output.flatten(0, -2).index_add(0, rows, added).view(output.shape)
        return output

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
        """Applies `names[i]` to the batch's token i."""
        outputs = [names[row] for row in logits_indices.tolist()]
        return self._using(_rows(names, logits_indices.device), _rows(outputs, logits_indices.device))
