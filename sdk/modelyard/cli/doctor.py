import math
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Literal

import click

from modelyard.cli import options
from modelyard.cli.options import Exit
from modelyard.cli.output import for_program, table
from modelyard.cluster.api import Api
from modelyard.cluster.installation import (
    Component,
    GpuSettings,
    all_nodes,
    components,
    gpu_settings,
    own_operator,
)
from modelyard.errors import ClusterError
from modelyard.quantities import GIB, readable_size
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.manifest import KINDS
from modelyard_common import labels
from modelyard_common.cloud_gpus import SAME_SIZE
from modelyard_common.gpu_pools import pool_tolerations
from modelyard_common.nodes import VRAM_LABEL, Node, gpu_tolerations

OLDEST_KUBERNETES = 31
INSTALL = (
    "From a clone: helm install modelyard helm/modelyard -n modelyard --create-namespace (docs/install.md)"
)
MOST_NAMED = 5
# A node holds an image both packed and unpacked, and during an upgrade two versions of it.
LEAST_DISK, LEAST_DISK_WITH_VLLM = 20 * GIB, 50 * GIB
DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "warning", "failed", "unknown"]
    found: str
    fix: str | None = None


def _kubernetes(api: Api) -> Finding:
    version = api.request("GET", "/version")
    found = f"{version['gitVersion']} at {api.server}"
    if int(version["minor"].rstrip("+")) < OLDEST_KUBERNETES:
        return Finding("failed", found, f"Upgrade to Kubernetes 1.{OLDEST_KUBERNETES} or newer.")
    return Finding("ok", found)


def _definitions(api: Api) -> Finding:
    try:
        served = {one["kind"] for one in api.request("GET", f"/apis/{API_VERSION}")["resources"]}
    except ClusterError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        served = set()
    if missing := [kind for kind in KINDS if kind not in served]:
        return Finding("failed", f"The cluster does not know {' or '.join(missing)}.", INSTALL)
    return Finding("ok", f"{', '.join(KINDS)}, at {API_VERSION}")


def _health(component: Component, if_down: Literal["warning", "failed"]) -> Finding:
    place = f"-n {component.namespace} deployment/{component.name}"
    found = f"{component.namespace}/{component.name} has {component.ready} of {component.wanted} pods ready."
    if not component.wanted:
        return Finding(if_down, found, f"kubectl scale {place} --replicas=2")
    if component.ready < component.wanted:
        fix = (
            f"Most often its image cannot be pulled. See why: kubectl describe pods -n {component.namespace}"
        )
        return Finding("warning" if component.ready else if_down, found, fix)
    return Finding("ok", found)


def _operator(api: Api) -> Finding:
    if own := own_operator(api):
        return _health(own, "failed")
    if components(api, labels.OPERATOR):
        return Finding(
            "failed", f"None watches the namespace {api.namespace}.", "Add it to the chart's watchNamespaces."
        )
    return Finding("failed", "None is installed.", INSTALL)


def _gateway(api: Api) -> Finding:
    operator = own_operator(api)
    for one in components(api, labels.GATEWAY):
        if operator and one.namespace == operator.namespace:
            return _health(one, "warning")
    return Finding(
        "warning", "There is none, so no model can sleep.", "Install the chart with gateway.enabled=true."
    )


def _storage(api: Api) -> Finding:
    classes = {
        one["metadata"]["name"]: one
        for one in api.items("storage.k8s.io/v1", "storageclasses", everywhere=True)
    }
    defaults = [
        name
        for name, one in classes.items()
        if one["metadata"].get("annotations", {}).get(DEFAULT_CLASS) == "true"
    ]
    if not defaults:
        fix = (
            f"kubectl annotate storageclass {next(iter(classes))} {DEFAULT_CLASS}=true --overwrite"
            if classes
            else "Install a storage driver, or give each import storage.perPod: true."
        )
        return Finding("failed", "No StorageClass is the default.", fix)
    # If several classes are the default, Kubernetes uses the newest.
    name = max(defaults, key=lambda name: classes[name]["metadata"]["creationTimestamp"])
    if classes[name].get("volumeBindingMode") != "WaitForFirstConsumer":
        found = f"The default, {name}, binds at once, perhaps in a zone with no GPU."
        return Finding("warning", found, "Use a class with volumeBindingMode: WaitForFirstConsumer.")
    return Finding("ok", f"The default is {name}.")


def _nodes(api: Api) -> Finding:
    nodes = all_nodes(api)
    if not (cordoned := [node.name for node in nodes if node.cordoned]):
        return Finding("ok", f"None of {len(nodes)} is cordoned.")
    more = f" and {len(cordoned) - MOST_NAMED} more" if len(cordoned) > MOST_NAMED else ""
    return Finding(
        "failed" if len(cordoned) == len(nodes) else "warning",
        f"Cordoned, so that no new pod starts there: {', '.join(cordoned[:MOST_NAMED])}{more}.",
        f"Once its maintenance is over: kubectl uncordon {cordoned[0]}",
    )


