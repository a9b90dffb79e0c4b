"""What the operator learns from pods themselves, and whom it has to ask."""

from modelyard import ModelDeployment
from modelyard._internal.launch import Progress
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.pods import Pod


class Measurements:
    def __init__(self) -> None:
        # By the pod's uid.
        self.downloads: dict[str, tuple[str, Pod]] = {}
        self.progress: dict[str, Progress] = {}
        # Why a ready pod cannot use its GPU. Empty if it can, and None if it gave no answer.
        self.gpu_problems: dict[str, str | None] = {}
        # By uid. The autoscaler looks every 2 s, and so must not search all deployments.
        self.autoscaled: dict[str, ModelDeployment] = {}
        self.scales: dict[str, tuple[int | None, int]] = {}

    def update(self, change: Change) -> None:
        before, now = change.before, change.after
        if isinstance(before, ModelDeployment):
            self.autoscaled.pop(before.metadata.uid or "", None)
        if isinstance(now, ModelDeployment) and now.spec.autoscaling:
            self.autoscaled[now.metadata.uid or ""] = now
        if isinstance(before, Pod) and not (now and now.ready and now.serves_at):
            self.gpu_problems.pop(before.id.uid, None)
        if isinstance(now, Pod) and now.progress_at:
            self.downloads[now.id.uid] = change.namespace, now
        elif isinstance(before, Pod):
            self.downloads.pop(before.id.uid, None)
            self.progress.pop(before.id.uid, None)
