"""Says what to change when a ResourceQuota, a LimitRange or a policy refuses an object."""

import re
from collections.abc import Mapping
from typing import Literal

from modelyard.resources.reasons import Reason
from modelyard_operator.observed.quotas import QuotaRefusal
from modelyard_operator.plan.result import ReadyCondition

# What was refused: a model's pod, an import's pod, or another object.
Refused = Literal["server", "importer", "other"]

MEMORY, CPU = ("memory", "requests.memory", "limits.memory"), ("cpu", "requests.cpu")
# Maps a quota's resource name to the setting that decides how much of that resource is requested.
SETTINGS: Mapping[Refused, Mapping[str, str]] = {
    "server": {
        **dict.fromkeys(MEMORY, "requirements.memory"),
        **dict.fromkeys(CPU, "requirements.cpu"),
        "limits.cpu": "requirements.cpuLimit",
        "gpu": "requirements.gpus",
    },
    "importer": {
        **dict.fromkeys(MEMORY, "the chart's importer.memory"),
        "limits.cpu": "requirements.cpuLimit",
    },
    "other": {"requests.storage": "storage.size"},
}
# Matches a missing CPU limit under a quota or a LimitRange, and a default limit below the request.
NO_CPU_LIMIT = re.compile(
    r"must specify .*limits\.cpu|maximum cpu usage .* No limit is specified|less than or equal to cpu limit"
)
OUT_OF_RANGE = re.compile(r"m(?:ax|in)imum memory usage per")


def _over_quota(words: str, refused: Refused) -> str:
    lacking = found.requested if (found := QuotaRefusal.parse(words)) else {}
    # The part before the slash is a StorageClass or a GPU vendor.
    names = (SETTINGS[refused].get(resource.rpartition("/")[2]) for resource in lacking)
    lower = [*(["replicas"] if refused == "server" else []), *dict.fromkeys(filter(None, names))]
    cause = f"The namespace's ResourceQuota has no room{' for the import' * (refused == 'importer')}."
    return f"{cause} Raise it, or {'lower ' + ' or '.join(lower) if lower else 'free some of it'}."


def refusal(words: str, refused: Refused = "server") -> ReadyCondition:
    """Turns the API server's message, `words`, into a condition that says what to change."""
    if "exceeded quota" in words:
        return ReadyCondition(Reason.QUOTA_EXCEEDED, f"{_over_quota(words, refused)} {words}")
    advice = Reason.REJECTED.meaning
    if NO_CPU_LIMIT.search(words):
        advice = "The namespace's ResourceQuota or LimitRange wants a CPU limit. Set requirements.cpuLimit."
    elif OUT_OF_RANGE.search(words) and (setting := SETTINGS[refused].get("memory")):
        advice = f"The namespace's LimitRange does not allow that amount of memory. Change {setting}."
    return ReadyCondition(Reason.REJECTED, f"{advice} {words}")