def _gpu_nodes(api: Api) -> tuple[GpuSettings, list[Node]]:
    gpus = gpu_settings(api) or GpuSettings()
    return gpus, [node for node in all_nodes(api) if node.devices.get(gpus.resource)]


def _overstated_pool(gpus: GpuSettings, nodes: list[Node]) -> Finding | None:
    for pool in gpus.pools:
        stated = pool.new_node(gpus.resource)
        for node in filter(pool.has, nodes):
            if (
                SAME_SIZE * (vram := node.vram or math.inf) < (stated.vram or 0)
                or node.memory < stated.memory
            ):
                has = f"{readable_size(node.memory)} of memory"
                has += f", and {readable_size(vram)} on each GPU" if node.vram else ""
                found = f"The pool {pool.name} promises more than its node {node.name} has: {has}."
                return Finding("warning", found, "Correct its vram and memory in the chart's gpuPools.")
    return None


def _gpus(api: Api) -> Finding:
    gpus, nodes = _gpu_nodes(api)
    if not (nodes or gpus.pools):
        fix = (
            "For GPUs, add such a node with a device plugin, or list the node pools that an autoscaler grows "
            "from zero in the chart's gpuPools."
        )
        return Finding("warning", f"No node offers {gpus.resource}, so models run on the CPU.", fix)
    if overstated := _overstated_pool(gpus, nodes):
        return overstated
    possible = gpus.possible_nodes(nodes)
    if unlabelled := [node.name for node in possible if not node.vram]:
        fix = f"Install GPU Feature Discovery, or: kubectl label node {unlabelled[0]} {VRAM_LABEL}=MEBIBYTES"
        return Finding(
            "warning", f"{len(unlabelled)} of {len(nodes)} do not say how large their GPUs are.", fix
        )
    sizes = [(one.pool, f"{one.devices[gpus.resource]} x {readable_size(one.vram or 0)}") for one in possible]
    kinds = Counter(size for pool, size in sizes if not pool)
    found = ", ".join(
        [
            *(f"{count} with {size}" for size, count in sorted(kinds.items())),
            *(f"the pool {pool} with {size}" for pool, size in sizes if pool),
        ]
    )
    found = found[0].upper() + found[1:]
    if not gpus.has_vllm and gpu_settings(api):
        fix = "Build the vLLM image, and name it in the chart's serving.vllmImage (docs/install.md)."
        return Finding("warning", f"{found}. Text models get the built-in engine, and not vLLM.", fix)
    return Finding("ok", found)


def _gpu_taints(api: Api) -> Finding:
    gpus, nodes = _gpu_nodes(api)
    tolerations = [*gpu_tolerations(gpus.resource, None), *pool_tolerations(gpus.pools)]
    for node in nodes:
        # Kubernetes' own taints tell a node's state, and pass.
        for taint in node.untolerated(tolerations):
            if not taint["key"].startswith("node.kubernetes.io/"):
                written = f"{'='.join(filter(None, (taint['key'], taint.get('value'))))}:{taint['effect']}"
                fix = "Add a toleration to its pool in the chart's gpuPools, or to a model's pod.tolerations."
                return Finding("warning", f"The taint {written} keeps models off {node.name}.", fix)
    return Finding(
        "ok", f"Models tolerate those of all {len(nodes)} GPU nodes." if nodes else "No node has a GPU."
    )


def _gpu_disks(api: Api) -> Finding:
    gpus, nodes = _gpu_nodes(api)
    least = LEAST_DISK_WITH_VLLM if gpus.has_vllm else LEAST_DISK
    if small := [node for node in nodes if 0 < node.disk < least]:
        found = f"{small[0].name} can allocate {readable_size(small[0].disk)}, too little to pull the image."
        return Finding("warning", found, "Give its pool disks of 100 GiB or more.")
    return Finding("ok", f"None of {len(nodes)} GPU nodes has under {readable_size(least)}.")


CHECKS: dict[str, Callable[[Api], Finding]] = {
    "Kubernetes": _kubernetes,
    "CRDs": _definitions,
    "operator": _operator,
    "gateway": _gateway,
    "storage class": _storage,
    "nodes": _nodes,
    "GPU nodes": _gpus,
    "GPU taints": _gpu_taints,
    "GPU disks": _gpu_disks,
}


def _examine(check: Callable[[Api], Finding], api: Api) -> Finding:
    try:
        return check(api)
    except ClusterError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        return Finding("unknown", str(error), "Ask someone who may read that to run modelyard doctor.")


@click.command()
@options.cluster_options
@options.output_option
def doctor() -> None:
    """Checks that the cluster can serve models, and says what to fix."""
    api = options.open_cluster().api
    findings = {title: _examine(check, api) for title, check in CHECKS.items()}
    if not for_program({"checks": [{"check": title, **asdict(one)} for title, one in findings.items()]}):
        table(
            row
            for title, one in findings.items()
            for row in [(one.state, title, one.found), *([("", "", f"Fix: {one.fix}")] if one.fix else [])]
        )
    if any(one.state == "failed" for one in findings.values()):
        raise SystemExit(Exit.ERROR)
