import logging
from collections.abc import Callable

from torch import Tensor

from modelyard_serving.engine.batching.scheduler import Chunk

logger = logging.getLogger(__name__)

# Gives the logits and the chunks in their order, or None for a step that it does not cover.
CompiledStep = Callable[[list[Chunk]], tuple[Tensor, list[Chunk]] | None]


class Compiled:
    """The compiled form of a step, once there is one. `state` is what /info shows."""

    def __init__(self) -> None:
        self.state = "off"
        self._step: CompiledStep | None = None

    def use(self, step: CompiledStep) -> None:
        self._step, self.state = step, "ready"
        logger.info("The compiled model is in use")

    def fail(self, cause: str) -> None:
        self._step, self.state = None, f"failed: {cause[:300]}"
        logger.warning("Compiling failed, so the model runs eagerly: %s", cause)

    def run(self, chunks: list[Chunk]) -> tuple[Tensor, list[Chunk]] | None:
        try:
            return self._step(chunks) if self._step else None
        except Exception as error:
            self.fail(repr(error))
            return None
