"""Proposes what followed a sequence's last tokens when they occurred before."""

import sys
from itertools import cycle, islice
from weakref import WeakKeyDictionary

from modelyard_serving.engines.builtin.speculation.proposer import Proposer
from modelyard_serving.engines.sequence import Sequence

# A match earns as many draft tokens as it is long. A rejected draft ends the match, and so backs off.
MATCH_LENGTHS = (16, 8, 5, 3, 2)


class NgramProposer(Proposer):
    method = "ngram"

    def __init__(self, tokens: int, memory_bound_rows: int) -> None:
        super().__init__(tokens, memory_bound_rows)
        # A character for each token, since str.rfind needs no index to be fast.
        self._texts: WeakKeyDictionary[Sequence, str] = WeakKeyDictionary()

    def _propose(self, sequence: Sequence, most: int) -> list[int]:
        tokens, text = sequence.tokens, self._texts.get(sequence, "")
        text = self._texts[sequence] = text + "".join(
            chr(one % sys.maxunicode) for one in tokens[len(text) :]
        )
        for length in MATCH_LENGTHS:
            if (start := text.rfind(text[-length:], 0, len(text) - 1)) >= 0:
                # A match that reaches the end is a repetition, which goes on.
                return list(islice(cycle(tokens[start + length : start + length + most]), min(most, length)))
        return []
