"""Replicas that span nodes. The workload's pods are the leaders, and each gets a Job for its other ranks.

Kubernetes deletes the Job only once its leader is gone, so the ranks stay while the leader drains.
"""

from modelyard_operator.manifests.workers import workers_job, workers_name
from modelyard_operator.observed.children import Job, Workload
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.diagnosis import rejection
from modelyard_operator.plan.refusals import refusal
from modelyard_operator.plan.result import Plan, ReadyCondition


def _job_of(workload: Workload, leader: Pod, cluster: ClusterState) -> Job | None:
    return cluster.jobs.get(workers_name(workload, leader))


def is_whole(workload: Workload, leader: Pod, cluster: ClusterState) -> bool:
    """Whether every pod of this leader's replica has been scheduled."""
    job = _job_of(workload, leader, cluster) if workload.nodes > 1 else None
    pods = [leader, *(cluster.pods_of(job) if job else ())]
    return sum(bool(pod.node) and not pod.ended for pod in pods) >= workload.nodes


def replicas_to_start(name: str, wanted: int, cluster: ClusterState) -> int:
    """Adds one replica at a time, or the leaders could take the nodes that their workers need."""
    if (workload := cluster.running(name)) is None:
        return min(wanted, 1)
    whole = sum(is_whole(workload, leader, cluster) for leader in cluster.pods_of(workload))
    return min(wanted, max(workload.wanted, whole + 1))


def workers_refusal(workload: Workload, cluster: ClusterState) -> ReadyCondition | None:
    """Why a replica's workers have no pods."""
    for leader in cluster.pods_of(workload) if workload.nodes > 1 else ():
        if refused := rejection(Kind.JOB, workers_name(workload, leader), cluster):
            return refused
        job = _job_of(workload, leader, cluster)
        lacks_pods = job and len(cluster.pods_of(job)) < workload.nodes - 1
        if job and lacks_pods and (words := cluster.warning_about(job.id)):
            return refusal(words)
    return None


def plan_workers(cluster: ClusterState) -> Plan:
    objects, stale = [], []
    for workload in (one for one in cluster.workloads.values() if one.nodes > 1):
        for leader in cluster.pods_of(workload):
            current = _job_of(workload, leader, cluster)
            if leader.address and not (leader.ended or current):
                objects.append(workers_job(workload, leader))
            # An evicted leader is not deleted, and a leader whose node restarted may have a new address.
            stale += [
                job.id
                for job in cluster.jobs.values()
                if leader.id.uid in job.id.owners
                and not job.id.terminating
                and (leader.ended or job is not current or job.finished_at)
            ]
    return Plan(objects=objects, deletions=stale)
