"""The Deployment that serves a model. Its name is the hash of its pod."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from modelyard import ModelDeployment
from modelyard.quantities import format_size
from modelyard.resources.envelope import Resource
from modelyard.resources.pod import PodSettings
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config, Needs
from modelyard_common.labels import (
    CONFIG,
    COPIES,
    COPYING,
    COPYING_SUFFIX,
    COPYING_TEMPLATE,
    HANDOVER,
    IMPORTS,
    METRICS_PORT_NAME,
    MODEL,
    NODES,
    RETRY,
    WORKLOAD,
)
from modelyard_common.launch import METRICS_PORT_VARIABLE, SERVER_MODULE, STANDBY_VARIABLE, ServingSpec
from modelyard_common.served import SERVED_VARIABLE
from modelyard_operator.manifests import pods
from modelyard_operator.manifests.devices import resource_claims
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.files import PodFiles
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.manifests.placement import claim_labels, placement, spread
from modelyard_operator.manifests.pod_settings import SERVED_FILE, served_mount
from modelyard_operator.manifests.pods import Container, Mount
from modelyard_operator.observed.children import CALLERS_VOLUME, Handover
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Settings

PORT, METRICS_PORT = 8000, 9090
KEY_FILE = PurePosixPath("/mnt/provider/key")
CALLER_KEYS_FILE = PurePosixPath("/mnt", CALLERS_VOLUME, "keys")
# Processes and GPUs communicate through /dev/shm, which is only 64 MiB in a container by default.
SHARED_MEMORY = Mount("/dev/shm", {"emptyDir": {"medium": "Memory"}}, writable=True)
CACHE = "/cache"
# vLLM and the built-in engine read XDG_CACHE_HOME. Triton and FlashInfer read their own variables.
CACHE_VARIABLES = {
    "XDG_CACHE_HOME": CACHE,
    "TRITON_CACHE_DIR": f"{CACHE}/triton",
    "FLASHINFER_WORKSPACE_BASE": CACHE,
}
OWN_VARIABLES = {
    "HF_HUB_OFFLINE": "1",
    METRICS_PORT_VARIABLE: str(METRICS_PORT),
    SERVED_VARIABLE: SERVED_FILE,
}
# How long a stopping pod may take to finish its streams.
GRACE_SECONDS = 300


@dataclass(frozen=True)
class ServingPod:
    workload: str
    template: Json
    config: Config
    model: str
    imports: list[str]
    nodes: int
    # The PVC for the pod's compile cache.
    cache_claim: str | None = None
    # The same pod with a copy of its files, for the nodes that cannot mount its volumes.
    copying: Json | None = None


def _probe(path: str, period: int, failures: int) -> Json:
    target = {"path": path, "port": "http"}
    return {"httpGet": target, "periodSeconds": period, "timeoutSeconds": 5, "failureThreshold": failures}


def _server(
    spec: ServingSpec, needs: Needs, files: PodFiles, own: PodSettings, settings: Settings
) -> Container:
    keys = {
        KEY_FILE: spec.hosted.api_key_secret_ref if spec.hosted else None,
        CALLER_KEYS_FILE: spec.caller_keys_secret,
    }
    mounts = [
        pods.secret_mount(secret.name, {secret.key: file.name} if secret.key else {}, str(file.parent))
        for file, secret in keys.items()
        if secret
    ]
    is_vllm, resources = spec.config.engine == "vllm", pods.resources(needs, settings)
    variables = {one.name: one.value for one in sorted(own.env or (), key=lambda one: one.name)}
    standby = {STANDBY_VARIABLE: spec.standby.model_dump_json(exclude_none=True)} if spec.standby else {}
    return Container(
        SERVER_MODULE,
        spec.model_copy(update={"standby": None}),
        resources,
        files.imported[0].model.spec.image or (settings.vllm_image if is_vllm else None),
        mounts + ([SHARED_MEMORY] if is_vllm or needs.gpus > 1 else []),
        variables | settings.serving_env | OWN_VARIABLES | standby,
        more={
            "ports": [
                {"name": name, "containerPort": port, "protocol": "TCP"}
                for name, port in (("http", PORT), (METRICS_PORT_NAME, METRICS_PORT))
            ],
            # /healthz answers while the model loads, so no probe limits how long that takes.
            "startupProbe": _probe("/healthz", period=1, failures=300),
            "readinessProbe": _probe("/readyz", period=2, failures=3),
            "livenessProbe": _probe("/healthz", period=10, failures=6),
        },
    )


def _template(
    name: str,
    server: Container,
    spec: ServingSpec,
    needs: Needs,
    files: PodFiles,
    own: PodSettings,
    settings: Settings,
) -> Json:
    pull_secrets = sorted(one.name for one in own.image_pull_secrets or ())
    classes = {"priorityClassName": own.priority_class_name, "runtimeClassName": own.runtime_class_name}
    before = [*files.fetchers(settings), *files.copiers(served_mount(name), settings)]
    on_disk = files.bytes_on_node + (spec.standby.disk_bytes if spec.standby else 0)
    disk = {"ephemeral-storage": format_size(1.1 * on_disk)} if on_disk else {}
    main = replace(
        server,
        resources=server.resources | {"requests": server.resources["requests"] | disk},
        mounts=[*files.mounts(), *server.mounts, served_mount(name)],
    )
    pod = {
        **pods.pod_spec(
            main, settings, [one.with_cpu_limit(needs.cpu_limit) for one in before], pull_secrets
        ),
        **placement(
            own, settings, on_gpu_node=needs.gpus > 0, needs=needs, one_node_claim=files.one_node_claim
        ),
        **resource_claims(spec.model, needs),
        **{field: value for field, value in classes.items() if value},
        "terminationGracePeriodSeconds": GRACE_SECONDS,
    }
    labels = (own.labels or {}) | model_labels(spec.model) | claim_labels(files.one_node_claim)
    labels |= {WORKLOAD: name} | ({NODES: str(spec.nodes)} if spec.nodes else {})
    annotations = (own.annotations or {}) | ({COPIES: ",".join(files.copied)} if files.copied else {})
    return {
        "metadata": {"labels": labels, **({"annotations": annotations} if annotations else {})},
        "spec": spread(pod, name),
    }


def _serving_pod(
    server: Container, spec: ServingSpec, needs: Needs, files: PodFiles, own: PodSettings, settings: Settings
) -> ServingPod:
    def template(name: str, files: PodFiles) -> Json:
        return _template(name, server, spec, needs, files, own, settings)

    # The pod's spec contains the workload's name, so it is hashed with an empty name.
    name, copies = (
        derived_name(spec.model, digest(template("", files))),
        PodFiles(files.imported, copies=True),
    )
    imports = list(dict.fromkeys(one.model.metadata.name for one in files.imported))
    pod = ServingPod(name, template(name, files), spec.config, spec.model, imports, spec.nodes or 1)
    if files.one_node_claim and not copies.one_node_claim:
        (copying := template(name, copies))["metadata"]["labels"][COPYING] = "true"
        return replace(pod, copying=copying)
    return pod


def serving_pod(
    spec: ServingSpec,
    needs: Needs,
    files: PodFiles,
    own: PodSettings,
    settings: Settings,
    mounts: Sequence[Mount] = (),
) -> ServingPod:
    server = _server(spec, needs, files, own, settings)
    server = replace(server, mounts=[*server.mounts, *mounts])
    pod = _serving_pod(server, spec, needs, files, own, settings)
    if not settings.compile_cache.storage_class_name or spec.config.compile is False or spec.hosted:
        return pod
    # The cache holds executable code, so its name hashes the whole pod: no other workload may write to it.
    cache = derived_name(spec.model, f"cache-{digest(pod.workload, settings.compile_cache.model_dump())}")
    server = replace(
        server,
        mounts=[*server.mounts, pods.claim_mount(cache, CACHE, writable=True)],
        environment={**server.environment, **CACHE_VARIABLES},
    )
    return replace(_serving_pod(server, spec, needs, files, own, settings), cache_claim=cache)


def workload(
    pod: ServingPod, owners: list[ModelDeployment], replicas: int, handover: Handover | None, *, retries: bool
) -> Manifest:
    selector = {WORKLOAD: pod.workload}
    spec = {
        "replicas": replicas,
        "revisionHistoryLimit": 1,
        "selector": {"matchLabels": selector},
        "template": pod.template,
    }
    annotations = {
        CONFIG: pod.config.model_dump_json(),
        IMPORTS: ",".join(pod.imports),
        **({HANDOVER: handover.model_dump_json(exclude_none=True)} if handover else {}),
        **({COPYING_TEMPLATE: json.dumps(pod.copying, sort_keys=True)} if pod.copying else {}),
        **({RETRY: "quota"} if retries else {}),
    }
    return Manifest(
        Kind.WORKLOAD, pod.workload, owners, model_labels(pod.model) | selector, spec, annotations
    )


def copying_workload(
    name: str, template: Json, owners: Iterable[Resource | Identity], replicas: int, *, retries: bool
) -> Manifest:
    """The second Deployment of a workload, since all pods of one have the same volumes."""
    selector = {WORKLOAD: name, COPYING: "true"}
    spec = {
        "replicas": replicas,
        "revisionHistoryLimit": 1,
        "selector": {"matchLabels": selector},
        "template": template,
    }
    labels = model_labels(template["metadata"]["labels"][MODEL]) | selector
    return Manifest(
        Kind.WORKLOAD, name + COPYING_SUFFIX, owners, labels, spec, {RETRY: "quota"} if retries else {}
    )
