from datetime import datetime

from modelyard import ModelDeployment, ModelImport
from modelyard.resources.envelope import Condition
from modelyard_operator.plan.outcome import Verdict

LONGEST_MESSAGE = 1024


def condition(
    resource: ModelImport | ModelDeployment, type_: str, holds: bool, verdict: Verdict, now: datetime
) -> Condition:
    before = resource.status.condition(type_) if resource.status else None
    unchanged = before if before and before.status == str(holds) else None
    return Condition(
        type=type_,
        status="True" if holds else "False",
        reason=verdict.reason.value,
        message=verdict.message[:LONGEST_MESSAGE],
        observed_generation=resource.metadata.generation,
        last_transition_time=unchanged.last_transition_time if unchanged else now.replace(microsecond=0),
    )
