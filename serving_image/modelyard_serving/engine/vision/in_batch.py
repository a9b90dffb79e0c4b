"""The model's further inputs, for a batch in which some sequences have pictures."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import PreTrainedModel
from transformers.utils.generic import ModelOutput

from modelyard_serving.engine.batching.batch import Batch
from modelyard_serving.engine.batching.scheduler import Chunk
from modelyard_serving.engine.vision.pictures import EncodedPictures


@dataclass
class _EncoderOutput(ModelOutput):
    pooler_output: list[Tensor] | None = None
    deepstack_features: list[list[Tensor]] | None = None


def _with_pictures(chunks: list[Chunk]) -> Iterator[tuple[Chunk, EncodedPictures, int]]:
    """Also gives what to add to a position in the sequence to get its row in the batch."""
    row = 0
    for chunk in chunks:
        if isinstance(pictures := chunk.sequence.generation.pictures, EncodedPictures):
            yield chunk, pictures, row - chunk.start
        row += chunk.end - chunk.start


def needs_picture_inputs(chunks: list[Chunk]) -> bool:
    return any(
        chunk.start <= pictures.places[-1] or pictures.positions is not None
        for chunk, pictures, _ in _with_pictures(chunks)
    )


def _features(model: PreTrainedModel, batch: Batch, chunks: list[Chunk]) -> dict[str, object]:
    table = None
    for chunk, pictures, offset in _with_pictures(chunks):
        first, last = (bisect_left(pictures.places, edge) for edge in (chunk.start, chunk.end))
        if first == last:
            continue
        if table is None:
            # The model wants features wherever it sees a picture's token, even one that a reply made up.
            embedded = model.get_input_embeddings()(batch.tokens)
            table = torch.cat([embedded, *[torch.zeros_like(embedded)] * (len(pictures.features) - 1)])
        rows = [place + offset for place in pictures.places[first:last]]
        table[:, rows] = pictures.features[:, first:last].to(table)
    if table is None:
        return {}
    first_level, *deeper = ([level] for level in table[:, batch.tokens[0] == model.config.image_token_id])
    return {"mm_encoder_outputs": {"image": _EncoderOutput(first_level, deeper)}}


def _positions(batch: Batch, chunks: list[Chunk]) -> dict[str, object]:
    positions = None
    for chunk, pictures, offset in _with_pictures(chunks):
        if (known := pictures.positions) is not None:
            positions = batch.positions.repeat(3, 1) if positions is None else positions
            # What follows the prompt counts on from its largest position.
            later = (
                known.max()
                + 1
                + torch.arange(max(0, chunk.start - known.shape[1]), max(0, chunk.end - known.shape[1]))
            )
            own = torch.cat([known[:, chunk.start : chunk.end], later.expand(3, -1)], 1)
            positions[:, chunk.start + offset : chunk.end + offset] = own
    return {} if positions is None else {"position_ids": positions[:, None]}


def picture_inputs(model: PreTrainedModel, batch: Batch, chunks: list[Chunk]) -> dict[str, object]:
    """`chunks` are in the batch's order."""
    return _features(model, batch, chunks) | _positions(batch, chunks)
