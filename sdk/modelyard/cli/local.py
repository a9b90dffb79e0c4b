"""Starts the server on this machine, as its pod would."""

import os
import socket
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NoReturn

from modelyard import ManifestError, ModelDeployment, ModelImport, ModelyardError
from modelyard.cli import importing
from modelyard.cli.output import note
from modelyard.resources.checks import checks_problem
from modelyard.resources.manifest import AnyKind, read_secret, secret_entries
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config, Device
from modelyard.resources.sources import SecretRef
from modelyard.tasks import misplaced
from modelyard_common import launch, sizing
from modelyard_common.engines import engine_problem
from modelyard_common.fitting import Wanted, fit

HOST = "127.0.0.1"


def choose(resources: Sequence[AnyKind], name: str | None) -> tuple[str, ModelImport, ModelDeploymentSpec]:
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
    fields = ["spec", *(f"spec.adapters[{index}]" for index in range(len(spec.adapters or ())))]
    for field, model_ref in zip([*fields, "spec.config.speculation"], spec.model_refs, strict=False):
        if model_ref not in imports:
            raise ManifestError(
                f"ModelDeployment {chosen}: {field}.modelRef: no ModelImport is called {model_ref}"
            )
    return chosen, imports[spec.model_ref], spec


def _fetch(
    model: ModelImport, base: Path, manifest: bytes, *, as_adapter: bool, engine: str | None = None
) -> tuple[ModelFacts, Path]:
    facts, folder = importing.fetch(model, base, manifest, engine)
    if problem := misplaced(model.metadata.name, facts.task, as_adapter=as_adapter):
        raise ManifestError(problem)
    return facts, folder


def _unnamed_file(content: bytes) -> str:
    """Writes an unlinked file that the server inherits, and that disappears when the server exits."""
    with TemporaryFile() as file:
        file.write(content)
        os.set_inheritable(descriptor := os.dup(file.fileno()), True)
    return f"/dev/fd/{descriptor}"


def _callers(deployment: ModelDeploymentSpec, manifest: bytes) -> Json:
    """The ServingSpec fields for API keys and rate limits."""
    keys, limits = deployment.api_key_secret_ref, deployment.limits
    if deployment.require_caller:
        note("requireCaller needs the gateway, so here anyone on this machine can call the model.")
    fields: Json = {"caller_keys_secret": keys}
    if limits:
        fields["limits_file"] = _unnamed_file(launch.ReplicaLimits(limits=limits).model_dump_json().encode())
    if keys and keys.key:
        fields["caller_keys_file"] = _unnamed_file(
            read_secret(manifest, SecretRef(name=keys.name, key=keys.key))
        )
    elif keys:
        entries = secret_entries(manifest, keys.name)
        if limits and (unknown := sorted((limits.callers or {}).keys() - entries.keys())):
            raise ManifestError(
                f"limits.callers names {unknown[0]}, and Secret {keys.name} has no such entry"
            )
        fields["caller_files"] = {name: _unnamed_file(content) for name, content in entries.items()}
    return fields


def _check_machine(port: int) -> None:
    importing.need_serving_extra()
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise ModelyardError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; pass --port"
        ) from None


def run(
    name: str,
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
    """Replaces this process with the server, so that signals reach it and nothing is left behind.

    Secrets other than the hosted model's `api_key` are read from `manifest`.
    """
    _check_machine(port)
    callers = _callers(deployment, manifest)
    if model.spec.app:
        places = (os.environ.get("PYTHONPATH"), base.resolve(), Path.cwd())
        os.environ["PYTHONPATH"] = os.pathsep.join(map(str, filter(None, places)))
    engine = (model.spec.config or Config()).overridden_by(deployment.config).engine
    requirements = sizing.effective_requirements(model.spec.requirements, deployment.requirements)
    if (requirements.nodes_per_replica or 1) > 1:
        raise ManifestError("requirements.nodesPerReplica needs a cluster")
    has_vllm = bool(os.environ.get(launch.VLLM_PYTHON_VARIABLE)) and not model.spec.app
    engine = "builtin" if engine == "auto" and not has_vllm else engine
    facts, folder = _fetch(model, base, manifest, as_adapter=False, engine=engine)
    if not model.spec.app and (problem := engine_problem(facts.quantization, engine)):
        raise ManifestError(problem)
    device: Device = "gpu" if deployment.accelerator == "gpu" else "cpu"
    config, _ = fit(
        Wanted.of(facts, model.spec, deployment).with_engine(device, offers_vllm=has_vllm), device
    )
    if problem := launch.remote_code_problem(
        facts, config, None if allow_remote_code else "--allow-remote-code"
    ):
        raise ManifestError(problem)
    names = name, model.metadata.name
    if problem := checks_problem(deployment.checks or (), facts.task, names, deployment.adapter_names):
        raise ManifestError(problem)
    by_name = {one.metadata.name: one for one in imports}
    adapters = tuple(
        launch.ServedAdapter(
            name=one.name, folder=str(_fetch(by_name[one.model_ref], base, manifest, as_adapter=True)[1])
        )
        for one in deployment.adapters or ()
    )
    draft = config.draft_model and _fetch(by_name[config.draft_model], base, manifest, as_adapter=False)[1]
    spec = launch.ServingSpec(
        model=model.metadata.name,
        deployment=name,
        revision=facts.revision,
        task=facts.task,
        folder=str(folder),
        accelerator=deployment.accelerator,
        gpus=requirements.gpus or 1,
        draft_folder=str(draft) if draft else None,
        # Here the adapters are fixed, so the engine follows their own ranks.
        config=config.model_copy(update={"max_lora_rank": None}),
        adapters=adapters,
        checks=tuple(deployment.checks or ()) or None,
        app=model.spec.app,
        hosted=model.spec.source.hosted,
        key_file=None if api_key is None else _unnamed_file(api_key),
        **callers,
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
    os.execve(
        command[0],
        command,
        os.environ | importing.SAFE_PATH | {launch.SPEC_VARIABLE: spec.model_dump_json(exclude_none=True)},
    )
