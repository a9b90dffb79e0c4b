from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Generic

from modelyard.resources.schema import Json
from modelyard.wire.base import Body
from modelyard_serving.shell.accounting import watch_load
from modelyard_serving.shell.app import TaskApp
from modelyard_serving.shell.work import Checkpoint, Item, Result, WorkQueue

if TYPE_CHECKING:
    from modelyard_serving.engine.models.runtime import Runtime


class QueuedApp(TaskApp, Generic[Item, Result]):
    """An app whose model computes a batch at a time. `runtime` is there from `load` on."""

    # The fields that config.options may give defaults for.
    Options: ClassVar[type[Body]] = Body
    most_waiting: ClassVar[int] = 256
    # In tokens on a CPU. With 0, every piece is computed alone.
    batch_size: ClassVar[int] = 0

    runtime: "Runtime"
    queue: WorkQueue[Item, Result]

    @abstractmethod
    def compute(self, items: list[Item], checkpoint: Checkpoint) -> Sequence[Result]:
        """Runs on the model's thread, with no gradients."""

    def compile(self) -> None:
        """Runs after `load` if config.compile is set."""
        self.runtime.compile_state = "failed: this app has nothing to compile"

    def start(self) -> None:
        # Imported here, since it takes seconds and the probes must answer meanwhile.
        from modelyard_serving.engine.models.runtime import Runtime, without_gradients

        self.options(self.Options)
        self.runtime = Runtime(self.spec)
        self.load()
        if self.spec.config.compile:
            self.runtime.compile_state = "ready"
            without_gradients(self.compile)()
        is_cpu = self.runtime.device.type == "cpu"
        # CUDA maps far more than it uses, and refuses on its own.
        self.caps_memory = is_cpu
        self.queue = WorkQueue(
            without_gradients(self.compute), self.most_waiting, self.batch_size * (1 if is_cpu else 8)
        )
        watch_load(self.queue.load, self.metrics)

    def limits(self) -> Json:
        return {}

    def describe(self) -> Json:
        return {**self.runtime.describe(), "limits": {"waiting_requests": self.most_waiting, **self.limits()}}

    def problem(self) -> str | None:
        return self.queue.problem()
