"""Copies one group out of the cache, for `plan`."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from modelyard import ModelDeployment
from modelyard_common.gpu_pools import with_pool_settings
from modelyard_common.labels import COPYING_SUFFIX
from modelyard_operator.cache import Cache
from modelyard_operator.cache.groups import routed_deployments
from modelyard_operator.cache.store import CLUSTER_SCOPE, ObjectStore
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.gateways import Gateway, UsageRecord
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.settings import Settings


def gateway_pods(store: ObjectStore, settings: Settings) -> list[Gateway]:
    """The gateway pods of this Helm release."""
    release = settings.gateway.release if settings.gateway else None
    return [one for one in store.views(Kind.GATEWAY) if one.release == release]


def usage_records(store: ObjectStore, settings: Settings) -> list[UsageRecord]:
    release = settings.gateway.release if settings.gateway else None
    return [one for one in store.views(Kind.USAGE) if one.release == release]


def _has_wake_port(deployment: ModelDeployment, workloads: Iterable[Workload]) -> bool:
    spec = deployment.spec
    was_closed = any(one.requires_caller and deployment.metadata.uid in one.id.owners for one in workloads)
    return bool(spec.can_sleep or spec.require_caller or was_closed)


def _joined(deployments: dict[str, Workload]) -> dict[str, Workload]:
    """One Workload for the two Deployments that may run its pods."""
    workloads = dict(deployments)
    for name in deployments:
        if (copying := workloads.pop(name + COPYING_SUFFIX, None)) and not copying.id.terminating:
            workloads[name] = workloads[name].joined(copying)
    return workloads


def snapshot(cache: Cache, namespace: str, keys: Iterable[str], settings: Settings) -> ClusterState:
    store, views = cache.store, defaultdict[Kind, dict[str, Any]](dict)
    for kind, name in sorted(cache.groups.group(namespace, keys)[1], key=lambda member: member[1]):
        views[kind][name] = store.get(kind, namespace, name)
    named = (
        one.spec.source.volume.claim_name for one in views[Kind.IMPORT].values() if one.spec.source.volume
    )
    callers = views[Kind.CALLER].values()
    every = {
        kind: list(store.views(kind, namespace)) if callers else [] for kind in (Kind.DEPLOYMENT, Kind.ROUTE)
    }
    routed = {
        key
        for route in (*views[Kind.ROUTE].values(), *every[Kind.ROUTE])
        for key in routed_deployments(route)
    }
    deployments = views[Kind.DEPLOYMENT].values()
    home = store.get(Kind.NAMESPACE, CLUSTER_SCOPE, namespace)
    gateway = settings.gateway if home and home.on_gateway else None
    return ClusterState(
        namespace=namespace,
        now=datetime.now(UTC),
        imports=views[Kind.IMPORT],
        deployments=views[Kind.DEPLOYMENT],
        routes=views[Kind.ROUTE],
        routed={key: view for key in routed if (view := store.get(Kind.DEPLOYMENT, *key))},
        callers=views[Kind.CALLER],
        callable=every[Kind.DEPLOYMENT] + every[Kind.ROUTE],
        claimants={
            credential: cache.callers.claimants(namespace, credential)
            for one in callers
            for credential in one.spec.credentials
        },
        records=[one.record for one in usage_records(store, settings)] if callers else (),
        has_callers=any(store.views(Kind.CALLER, namespace)),
        signing_keys=cache.measurements.signing_keys,
        last_used=cache.measurements.last_used,
        jobs=views[Kind.JOB],
        claims=views[Kind.CLAIM],
        source_claims={name: view for name in named if (view := store.get(Kind.CLAIM, namespace, name))},
        workloads=_joined(views[Kind.WORKLOAD]),
        services=views[Kind.SERVICE],
        pods=list(views[Kind.POD].values()),
        warnings=list(views[Kind.WARNING].values()),
        progress=cache.measurements.progress,
        nodes=with_pool_settings(
            list(store.views(Kind.NODE, CLUSTER_SCOPE)), settings.gpu_pools, settings.gpu_resource
        ),
        pool_nodes=[pool.new_node(settings.gpu_resource) for pool in settings.gpu_pools],
        slices=views[Kind.SLICE],
        budgets=views[Kind.BUDGET],
        policies={one.id.name: one for one in store.views(Kind.POLICY, namespace)},
        pod_settings=views[Kind.SETTINGS],
        claim_templates=views[Kind.CLAIM_TEMPLATE],
        device_slices=list(store.views(Kind.DEVICE_SLICE, CLUSTER_SCOPE)),
        revisions=views[Kind.REVISION],
        contexts=cache.measurements.contexts,
        gpu_problems=cache.measurements.gpu_problems,
        namespace_terminating=bool(home and home.terminating),
        scales=cache.measurements.scales,
        waits=cache.measurements.waits,
        resize_refusals=cache.measurements.resize_refusals,
        standby=cache.measurements.standby,
        preemptions=cache.measurements.preemptions,
        key_reports=cache.measurements.key_reports,
        served_reports=cache.measurements.served_reports,
        tallies=cache.measurements.tallies,
        wake_ports={
            one.metadata.uid: cache.wake_ports.of(one.metadata.uid)
            for one in deployments
            if _has_wake_port(one, views[Kind.WORKLOAD].values())
        },
        may_free_quota=any(one.quota_refusal for one in views[Kind.WORKLOAD].values())
        and any(one.spec.can_sleep for one in store.views(Kind.DEPLOYMENT, namespace)),
        name_holders={
            name: route for name in views[Kind.DEPLOYMENT] if (route := cache.routes.holder(namespace, name))
        },
        ejected=cache.measurements.ejected,
        gateway_url=f"{gateway.url}/{namespace}/v1" if gateway else None,
        gateways=sorted(one.address for one in gateway_pods(store, settings) if one.ready),
    )
