"""Holds the compiled forward pass once it is ready, and falls back to eager mode if it fails."""

import logging
from collections.abc import Callable

from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk

logger = logging.getLogger(__name__)

# Returns None for a step that it does not cover.
Forward = Callable[[list[Chunk]], ModelRunnerOutput | None]


class CompiledForward:
    """`state` is the value of `compile` in /info."""

    def __init__(self) -> None:
        self.state = "off"
        self._forward: Forward | None = None

    def use(self, forward: Forward) -> None:
        self._forward, self.state = forward, "ready"
        logger.info("The compiled model is in use")

    def fail(self, cause: str) -> None:
        self._forward, self.state = None, f"failed: {cause[:300]}"
        logger.warning("Compiling failed, so the model runs eagerly: %s", cause)

    def run(self, chunks: list[Chunk]) -> ModelRunnerOutput | None:
        try:
            return self._forward(chunks) if self._forward else None
        except Exception as error:
            self.fail(repr(error))
            return None
