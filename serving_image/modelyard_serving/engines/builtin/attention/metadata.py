"""A step's input tensors and attention metadata: block tables, slot mapping and masks."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.kv_cache.block_pool import BLOCK_SIZE
from modelyard_serving.engines.builtin.scheduler import Chunk

BlockTable = Callable[[Chunk], list[int]]


def full_table(chunk: Chunk) -> list[int]:
    return chunk.sequence.block_table


def window_table(chunk: Chunk) -> list[int]:
    return chunk.sequence.window_block_table


def slot(chunk: Chunk, position: int, table_of: BlockTable = full_table) -> int:
    return table_of(chunk)[position // BLOCK_SIZE] * BLOCK_SIZE + position % BLOCK_SIZE


def flatten(chunks: list[Chunk]) -> tuple[list[int], list[int], list[int]]:
    """The chunks as one row: its tokens, their positions, and the indices of the needed logits."""
    tokens: list[int] = []
    positions: list[int] = []
    logits_indices: list[int] = []
    for chunk in chunks:
        tokens += chunk.tokens
        positions += range(chunk.start, chunk.end)
        logits_indices += range(len(tokens) - len(chunk.logits_positions), len(tokens))
    return tokens, positions, logits_indices


@dataclass
class AttentionGroup:
    """Consecutive queries of a batch whose attention is one call of torch's operators.

    `block_tables` has a row for each query (decode), or one row that they all read (prefill).
    The first layer computes the masks and indices, and the other layers reuse them.
    """

    block_tables: Tensor
    query_positions: Tensor
    key_positions: Tensor
    _derived: dict[Hashable, Tensor] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.size, self.rows = len(self.query_positions), len(self.block_tables)
        self.length = self.block_tables.shape[1] * BLOCK_SIZE

    def _once(self, key: Hashable, derive: Callable[[], Tensor]) -> Tensor:
        if key not in self._derived:
            self._derived[key] = derive()
        return self._derived[key]

    def _range(self, count: int) -> Tensor:
        return torch.arange(count, device=self.block_tables.device)

    def mask(self, window: int | None, dtype: torch.dtype) -> Tensor:
        """The causal and sliding-window mask, for scores shaped (rows, KV heads, queries, repeats, keys)."""

        def derive() -> Tensor:
            distance = self.query_positions[:, None] - self.key_positions
            hidden = (distance < 0) | (distance >= window) if window else distance < 0
            mask = torch.zeros_like(hidden, dtype=dtype).masked_fill_(hidden, -torch.inf)
            return mask.view(self.rows, 1, -1, 1, self.length)

        return self._once(("mask", window), derive)

    def head_blocks(self, heads: int, blocks_per_head: int) -> Tensor:
        """The indices of each row's blocks in a layer's KV cache, for each KV head."""
        return self._once(
            ("blocks", heads),
            lambda: (self.block_tables[:, None] + blocks_per_head * self._range(heads)[:, None]).view(-1),
        )

    def head_slots(self, heads: int, blocks_per_head: int, repeats: int) -> Tensor:
        """The indices of each row's slots in a layer's KV cache, for each query head."""

        def derive() -> Tensor:
            slots = self.head_blocks(heads, blocks_per_head)[:, None] * BLOCK_SIZE + self._range(BLOCK_SIZE)
            return slots.view(-1, 1, self.length).expand(-1, repeats, -1).reshape(-1)

        return self._once(("slots", heads, repeats), derive)

    def run_starts(self, query_heads: int) -> Tensor:
        """Where each row and query head starts in `head_slots`."""
        return self._once(("starts", query_heads), lambda: self._range(self.rows * query_heads) * self.length)


@dataclass(frozen=True)
class SequenceTables:
    """What the attention kernels read. Each sequence has a row, and those that decode come first."""

    block_tables: Tensor
    # Where each sequence's queries start in the batch, and where the last one's end.
    query_starts: Tensor
    decodes: int
    # The largest number of queries that any sequence has in this step.
    longest: int

    def to(self, device: torch.device) -> "SequenceTables":
        return replace(
            self, block_tables=self.block_tables.to(device), query_starts=self.query_starts.to(device)
        )


@dataclass(frozen=True)
class Batch:
    tokens: Tensor
    positions: Tensor
    # The KV cache slot for each token's keys and values.
    slot_mapping: Tensor
    # The tokens whose logits are needed.
    logits_indices: Tensor
    # torch's operators read groups, and the kernels read tables.
    groups: list[AttentionGroup] = field(default_factory=list)
    tables: SequenceTables | None = None
    # KV cache slots to copy before attention: a row of sources, and a row of destinations.
    copies: Tensor | None = None
    # The same batch with the sliding window's block tables.
    in_window: "Batch | None" = None
    _on_devices: dict[torch.device, "Batch"] = field(default_factory=dict, init=False, repr=False)

    def on(self, device: torch.device | None) -> "Batch":
        """The batch on `device`, for the layers that a layer split puts on another GPU."""
        if device is None:
            return self
        if device not in self._on_devices:
            copies = None if self.copies is None else self.copies.to(device)
            self._on_devices[device] = replace(
                self,
                positions=self.positions.to(device),
                slot_mapping=self.slot_mapping.to(device),
                tables=self.tables and self.tables.to(device),
                copies=copies,
                in_window=self.in_window and self.in_window.on(device),
            )
        return self._on_devices[device]
