"""The Events on our resources."""

from typing import NamedTuple

import kopf

from modelyard.resources.changes import describe_changes, joined
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.revisions import revision_fields
from modelyard.resources.schema import Json
from modelyard_operator.cache.snapshot import snapshot
from modelyard_operator.runtime.controller import Controller

# kopf cuts the middle out of a longer message.
LONGEST_EVENT = 1024
BUDGET_EVENTS = {
    80: ("BudgetLow", "80% of the budget is spent."),
    100: ("BudgetSpent", "The budget is spent, and requests are refused until it renews."),
}
ORDINARY_WAITS = {Reason.IMPORT_MISSING, Reason.WAITING_FOR_IMPORT, Reason.NO_TARGET_ANSWERS}
WARNINGS = {
    reason
    for reason in Reason
    if reason is Reason.HUB_UNREACHABLE
    or (reason.phase in (Phase.FAILED, Phase.PENDING) and reason not in ORDINARY_WAITS)
}


def is_same_state(before: str | None, reason: str) -> bool:
    """A model may go on standby and wake every second, which is too often for Events."""
    return before == reason or {before, reason} == {Reason.SERVING, Reason.STANDBY}


def post_ready(body: kopf.Body, ready: Json) -> None:
    post = kopf.warn if ready["reason"] in WARNINGS else kopf.info
    post(body, reason=ready["reason"], message=ready["message"])


class Announcement(NamedTuple):
    type: str
    reason: str
    message: str
    # Distinguishes two announcements that have the same message.
    time: str = ""


def announcements(body: kopf.Body) -> frozenset[Announcement]:
    """The Events that a resource's status calls for, apart from those for the Ready condition."""
    found = [
        Announcement("Warning", "TargetEjected", f"{name} is out of the split, since its errors stand out.")
        for name in body.status.get("ejectedTargets", [])
    ]
    if last := body.status.get("lastPreemption"):
        message = f"{' and '.join(last['victims'])} gave way to {last['preemptor']}."
        found.append(Announcement("Normal", "GaveWay", message, last["time"]))
    found += [
        Announcement("Warning", "KeyExpiring", f"The key {name} expires within 14 days.")
        for name in body.status.get("expiringKeys", [])
    ]
    found += [
        Announcement("Warning", *words)
        for at, words in BUDGET_EVENTS.items()
        if body.status.get("budgetPercent", 0) >= at
    ]
    return frozenset(found)


def _since_last_revision(body: kopf.Body, controller: Controller) -> list[str]:
    metadata = body["metadata"]
    cluster = snapshot(controller.cache, metadata["namespace"], [metadata["uid"]], controller.settings)
    if not (revisions := cluster.revisions_of(metadata["uid"])):
        return []
    changes = describe_changes(revisions[-1].spec, revision_fields(body["spec"]))
    return [f"{one} (since revision {revisions[-1].number})" for one in changes]


def post_change(body: kopf.Body, before: Json | None, controller: Controller) -> None:
    """Posts an Event for a changed spec. `before` is None if it changed while no operator ran."""
    changes = (
        describe_changes(before, dict(body["spec"])) if before else _since_last_revision(body, controller)
    )
    if changes or not before:
        message = joined(changes, LONGEST_EVENT) or "The spec changed while no operator ran."
        kopf.info(body, reason="Changed", message=message)
