from datetime import datetime

from modelyard.resources.envelope import Condition
from modelyard.resources.manifest import AnyKind
from modelyard.resources.reasons import Phase
from modelyard_operator.plan.result import ReadyCondition

LONGEST_MESSAGE = 1024


def new_condition(
    resource: AnyKind, type_: str, holds: bool, reason: str, message: str, now: datetime
) -> Condition:
    before = resource.status.condition(type_) if resource.status else None
    unchanged = before if before and before.status == str(holds) else None
    return Condition(
        type=type_,
        status="True" if holds else "False",
        reason=str(reason),
        message=message[:LONGEST_MESSAGE],
        observed_generation=resource.metadata.generation,
        last_transition_time=unchanged.last_transition_time if unchanged else now.replace(microsecond=0),
    )


def conditions(
    resource: AnyKind, condition: ReadyCondition, now: datetime, *others: Condition
) -> list[Condition]:
    """Adds Stalled on a failure, so that Flux and `helm --wait` report it instead of timing out."""
    phase, words = condition.reason.phase, (condition.reason, condition.message)
    stalled = [new_condition(resource, "Stalled", True, *words, now)] if phase is Phase.FAILED else []
    return [new_condition(resource, "Ready", phase is Phase.READY, *words, now), *others, *stalled]
