"""The Deployment that serves a model. Its name is the hash of its pod."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from modelyard import ModelDeployment
from modelyard.launch import SERVER_MODULE, ServingSpec
from modelyard.quantities import MIB, parse_size
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config, Needs
from modelyard_operator.manifests import pods
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.labels import CLAIM, CONFIG, WORKLOAD
from modelyard_operator.settings import Settings

PORT = 8000
KEY_FILE = PurePosixPath("/mnt/provider/key")
VRAM_LABEL = "nvidia.com/gpu.memory"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
# How long a stopping pod may take to finish its streams.
GRACE_SECONDS = 300


@dataclass(frozen=True)
class ServingPod:
    workload: str
    labels: dict[str, str]
    spec: Json
    config: Config


def _probe(path: str, period: int, failures: int) -> Json:
    target = {"path": path, "port": "http"}
    return {"httpGet": target, "periodSeconds": period, "timeoutSeconds": 5, "failureThreshold": failures}


def _large_enough_card(vram: str) -> Json:
    fits = {"key": VRAM_LABEL, "operator": "Gt", "values": [str(parse_size(vram) // MIB - 1)]}
    unknown = {"key": VRAM_LABEL, "operator": "DoesNotExist"}
    return {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [fits]}, {"matchExpressions": [unknown]}]}}


def mount_points(claim: str, adapter_claims: list[str]) -> dict[str, str]:
    """One for each claim, since the kubelet cannot start a pod that has a claim as two volumes."""
    others = sorted(set(adapter_claims) - {claim})
    return {claim: pods.MOUNT, **{one: f"/mnt/adapter-{number}" for number, one in enumerate(others)}}


def serving_pod(
    spec: ServingSpec,
    needs: Needs,
    mounts: Mapping[str, str],
    one_node_claim: str | None,
    image: str | None,
    settings: Settings,
) -> ServingPod:
    limits = {"memory": needs.memory, **({settings.gpu_resource: str(needs.gpus)} if needs.gpus else {})}
    main = {
        **pods.container(SERVER_MODULE, spec, {"HF_HUB_OFFLINE": "1"}, settings, image),
        "ports": [{"name": "http", "containerPort": PORT, "protocol": "TCP"}],
        "resources": {"requests": {"cpu": needs.cpu, **limits}, "limits": limits},
        # /healthz answers while the model loads, so no probe limits how long that takes.
        "startupProbe": _probe("/healthz", period=1, failures=300),
        "readinessProbe": _probe("/readyz", period=2, failures=3),
        "livenessProbe": _probe("/healthz", period=10, failures=6),
    }
    claim, *adapter_claims = mounts
    pod = {**pods.pod_spec(main, claim, settings), "terminationGracePeriodSeconds": GRACE_SECONDS}
    [container] = pod["containers"]
    if spec.hosted:
        # Optional, so that a pod starts without it and can say in status what is missing.
        reference = spec.hosted.api_key_secret_ref
        items = [{"key": reference.key, "path": KEY_FILE.name}]
        pod["volumes"].append(
            {"name": "key", "secret": {"secretName": reference.name, "items": items, "optional": True}}
        )
        container["volumeMounts"].append({"name": "key", "mountPath": str(KEY_FILE.parent), "readOnly": True})
    for other in adapter_claims:
        volume = {"name": mounts[other].rpartition("/")[2]}
        pod["volumes"].append({**volume, "persistentVolumeClaim": {"claimName": other, "readOnly": True}})
        container["volumeMounts"].append({**volume, "mountPath": mounts[other], "readOnly": True})
    if spec.config.engine == "vllm":
        container["image"] = image or settings.vllm_image
        # Its processes talk through shared memory, of which a container gets only 64 MiB.
        container["volumeMounts"].append({"name": "shm", "mountPath": "/dev/shm"})
        pod["volumes"].append({"name": "shm", "emptyDir": {"medium": "Memory"}})
    labels = model_labels(spec.model)
    affinity = {}
    if needs.vram:
        pod["tolerations"] = [pods.gpu_toleration(settings)]
        affinity["nodeAffinity"] = _large_enough_card(needs.vram)
    if one_node_claim:
        labels[CLAIM] = one_node_claim
        together = {"labelSelector": {"matchLabels": {CLAIM: one_node_claim}}, "topologyKey": pods.HOSTNAME}
        affinity["podAffinity"] = {REQUIRED: [together]}
    if affinity:
        pod["affinity"] = affinity
    name = derived_name(spec.model, digest(labels, pod))
    return ServingPod(name, {**labels, WORKLOAD: name}, pod, spec.config)


def workload(pod: ServingPod, owners: list[ModelDeployment], replicas: int) -> Manifest:
    spec = {
        "replicas": replicas,
        "revisionHistoryLimit": 1,
        "selector": {"matchLabels": {WORKLOAD: pod.workload}},
        "template": {"metadata": {"labels": pod.labels}, "spec": pod.spec},
    }
    return Manifest(
        Kind.WORKLOAD, pod.workload, owners, pod.labels, spec, {CONFIG: pod.config.model_dump_json()}
    )
