"""Deploys models on Kubernetes, and talks to them."""

from importlib import import_module
from typing import TYPE_CHECKING

from modelyard.errors import ManifestError, ModelyardError
from modelyard.resources.manifest import load_manifest
from modelyard.resources.model_caller import ModelCaller
from modelyard.resources.model_deployment import ModelDeployment
from modelyard.resources.model_import import ModelImport
from modelyard.resources.model_route import ModelRoute

if TYPE_CHECKING:
    from modelyard.clients import connect, connect_async
    from modelyard.cluster import AsyncCluster, Cluster

__all__ = [
    "AsyncCluster",
    "Cluster",
    "ManifestError",
    "ModelCaller",
    "ModelDeployment",
    "ModelImport",
    "ModelRoute",
    "ModelyardError",
    "connect",
    "connect_async",
    "load_manifest",
]

if not TYPE_CHECKING:
    # The clients load lazily, since every pod imports this package and would start slower with them.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'modelyard' has no attribute {name!r}")
        return getattr(import_module(f"modelyard.{'cluster' if 'Cluster' in name else 'clients'}"), name)

    def __dir__() -> list[str]:
        return __all__
