"""Gathers the cluster state for model preemption, and records the decisions."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import starmap

from modelyard import ModelDeployment
from modelyard.errors import ClusterError
from modelyard.resources.model_deployment import Preemption
from modelyard.resources.pod import NodeTerm
from modelyard_common.labels import COPYING_SUFFIX
from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.cache.snapshot import gateway_pods
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.quotas import quota_left
from modelyard_operator.observed.resources import pod_requests
from modelyard_operator.observed.sharing import SharingState
from modelyard_operator.plan.preemption.candidates import candidates_of, waiting_candidates
from modelyard_operator.plan.preemption.nodes import contested_nodes, plan_preemptions
from modelyard_operator.plan.preemption.victims import STRANGER, Decision
from modelyard_operator.scaling.standby import StandbyPods
from modelyard_operator.settings import Settings

logger = logging.getLogger(__name__)

# The scheduler tries a pod again at most 10 s after a node has changed.
VACATED_SECONDS = 15
# A quota stops counting a pod within a moment of its deletion.
QUOTA_SECONDS = 3
FOREIGN_SECONDS = 30
NODES_AT_ONCE = 8
# Models on standby may take turns every second, which is too often for a status and an Event.
RECORD_SECONDS = 60
LOOK_SECONDS = 2


def _title(deployment: ModelDeployment, seen_from: ModelDeployment) -> str:
    own = deployment.metadata
    return own.name if own.namespace == seen_from.metadata.namespace else STRANGER


class Preemptor:
    def __init__(
        self,
        cache: Cache,
        api: Api,
        settings: Settings,
        pods: StandbyPods,
        enqueue: Callable[[str, list[str]], None],
    ) -> None:
        self._pods = pods
        self._store, self._measurements = cache.store, cache.measurements
        self._api, self._settings, self._enqueue = api, settings, enqueue
        # By node: when its pods that are not Modelyard's were last listed, and what they request.
        self._foreign: dict[str, tuple[float, Counter[str] | None]] = {}
        # Each PersistentVolume's node affinity, by name. It never changes, so it is read once.
        self._volumes: dict[str, list[NodeTerm]] = {}
        # What each ResourceQuota has left, by namespace and name.
        self._quota_left: dict[tuple[str, str], dict[str, int]] = {}

    def _volumes_of(self, namespace: str, name: str) -> list[str]:
        workload = self._store.get(Kind.WORKLOAD, namespace, name)
        claims = (
            self._store.get(Kind.CLAIM, namespace, one) for one in (workload.claims if workload else ())
        )
        return [one.volume for one in claims if one and one.volume]

    def _state(self) -> SharingState:
        store, measurements, now = self._store, self._measurements, time.monotonic()
        state = SharingState(
            deployments=list(store.views(Kind.DEPLOYMENT)),
            pods=list(store.items(Kind.POD)),
            nodes=list(store.views(Kind.NODE)),
            device_slices=list(store.views(Kind.DEVICE_SLICE)),
            has_gateway=any(one.ready for one in gateway_pods(store, self._settings)),
            foreign_requests={node: requests for node, (_, requests) in self._foreign.items()},
            vacated_nodes={
                node for node, at in measurements.vacated_at.items() if now - at < VACATED_SECONDS
            },
            vacated_namespaces={
                name for name, at in measurements.namespace_vacated_at.items() if now - at < QUOTA_SECONDS
            },
            quota_refusals={
                (namespace, name.removesuffix(COPYING_SUFFIX)): one
                for (namespace, name), one in measurements.quota_refusals.items()
            },
            quota_left=self._quota_left,
            standby=dict(measurements.standby),
            resize_refusals=measurements.resize_refusals,
            memory_ceilings=self._pods.memory_ceilings(),
            now=now,
            date=datetime.now(UTC),
        )
        keys = [
            (one.namespace, one.workload)
            for one, pod in waiting_candidates(candidates_of(state))
            if not pod.node
        ]
        # A volume that has not been read yet matches no node.
        volumes = {key: [self._volumes.get(one, []) for one in self._volumes_of(*key)] for key in keys}
        return replace(state, volume_nodes=volumes)

    async def _read_volume(self, name: str) -> None:
        affinity = (await self._api.get_volume(name))["spec"].get("nodeAffinity", {})
        terms = affinity.get("required", {}).get("nodeSelectorTerms", [{}])
        self._volumes[name] = [NodeTerm.model_validate(one, extra="ignore") for one in terms]

    async def _read_node(self, name: str) -> None:
        requests = None
        try:
            requests = sum(
                (pod_requests(pod["spec"]) for pod in await self._api.foreign_pods(name)), Counter()
            )
        except ClusterError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
        self._foreign[name] = time.monotonic(), requests

    async def _read_quota(self, namespace: str, name: str) -> None:
        # If the quota cannot be read, the model's status shows the API server's refusal instead.
        try:
            self._quota_left[namespace, name] = quota_left(await self._api.get_quota(namespace, name))
        except ClusterError:
            self._quota_left.pop((namespace, name), None)

    async def _read(self) -> None:
        quotas = {(namespace, one.quota) for (namespace, _), one in self._measurements.quota_refusals.items()}
        self._quota_left = {key: left for key, left in self._quota_left.items() if key in quotas}
        await asyncio.gather(*starmap(self._read_quota, quotas))
        wanted = {name for key in self._state().volume_nodes for name in self._volumes_of(*key)}
        self._volumes = {name: terms for name, terms in self._volumes.items() if name in wanted}
        await asyncio.gather(*map(self._read_volume, wanted - self._volumes.keys()))
        await self._read_nodes(contested_nodes(self._state(), self._settings))

    async def _read_nodes(self, contested: set[str]) -> None:
        """The nodes of pods that may have to grow are read ahead, so that no wake waits for that."""
        obeying = (pod for _, pod in self._measurements.obeying.values())
        nodes = contested | {pod.node for pod in obeying if pod.node and pod.standby and pod.standby.awake}
        self._foreign = {name: found for name, found in self._foreign.items() if name in nodes}
        ages = sorted((self._foreign.get(name, (-FOREIGN_SECONDS,))[0], name) for name in nodes)
        stale = [name for at, name in ages if at <= time.monotonic() - FOREIGN_SECONDS]
        await asyncio.gather(*map(self._read_node, stale[:NODES_AT_ONCE]))

    async def look(self) -> None:
        """Reads the quotas, volumes and other pods that the operator does not watch."""
        try:
            async with asyncio.timeout(LOOK_SECONDS):
                await (self._read() if self._measurements.may_need_preemption else self._read_nodes(set()))
        except (ClusterError, TimeoutError) as error:
            logger.warning("Reading volumes and other pods for preemption failed: %r", error)

    def _record(self, decision: Decision) -> None:
        now, waiter = datetime.now(UTC).replace(microsecond=0), decision.waiter.deployments[0]
        victims = [one for candidate in decision.victims for one in candidate.deployments]
        for one in (*decision.waiter.deployments, *victims):
            last = self._measurements.preemptions.get(one.metadata.uid or "")
            if last and not decision.victims.to_zero and (now - last.time).total_seconds() < RECORD_SECONDS:
                continue
            named = [one] if one in victims else victims
            self._measurements.preemptions[one.metadata.uid or ""] = Preemption(
                time=now,
                preemptor=_title(waiter, one),
                victims=list(dict.fromkeys(_title(victim, one) for victim in named)),
            )
            self._enqueue(one.metadata.namespace or "", [one.metadata.uid or ""])

    def decide(
        self, replicas: Mapping[str, int], idle_seconds: Mapping[str, float], unverified: Collection[str]
    ) -> list[ModelDeployment]:
        """Decides the preemptions, and returns the deployments that must scale to zero now."""
        decisions, waits = [], self._measurements.waits
        if self._measurements.may_need_preemption:
            state = replace(
                self._state(), replicas=replicas, idle_seconds=idle_seconds, unverified=unverified
            )
            decisions = plan_preemptions(state, self._settings)
        # Of a workload's decisions, one that has it wait comes last, and so is the one in its status.
        ordered = sorted(decisions, key=lambda one: not one.wait.capacity_is_coming)
        found = {(one.waiter.namespace, one.waiter.workload): one.wait for one in ordered}
        for namespace, workload in {key for key, _ in waits.items() ^ found.items()}:
            self._enqueue(namespace, [f"workload/{workload}"])
        waits.clear()
        waits.update(found)
        for decision in decisions:
            self._carry_out(decision)
        return [
            one for decision in decisions for victim in decision.victims.to_zero for one in victim.deployments
        ]

    def _carry_out(self, decision: Decision) -> None:
        if decision.victims:
            self._record(decision)
        for victim in decision.victims.to_standby:
            for pod in (pod for pod in victim.pods if decision.node in (None, pod.node)):
                self._pods.sleep(pod, "Sleep" if victim.is_idle else "Pause")
        if decision.wakes:
            _, others = self._foreign.get(decision.node or "", (0, None))
            self._pods.wake(decision.wakes, knows_node=others is not None)
