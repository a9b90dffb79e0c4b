"""`modelyard run`: starts the importer and then the server, as their pods would."""

import hashlib
import importlib.util
import os
import socket
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NoReturn

from modelyard import ManifestError, ModelDeployment, ModelImport, ModelyardError, launch, sizing
from modelyard.resources.manifest import read_secret, secret_entries
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts, hosted_facts
from modelyard.tasks import Task, misplaced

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
    source, task, app = model.spec.source, model.spec.task, model.spec.app
    if source.volume:
        folder = (base / Path(source.volume.path).expanduser()).resolve()
        return launch.ImportOrder(folder=str(folder), task=task, app=app), folder
    hub, s3 = source.hugging_face, source.s3
    # Another task, or an app of one's own, needs other files.
    wanted = f" {task} {app}" if app or task not in (None, Task.TEXT2TEXT) else ""
    if hub:
        patterns = [hub.allow_patterns, hub.ignore_patterns]
        title, version = hub.repo.replace("/", "--"), f"{hub.revision}{patterns if any(patterns) else ''}"
    else:
        assert s3, "a source has exactly one member"
        title, version = "s3", f"{s3.endpoint} {s3.uri}"
    destination = (
        launch.cache_folder() / f"{title}-{hashlib.sha256((version + wanted).encode()).hexdigest()[:10]}"
    )
    order = launch.ImportOrder(hugging_face=hub, s3=s3, task=task, destination=str(destination), app=app)
    return order, destination / launch.MODEL_FOLDER


def _import(order: launch.ImportOrder, secret: Mapping[str, bytes]) -> ModelFacts:
    with TemporaryDirectory() as scratch, TemporaryDirectory() as secret_folder:
        for key, value in secret.items():
            Path(secret_folder, key).write_bytes(value)
        order = order.model_copy(update={"secret_folder": secret_folder})
        path = Path(scratch, "report.json")
        variables = {launch.SPEC_VARIABLE: order.model_dump_json(), launch.REPORT_VARIABLE: str(path)}
        code = subprocess.call([sys.executable, "-m", launch.IMPORTER_MODULE], env=os.environ | variables)
        report = launch.Report.model_validate_json(path.read_bytes()) if path.exists() else launch.Report()
    if report.facts is None:
        raise ModelyardError(
            report.failure.message if report.failure else f"the importer ended with code {code}"
        )
    return report.facts


def _fetch(model: ModelImport, base: Path, manifest: bytes, *, as_adapter: bool) -> tuple[ModelFacts, Path]:
    if hosted := model.spec.source.hosted:
        facts, folder = hosted_facts(hosted, model.spec.task), base
    else:
        order, folder = _order(model, base)
        reference, secret = model.spec.source.secret_ref, {}
        if reference:
            entries = secret_entries(manifest, reference.name)
            secret = {key: entries[key] for key in reference.entries if key in entries}
        facts = _import(order, secret)
    if problem := misplaced(model.metadata.name, facts.task, as_adapter=as_adapter):
        raise ManifestError(problem)
    return facts, folder


def _unnamed_file(content: bytes) -> str:
    """The server inherits it, and it is gone when that ends."""
    with TemporaryFile() as file:
        file.write(content)
        os.set_inheritable(descriptor := os.dup(file.fileno()), True)
    return f"/dev/fd/{descriptor}"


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
    api_key: bytes | None = None,
    *,
    manifest: bytes = b"",
    allow_remote_code: bool = False,
) -> NoReturn:
    """The server takes this process's place, so signals reach it and nothing is left behind.

    Secrets other than the hosted model's `api_key` are read from `manifest`.
    """
    _check_machine(port)
    keys = deployment.api_key_secret_ref
    caller_keys_file = keys and _unnamed_file(read_secret(manifest, keys))
    if model.spec.app:
        os.environ["PYTHONPATH"] = os.pathsep.join(
            filter(None, (os.environ.get("PYTHONPATH"), str(base.resolve())))
        )
    facts, folder = _fetch(model, base, manifest, as_adapter=False)
    config = sizing.effective_config(facts, model.spec.config, deployment.config)
    if problem := launch.remote_code_problem(
        facts, config, None if allow_remote_code else "--allow-remote-code"
    ):
        raise ManifestError(problem)
    by_name = {one.metadata.name: one for one in imports}
    adapters = tuple(
        launch.ServedAdapter(
            name=one.name, folder=str(_fetch(by_name[one.model_ref], base, manifest, as_adapter=True)[1])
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
        config=config,
        adapters=adapters,
        app=model.spec.app,
        hosted=model.spec.source.hosted,
        key_file=None if api_key is None else _unnamed_file(api_key),
        caller_keys_file=caller_keys_file,
        caller_keys_secret=keys,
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
