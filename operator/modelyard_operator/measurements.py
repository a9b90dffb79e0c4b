"""What the operator learns from pods themselves, and whom it has to ask."""

from collections.abc import Callable

from modelyard import ModelDeployment
from modelyard.launch import Progress
from modelyard_operator.observed.pods import Pod


class Measurements:
    def __init__(self, on_change: Callable[[str, list[str], bool], None]) -> None:
        self._on_change = on_change
        # By the pod's uid.
        self.downloads: dict[str, tuple[str, Pod]] = {}
        self.progress: dict[str, Progress] = {}
        # By uid. The autoscaler looks every 2 s, and so must not search all deployments.
        self.autoscaled: dict[str, ModelDeployment] = {}
        self.scales: dict[str, tuple[int | None, int]] = {}

    def follow(self, namespace: str, before: object, now: object) -> None:
        """Takes each change of an object's view."""
        if isinstance(before, ModelDeployment):
            self.autoscaled.pop(before.metadata.uid or "", None)
        if isinstance(now, ModelDeployment) and now.spec.autoscaling:
            self.autoscaled[now.metadata.uid or ""] = now
        if isinstance(now, Pod) and now.progress_at:
            self.downloads[now.id.uid] = namespace, now
        elif isinstance(before, Pod):
            self.downloads.pop(before.id.uid, None)
            self.progress.pop(before.id.uid, None)

    def observe_progress(self, uid: str, progress: Progress) -> None:
        if uid in self.downloads and self.progress.get(uid) != progress:
            self.progress[uid] = progress
            self._on_change(self.downloads[uid][0], [uid], False)

    def observe_scale(self, deployment: ModelDeployment, replicas: int) -> None:
        metadata, scale = deployment.metadata, (deployment.metadata.generation, replicas)
        if metadata.uid and metadata.namespace and self.scales.get(metadata.uid) != scale:
            self.scales[metadata.uid] = scale
            self._on_change(metadata.namespace, [metadata.uid], False)
