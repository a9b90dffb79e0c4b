"""Gives each ModelRoute its names, and says in its status how its targets are doing."""

from collections.abc import Iterator, Mapping

from modelyard import ModelDeployment, ModelRoute
from modelyard.resources.model_route import ModelRouteStatus, Target, TargetStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.callers import NO_CALLERS
from modelyard_operator.plan.conditions import conditions
from modelyard_operator.plan.history import record_history
from modelyard_operator.plan.result import Plan, ReadyCondition


def _held_names(route: ModelRoute) -> list[str]:
    held = (route.status and route.status.names) or ()
    return [name for name in route.spec.wanted_names(route.metadata.name) if name in held]


def _deployment_called(name: str, cluster: ClusterState) -> str | None:
    deployment, colon, adapter = name.partition(":")
    found = cluster.routed.get((cluster.namespace, deployment))
    return deployment if found and (not colon or _has_adapter(found, adapter)) else None


def _owners(cluster: ClusterState) -> dict[str, str]:
    """The resource that has each name: the route that holds it, else a deployment, else the oldest route."""
    routes = sorted(
        cluster.routes.values(),
        key=lambda one: (one.metadata.creation_timestamp or cluster.now, one.metadata.name),
    )
    owners: dict[str, str] = {}
    for route in routes:
        for name in _held_names(route):
            owners.setdefault(name, _title(route))
    for route in routes:
        for name in route.spec.wanted_names(route.metadata.name):
            deployment = _deployment_called(name, cluster)
            owners.setdefault(name, f"the ModelDeployment {deployment}" if deployment else _title(route))
    return owners


def _title(route: ModelRoute) -> str:
    return f"the ModelRoute {route.metadata.name}"


def _has_adapter(deployment: ModelDeployment, name: str) -> bool:
    return name in deployment.spec.adapter_names


def _resolve(target: Target, route: ModelRoute, cluster: ClusterState) -> ModelDeployment | ReadyCondition:
    namespace = target.namespace or cluster.namespace
    found = cluster.routed.get((namespace, target.deployment))
    if namespace != cluster.namespace and not (found and found.spec.allows(cluster.namespace)):
        # One message covers both cases, so that a route cannot be used to list another namespace.
        cause = f"{target.id} does not exist, or its allowedNamespaces does not list {cluster.namespace}."
        return ReadyCondition(Reason.TARGET_MISSING, cause)
    if found is None and target.deployment in cluster.routes:
        what = "this route itself" if target.deployment == route.metadata.name else "a ModelRoute"
        return ReadyCondition(
            Reason.UNSUPPORTED_CONFIG, f"{target.id} is {what}. Name ModelDeployments only."
        )
    if found is None:
        return ReadyCondition.with_fix(Reason.TARGET_MISSING, f"No ModelDeployment is called {target.id}.")
    if target.adapter and not _has_adapter(found, target.adapter):
        return ReadyCondition(Reason.TARGET_MISSING, f"{target.deployment} has no adapter {target.adapter}.")
    if found.status and found.status.phase and not found.status.gateway_url:
        return ReadyCondition(Reason.NOT_ON_GATEWAY, f"The namespace of {target.id} is not on the gateway.")
    return found


def _trouble(target: str, deployment: ModelDeployment) -> str | None:
    """Why the target with that id cannot answer."""
    status, adapter = deployment.status, Target.parse(target).adapter
    if not (status and (available := status.condition("Available"))):
        return Phase.PENDING
    if available.status != "True":
        return available.reason
    served = (status.gateway and status.gateway.adapters) or ()
    return "its pods do not have that adapter yet" if adapter and adapter not in served else None


def _notes(found: Mapping[str, ModelDeployment], ejected: list[str]) -> Iterator[str]:
    for name in ejected:
        yield f"{name} is out of the split, since its errors stand out. It is tried again from time to time."
    for name, deployment in found.items():
        if reason := _trouble(name, deployment):
            yield f"{name} cannot answer: {reason}."


def _about_callers(route: ModelRoute, found: Mapping[str, ModelDeployment]) -> Iterator[str]:
    closed = {one.metadata.namespace or "" for one in found.values() if one.spec.require_caller}
    for namespace in sorted(closed - {route.metadata.namespace}):
        yield f"Only ModelCallers of {namespace} can call it."
    for name, one in found.items():
        if one.spec.api_key_secret_ref and closed and not route.spec.require_caller:
            yield f"{name} has apiKeySecretRef, so no ModelCaller reaches it."
        elif route.spec.require_caller and not (one.spec.require_caller or one.spec.api_key_secret_ref):
            yield f"{name} has no requireCaller, so it also answers directly, and knows no caller's priority."


