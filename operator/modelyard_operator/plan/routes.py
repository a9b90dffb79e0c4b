"""Gives each ModelRoute its names, and says in its status how its targets are doing."""

from collections.abc import Iterator, Mapping

from modelyard import ModelDeployment, ModelRoute
from modelyard.resources.model_route import ModelRouteStatus, Target
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.conditions import conditions
from modelyard_operator.plan.result import Plan, Verdict


def _wanted_names(route: ModelRoute) -> list[str]:
    return list(dict.fromkeys([route.metadata.name, *(route.spec.aliases or ())]))


def _owners(cluster: ClusterState) -> dict[str, str]:
    """The route for each name: the one that is called so, else the one that has it, else the oldest."""
    routes = sorted(
        cluster.routes.values(),
        key=lambda one: (one.metadata.creation_timestamp or cluster.now, one.metadata.name),
    )
    owners = {name: name for name in cluster.routes}
    for only_held in (True, False):
        for route in routes:
            held = (route.status and route.status.names) or ()
            for name in _wanted_names(route):
                if name in held or not only_held:
                    owners.setdefault(name, route.metadata.name)
    return owners


def _taken(name: str, route: ModelRoute, owners: Mapping[str, str], cluster: ClusterState) -> str | None:
    """By whom."""
    deployment, colon, adapter = name.partition(":")
    found = cluster.routed.get((cluster.namespace, deployment))
    if found and (not colon or _has_adapter(found, adapter)):
        return f"the ModelDeployment {deployment}"
    return None if owners[name] == route.metadata.name else f"the ModelRoute {owners[name]}"


def _has_adapter(deployment: ModelDeployment, name: str) -> bool:
    return any(one.name == name for one in deployment.spec.adapters or ())


def _resolve(target: Target, route: ModelRoute, cluster: ClusterState) -> ModelDeployment | Verdict:
    namespace = target.namespace or cluster.namespace
    found = cluster.routed.get((namespace, target.deployment))
    if namespace != cluster.namespace and not (found and found.spec.allows(cluster.namespace)):
        # One message for both, so that a route cannot be used to list another namespace.
        cause = f"{target.id} does not exist, or its allowedNamespaces does not list {cluster.namespace}."
        return Verdict(Reason.TARGET_MISSING, cause)
    if found is None and target.deployment in cluster.routes:
        what = "this route itself" if target.deployment == route.metadata.name else "a ModelRoute"
        return Verdict(Reason.UNSUPPORTED_CONFIG, f"{target.id} is {what}. Name ModelDeployments only.")
    if found is None:
        return Verdict.with_fix(Reason.TARGET_MISSING, f"No ModelDeployment is called {target.id}.")
    if target.adapter and not _has_adapter(found, target.adapter):
        return Verdict(Reason.TARGET_MISSING, f"{target.deployment} has no adapter {target.adapter}.")
    if found.status and found.status.phase and not found.status.gateway_url:
        return Verdict(Reason.NOT_ON_GATEWAY, f"The namespace of {target.id} is not on the gateway.")
    return found


def _trouble(deployment: ModelDeployment) -> str | None:
    """The reason for which it cannot answer."""
    available = deployment.status.condition("Available") if deployment.status else None
    return Phase.PENDING if available is None else None if available.status == "True" else available.reason


def _notes(found: Mapping[str, ModelDeployment], ejected: list[str]) -> Iterator[str]:
    for name in ejected:
        yield f"{name} is out of the split, since its errors stand out. It is tried again from time to time."
    for name, deployment in found.items():
        if reason := _trouble(deployment):
            yield f"{name} cannot answer: {reason}."


def _split(route: ModelRoute) -> str:
    total = sum(one.weight for one in route.spec.targets)
    shares = ", ".join(f"{one.id} ({100 * one.weight / total:.3g}%)" for one in route.spec.targets)
    fallbacks = f", and falling back on {', '.join(route.spec.fallbacks)}" if route.spec.fallbacks else ""
    return f"Routing to {shares}{fallbacks}."


def _status(route: ModelRoute, owners: Mapping[str, str], cluster: ClusterState) -> ModelRouteStatus:
    targets = (*route.spec.targets, *route.spec.fallback_targets)
    resolved = {one.id: _resolve(one, route, cluster) for one in targets}
    found = {name: one for name, one in resolved.items() if isinstance(one, ModelDeployment)}
    takers = {name: _taken(name, route, owners, cluster) for name in _wanted_names(route)}
    tasks = {name: one.status.task for name, one in found.items() if one.status and one.status.task}
    reported = cluster.ejected.get(route.metadata.uid or "", ())
    ejected = [one.id for one in route.spec.targets if one.id in reported]
    problems = [] if cluster.gateway_url else [Verdict.with_fix(Reason.NOT_ON_GATEWAY)]
    problems += [
        Verdict(Reason.NAME_TAKEN, f"The name {name} belongs to {taker}. Change one of the two.")
        for name, taker in takers.items()
        if taker
    ]
    if len(set(tasks.values())) > 1:
        listed = ", ".join(f"{name} is {task}" for name, task in tasks.items())
        problems.append(Verdict(Reason.UNSUPPORTED_CONFIG, f"A route's models need one task, and {listed}."))
    problems += [one for one in resolved.values() if isinstance(one, Verdict)]
    in_use = {one.id for one in targets if one.weight}
    answers = any(name in in_use and not _trouble(one) for name, one in found.items())
    working = (
        Verdict(Reason.ROUTING, _split(route)) if answers else Verdict.with_fix(Reason.NO_TARGET_ANSWERS)
    )
    first = min(problems, key=lambda one: one.reason.phase is not Phase.FAILED, default=working)
    others = (one.message for one in problems if one is not first)
    verdict = Verdict(first.reason, " ".join([first.message, *others, *_notes(found, ejected)]))
    base = cluster.gateway_url and cluster.gateway_url.removesuffix("/v1")
    return ModelRouteStatus(
        observed_generation=route.metadata.generation,
        phase=verdict.reason.phase,
        conditions=conditions(route, verdict, cluster.now),
        url=base and f"{base}/routes/{route.metadata.name}",
        gateway_url=cluster.gateway_url,
        task=next(iter(tasks.values()), None),
        names=[name for name, taker in takers.items() if not taker] or None,
        ejected_targets=ejected or None,
    )


def plan_routes(cluster: ClusterState) -> Plan:
    owners = _owners(cluster)
    return Plan(statuses=[(one, _status(one, owners, cluster)) for one in cluster.routes.values()])
