"""Lets a user's task app import the base classes and their argument types by their names in 0.1.0."""

import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType

PACKAGE = "modelyard_serving."
# For each old module, where its names are now.
MOVED: dict[str, dict[str, str]] = {
    "shell": {},
    "shell.app": {"TaskApp": "task_app:TaskApp"},
    "shell.queued_app": {"QueuedApp": "apps.queued:QueuedApp"},
    "shell.work": {"Checkpoint": "server.batch_queue:CancelCheck", "Piece": "server.batch_queue:BatchItem"},
    "painting": {},
    "painting.order": {
        "PaintOrder": "models.image_generation:ImageGenerationRequest",
        "Painted": "models.image_generation:GeneratedImage",
    },
    "painting.routes": {"PaintingApp": "images.routes:ImageGenerationApp"},
    "pictures": {},
    "pictures.mesh": {"Mesh": "images.mesh:Mesh"},
    "engine": {},
    "engine.models": {},
    "engine.models.runtime": {"Runtime": "models.runtime:Runtime"},
}


class _MovedModules(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_moved = name.startswith(PACKAGE) and name.removeprefix(PACKAGE) in MOVED
        return ModuleSpec(name, self, is_package=True) if is_moved else None

    def exec_module(self, module: ModuleType) -> None:
        for old, new in MOVED[module.__name__.removeprefix(PACKAGE)].items():
            setattr(module, old, resolve_name(PACKAGE + new))


def install() -> None:
    sys.meta_path.append(_MovedModules())
