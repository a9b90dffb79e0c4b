"""Captures a forward pass as CUDA graphs, with gaps for the work that differs from step to step."""

from collections.abc import Callable

import torch
from torch import Tensor

Work = Callable[[], None]
# Its argument runs work between two graphs.
Forward = Callable[[Callable[[Work], None]], Tensor]
Replay = Callable[[], Tensor]
Capture = Callable[[Forward], Replay]


def run_now(work: Work) -> None:
    work()


class GraphCapturer:
    """The graphs share their memory and their logits, so each result must be used before the next replay."""

    def __init__(self, most_rows: int) -> None:
        self._pool, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()
        self._most_rows = most_rows
        self._logits: Tensor | None = None

    def __call__(self, forward: Forward) -> Replay:
        self._stream.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(self._stream):
                logits = self._try(forward)
                self._stream.synchronize()
                steps = self._record(forward, logits)
        finally:
            torch.cuda.current_stream().wait_stream(self._stream)

        def replay() -> Tensor:
            for step in steps:
                step()
            return logits

        return replay

    def _try(self, forward: Forward) -> Tensor:
        """A sync during a capture can leave CUDA unusable. In this run before it, one only raises."""
        torch.cuda.set_sync_debug_mode("error")
        try:
            logits = forward(run_now)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        if self._logits is None:
            self._logits = logits.new_empty(self._most_rows, logits.shape[1])
        return self._logits[: len(logits)]

    def _record(self, forward: Forward, logits: Tensor) -> list[Work]:
        steps: list[Work] = []

        def begin() -> torch.cuda.CUDAGraph:
            started = torch.cuda.CUDAGraph()
            started.capture_begin(self._pool, capture_error_mode="thread_local")
            steps.append(started.replay)
            return started

        graph = begin()

        def between_graphs(work: Work) -> None:
            nonlocal graph
            graph.capture_end()
            steps.append(work)
            graph = begin()

        try:
            logits.copy_(forward(between_graphs))
        finally:
            graph.capture_end()
        return steps
