"""Removes the ModelImports' finalizers after an uninstall, since no operator is left to do so."""

import asyncio
import os

from modelyard_common.kubeconfig import load_context
from modelyard_common.labels import FINALIZER
from modelyard_common.launch import SETTINGS_VARIABLE
from modelyard_operator.api import Api
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Settings


async def release_imports(settings: Settings) -> None:
    api = Api(load_context())
    for namespace in settings.scopes(Kind.IMPORT):
        async for page, _ in api.pages(Kind.IMPORT, namespace):
            for metadata in (raw["metadata"] for raw in page):
                if FINALIZER in (finalizers := metadata.get("finalizers", [])):
                    path = f"/metadata/finalizers/{finalizers.index(FINALIZER)}"
                    removal = [
                        {"op": "test", "path": path, "value": FINALIZER},
                        {"op": "remove", "path": path},
                    ]
                    await api.patch(Kind.IMPORT, metadata["namespace"], metadata["name"], removal)


if __name__ == "__main__":
    asyncio.run(release_imports(Settings.model_validate_json(os.environ[SETTINGS_VARIABLE])))
