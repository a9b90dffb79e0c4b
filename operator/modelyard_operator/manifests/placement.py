"""The fields of a pod that say where it may run."""

from modelyard.resources.pod import Affinity, NodeAffinity, PodSettings
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs
from modelyard_common.gpu_pools import pool_tolerations
from modelyard_common.labels import CLAIM, WORKLOAD
from modelyard_common.nodes import HOSTNAME, gpu_tolerations, mig_vram
from modelyard_operator.manifests.gpu_affinity import GpuAffinity, Term, requirement
from modelyard_operator.manifests.names import label_value
from modelyard_operator.settings import Settings

ZONE = "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
# A download binds its volume to a node. This term prefers nodes whose GPUs are more likely free.
AWAY_FROM_MODELS = {
    "weight": 50,
    "podAffinityTerm": {
        "labelSelector": {"matchExpressions": [{"key": WORKLOAD, "operator": "Exists"}]},
        "namespaceSelector": {},
        "topologyKey": HOSTNAME,
    },
}


def _narrowed(terms: list[Json], *alternatives: Term) -> list[Json]:
    return [
        {**term, "matchExpressions": [*term.get("matchExpressions", []), *one]}
        for term in terms
        for one in alternatives
    ]


def _node_affinity(pod: PodSettings, needs: Needs | None, hostnames: list[str], settings: Settings) -> Json:
    terms = [term.to_json() for term in pod.required_nodes]
    own = (pod.affinity or Affinity()).node_affinity or NodeAffinity()
    preferred = [one.to_json() for one in own.preferred or ()]
    # The labels describe whole GPUs. A MIG profile has a fixed size, and a claim has its own selector.
    if needs and needs.vram and not (needs.has_claim or mig_vram(needs.gpu_resource)):
        gpus = GpuAffinity(needs, settings)
        terms = _narrowed(terms, *gpus.required())
        preferred += gpus.preferred()
    if hostnames:
        terms = _narrowed(terms, [requirement(HOSTNAME, "In", hostnames)])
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
    affinity["nodeAffinity"] = _node_affinity(pod, needs, hostnames or [], settings)
    if one_node_claim:
        together = {"labelSelector": {"matchLabels": claim_labels(one_node_claim)}, "topologyKey": HOSTNAME}
        affinity.setdefault("podAffinity", {}).setdefault(REQUIRED, []).append(together)
    if hostnames:
        affinity["podAntiAffinity"] = {PREFERRED: [AWAY_FROM_MODELS]}
    tolerations = [
        *(pod.tolerations or ()),
        *(gpu_tolerations(settings.gpu_resource, needs) if on_gpu_node else []),
        *(pool_tolerations(settings.gpu_pools) if on_gpu_node else []),
    ]
    return _without_empty(
        {
            "nodeSelector": pod.node_selector,
            "tolerations": [one.to_json() for one in dict.fromkeys(tolerations)],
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
