"""Proposes what followed a sequence's last tokens when they occurred before."""

import sys
from itertools import cycle, islice
from weakref import WeakKeyDictionary

from modelyard_serving.engines.builtin.speculation.proposer import Proposer
from modelyard_serving.engines.sequence import Sequence

# A match yields at most as many draft tokens as it is long, so drafting backs off after a rejection.
MATCH_LENGTHS = (16, 8, 5, 3, 2)


class NgramProposer(Proposer):
    method = "ngram"

    def __init__(self, tokens: int, memory_bound_rows: int) -> None:
        super().__init__(tokens, memory_bound_rows)
        # Each sequence as a string with one character per token, since str.rfind is fast without an index.
        self._texts: WeakKeyDictionary[Sequence, str] = WeakKeyDictionary()

    def _propose(self, sequence: Sequence, most: int) -> list[int]:
        tokens, text = sequence.tokens, self._texts.get(sequence, "")
        text = self._texts[sequence] = text + "".join(
            chr(one % sys.maxunicode) for one in tokens[len(text) :]
        )
        for length in MATCH_LENGTHS:
            if (start := text.rfind(text[-length:], 0, len(text) - 1)) >= 0:
                # A match that runs into the sequence's end is a repetition, so the draft repeats it.
                return list(islice(cycle(tokens[start + length : start + length + most]), min(most, length)))
        return []
