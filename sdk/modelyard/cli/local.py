"""`modelyard run`: starts the importer and then the server, as their pods would."""

import hashlib
import importlib.util
import os
import socket
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from modelyard import ManifestError, ModelDeployment, ModelImport, ModelyardError, launch, sizing
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts
from modelyard.tasks import misplaced

HOST = "127.0.0.1"


def choose(
    resources: Sequence[ModelImport | ModelDeployment], name: str | None
) -> tuple[ModelImport, ModelDeploymentSpec]:
    for (kind, twice), times in Counter((one.kind, one.metadata.name) for one in resources).items():
        if times > 1:
            raise ManifestError(f"{kind} {twice} appears {times} times")
    imports = {one.metadata.name: one for one in resources if isinstance(one, ModelImport)}
    specs = {one.metadata.name: one.spec for one in resources if isinstance(one, ModelDeployment)}
    specs = specs or {model: ModelDeploymentSpec(model_ref=model) for model in imports}
    if not specs:
        raise ManifestError("there is no ModelImport or ModelDeployment in it")
    chosen = name or (next(iter(specs)) if len(specs) == 1 else None)
    if chosen not in specs:
        raise ManifestError(f"pick what to serve with --name, one of: {', '.join(specs)}")
    spec = specs[chosen]
    if spec.model_ref not in imports:
        raise ManifestError(
            f"ModelDeployment {chosen}: spec.modelRef: no ModelImport is called {spec.model_ref}"
        )
    for index, adapter in enumerate(spec.adapters or ()):
        if adapter.model_ref not in imports:
            field = f"spec.adapters[{index}].modelRef"
            raise ManifestError(
                f"ModelDeployment {chosen}: {field}: no ModelImport is called {adapter.model_ref}"
            )
    return imports[spec.model_ref], spec


def _order(model: ModelImport, base: Path) -> tuple[launch.ImportOrder, Path]:
    """Returns the importer's order, and the folder in which the model will be."""
    source, task = model.spec.source, model.spec.task
    if source.volume:
        folder = (base / Path(source.volume.path).expanduser()).resolve()
        return launch.ImportOrder(folder=str(folder), task=task), folder
    assert source.hugging_face, "a source has exactly one member"
    revision = hashlib.sha256(source.hugging_face.revision.encode()).hexdigest()[:10]
    destination = launch.cache_folder() / f"{source.hugging_face.repo.replace('/', '--')}-{revision}"
    order = launch.ImportOrder(hugging_face=source.hugging_face, task=task, destination=str(destination))
    return order, destination / launch.MODEL_FOLDER


def _import(order: launch.ImportOrder) -> ModelFacts:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "report.json")
        variables = {launch.SPEC_VARIABLE: order.model_dump_json(), launch.REPORT_VARIABLE: str(path)}
        code = subprocess.call([sys.executable, "-m", launch.IMPORTER_MODULE], env=os.environ | variables)
        report = launch.Report.model_validate_json(path.read_bytes()) if path.exists() else launch.Report()
    if report.facts is None:
        raise ModelyardError(
            report.failure.message if report.failure else f"the importer ended with code {code}"
        )
    return report.facts


def _fetch(model: ModelImport, base: Path, *, as_adapter: bool) -> tuple[ModelFacts, Path]:
    order, folder = _order(model, base)
    facts = _import(order)
    if problem := misplaced(model.metadata.name, facts.task, as_adapter=as_adapter):
        raise ManifestError(problem)
    return facts, folder


def _check_machine(port: int) -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers", "fastapi"))):
        raise ModelyardError("serving needs more packages; in a clone, run: pip install '.[serving]'")
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise ModelyardError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; pass --port"
        ) from None


def run(
    model: ModelImport,
    deployment: ModelDeploymentSpec,
    base: Path,
    port: int,
    imports: Sequence[ModelImport] = (),
) -> NoReturn:
    """The server takes this process's place, so signals reach it and nothing is left behind."""
    _check_machine(port)
    facts, folder = _fetch(model, base, as_adapter=False)
    by_name = {one.metadata.name: one for one in imports}
    adapters = tuple(
        launch.ServedAdapter(
            name=one.name, folder=str(_fetch(by_name[one.model_ref], base, as_adapter=True)[1])
        )
        for one in deployment.adapters or ()
    )
    spec = launch.ServingSpec(
        model=model.metadata.name,
        revision=facts.revision,
        task=facts.task,
        folder=str(folder),
        accelerator=deployment.accelerator,
        gpus=sizing.effective_requirements(model.spec.requirements, deployment.requirements).gpus or 1,
        config=sizing.effective_config(facts, model.spec.config, deployment.config),
        adapters=adapters,
    )
    command = [
        sys.executable,
        "-m",
        launch.SERVER_MODULE,
        "--host",
        HOST,
        "--port",
        str(port),
        "--linger",
        "0",
    ]
    os.execve(command[0], command, os.environ | {launch.SPEC_VARIABLE: spec.model_dump_json()})
