"""A model in an OCI registry, pinned to one digest: a ModelPack or ORAS artifact, or an image."""

import posixpath
from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import OciSource
from modelyard.validation import describe_problems
from modelyard_serving.importer.sources import checksums
from modelyard_serving.importer.sources.image_tree import ImageTree
from modelyard_serving.importer.sources.registry import DIGEST, Repository
from modelyard_serving.importer.sources.remote import Remote
from modelyard_serving.importer.sources.tar_layers import TarLayer
from modelyard_serving.importer.sources.transfer import RemoteFile
from modelyard_serving.store.files import stays_inside

FILE_NAMES = ("org.cncf.model.filepath", "org.opencontainers.image.title")
ORAS_FOLDER = "io.deis.oras.content.unpack"
MODELPACK_ARCHIVES = (".tar", ".tar+gzip", ".tar+zstd")
# Models in these folders are a last resort, since a library may ship a small model of its own.
PACKAGE_FOLDERS = {"site-packages", "dist-packages", "node_modules"}
# These files sit one level above the folders that hold the weights.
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
        """The layer's file name, or None for an archive. ORAS labels even a plain file as a tar."""
        is_modelpack_archive = ".model." in self.media_type and self.media_type.endswith(MODELPACK_ARCHIVES)
        if is_modelpack_archive or self.annotations.get(ORAS_FOLDER) == "true":
            return None
        return next(filter(None, map(self.annotations.get, FILE_NAMES)), None)


class _Manifest(BaseModel):
    layers: list[_Descriptor] = []
    # Only an image index has these.
    manifests: list[_Descriptor] = []


def _model_folder(files: list[RemoteFile], title: str) -> str:
    """The image's one model folder. Model folders nested in it are that model's components."""
    with_weights = {posixpath.dirname(one.name) for one in files if one.name.endswith(WEIGHTS)}
    found = {
        f"{folder}/".lstrip("/")
        for folder, name in (posixpath.split(one.name) for one in files)
        if name in INDEXES or (name in CONFIGS and folder in with_weights)
    }
    outermost: list[str] = []
    for folder in sorted(found):
        if not (outermost and folder.startswith(outermost[-1])):
            outermost.append(folder)
    models = [one for one in outermost if PACKAGE_FOLDERS.isdisjoint(one.split("/"))] or outermost
    if len(models) > 1:
        names = ", ".join(f"/{one.rstrip('/')}" for one in models)
        message = f"{title} has {len(models)} models. Push each as an image of its own: {names}."
        raise ModelError(Reason.UNSUPPORTED_MODEL, message)
    return models[0] if models else ""


class OciImage(Remote):
    def __init__(self, source: OciSource, login: tuple[str, str] | None, digest: str | None) -> None:
        self._repository, self._image = Repository(source, login), source.image
        self.revision, manifest = self._manifest(digest or self._repository.reference.version)
        if manifest.manifests:
            # The files are the same on every platform.
            # An attestation's platform is "unknown", so it sorts last.
            chosen = min(manifest.manifests, key=lambda one: one.platform.get("os") == "unknown")
            manifest = self._manifest(chosen.digest)[1]
        title = f"The image {source.image}"
        tree = ImageTree(title)
        for layer in manifest.layers:
            self._add(layer, tree)
        folder = _model_folder(list(tree.files("", through_links=False)), title)
        self._found = {one.name: one for one in tree.files(folder, through_links=True)}
        super().__init__(title, self._found)

    def _manifest(self, version: str) -> tuple[str, _Manifest]:
        digest, document = self._repository.manifest(version)
        try:
            return digest, _Manifest.model_validate(document)
        except ValidationError as error:
            message = f"The manifest of {self._image} is wrong: {describe_problems(error.errors())}"
            raise ModelError(Reason.UNSUPPORTED_MODEL, message) from None

    def _add(self, layer: _Descriptor, tree: ImageTree) -> None:
        check = checksums.plain("sha256", layer.digest.removeprefix("sha256:"))
        blob = RemoteFile(layer.digest, layer.size, check, partial(self._repository.blob, layer.digest))
        if name := layer.file_name:
            if stays_inside(path := posixpath.normpath(name)):
                tree.put(path, blob)
        elif "tar" in layer.media_type:
            tree.add_layer(TarLayer(blob, layer.media_type), layer.digest)

    def _describe(self, name: str) -> RemoteFile:
        return self._found[name]
