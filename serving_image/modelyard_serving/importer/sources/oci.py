"""A model in an OCI registry, pinned to one digest: a ModelPack or ORAS artifact, or an image."""

import posixpath
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import OciSource
from modelyard.validation import describe_problems
from modelyard_serving.importer.sources import checksums
from modelyard_serving.importer.sources.registry import DIGEST, Repository
from modelyard_serving.importer.sources.remote import Remote
from modelyard_serving.importer.sources.tar_layers import Member, TarLayer
from modelyard_serving.importer.sources.transfer import RemoteFile

FILE_NAMES = ("org.cncf.model.filepath", "org.opencontainers.image.title")
ORAS_FOLDER = "io.deis.oras.content.unpack"
MODELPACK_ARCHIVES = (".tar", ".tar+gzip", ".tar+zstd")
WHITEOUT, OPAQUE = ".wh.", ".wh..wh..opq"
MOST_LINKS = 8
# These stand above the folders that have the weights.
INDEXES = ("model_index.json", "config_sentence_transformers.json")
CONFIGS, WEIGHTS = ("config.json", "adapter_config.json"), (".safetensors", ".bin", ".gguf")


class _Descriptor(BaseModel):
    media_type: str = Field(default="", alias="mediaType")
    digest: Annotated[str, Field(pattern=f"^{DIGEST.pattern}$")]
    size: int = Field(ge=0)
    annotations: dict[str, str] = {}
    platform: dict[str, object] = {}

    @property
    def file_name(self) -> str | None:
        """None for an archive. ORAS gives a plain file the media type of a tar."""
        is_modelpack_archive = ".model." in self.media_type and self.media_type.endswith(MODELPACK_ARCHIVES)
        if is_modelpack_archive or self.annotations.get(ORAS_FOLDER) == "true":
            return None
        return next(filter(None, map(self.annotations.get, FILE_NAMES)), None)


class _Manifest(BaseModel):
    layers: list[_Descriptor] = []
    # Those of an index.
    manifests: list[_Descriptor] = []


def _model_folder(names: list[str]) -> str:
    """The topmost that has a model. An image has its system's files beside it."""
    with_weights = {posixpath.dirname(name) for name in names if name.endswith(WEIGHTS)}
    folders = [
        folder
        for folder, file in map(posixpath.split, names)
        if file in INDEXES or (file in CONFIGS and folder in with_weights)
    ]
    folder = min(folders, key=lambda one: (one.count("/") if one else -1, one), default="")
    return f"{folder}/" if folder else ""


class OciImage(Remote):
    def __init__(self, source: OciSource, login: tuple[str, str] | None, digest: str | None) -> None:
        self._repository, self._image = Repository(source, login), source.image
        self.revision, manifest = self._manifest(digest or self._repository.reference.version)
        if manifest.manifests:
            # The files are the same on every platform. An attestation has an unknown one.
            chosen = min(manifest.manifests, key=lambda one: one.platform.get("os") == "unknown")
            manifest = self._manifest(chosen.digest)[1]
        # By path. A text is where a link leads.
        self._tree: dict[str, RemoteFile | str] = {}
        for layer in manifest.layers:
            self._add(layer)
        found = {path: file for path in self._tree if (file := self._resolve(path))}
        folder = _model_folder(list(found))
        self._found = {
            path.removeprefix(folder): one for path, one in found.items() if path.startswith(folder)
        }
        super().__init__(f"The image {source.image}", self._found)

    def _manifest(self, version: str) -> tuple[str, _Manifest]:
        digest, document = self._repository.manifest(version)
        try:
            return digest, _Manifest.model_validate(document)
        except ValidationError as error:
            message = f"The manifest of {self._image} is wrong: {describe_problems(error.errors())}"
            raise ModelError(Reason.UNSUPPORTED_MODEL, message) from None

    def _remove_under(self, folder: str) -> None:
        prefix = f"{folder}/" if folder else ""
        self._tree = {
            path: one for path, one in self._tree.items() if path != folder and not path.startswith(prefix)
        }

    def _add(self, layer: _Descriptor) -> None:
        check = checksums.plain("sha256", layer.digest.removeprefix("sha256:"))
        blob = RemoteFile(layer.digest, layer.size, check, partial(self._repository.blob, layer.digest))
        if name := layer.file_name:
            self._tree[posixpath.normpath(name)] = blob
        elif "tar" in layer.media_type:
            members = (archive := TarLayer(blob, layer.media_type)).members()
            for folder, name in (posixpath.split(one.name) for one in members):
                if name.startswith(WHITEOUT):
                    self._remove_under(
                        folder if name == OPAQUE else posixpath.join(folder, name.removeprefix(WHITEOUT))
                    )
            for one in (one for one in members if not posixpath.basename(one.name).startswith(WHITEOUT)):
                self._tree[one.name] = (
                    self._member(archive, one, layer.digest) if one.target is None else one.target
                )

    @staticmethod
    def _member(archive: TarLayer, member: Member, layer: str) -> RemoteFile:
        check, stream = checksums.plain("sha256", member.sha256), partial(archive.stream, member)
        return RemoteFile(member.name, member.size, check, stream, archive=layer, offset=member.offset)

    def _resolve(self, path: str) -> RemoteFile | None:
        """A link counts as the file of this image that it leads to, if any."""
        found: RemoteFile | str | None = path
        for _ in range(MOST_LINKS):
            found = self._tree.get(found) if isinstance(found, str) else found
        return found if isinstance(found, RemoteFile) else None

    def _describe(self, name: str) -> RemoteFile:
        return replace(self._found[name], name=name)
