"""How a model's files reach a serving pod."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from modelyard import ModelImport
from modelyard.resources.model_import import ModelFacts
from modelyard_common.labels import MANAGER
from modelyard_common.served import AdapterVersion
from modelyard_operator.manifests import importers, pods
from modelyard_operator.manifests.names import digest
from modelyard_operator.manifests.pods import Container, Mount
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class Imported:
    """A model that pods can load."""

    model: ModelImport
    facts: ModelFacts
    # The model's PVC. None for a hosted model, and for a model that each pod fetches itself.
    claim: str | None = None
    # The model's folder on its volume.
    path: str = ""
    one_node: bool = False

    @property
    def per_pod(self) -> bool:
        return bool(self.model.spec.storage and self.model.spec.storage.per_pod)

    @property
    def volume(self) -> tuple[str, str]:
        return ("claim", self.claim) if self.claim else ("import", self.model.metadata.name)

    def as_adapter(self, name: str) -> AdapterVersion:
        metadata, source = self.model.metadata, self.model.spec.source
        id_ = digest(name, metadata.uid, source.address, self.facts.revision, self.claim, self.path)
        return AdapterVersion(id=id_, name=name, model=metadata.name, claim=self.claim, path=self.path)


class PodFiles:
    """The volumes and init containers that give a pod the files of a model and of its adapters."""

    def __init__(self, imported: Sequence[Imported]) -> None:
        self.imported = imported
        # One mount per volume, since the kubelet cannot start a pod that lists a PVC twice.
        self._by_volume = {one.volume: one for one in imported}
        self._paths = {
            volume: f"/mnt/adapter-{number - 1}" if number else pods.MOUNT
            for number, volume in enumerate(self._by_volume)
        }
        self.one_node_claim = next((one.claim for one in imported if one.one_node), None)
        self.bytes_on_node = sum(one.facts.total_bytes for one in self._by_volume.values() if one.per_pod)

    def folder(self, one: Imported) -> str:
        return pods.on_volume(one.path, self._paths[one.volume])

    def _mount(self, one: Imported) -> Mount:
        path = self._paths[one.volume]
        return pods.claim_mount(one.claim, path) if one.claim else Mount(path, {"emptyDir": {}})

    def mounts(self) -> list[Mount]:
        return [self._mount(one) for one in self._by_volume.values() if one.claim or one.per_pod]

    def fetchers(self, settings: Settings) -> list[Container]:
        return [
            replace(
                importers.downloader(
                    one.model, one.facts, replace(self._mount(one), writable=True), settings
                ),
                name=f"{MANAGER}-fetch-{self._mount(one).name}",
            )
            for one in self._by_volume.values()
            if one.per_pod
        ]
