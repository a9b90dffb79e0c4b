"""What the model and attention are given for one step."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from modelyard_serving.engine.batching.blocks import BLOCK_TOKENS


@dataclass
class Group:
    """The next queries in the batch's row, and the blocks that they read.

    `blocks` has a row for each query, or a single row that they all read. What is derived from it
    is worked out by the first layer and kept for the others.
    """

    blocks: Tensor
    query_positions: Tensor
    key_positions: Tensor
    _derived: dict[Hashable, Tensor] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.size, self.rows = len(self.query_positions), len(self.blocks)
        self.length = self.blocks.shape[1] * BLOCK_TOKENS

    def _once(self, key: Hashable, derive: Callable[[], Tensor]) -> Tensor:
        if key not in self._derived:
            self._derived[key] = derive()
        return self._derived[key]

    def _range(self, count: int) -> Tensor:
        return torch.arange(count, device=self.blocks.device)

    def mask(self, window: int | None, dtype: torch.dtype) -> Tensor:
        """What to add to scores that are shaped as rows, key heads, queries, query heads, keys."""

        def derive() -> Tensor:
            distance = self.query_positions[:, None] - self.key_positions
            hidden = (distance < 0) | (distance >= window) if window else distance < 0
            mask = torch.zeros_like(hidden, dtype=dtype).masked_fill_(hidden, -torch.inf)
            return mask.view(self.rows, 1, -1, 1, self.length)

        return self._once(("mask", window), derive)

    def head_blocks(self, heads: int, blocks_per_head: int) -> Tensor:
        """For each row and head, its blocks' numbers in a layer's cache."""
        return self._once(
            ("blocks", heads),
            lambda: (self.blocks[:, None] + blocks_per_head * self._range(heads)[:, None]).view(-1),
        )

    def head_slots(self, heads: int, blocks_per_head: int, repeats: int) -> Tensor:
        """For each row and query head, its tokens' numbers in a layer's cache."""

        def derive() -> Tensor:
            slots = self.head_blocks(heads, blocks_per_head)[:, None] * BLOCK_TOKENS + self._range(
                BLOCK_TOKENS
            )
            return slots.view(-1, 1, self.length).expand(-1, repeats, -1).reshape(-1)

        return self._once(("slots", heads, repeats), derive)

    def run_starts(self, query_heads: int) -> Tensor:
        """Where each row and query head starts in `head_slots`."""
        return self._once(("starts", query_heads), lambda: self._range(self.rows * query_heads) * self.length)


@dataclass(frozen=True)
class Batch:
    tokens: Tensor
    positions: Tensor
    # Where in the cache each token's keys and values go.
    slots: Tensor
    # The tokens whose logits are wanted.
    sampled: Tensor
    groups: list[Group]
    # A row of slots to copy from, and one of slots to copy to.
    copies: Tensor | None = None
    _on_cards: dict[torch.device, "Batch"] = field(default_factory=dict, init=False, repr=False)

    def on(self, card: torch.device | None) -> "Batch":
        """For the layers that run on another card."""
        if card is None:
            return self
        if card not in self._on_cards:
            groups = [
                Group(one.blocks.to(card), one.query_positions.to(card), one.key_positions.to(card))
                for one in self.groups
            ]
            copies = None if self.copies is None else self.copies.to(card)
            self._on_cards[card] = replace(self, slots=self.slots.to(card), groups=groups, copies=copies)
        return self._on_cards[card]