def _split(route: ModelRoute) -> str:
    total = sum(one.weight for one in route.spec.targets)
    shares = ", ".join(f"{one.id} ({100 * one.weight / total:.3g}%)" for one in route.spec.targets)
    fallbacks = f", and falling back on {', '.join(route.spec.fallbacks)}" if route.spec.fallbacks else ""
    return f"Routing to {shares}{fallbacks}."


def _tallies(route: ModelRoute, cluster: ClusterState) -> list[TargetStatus] | None:
    metadata, status = route.metadata, route.status or ModelRouteStatus()
    stored = status.observed_generation, status.targets
    generation, targets = cluster.tallies.get(metadata.uid or "", stored)
    return targets if generation == metadata.generation else None


def _status(route: ModelRoute, owners: Mapping[str, str], cluster: ClusterState) -> ModelRouteStatus:
    targets = (*route.spec.targets, *route.spec.fallback_targets)
    resolved = {one.id: _resolve(one, route, cluster) for one in targets}
    found = {name: one for name, one in resolved.items() if isinstance(one, ModelDeployment)}
    takers = {
        name: None if owners[name] == _title(route) else owners[name]
        for name in route.spec.wanted_names(route.metadata.name)
    }
    tasks = {name: one.status.task for name, one in found.items() if one.status and one.status.task}
    reported = cluster.ejected.get(route.metadata.uid or "", ())
    ejected = [one.id for one in route.spec.targets if one.id in reported]
    problems = [] if cluster.gateway_url else [ReadyCondition.with_fix(Reason.NOT_ON_GATEWAY)]
    problems += [
        ReadyCondition(Reason.NAME_TAKEN, f"The name {name} belongs to {taker}. Change one of the two.")
        for name, taker in takers.items()
        if taker
    ]
    if len(set(tasks.values())) > 1:
        listed = ", ".join(f"{name} is {task}" for name, task in tasks.items())
        problems.append(
            ReadyCondition(Reason.UNSUPPORTED_CONFIG, f"A route's models need one task, and {listed}.")
        )
    problems += [one for one in resolved.values() if isinstance(one, ReadyCondition)]
    keyed = [name for name, one in found.items() if one.spec.api_key_secret_ref]
    if route.spec.require_caller and keyed:
        cause = f"{keyed[0]} has apiKeySecretRef, which no ModelCaller can open. Give it requireCaller."
        problems.append(ReadyCondition(Reason.UNSUPPORTED_CONFIG, cause))
    in_use = {one.id for one in targets if one.weight}
    answers = any(name in in_use and not _trouble(name, one) for name, one in found.items())
    working = (
        ReadyCondition(Reason.ROUTING, _split(route))
        if answers
        else ReadyCondition.with_fix(Reason.NO_TARGET_ANSWERS)
    )
    first = min(problems, key=lambda one: one.reason.phase is not Phase.FAILED, default=working)
    others = [one.message for one in problems if one is not first]
    others += [NO_CALLERS] if route.spec.require_caller and not cluster.has_callers else []
    others += _about_callers(route, found)
    condition = ReadyCondition(first.reason, " ".join([first.message, *others, *_notes(found, ejected)]))
    base = cluster.gateway_url and cluster.gateway_url.removesuffix("/v1")
    return ModelRouteStatus(
        observed_generation=route.metadata.generation,
        phase=condition.reason.phase,
        conditions=conditions(route, condition, cluster.now),
        url=base and f"{base}/routes/{route.metadata.name}",
        gateway_url=cluster.gateway_url,
        task=next(iter(tasks.values()), None),
        names=[name for name, taker in takers.items() if not taker] or None,
        ejected_targets=ejected or None,
        targets=_tallies(route, cluster),
    )


def plan_routes(cluster: ClusterState) -> Plan:
    owners = _owners(cluster)
    statuses = [(one, _status(one, owners, cluster)) for one in cluster.routes.values()]
    histories = (record_history(one, status.phase, cluster) for one, status in statuses)
    return Plan.of([Plan(statuses=statuses), *histories])
