"""Decides what should exist, and what the resources' statuses say. It does no I/O."""

from dataclasses import replace

from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.callers import plan_callers
from modelyard_operator.plan.deployments.steps import plan_deployments
from modelyard_operator.plan.garbage import collect_garbage, tear_down
from modelyard_operator.plan.imports.download import download_all
from modelyard_operator.plan.imports.file_servers import serve_files
from modelyard_operator.plan.imports.inspection import inspect_all
from modelyard_operator.plan.imports.repair import repair_all
from modelyard_operator.plan.imports.status import report_imports
from modelyard_operator.plan.requests import resource_requests
from modelyard_operator.plan.result import Plan
from modelyard_operator.plan.routes import plan_routes
from modelyard_operator.plan.scaling.replicas import with_autoscaled_replicas
from modelyard_operator.settings import Settings

__all__ = ["Plan", "plan"]


def plan(cluster: ClusterState, settings: Settings) -> Plan:
    if cluster.namespace_terminating:
        return tear_down(cluster)
    cluster = with_autoscaled_replicas(cluster)
    inspected, inspections = inspect_all(cluster, settings)
    requests = resource_requests(inspected, cluster, settings)
    imports, downloads = download_all(inspected, requests, cluster, settings)
    file_servers, serving_jobs = serve_files(imports, cluster, settings)
    rollouts, deployments = plan_deployments(imports, requests, file_servers, cluster, settings)
    damaged, repairs = repair_all(imports, cluster, settings)
    statuses = report_imports(inspected, {**imports, **damaged}, rollouts, cluster)
    wanted = Plan.of(
        [
            inspections,
            downloads,
            serving_jobs,
            deployments,
            repairs,
            statuses,
            plan_routes(cluster),
            plan_callers(cluster, settings),
        ]
    )
    ahead = [one for one in wanted.deadlines if one > cluster.now]
    return replace(wanted, deadlines=ahead) + collect_garbage(wanted, cluster)
