"""Runs a Job that serves a volume's files, for as long as a pod that cannot mount it lacks them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from yarl import URL

from modelyard.resources.reasons import Reason
from modelyard_common.labels import CLAIM, CONTENT
from modelyard_common.launch import MODEL_FOLDER
from modelyard_common.nodes import HOSTNAME
from modelyard_common.served import AdapterVersion
from modelyard_operator.manifests import jobs
from modelyard_operator.manifests.files import Imported
from modelyard_operator.manifests.names import digest
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.imports.download import Imports
from modelyard_operator.plan.imports.jobs import run_job
from modelyard_operator.plan.imports.placement import anywhere
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.settings import Settings

# Each workload has this many Jobs at a time. One that has not started in time does not count.
MOST_AT_ONCE, START_TIME = 8, timedelta(seconds=30)
CPU_LIMIT = "500m"
# The volume may be on the node that is being drained, whose pods need it to start elsewhere.
CORDON = {"key": "node.kubernetes.io/unschedulable", "operator": "Exists", "effect": "NoSchedule"}
STARTING = ReadyCondition(Reason.CHECKING, "A Job is starting, from which the pods copy its files.")

# By a version's id: the URL of its files, or why there is none yet.
FileServers = Mapping[str, str | ReadyCondition]


def volumes_to_copy(workload: Workload | None, cluster: ClusterState) -> list[AdapterVersion]:
    """The PVCs that starting pods are to copy, in the form that an adapter's files have."""
    pods = cluster.ranks_of(workload) if workload else []
    claims = {claim for pod in pods if pod.is_copying and pod.node and not pod.ended for claim in pod.copies}
    return [
        AdapterVersion(id=digest(name), name=name, model=model.metadata.name, claim=name, path=MODEL_FOLDER)
        for name in sorted(claims & cluster.claims.keys())
        for model in cluster.imports.values()
        if (claim := cluster.claims[name]).filled
        and not claim.id.terminating
        and model.metadata.uid in claim.id.owners
    ]


def source_problem(
    workload: Workload | None, sources: FileServers, cluster: ClusterState
) -> ReadyCondition | None:
    for volume in volumes_to_copy(workload, cluster):
        if isinstance(source := sources.get(volume.id), ReadyCondition) and source != STARTING:
            cause = f"A pod waits to copy the PVC {volume.claim}, whose Job cannot run."
            return ReadyCondition(source.reason, f"{cause} {source.message}")
    return None


def _lacking(workload: Workload, cluster: ClusterState) -> list[AdapterVersion]:
    served = cluster.served(workload.id.name)
    reports = (cluster.served_reports.get(pod.id.uid) for pod in cluster.pods_of(workload))
    copied = [set(one.copied) for one in reports if one]
    adapters = (one for id_, one in served.versions.items() if any(id_ not in own for own in copied))
    return [*volumes_to_copy(workload, cluster), *adapters]


def _files(version: AdapterVersion, imports: Imports, cluster: ClusterState) -> Imported | None:
    """A version that still serves may be older than its import's spec."""
    now, model = imports.get(version.model), cluster.imports.get(version.model)
    if isinstance(now, Imported) and now.as_adapter(version.name) == version:
        return now
    if not (version.claim and model and model.status and (inspection := model.status.inspection)):
        return None
    claim = cluster.claims.get(version.claim) or cluster.source_claims.get(version.claim)
    model = model.model_copy(update={"spec": model.spec.model_copy(update={"storage": None})})
    return Imported(model, inspection.facts, version.claim, version.path, claim is None or claim.one_node)


def _placement(files: Imported, cluster: ClusterState, settings: Settings) -> jobs.JobPlacement:
    if not files.one_node:
        return anywhere(files.model, cluster, settings)
    # A server's pod has the label of only one of the PVCs that it mounts.
    users = (one for one in cluster.workloads.values() if files.claim in one.claims)
    pods = (pod for one in users for pod in cluster.pods_of(one, also_leaving=True))
    nodes = {
        pod.node for pod in pods if not pod.ended and files.claim not in pod.copies and CLAIM in pod.id.labels
    }
    if node := next((one for one in cluster.nodes if one.name in nodes), None):
        placement = anywhere(files.model, cluster, settings)
        return replace(
            placement, rules=placement.rules | {"nodeSelector": {HOSTNAME: node.hostname}}, joins=files.claim
        )
    return anywhere(files.model, cluster, settings, files.claim)


def _serve(
    version: AdapterVersion, imports: Imports, cluster: ClusterState, settings: Settings
) -> StepResult[str | ReadyCondition]:
    if (files := _files(version, imports, cluster)) is None:
        message = f"ModelImport {version.model} no longer has the files that this name was served from."
        return ReadyCondition(Reason.IMPORT_MISSING, message), Plan()
    placement = _placement(files, cluster, settings)
    tolerations = [*placement.rules.get("tolerations", ()), *[CORDON] * files.one_node]
    placement = replace(
        placement,
        rules=placement.rules | {"tolerations": tolerations},
        cpu_limit=placement.cpu_limit and CPU_LIMIT,
    )
    manifest = jobs.files_job(files, version, placement, settings)
    result, part = run_job(files.model, manifest, STARTING, cluster, settings)
    job = cluster.jobs.get(manifest.name)
    for host, port in (pod.files_at for pod in (cluster.pods_of(job) if job else ()) if pod.files_at):
        url = URL.build(scheme="http", host=host, port=port) / jobs.files_token(files.model, version)
        return str(url), part
    return result if isinstance(result, ReadyCondition) else STARTING, part


def serve_files(imports: Imports, cluster: ClusterState, settings: Settings) -> StepResult[FileServers]:
    due = {job.id.labels.get(CONTENT): job.created_at + START_TIME for job in cluster.jobs.values()}
    sources, parts = dict[str, str | ReadyCondition](), []
    for workload in cluster.workloads.values():
        places = MOST_AT_ONCE
        for version in sorted(_lacking(workload, cluster), key=lambda one: one.id not in due):
            if version.id in sources or (places <= 0 and version.id not in due):
                continue
            sources[version.id], part = _serve(version, imports, cluster, settings)
            is_serving, deadline = isinstance(sources[version.id], str), due.get(version.id)
            is_starting = not is_serving and deadline is not None and cluster.now < deadline
            places -= is_serving or is_starting or bool(part.objects)
            parts += [part, Plan(deadlines=[deadline] if deadline and is_starting else [])]
    return sources, Plan.of(parts)
