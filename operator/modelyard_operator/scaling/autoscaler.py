"""The autoscaler. It reads the load from the pods, so that traffic that bypasses the gateway counts too."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial

import aiohttp

from modelyard import ModelDeployment
from modelyard.quantities import parse_size
from modelyard.resources.reasons import Phase
from modelyard_common.labels import WORKLOAD
from modelyard_common.pod_client import get_text, pod_url
from modelyard_common.sizing import start_seconds
from modelyard_common.waking import Held
from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.cache.snapshot import gateway_pods
from modelyard_operator.observed.gateways import Gateway
from modelyard_operator.observed.identity import parsed
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.standby import PodStandby
from modelyard_operator.polling.pod_metrics import PodMetrics, read_metrics
from modelyard_operator.polling.repeating import repeat
from modelyard_operator.scaling.policy import Policy, Sample
from modelyard_operator.scaling.preemptor import Preemptor
from modelyard_operator.scaling.standby import StandbyPods
from modelyard_operator.settings import Settings

SAMPLE_SECONDS, SHORTEST_PAUSE_SECONDS = 2, 0.5
# The timeout of a long poll, which a gateway answers within 5 s.
GATEWAY_SECONDS = 10
# While a pod waits for room, its wait and the others' turns are looked at this often.
WAKING_SECONDS = 0.25

# A namespace and a workload's name.
Key = tuple[str | None, str | None]


def _is_planned(deployment: ModelDeployment) -> bool:
    status = deployment.status
    return bool(status and status.workload and status.observed_generation == deployment.metadata.generation)


def _has_failed(deployment: ModelDeployment) -> bool:
    status = deployment.status
    return status is not None and status.phase is Phase.FAILED and not status.fails_alone


def _load_seconds(deployment: ModelDeployment) -> int:
    status = deployment.status
    if not (status and status.config and (needs := status.requirements)):
        return 0
    # The weights are no larger than the memory that is to hold them.
    size = needs.gpus * parse_size(needs.vram) if needs.vram else parse_size(needs.memory)
    return start_seconds(size, status.config.engine)


class Autoscaler:
    def __init__(
        self,
        cache: Cache,
        session: aiohttp.ClientSession,
        settings: Settings,
        api: Api,
        enqueue: Callable[[str, list[str]], None],
    ) -> None:
        self._store, self._measurements = cache.store, cache.measurements
        self._session, self._settings, self._enqueue = session, settings, enqueue
        self._pods = StandbyPods(cache, api, session, settings, enqueue)
        self._preemptor = Preemptor(cache, api, settings, self._pods, enqueue)
        # When the pods' load was last read. A model may have been called since.
        self._sampled_at = 0.0
        # Each deployment's policy and generation, each pod's count of ended requests, and each gateway's last
        # report. All are keyed by uid.
        self._policies: dict[str, tuple[Policy, int | None]] = {}
        self._ended: dict[str, float] = {}
        self._held: dict[str, Held] = {}

    def _deployments(self) -> dict[str, ModelDeployment]:
        return {uid: one for uid, one in self._measurements.autoscaled.items() if _is_planned(one)}

    def _policy(self, uid: str, deployment: ModelDeployment) -> Policy:
        """The deployment's policy. A new generation gets a new one, starting from `desiredReplicas`."""
        assert deployment.status
        generation = deployment.metadata.generation
        if uid not in self._policies or self._policies[uid][1] != generation:
            self._policies[uid] = (
                Policy(deployment.status.desired_replicas or 0, time.monotonic()),
                generation,
            )
        return self._policies[uid][0]

    def _scale(self, deployment: ModelDeployment, replicas: int) -> None:
        metadata, scale = deployment.metadata, (deployment.metadata.generation, replicas)
        if metadata.uid and metadata.namespace and self._measurements.scales.get(metadata.uid) != scale:
            self._measurements.scales[metadata.uid] = scale
            # A policy that began with the model asleep, as after a restart, does not know of its last use.
            if not replicas and deployment.status and deployment.status.desired_replicas:
                idle = timedelta(seconds=time.monotonic() - self._policies[metadata.uid][0].busy_at)
                self._measurements.last_used[metadata.uid] = (datetime.now(UTC) - idle).replace(microsecond=0)
            self._enqueue(metadata.namespace, [metadata.uid])

    def _note_ejections(self) -> None:
        ejected, found = self._measurements.ejected, defaultdict[str, frozenset[str]](frozenset)
        for held in self._held.values():
            for uid, targets in held.ejected.items():
                found[uid] |= frozenset(targets)
        if changed := {uid for uid, _ in ejected.items() ^ found.items()}:
            ejected.clear()
            ejected.update(found)
            for namespace, route in self._store.items(Kind.ROUTE):
                self._enqueue(namespace, list(changed & {route.metadata.uid}))

    def _wake(self, held: Held) -> None:
        now, deployments = time.monotonic(), self._measurements.autoscaled
        for uid in {*held.requests, *held.unverified} & deployments.keys():
            if _is_planned(deployment := deployments[uid]):
                policy = self._policy(uid, deployment)
                (policy.wake if uid in held.requests else policy.wake_unverified)(now)
                self._scale(deployment, policy.replicas)

    async def _poll(self, gateway: Gateway) -> None:
        """A long poll, which the gateway answers as soon as it needs a pod."""
        version = self._held[gateway.uid].version if gateway.uid in self._held else -1
        url = pod_url(gateway.address, gateway.health_port or 0, "/held") % {"version": version}
        answer = parsed(Held, await get_text(self._session, url, GATEWAY_SECONDS) or "")
        self._held[gateway.uid] = held = answer or Held(version=-1, requests={})
        self._note_ejections()
        self._wake(held)
        if answer is None:
            await asyncio.sleep(1)

    async def _listen(self, gateway: Gateway) -> None:
        try:
            await repeat(partial(self._poll, gateway), 0.02)
        finally:
            self._held.pop(gateway.uid, None)
            self._note_ejections()

    def _sample(self, deployment: ModelDeployment, pods: list[Pod], loads: dict[str, PodMetrics]) -> Sample:
        uid, reports = deployment.metadata.uid or "", self._held.values()
        ready = [pod.id.uid for pod in pods if pod.ready]
        own = {pod: loads[pod] for pod in ready if pod in loads}
        standby = list(filter(None, (self._measurements.standby.get(pod.id.uid) for pod in pods)))
        has_ended = any(one.ended != self._ended.get(pod, 0) for pod, one in own.items())
        return Sample(
            requests=sum(one.requests.get(uid, 0) for one in reports)
            + max(sum(one.at_work for one in own.values()), sum(one.report.open_requests for one in standby)),
            served=has_ended or any(uid in one.requests for one in reports),
            complete=len(own) == len(ready),
            ready_pods=len(ready),
            has_failed=_has_failed(deployment),
            has_unverified=any(uid in one.unverified for one in reports),
            is_placed=any(pod.node for pod in pods),
            load_seconds=_load_seconds(deployment),
            standby_seconds=self._standby_seconds(deployment, standby),
        )

    def _standby_seconds(self, deployment: ModelDeployment, standby: list[PodStandby]) -> int:
        key = deployment.metadata.namespace, deployment.status and deployment.status.workload
        has_standby = (
            any(one.report.can_sleep for one in standby) and key not in self._measurements.resize_refusals
        )
        return deployment.spec.standby_seconds(self._settings.standby_seconds) if has_standby else 0

    def _stand_by(self, pods: Mapping[Key, list[Pod]], idle_seconds: Mapping[Key, int]) -> None:
        """Puts a workload's last pod on standby. Beside an awake one, it would draw requests that wait."""
        now = time.monotonic()
        for key in idle_seconds.keys() - self._measurements.resize_refusals.keys():
            if len(pods[key]) == 1:
                own = self._measurements.standby.get((pod := pods[key][0]).id.uid)
                if own and own.idle_seconds(now) >= idle_seconds[key]:
                    self._pods.sleep(pod, "Sleep")

    def _preempt(self) -> None:
        now, policies = self._sampled_at, {uid: policy for uid, (policy, _) in self._policies.items()}
        replicas = {uid: one.replicas for uid, one in policies.items()}
        idle_seconds = {uid: now - one.busy_at for uid, one in policies.items()}
        unverified = {uid for uid, one in policies.items() if one.is_unverified}
        for victim in self._preemptor.decide(replicas, idle_seconds, unverified):
            self._policy(victim.metadata.uid or "", victim).sleep()
            self._scale(victim, 0)

    async def _pause(self) -> None:
        """Waits until the next sample is due. A newly unschedulable pod ends the wait early."""
        await asyncio.sleep(SHORTEST_PAUSE_SECONDS)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SAMPLE_SECONDS - SHORTEST_PAUSE_SECONDS):
                await self._measurements.newly_unscheduled.wait()

    async def _sample_and_scale(self) -> None:
        self._measurements.newly_unscheduled.clear()
        await self._preemptor.look()
        deployments, by_workload = self._deployments(), defaultdict[Key, list[Pod]](list)
        workloads = {
            uid: (one.metadata.namespace, one.status.workload)
            for uid, one in deployments.items()
            if one.status
        }
        for namespace in {namespace for namespace, _ in workloads.values()}:
            for pod in self._store.views(Kind.POD, namespace):
                if not (pod.ended or pod.id.terminating):
                    by_workload[namespace, pod.id.labels.get(WORKLOAD)].append(pod)
        pods = {
            pod.id.uid: pod for workload in workloads.values() for pod in by_workload[workload] if pod.ready
        }
        answers = await asyncio.gather(
            *(read_metrics(self._session, pod, SAMPLE_SECONDS) for pod in pods.values())
        )
        loads = {uid: answer for uid, answer in zip(pods, answers, strict=True) if answer}
        for uid, deployment in deployments.items():
            assert deployment.spec.autoscaling
            sample = self._sample(deployment, by_workload[workloads[uid]], loads)
            replicas = self._policy(uid, deployment).decide(
                deployment.spec.autoscaling, sample, time.monotonic()
            )
            self._scale(deployment, replicas)
        # A pod that did not answer keeps its count, or its next answer would look like a new request.
        self._ended = {uid: loads[uid].ended if uid in loads else self._ended.get(uid, 0) for uid in pods}
        for uid in self._policies.keys() - self._deployments().keys():
            del self._policies[uid]
            self._measurements.scales.pop(uid, None)
        longest: dict[Key, int] = {}
        for uid, deployment in deployments.items():
            assert deployment.spec.autoscaling
            longest[workloads[uid]] = max(
                longest.get(workloads[uid], 0), deployment.spec.autoscaling.idle_seconds
            )
        self._stand_by(by_workload, longest)
        self._sampled_at = time.monotonic()
        self._preempt()

    async def _follow_standby(self, tasks: asyncio.TaskGroup) -> None:
        """Decides again whenever a pod reports, so that a wake does not wait for the next sample."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(WAKING_SECONDS if self._measurements.has_waking_pods else None):
                await self._measurements.standby_changed.wait()
        self._measurements.standby_changed.clear()
        if self._measurements.standby:
            self._preempt()
        self._pods.follow(tasks)

    async def run(self) -> None:
        listeners: dict[Gateway, asyncio.Task[None]] = {}

        async def step() -> None:
            # Terminating gateways are polled too, since they may still hold requests.
            gateways = {one for one in gateway_pods(self._store, self._settings) if one.health_port}
            for gateway in listeners.keys() - gateways:
                listeners.pop(gateway).cancel()
            for gateway in gateways - listeners.keys():
                listeners[gateway] = tasks.create_task(self._listen(gateway))
            await asyncio.gather(self._sample_and_scale(), self._pause())

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(repeat(partial(self._follow_standby, tasks), 0))
            await repeat(step, 0)
