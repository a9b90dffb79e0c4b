"""A ModelCaller's status: its bill, its budget, and what is wrong with its keys or models."""

from collections.abc import Iterator
from datetime import timedelta

from modelyard import ModelCaller, ModelDeployment, ModelRoute
from modelyard.resources.model_caller import Key, ModelCallerStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard_common.callers import bills
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.conditions import conditions
from modelyard_operator.plan.result import Plan, ReadyCondition
from modelyard_operator.settings import Settings

NO_CALLERS = "The namespace has no ModelCaller, so everyone is refused. Make one with: modelyard key create"
EXPIRY_NOTICE = timedelta(days=14)


def _shared_credentials(caller: ModelCaller, cluster: ClusterState) -> Iterator[ReadyCondition]:
    """Both callers hear of it. For the one that keeps the credential, that is only a note."""
    for credential, name in caller.spec.credentials.items():
        first, *later = cluster.claimants[credential]
        what = name if name == credential else f"The key {name}"
        is_first = first.metadata.uid == caller.metadata.uid
        if later and is_first:
            yield ReadyCondition(
                Reason.ACTIVE, f"{what} is also in the ModelCaller {later[0].metadata.name}."
            )
        elif later:
            # A group or a ServiceAccount may be in several callers that have different models.
            reason = Reason.ACTIVE if name == credential else Reason.KEY_TAKEN
            cause = f"{what} is also in the older ModelCaller {first.metadata.name}, which is charged for it."
            yield ReadyCondition(reason, cause + " Remove it from one." * (reason is Reason.KEY_TAKEN))


def _deployments_of(resource: ModelDeployment | ModelRoute, cluster: ClusterState) -> list[ModelDeployment]:
    if isinstance(resource, ModelDeployment):
        return [resource]
    targets = (*resource.spec.targets, *resource.spec.fallback_targets)
    found = (cluster.routed.get((one.namespace or cluster.namespace, one.deployment)) for one in targets)
    return list(filter(None, found))


def _about_models(caller: ModelCaller, cluster: ClusterState) -> Iterator[ReadyCondition]:
    spec, unpriced = caller.spec, []
    if missing := sorted(set(spec.models or ()) - {one.metadata.name for one in cluster.callable}):
        cause = f"No ModelDeployment or ModelRoute is called {', '.join(missing)}."
        for route in (one for one in cluster.callable if isinstance(one, ModelRoute)):
            if set(missing) & set(route.spec.aliases or ()):
                cause += f" List the route {route.metadata.name} in place of its alias."
        yield ReadyCondition.with_fix(Reason.MODEL_MISSING, cause)
    for resource in (one for one in cluster.callable if spec.may_call(one.metadata.name)):
        deployments = _deployments_of(resource, cluster)
        if not (resource.spec.require_caller or any(one.spec.require_caller for one in deployments)):
            if spec.models:
                cause = (
                    f"{resource.metadata.name} has no requireCaller, so its use is not limited or charged."
                )
                yield ReadyCondition(Reason.ACTIVE, cause)
        elif resource.spec.price is None:
            unpriced += [one.metadata.name for one in deployments if one.spec.price is None]
    if unpriced and spec.budget and spec.budget.cost is not None:
        yield ReadyCondition.with_fix(
            Reason.PRICE_MISSING, f"No price is set for {', '.join(sorted(set(unpriced)))}."
        )


def _expiring(caller: ModelCaller, cluster: ClusterState) -> list[Key]:
    return [
        one for one in caller.spec.keys or () if one.expires and one.expires <= cluster.now + EXPIRY_NOTICE
    ]


def _summary(caller: ModelCaller, percent: int | None, cluster: ClusterState) -> Iterator[str]:
    spec = caller.spec
    kinds = {"key": spec.keys, "ServiceAccount": spec.service_accounts, "group": spec.groups}
    counts = [f"{len(own)} {kind}{'s' * (len(own) > 1)}" for kind, own in kinds.items() if own]
    yield f"It has {', '.join(counts)}." if counts else "It has no key, ServiceAccount or group yet."
    if spec.budget and percent is not None:
        renewal = f" Its requests are refused until {bills.renewal_of(spec.budget, cluster.now):%F} UTC."
        yield f"{percent}% of this {spec.budget.period}'s budget is spent." + renewal * (percent >= 100)
    for key in _expiring(caller, cluster):
        assert key.expires
        verb = "expires" if key.expires > cluster.now else "expired"
        yield f"The key {key.name} {verb} at {key.expires.isoformat()}."


def _plan_caller(caller: ModelCaller, cluster: ClusterState, settings: Settings) -> Plan:
    budget, now, percent = caller.spec.budget, cluster.now, None
    usage = bills.with_records(
        caller.status or ModelCallerStatus(), caller.metadata.uid or "", cluster.records, now
    )
    deadlines = [
        at
        for key in caller.spec.keys or ()
        if key.expires and key.expires > now
        for at in (key.expires - EXPIRY_NOTICE, key.expires)
    ]
    if budget:
        months = bills.rows_of((usage["months"] or [])[-2:])
        percent = bills.percent_of(
            budget, *bills.spent_in(bills.period_of(budget, now), months, usage["last_day"])
        )
        deadlines.append(bills.renewal_of(budget, now))
    problems = [] if cluster.gateway_url else [ReadyCondition.with_fix(Reason.NOT_ON_GATEWAY)]
    problems += [*_shared_credentials(caller, cluster), *_about_models(caller, cluster)]
    if caller.spec.groups and settings.gateway and not settings.gateway.has_oidc:
        problems.append(
            ReadyCondition(Reason.ACTIVE, "No token can match its groups until the chart has oidc.issuer.")
        )
    problems.append(ReadyCondition(Reason.ACTIVE, " ".join(_summary(caller, percent, cluster))))
    problems.sort(key=lambda one: (Phase.FAILED, Phase.PENDING, Phase.READY).index(one.reason.phase))
    condition = ReadyCondition(problems[0].reason, " ".join(one.message for one in problems))
    status = ModelCallerStatus(
        observed_generation=caller.metadata.generation,
        phase=condition.reason.phase,
        conditions=conditions(caller, condition, now),
        gateway_url=cluster.gateway_url,
        budget_percent=percent,
        expiring_keys=[one.name for one in _expiring(caller, cluster) if one.expires and one.expires > now]
        or None,
        **usage,
    )
    return Plan(statuses=[(caller, status)], deadlines=deadlines)


def plan_callers(cluster: ClusterState, settings: Settings) -> Plan:
    return Plan.of(_plan_caller(one, cluster, settings) for one in cluster.callers.values())
