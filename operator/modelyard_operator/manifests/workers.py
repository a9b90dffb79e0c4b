"""The Job that runs a replica's other ranks. The replica's first pod, its leader, owns it."""

import copy
import json

from modelyard.resources.schema import Json
from modelyard_common.labels import MANAGER, WORKER_OF, WORKLOAD
from modelyard_common.launch import LEADER_VARIABLE, WORKER_MODULE
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod

FOR_REQUESTS = ("ports", "startupProbe", "readinessProbe", "livenessProbe")


def workers_name(workload: Workload, leader: Pod) -> str:
    return derived_name(workload.id.name, f"workers-{digest(leader.id.uid, leader.address)}")


def _server(template: Json) -> Json:
    containers: list[Json] = template["spec"]["containers"]
    return next(one for one in containers if one["name"] == MANAGER)


def worker_template(leaders: Json) -> Json:
    """A worker's pod template: the leader's, with another command and without the Service's label."""
    template = copy.deepcopy(leaders)
    labels = template["metadata"]["labels"]
    labels[WORKER_OF] = labels.pop(WORKLOAD)
    container = _server(template)
    for field in FOR_REQUESTS:
        container.pop(field, None)
    container["command"] = ["python", "-m", WORKER_MODULE]
    # A worker never succeeds: it exits only when its replica fails, and restarts to wait for the leader.
    template["spec"]["restartPolicy"] = "OnFailure"
    return template


def workers_job(workload: Workload, leader: Pod) -> Manifest:
    template = worker_template(json.loads(workload.template or ""))
    _server(template)["env"].append({"name": LEADER_VARIABLE, "value": leader.address})
    count = workload.nodes - 1
    spec = {"parallelism": count, "completions": count, "backoffLimit": 2**31 - 1, "template": template}
    own = model_labels(workload.imports[0]) | {WORKER_OF: workload.id.name}
    return Manifest(Kind.JOB, workers_name(workload, leader), [leader.id], own, spec)
