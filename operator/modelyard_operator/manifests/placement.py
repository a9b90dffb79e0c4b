"""The fields of a pod that say where it may run."""

from modelyard.quantities import MIB, parse_size
from modelyard.resources.pod import Affinity, NodeAffinity, PodSettings
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs
from modelyard_common.labels import CLAIM, WORKLOAD
from modelyard_common.nodes import (
    COMPUTE_LABEL,
    HOSTNAME,
    VRAM_LABEL,
    WITHOUT_BFLOAT16,
    gpu_tolerations,
    mig_vram,
)
from modelyard_operator.manifests.names import label_value
from modelyard_operator.settings import Settings

ZONE = "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
# In MiB. Each value lies just above a common GPU memory size.
GPU_SIZES = (9_000, 13_000, 17_000, 25_000, 34_000, 42_000, 50_000, 83_000, 100_000, 150_000, 200_000)
# A download binds its volume to a node. This term prefers nodes whose GPUs are more likely free.
AWAY_FROM_MODELS = {
    "weight": 50,
    "podAffinityTerm": {
        "labelSelector": {"matchExpressions": [{"key": WORKLOAD, "operator": "Exists"}]},
        "namespaceSelector": {},
        "topologyKey": HOSTNAME,
    },
}


def _on_vram(operator: str, *values: int) -> Json:
    return {"key": VRAM_LABEL, "operator": operator, **({"values": list(map(str, values))} if values else {})}


def _smallest_first(mebibytes: int) -> list[Json]:
    """Prefers the smallest GPU that fits. Weights halve, to outweigh the scheduler's bias to empty nodes."""
    return [
        {"weight": max(1, 100 >> rank), "preference": {"matchExpressions": [_on_vram("Lt", limit)]}}
        for rank, limit in enumerate(limit for limit in GPU_SIZES if limit > mebibytes)
    ]


def _narrowed(terms: list[Json], *alternatives: Json) -> list[Json]:
    return [
        {**term, "matchExpressions": [*term.get("matchExpressions", []), one]}
        for term in terms
        for one in alternatives
    ]


def _node_affinity(pod: PodSettings, vram: str | None, hostnames: list[str], needs_bfloat16: bool) -> Json:
    terms = [term.to_json() for term in pod.required_nodes]
    own = (pod.affinity or Affinity()).node_affinity or NodeAffinity()
    preferred = [one.to_json() for one in own.preferred or ()]
    if vram:
        mebibytes = parse_size(vram) // MIB
        terms = _narrowed(terms, _on_vram("Gt", mebibytes - 1), _on_vram("DoesNotExist"))
        preferred += _smallest_first(mebibytes)
    if needs_bfloat16:
        terms = _narrowed(
            terms, {"key": COMPUTE_LABEL, "operator": "NotIn", "values": list(WITHOUT_BFLOAT16)}
        )
    if hostnames:
        terms = _narrowed(terms, {"key": HOSTNAME, "operator": "In", "values": hostnames})
    return {REQUIRED: {"nodeSelectorTerms": terms} if any(terms) else None, PREFERRED: preferred}


def claim_labels(one_node_claim: str | None) -> dict[str, str]:
    return {CLAIM: label_value(one_node_claim)} if one_node_claim else {}


def _without_empty(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def placement(
    pod: PodSettings,
    settings: Settings,
    *,
    on_gpu_node: bool,
    needs: Needs | None = None,
    hostnames: list[str] | None = None,
    one_node_claim: str | None = None,
) -> Json:
    """A pod's scheduling fields. With `one_node_claim`, the pod must also carry `claim_labels`."""
    affinity = (pod.affinity or Affinity()).to_json()
    # The VRAM label describes whole GPUs. A MIG profile has a fixed size, and a claim has its own selector.
    by_label = needs and not (needs.device_class or mig_vram(needs.gpu_resource))
    vram = needs.vram if needs and by_label else None
    affinity["nodeAffinity"] = _node_affinity(pod, vram, hostnames or [], bool(needs and needs.bfloat16))
    if one_node_claim:
        together = {"labelSelector": {"matchLabels": claim_labels(one_node_claim)}, "topologyKey": HOSTNAME}
        affinity.setdefault("podAffinity", {}).setdefault(REQUIRED, []).append(together)
    if hostnames:
        affinity["podAntiAffinity"] = {PREFERRED: [AWAY_FROM_MODELS]}
    tolerations = [
        *(pod.tolerations or ()),
        *(gpu_tolerations(settings.gpu_resource, needs) if on_gpu_node else []),
    ]
    return _without_empty(
        {
            "nodeSelector": pod.node_selector,
            "tolerations": [one.to_json() for one in tolerations],
            "affinity": _without_empty({name: _without_empty(rules) for name, rules in affinity.items()}),
        }
    )


def spread(pod: Json, workload: str) -> Json:
    """Makes the pod prefer nodes and zones that have no other pod of its workload.

    It uses anti-affinity, since a topology spread constraint would ignore nodes that have no zone label.
    """
    siblings = {"matchLabels": {WORKLOAD: workload}}
    terms = [
        {"weight": weight, "podAffinityTerm": {"labelSelector": siblings, "topologyKey": key}}
        for key, weight in ((HOSTNAME, 100), (ZONE, 50))
    ]
    affinity = pod.get("affinity", {})
    own = affinity.get("podAntiAffinity", {})
    return pod | {
        "affinity": affinity | {"podAntiAffinity": own | {PREFERRED: own.get(PREFERRED, []) + terms}}
    }
