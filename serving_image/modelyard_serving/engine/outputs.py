"""Turns what the model computed in a step into each sequence's result."""

from collections import abc
from collections.abc import Iterator
from contextlib import contextmanager

from torch import Tensor
from transformers import PreTrainedModel

from modelyard_serving.engine.sampling import not_a_number, sample
from modelyard_serving.engine.scoring import are_numbers, score
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.worker import Results
from modelyard_serving.text.generation import Step


@contextmanager
def last_hidden_states(model: PreTrainedModel) -> Iterator[list[Tensor]]:
    """Gathers what transformers calls hidden_states[-1], without keeping every layer's."""
    states: list[Tensor] = []
    with model.get_decoder().register_forward_hook(lambda _, __, output: states.append(output[0][0])):
        yield states


def _score_prompt(sequence: Sequence, logits: Tensor) -> bool:
    """The first row belongs to the first token that has no score yet."""
    generation, unscored = sequence.generation, sequence.unscored[: len(logits)]
    tokens = generation.prompt[unscored.start : unscored.stop]
    scores = score(logits[: len(tokens)], tokens, generation.alternatives or 0)
    if sound := are_numbers(scores):
        sequence.prompt_scores += scores
    return sound


def _without_reply(sequence: Sequence, state: Tensor | None) -> Step | Exception:
    if state is not None and not state.isfinite().all():
        return not_a_number()
    values = () if state is None else state.float().tolist()
    return Step(None, "length", sequence.cached_tokens, None, sequence.prompt_scores, values)


def conclude(
    wanted: abc.Sequence[tuple[Sequence, range]], logits: Tensor, states: Tensor | None = None
) -> Results:
    """`logits` and `states` have a row for each of the positions in `wanted`, in order."""
    results: Results = []
    sampled: dict[Sequence, int] = {}
    end = 0
    for sequence, positions in wanted:
        if not positions:
            continue
        start, end = end, end + len(positions)
        if sequence.unscored and not _score_prompt(sequence, logits[start:end]):
            results.append((sequence, not_a_number()))
        elif positions.stop < len(sequence.tokens):
            continue
        elif sequence.generation.max_new_tokens:
            sampled[sequence] = end - 1
        else:
            state = states[end - 1] if states is not None and sequence.generation.wants_state else None
            results.append((sequence, _without_reply(sequence, state)))
    rows = logits[:end] if len(sampled) == end else logits[list(sampled.values())]
    return results + list(zip(sampled, sample(rows, list(sampled)), strict=True))
