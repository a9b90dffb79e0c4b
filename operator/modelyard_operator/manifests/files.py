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
    def can_be_copied(self) -> bool:
        """Whether only one node can mount it, and it is a download. A user's folder may hold anything."""
        return self.one_node and not self.model.spec.source.volume

    @property
    def volume(self) -> tuple[str, str]:
        return ("claim", self.claim) if self.claim else ("import", self.model.metadata.name)

    def as_adapter(self, name: str) -> AdapterVersion:
        metadata, source = self.model.metadata, self.model.spec.source
        id_ = digest(name, metadata.uid, source.address, self.facts.revision, self.claim, self.path)
        return AdapterVersion(id=id_, name=name, model=metadata.name, claim=self.claim, path=self.path)


class PodFiles:
    """The volumes and init containers that give a pod the files of a model and of its adapters."""

    def __init__(self, imported: Sequence[Imported], *, copies: bool = False) -> None:
        """With `copies`, the pod copies what it can of the volumes that would hold it to one node."""
        self.imported = imported
        self.copied = {one.claim: one for one in imported if copies and one.claim and one.can_be_copied}
        # One mount per volume, since the kubelet cannot start a pod that lists a PVC twice.
        self._by_volume = {one.volume: one for one in imported}
        self._paths = {
            volume: f"/mnt/adapter-{number - 1}" if number else pods.MOUNT
            for number, volume in enumerate(self._by_volume)
        }
        self.one_node_claim = next(
            (one.claim for one in imported if one.one_node and one.claim not in self.copied), None
        )
        self.bytes_on_node = sum(
            one.facts.total_bytes
            for one in self._by_volume.values()
            if one.per_pod or one.claim in self.copied
        )

    def folder(self, one: Imported) -> str:
        return pods.on_volume(one.path, self._paths[one.volume])

    def _mount(self, one: Imported) -> Mount:
        path = self._paths[one.volume]
        if one.claim and one.claim not in self.copied:
            return pods.claim_mount(one.claim, path)
        return Mount(path, {"emptyDir": {}})

    def mounts(self) -> list[Mount]:
        return [self._mount(one) for one in self._by_volume.values() if one.claim or one.per_pod]

    def copiers(self, served: Mount, settings: Settings) -> list[Container]:
        return [
            importers.copier(
                claim, self.folder(one), replace(self._mount(one), writable=True), served, settings
            )
            for claim, one in self.copied.items()
        ]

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
