"""The Event that announces a new reason of the Ready condition."""

from datetime import datetime

from modelyard.labels import MANAGER
from modelyard.resources.envelope import Condition, Resource
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.schema import Json
from modelyard_operator.manifests.envelope import reference
from modelyard_operator.manifests.names import derived_name

ORDINARY_WAITS = {Reason.IMPORT_MISSING, Reason.WAITING_FOR_IMPORT}


def event(resource: Resource, ready: Condition, now: datetime) -> Json:
    reason = Reason(ready.reason)
    is_trouble = reason.phase in (Phase.FAILED, Phase.PENDING) or reason is Reason.HUB_UNREACHABLE
    return {
        "metadata": {"generateName": derived_name(resource.metadata.name, "")},
        "involvedObject": {**reference(resource), "namespace": resource.metadata.namespace},
        "type": "Warning" if is_trouble and reason not in ORDINARY_WAITS else "Normal",
        "reason": ready.reason,
        "message": ready.message,
        "source": {"component": MANAGER},
        "count": 1,
        "firstTimestamp": now.isoformat(),
        "lastTimestamp": now.isoformat(),
    }
