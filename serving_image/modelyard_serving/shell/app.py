from abc import ABC, abstractmethod

from fastapi import APIRouter
from prometheus_client import CollectorRegistry

from modelyard.launch import ServingSpec
from modelyard.resources.schema import Json


class TaskApp(ABC):
    """One task's loading and routes. Constructing it must be quick: probes answer only after that."""

    def __init__(self, spec: ServingSpec, metrics: CollectorRegistry) -> None:
        self.spec, self.metrics = spec, metrics

    @abstractmethod
    def add_routes(self, router: APIRouter) -> None:
        """The shell calls none of them before `load` has returned."""

    @abstractmethod
    def load(self) -> None:
        """Loads and warms up the model, in a thread of its own."""

    @abstractmethod
    def describe(self) -> Json:
        """What /info adds once the model is loaded."""

    def problem(self) -> str | None:
        """Why the loaded model can no longer work, which fails /healthz."""
        return None
