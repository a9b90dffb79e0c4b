"""CUDA graphs for steps that only decode, captured for a few batch sizes and lengths."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from modelyard_serving.engines.builtin.attention.grouping import full_table, slot, window_table
from modelyard_serving.engines.builtin.attention.metadata import AttentionGroup, Batch
from modelyard_serving.engines.builtin.block_pool import BLOCK_SIZE, NULL_BLOCK, blocks_for
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk

ROWS = (1, 4, 8, 16, 32, 64, 128)
LENGTHS = (256, 1024, 4096, 16384)
# A larger step is bound by memory, not by launching kernels, so it runs eagerly.
MAX_TOKENS = 2**17
# A graph's input has a plane for the full-attention layers, and one for the sliding window if there is one.
# A plane's row is a token, its position, its slot, and then its block table.
FIRST_BLOCK = 3

Replay = Callable[[], Tensor]


def _batch(plane: Tensor) -> Batch:
    tokens, positions, slots = plane[:, :FIRST_BLOCK].t().contiguous()
    blocks = plane[:, FIRST_BLOCK:].contiguous()
    count = partial(torch.arange, device=plane.device)
    group = AttentionGroup(blocks, positions, count(blocks.shape[1] * BLOCK_SIZE))
    return Batch(tokens[None], positions[None], slots, count(len(plane)), [group])


def _run(runner: ModelRunner, table: Tensor) -> Tensor:
    full, *window = map(_batch, table)
    return runner.forward_eager(replace(full, in_window=window[0]) if window else full)


def graph_capturer() -> Callable[[Replay], Replay]:
    """The graphs share their memory, which is safe since each result is used before the next replay."""
    pool, side = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def capture(run: Replay) -> Replay:
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            run()
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=pool):
            logits = run()

        def replay() -> Tensor:
            graph.replay()
            return logits

        return replay

    return capture


class DecodeGraphs:
    def __init__(
        self, runner: ModelRunner, max_total_tokens: int, capture: Callable[[Replay], Replay]
    ) -> None:
        widths = {blocks_for(min(length, max_total_tokens)) for length in LENGTHS}
        shapes = [
            (rows, width) for rows in ROWS for width in widths if rows * width * BLOCK_SIZE <= MAX_TOKENS
        ]
        self._graphs: dict[tuple[int, int], tuple[Tensor, Replay]] = {}
        # The largest first, so that the others fit in its memory.
        for rows, width in sorted(shapes, key=lambda shape: -shape[0] * shape[1]):
            table = torch.full(
                (2 if runner.kv_cache.window else 1, rows, FIRST_BLOCK + width),
                NULL_BLOCK,
                device=runner.device,
            )
            self._graphs[rows, width] = table, capture(partial(_run, runner, table))

    def __call__(self, chunks: list[Chunk]) -> ModelRunnerOutput | None:
        if not all(chunk.is_last and chunk.end - chunk.start == 1 and not chunk.copies for chunk in chunks):
            return None
        longest = max(len(chunk.sequence.block_table) for chunk in chunks)
        fitting = [(rows, width) for rows, width in self._graphs if rows >= len(chunks) and width >= longest]
        if not fitting:
            return None
        table, replay = self._graphs[min(fitting)]
        staged = torch.full(table.shape, NULL_BLOCK)
        for rows, table_of in zip(staged.numpy(), (full_table, window_table), strict=False):
            for row, chunk in zip(rows, chunks, strict=False):
                own = slot(chunk, chunk.start, table_of)
                values = [chunk.sequence.tokens[-1], chunk.start, own, *table_of(chunk)]
                row[: len(values)] = values
        table.copy_(staged)
        return ModelRunnerOutput(chunks, replay())


def capture_graphs(runner: ModelRunner, max_total_tokens: int) -> None:
    """Runs before the server is ready, since capturing would stop all other work on the device."""
    try:
        runner.compiled.use(DecodeGraphs(runner, max_total_tokens, graph_capturer()))
    except Exception as error:
        runner.compiled.fail(str(error))
