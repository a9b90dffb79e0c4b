"""The base class of the task apps that use the batch queue: all but text2text and the hosted ones."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import TYPE_CHECKING, ClassVar, Generic

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.wire.base import Body
from modelyard_serving.admission.batch_queue import BatchQueue, CancelCheck, Item, Result
from modelyard_serving.admission.metrics import export_request_counts
from modelyard_serving.errors import BadRequestError
from modelyard_serving.task_app import TaskApp

if TYPE_CHECKING:
    from modelyard_serving.models.runtime import Runtime


@contextmanager
def blaming_config() -> Iterator[None]:
    """Fails the load if a default in config.options would make every request fail."""
    try:
        yield
    except BadRequestError as error:
        raise ModelError(Reason.UNSUPPORTED_CONFIG, f"config.options: {error}") from None


class QueuedApp(TaskApp, Generic[Item, Result]):
    """An app whose model computes one batch at a time. `runtime` is set before `load` is called."""

    # The fields that config.options may give defaults for.
    Options: ClassVar[type[Body]] = Body
    most_waiting: ClassVar[int] = 256
    # The most tokens in a batch on a CPU; a GPU takes 8 times that. With 0, every item runs alone.
    batch_size: ClassVar[int] = 0

    runtime: "Runtime"
    queue: BatchQueue[Item, Result]

    @abstractmethod
    def compute(self, items: list[Item], checkpoint: CancelCheck) -> Sequence[Result]:
        """Computes one result per item. It runs on the model's thread, with no gradients."""

    def compile(self) -> None:
        """Runs after `load` if config.compile is set."""
        self.runtime.compile_state = "failed: this app has nothing to compile"

    def start(self) -> None:
        # Imported here, since it takes seconds and the probes must answer meanwhile.
        from modelyard_serving.models.offloading import Weights
        from modelyard_serving.models.runtime import Runtime, without_gradients

        self.options(self.Options)
        self.runtime = Runtime(self.spec)
        self.load()
        if self.spec.config.compile:
            self.runtime.compile_state = "ready"
            without_gradients(self.compile)()
        is_cpu = self.runtime.device.type == "cpu"
        # Only on a CPU: CUDA maps far more memory than it uses, and raises its own out-of-memory errors.
        self.caps_memory = is_cpu
        self.queue = BatchQueue(
            without_gradients(self.compute), self.most_waiting, self.batch_size * (1 if is_cpu else 8)
        )
        export_request_counts(self.queue.load, self.metrics)
        if self.spec.sleeps and self.can_sleep:
            self._weights = Weights()

    def paused(self) -> AbstractAsyncContextManager[None]:
        return self.queue.paused()

    def sleep(self) -> None:
        self._weights.sleep()

    def wake_up(self) -> None:
        self._weights.wake_up()

    def probe(self) -> Sequence[float]:
        """Reads the weights, since a model that generates takes long, and may be paused in the middle."""
        return self._weights.samples()

    def limits(self) -> Json:
        return {}

    def describe(self) -> Json:
        return {**self.runtime.describe(), "limits": {"waiting_requests": self.most_waiting, **self.limits()}}

    def problem(self) -> str | None:
        return self.queue.problem()
