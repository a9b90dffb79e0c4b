"""The last part of a step: turns logits into each sequence's tokens, logprobs or hidden state."""

from dataclasses import dataclass

from torch import Tensor

from modelyard_serving.engines.builtin.logprobs import are_numbers, score
from modelyard_serving.engines.builtin.sampler import Choose, sample
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.interface import EngineOutput
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.errors import nan_error

# A sequence appears once for each of its new tokens, in order. An error or a finish is its last entry.
StepOutputs = list[tuple[Sequence, EngineOutput | Exception]]


@dataclass(frozen=True, slots=True)
class ModelRunnerOutput:
    """Both tensors have a row for each of the chunks' `logits_positions`, in the order of `chunks`."""

    chunks: list[Chunk]
    logits: Tensor
    hidden_states: Tensor | None = None


def _score_prompt(sequence: Sequence, logits: Tensor) -> bool:
    """Appends prompt logprobs, from the first token that has none. Returns False if one is NaN."""
    request, unscored = sequence.request, sequence.unscored[: len(logits)]
    tokens = request.prompt[unscored.start : unscored.stop]
    scores = score(logits[: len(tokens)], tokens, request.top_logprobs or 0)
    if sound := are_numbers(scores):
        sequence.prompt_logprobs += scores
    return sound


def _prefill_only_output(sequence: Sequence, state: Tensor | None) -> EngineOutput | Exception:
    if state is not None and not state.isfinite().all():
        return nan_error()
    values = () if state is None else state.float().tolist()
    return EngineOutput(None, "length", sequence.cached_tokens, None, sequence.prompt_logprobs, values)


def _sample_and_verify(logits: Tensor, pending: list[tuple[Chunk, int]], choose: Choose) -> StepOutputs:
    """Samples each chunk's next token, and moves on to the next row while the token matches the draft.

    A draft token is accepted only if sampling picks it anyway, so drafts never change a reply.
    """
    results: StepOutputs = []
    accepted = 0
    while pending:
        sequences, rows = [chunk.sequence for chunk, _ in pending], [row for _, row in pending]
        # Usually all rows are sampled, and a slice saves copying them.
        outputs = sample(logits[: len(rows)] if rows[-1] < len(rows) else logits[rows], sequences, choose)
        results += zip(sequences, outputs, strict=True)
        pending = [
            (chunk, row + 1)
            for (chunk, row), output in zip(pending, outputs, strict=True)
            if accepted < len(chunk.draft_tokens)
            and isinstance(output, EngineOutput)
            and output.token == chunk.draft_tokens[accepted]
            and not output.finish
        ]
        accepted += 1
    return results


def postprocess(output: ModelRunnerOutput, choose: Choose) -> StepOutputs:
    results: StepOutputs = []
    to_sample: list[tuple[Chunk, int]] = []
    states, end = output.hidden_states, 0
    for chunk in output.chunks:
        sequence, start, end = chunk.sequence, end, end + len(chunk.logits_positions)
        if start == end:
            continue
        if sequence.unscored and not _score_prompt(sequence, output.logits[start:end]):
            results.append((sequence, nan_error()))
        elif not chunk.is_last:
            continue
        elif sequence.request.max_new_tokens:
            to_sample.append((chunk, end - 1 - len(chunk.draft_tokens)))
        else:
            state = states[end - 1] if states is not None and sequence.request.wants_hidden_state else None
            results.append((sequence, _prefill_only_output(sequence, state)))
    return results + _sample_and_verify(output.logits, to_sample, choose)
