"""What the operator learns by polling pods and gateways, and which pods it has to poll."""

import asyncio
import time
from datetime import datetime

from modelyard import ModelDeployment
from modelyard.resources.model_deployment import Preemption
from modelyard.resources.model_route import TargetStatus
from modelyard.resources.schema import Json
from modelyard_common.launch import KeyReport, Progress
from modelyard_common.served import Served, ServedReport
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.quotas import QuotaRefusal
from modelyard_operator.observed.sharing import Wait
from modelyard_operator.observed.standby import PodStandby


class Measurements:
    def __init__(self) -> None:
        # The downloading pods, each with its namespace, and their progress. Both are keyed by pod uid.
        self.downloads: dict[str, tuple[str, Pod]] = {}
        self.progress: dict[str, Progress] = {}
        # Why a ready pod cannot use its GPU. Empty if it can, and None if it gave no answer.
        self.gpu_problems: dict[str, str | None] = {}
        self.contexts: dict[str, int] = {}
        self.key_reports: dict[str, KeyReport | None] = {}
        self.served_reports: dict[str, ServedReport] = {}
        # By namespace and name: the workloads that have adapters or checks.
        self.served: dict[tuple[str, str], Served] = {}
        self.tallies: dict[str, tuple[int, list[TargetStatus]]] = {}
        # The ready pods that have keys or a GPU, each with its namespace.
        self.polled: dict[str, tuple[str, Pod]] = {}
        # The autoscaled deployments by uid, so that the autoscaler does not scan all deployments every 2 s.
        self.autoscaled: dict[str, ModelDeployment] = {}
        self.scales: dict[str, tuple[int | None, int]] = {}
        self.preemptions: dict[str, Preemption] = {}
        self.last_used: dict[str, datetime] = {}
        self.signing_keys: Json | None = None
        self.ejected: dict[str, frozenset[str]] = {}
        # The uids of the unschedulable pods. The event is set whenever a pod is added.
        self.unscheduled: set[str] = set()
        self.newly_unscheduled = asyncio.Event()
        # Both maps are keyed by namespace and workload name.
        self.waits: dict[tuple[str, str], Wait] = {}
        self.quota_refusals: dict[tuple[str, str], QuotaRefusal] = {}
        self.resize_refusals: dict[tuple[str, str], str] = {}
        # By uid: the running pods that take orders, each with its namespace, and their reports.
        self.obeying: dict[str, tuple[str, Pod]] = {}
        self.standby: dict[str, PodStandby] = {}
        self.standby_changed = asyncio.Event()
        # When a pod last freed its resources, by node and by namespace.
        self.vacated_at: dict[str, float] = {}
        self.namespace_vacated_at: dict[str, float] = {}

    @property
    def may_need_preemption(self) -> bool:
        return self.has_waking_pods or bool(self.autoscaled and (self.unscheduled or self.quota_refusals))

    @property
    def has_waking_pods(self) -> bool:
        return any(one.report.waited_seconds is not None for one in self.standby.values())

    def update(self, change: Change) -> None:
        if change.kind is Kind.DEPLOYMENT:
            self._update_deployment(change.before, change.after)
        elif change.kind is Kind.POD:
            self._update_pod(change.namespace, change.before, change.after)
            self._update_scheduling(change.namespace, change.before, change.after)
            self._update_obeying(change.namespace, change.before, change.after)
        elif change.kind is Kind.WORKLOAD:
            self._update_workload((change.namespace, change.name), change.after)
        elif change.kind is Kind.SETTINGS:
            self._update_served((change.namespace, change.name), change.after and change.after.served)
        elif change.kind is Kind.ROUTE and change.before and not change.after:
            self.tallies.pop(change.before.metadata.uid, None)
        elif change.kind is Kind.NAMESPACE and not change.after:
            self.namespace_vacated_at.pop(change.name, None)
        elif change.kind is Kind.NODE and not change.after:
            self.vacated_at.pop(change.name, None)

    def _update_deployment(self, before: ModelDeployment | None, now: ModelDeployment | None) -> None:
        if before:
            self.autoscaled.pop(uid := before.metadata.uid or "", None)
            if not (now and now.metadata.uid == uid):
                self.preemptions.pop(uid, None)
                self.last_used.pop(uid, None)
        if now and now.spec.autoscaling:
            self.autoscaled[now.metadata.uid or ""] = now

    def _update_served(self, key: tuple[str, str], now: Served | None) -> None:
        if now:
            self.served[key] = now
        else:
            self.served.pop(key, None)

    def _update_workload(self, key: tuple[str, str], now: Workload | None) -> None:
        if not now:
            self.resize_refusals.pop(key, None)
        before = self.quota_refusals.pop(key, None)
        if now and (refusal := now.quota_refusal):
            self.quota_refusals[key] = refusal
            if not before:
                self.newly_unscheduled.set()

    def _update_scheduling(self, namespace: str, before: Pod | None, now: Pod | None) -> None:
        if before:
            self.unscheduled.discard(before.id.uid)
            if before.node and not before.ended and (now is None or now.ended):
                self.vacated_at[before.node] = self.namespace_vacated_at[namespace] = time.monotonic()
        if now and now.unschedulable and not now.id.terminating:
            self.unscheduled.add(now.id.uid)
            if not (before and before.unschedulable):
                self.newly_unscheduled.set()

    def _update_obeying(self, namespace: str, before: Pod | None, now: Pod | None) -> None:
        # A restarted server begins anew.
        if before and not (now and now.reports_at and now.last_exit == before.last_exit):
            self.obeying.pop(before.id.uid, None)
            self.standby.pop(before.id.uid, None)
        if now and now.standby and now.reports_at:
            self.obeying[now.id.uid] = namespace, now
        if self.standby or any(one and one.standby for one in (before, now)):
            self.standby_changed.set()

    def _update_pod(self, namespace: str, before: Pod | None, now: Pod | None) -> None:
        if now and now.ready and now.serves_at and (now.holds_gpu or now.keys_at):
            self.polled[now.id.uid] = namespace, now
        elif before:
            for by_pod in (self.polled, self.gpu_problems, self.contexts, self.key_reports):
                by_pod.pop(before.id.uid, None)
        # A restarted server begins anew.
        if before and not (now and now.reports_at and now.last_exit == before.last_exit):
            self.served_reports.pop(before.id.uid, None)
        if now and now.progress_at:
            self.downloads[now.id.uid] = namespace, now
        elif before:
            self.downloads.pop(before.id.uid, None)
            self.progress.pop(before.id.uid, None)
