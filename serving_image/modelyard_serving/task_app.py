"""The base class of every task app, and how the server finds one by its name."""

import inspect
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from fastapi import APIRouter
from prometheus_client import CollectorRegistry
from pydantic import ValidationError

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.validation import describe_problems
from modelyard.wire.base import Body
from modelyard_common.launch import ServingSpec

if TYPE_CHECKING:
    from modelyard_serving.admission.adapters import Adapters

Options = TypeVar("Options", bound=Body)


class TaskApp(ABC):
    """One task's loading and routes. The constructor must be quick, since probes answer only after it."""

    task: ClassVar[Task]
    # A size such as "12Gi". Pods are sized for at least this.
    minimum_vram: ClassVar[str | None] = None
    # Whether an allocation beyond the pod's memory limit should raise, instead of causing an OOM kill.
    caps_memory = False

    def __init__(self, spec: ServingSpec, metrics: CollectorRegistry) -> None:
        self.spec, self.metrics = spec, metrics

    @abstractmethod
    def add_routes(self, router: APIRouter) -> None:
        """Adds the task's routes. They answer 503 until `load` has returned."""

    @abstractmethod
    def load(self) -> None:
        """Loads and warms up the model, in a thread of its own."""

    def start(self) -> None:
        """The server calls this. A base class overrides it to do work around `load`."""
        self.load()

    def options(self, kind: type[Options], request: Body | None = None) -> Options:
        """Returns the options for a request: its own values, and config.options for the rest."""
        given = self.spec.config.options or {}
        if self.spec.app:
            given = {name: value for name, value in given.items() if name in kind.model_fields}
        if request:
            given = given | {
                name: getattr(request, name) for name in request.model_fields_set & kind.model_fields.keys()
            }
        try:
            return kind.model_validate(given)
        except ValidationError as error:
            known = ", ".join(kind.model_fields) or "none"
            message = (
                f"config.options: {describe_problems(error.errors())}. This task's options are: {known}."
            )
            raise ModelError(Reason.UNSUPPORTED_CONFIG, message) from None

    @abstractmethod
    def describe(self) -> Json:
        """The fields that /info adds once the model is loaded."""

    def check_capacity(self, path: str) -> None:  # noqa: B027
        """Raises if the route's queue would refuse the request, so that its body need not be parsed."""

    def lora_adapters(self) -> "Adapters[Any] | None":
        """The loaded model's adapters, if the task has any."""
        return None

    def sleep(self) -> None:  # noqa: B027
        """Frees the model's memory, for standby. No request is being computed."""

    def wake_up(self) -> None:  # noqa: B027
        """Undoes `sleep`."""

    def probe(self) -> Sequence[float]:
        """A short computation, whose result must be the same after each wake."""
        return ()

    def paused(self) -> AbstractAsyncContextManager[None]:
        """A base class overrides this to stop its requests between steps, from `sleep` to `probe`."""
        return nullcontext()

    @property
    def can_sleep(self) -> bool:
        """A user's own app may hold memory that a base class cannot free, so it must have its own methods."""
        classes = (one for one in type(self).__mro__ if not one.__module__.startswith("modelyard_serving."))
        own = {name for one in classes for name in vars(one)}
        has_methods = {"sleep", "wake_up"} <= own and type(self).paused is not TaskApp.paused
        return type(self).__module__.startswith("modelyard_serving.") or has_methods

    def problem(self) -> str | None:
        """Why the loaded model can no longer work, which fails /healthz."""
        return None


def app_class(name: str) -> type[TaskApp]:
    try:
        found = pkgutil.resolve_name(name)
    except Exception as error:
        message = f"The app {name} cannot be imported: {type(error).__name__}: {error}. Is it in the image?"
        raise ModelError(Reason.LOAD_FAILED, message) from error
    if not (isinstance(found, type) and issubclass(found, TaskApp) and hasattr(found, "task")):
        raise ModelError(
            Reason.LOAD_FAILED, f"The app {name} is no subclass of a class in modelyard_serving.apps."
        )
    if inspect.isabstract(found):
        raise ModelError(
            Reason.LOAD_FAILED, f"The app {name} lacks {', '.join(sorted(found.__abstractmethods__))}."
        )
    return found
