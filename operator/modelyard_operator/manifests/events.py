"""The Event that announces a new reason of the Ready condition."""

from datetime import datetime

from modelyard.resources.envelope import Condition, Resource
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.schema import Json
from modelyard_operator.manifests.envelope import reference
from modelyard_operator.manifests.names import derived_name
from modelyard_operator.observed.labels import MANAGER

STUCK = {Reason.UNSCHEDULABLE, Reason.CLAIM_NOT_BOUND, Reason.HUB_UNREACHABLE}


def event(resource: Resource, ready: Condition, now: datetime) -> Json:
    reason = Reason(ready.reason)
    return {
        "metadata": {"generateName": derived_name(resource.metadata.name, "")},
        "involvedObject": {**reference(resource), "namespace": resource.metadata.namespace},
        "type": "Warning" if reason.phase is Phase.FAILED or reason in STUCK else "Normal",
        "reason": ready.reason,
        "message": ready.message,
        "source": {"component": MANAGER},
        "count": 1,
        "firstTimestamp": now.isoformat(),
        "lastTimestamp": now.isoformat(),
    }
