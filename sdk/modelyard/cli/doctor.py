from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Literal

import click

from modelyard.cli import options
from modelyard.cli.options import Exit
from modelyard.cli.output import for_program, table
from modelyard.cluster.api import Api
from modelyard.cluster.installation import Component, components, gpu_resource, own_operator
from modelyard.errors import ClusterError
from modelyard.quantities import readable_size
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.manifest import KINDS
from modelyard_common import labels
from modelyard_common.nodes import VRAM_LABEL, Node

OLDEST_KUBERNETES = 31
INSTALL = (
    "From a clone: helm install modelyard helm/modelyard -n modelyard --create-namespace (docs/install.md)"
)
MOST_NAMED = 5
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
    nodes = [Node.parse(raw) for raw in api.items("v1", "nodes", everywhere=True)]
    if not (cordoned := [node.name for node in nodes if node.cordoned]):
        return Finding("ok", f"None of {len(nodes)} is cordoned.")
    more = f" and {len(cordoned) - MOST_NAMED} more" if len(cordoned) > MOST_NAMED else ""
    return Finding(
        "failed" if len(cordoned) == len(nodes) else "warning",
        f"Cordoned, so that no new pod starts there: {', '.join(cordoned[:MOST_NAMED])}{more}.",
        f"Once its maintenance is over: kubectl uncordon {cordoned[0]}",
    )


def _gpus(api: Api) -> Finding:
    resource = gpu_resource(api)
    nodes = [
        node
        for node in map(Node.parse, api.items("v1", "nodes", everywhere=True))
        if node.devices.get(resource)
    ]
    if not nodes:
        fix = "For GPUs, add such a node and install its device plugin, such as NVIDIA's GPU Operator."
        return Finding("warning", f"No node offers {resource}, so models run on the CPU.", fix)
    if unlabelled := [node.name for node in nodes if not node.vram]:
        fix = f"Install GPU Feature Discovery, or: kubectl label node {unlabelled[0]} {VRAM_LABEL}=MEBIBYTES"
        return Finding(
            "warning", f"{len(unlabelled)} of {len(nodes)} do not say how large their GPUs are.", fix
        )
    kinds = Counter(f"{node.devices[resource]} x {readable_size(node.vram or 0)}" for node in nodes)
    found = ", ".join(f"{count} with {gpus}" for gpus, count in sorted(kinds.items()))
    with suppress(ClusterError):
        if (operator := own_operator(api)) and not operator.has_vllm:
            fix = "Build the vLLM image, and name it in the chart's serving.vllmImage (docs/install.md)."
            return Finding("warning", f"{found}. Text models get the built-in engine, and not vLLM.", fix)
    return Finding("ok", found)


CHECKS: dict[str, Callable[[Api], Finding]] = {
    "Kubernetes": _kubernetes,
    "CRDs": _definitions,
    "operator": _operator,
    "gateway": _gateway,
    "storage class": _storage,
    "nodes": _nodes,
    "GPU nodes": _gpus,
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
