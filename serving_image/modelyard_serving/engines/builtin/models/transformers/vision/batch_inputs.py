"""Builds a batch's image embeddings and M-RoPE positions, when some of its sequences have images."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import PreTrainedModel
from transformers.utils.generic import ModelOutput

from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.models.transformers.vision.image_inputs import EncodedImages
from modelyard_serving.engines.builtin.scheduler import Chunk


@dataclass
class _EncoderOutput(ModelOutput):
    pooler_output: list[Tensor] | None = None
    deepstack_features: list[list[Tensor]] | None = None


def _with_images(chunks: list[Chunk]) -> Iterator[tuple[Chunk, EncodedImages, int]]:
    """Yields the chunks with images, each with the offset from its positions to the batch's rows."""
    row = 0
    for chunk in chunks:
        if isinstance(images := chunk.sequence.request.images, EncodedImages):
            yield chunk, images, row - chunk.start
        row += chunk.end - chunk.start


def _features(model: PreTrainedModel, batch: Batch, chunks: list[Chunk]) -> dict[str, object]:
    table = None
    for chunk, images, offset in _with_images(chunks):
        first, last = (bisect_left(images.places, edge) for edge in (chunk.start, chunk.end))
        if first == last:
            continue
        if table is None:
            # The model needs features for every image token that it sees, even one that a reply generated.
            embedded = model.get_input_embeddings()(batch.tokens)
            table = torch.cat([embedded, *[torch.zeros_like(embedded)] * (len(images.features) - 1)])
        rows = [place + offset for place in images.places[first:last]]
        table[:, rows] = images.features[:, first:last].to(table)
    if table is None:
        return {}
    first_level, *deeper = ([level] for level in table[:, batch.tokens[0] == model.config.image_token_id])
    return {"mm_encoder_outputs": {"image": _EncoderOutput(first_level, deeper)}}


def _positions(batch: Batch, chunks: list[Chunk]) -> dict[str, object]:
    positions = None
    for chunk, images, offset in _with_images(chunks):
        if (known := images.positions) is not None:
            positions = batch.positions.repeat(3, 1) if positions is None else positions
            # The positions after the prompt continue from its largest position.
            later = (
                known.max()
                + 1
                + torch.arange(max(0, chunk.start - known.shape[1]), max(0, chunk.end - known.shape[1]))
            )
            own = torch.cat([known[:, chunk.start : chunk.end], later.expand(3, -1)], 1)
            positions[:, chunk.start + offset : chunk.end + offset] = own
    return {} if positions is None else {"position_ids": positions[:, None]}


def image_inputs(model: PreTrainedModel, batch: Batch, chunks: list[Chunk]) -> dict[str, object]:
    """The model's extra inputs for images. `chunks` must be in the batch's order."""
    return _features(model, batch, chunks) | _positions(batch, chunks)
