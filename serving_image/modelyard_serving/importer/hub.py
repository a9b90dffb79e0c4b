"""A model on the Hugging Face hub, pinned to one commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
from huggingface_hub import HfApi, constants, errors, get_hf_file_metadata, hf_hub_url

from modelyard.errors import ModelError
from modelyard.resources.model_import import HuggingFaceSource
from modelyard.resources.reasons import Reason
from modelyard_serving.importer.files import unsupported

TIMEOUT_SECONDS = 30


def _explain(error: Exception, source: HuggingFaceSource) -> ModelError:
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if isinstance(error, errors.GatedRepoError):
        return ModelError(
            Reason.REPO_NOT_FOUND, f"The repo {source.repo} is gated; only public repos are read."
        )
    # Mirrors often leave out the header by which the client tells these apart.
    if isinstance(error, errors.RevisionNotFoundError) or (status == 404 and source.revision != "main"):
        message = f"The repo {source.repo} has no branch, tag or commit called {source.revision}."
        return ModelError(Reason.REVISION_NOT_FOUND, message)
    if status in (401, 403, 404):
        message = f"The hub has no public repo {source.repo}: the name is misspelt, or the repo is private."
        return ModelError(Reason.REPO_NOT_FOUND, message)
    cause = f"it answered {status}" if status else str(error) or type(error).__name__
    return ModelError(Reason.HUB_UNREACHABLE, f"Cannot read {source.repo} from {constants.ENDPOINT}: {cause}")


@contextmanager
def _explained(source: HuggingFaceSource) -> Iterator[None]:
    try:
        yield
    except errors.HFValidationError as error:
        raise ModelError(Reason.REPO_NOT_FOUND, str(error)) from error
    except (
        httpx2.HTTPError,
        errors.HfHubHTTPError,
        errors.LocalEntryNotFoundError,
        errors.OfflineModeIsEnabled,
    ) as error:
        raise _explain(error, source) from error


class HubRepo:
    def __init__(self, source: HuggingFaceSource) -> None:
        self._source, self._api = source, HfApi()
        self.title = f"The repo {source.repo}"
        with _explained(source):
            info = self._api.model_info(source.repo, revision=source.revision, timeout=TIMEOUT_SECONDS)
        self.revision = info.sha
        self.names = {sibling.rfilename for sibling in info.siblings or []}

    def size(self, name: str) -> int:
        """Asks for each file, since not every mirror's listing has sizes."""
        with _explained(self._source):
            url = hf_hub_url(self._source.repo, name, revision=self.revision)
            return get_hf_file_metadata(url, timeout=TIMEOUT_SECONDS).size or 0

    def download(self, name: str, folder: Path) -> Path:
        with _explained(self._source):
            return Path(
                self._api.hf_hub_download(self._source.repo, name, revision=self.revision, local_dir=folder)
            )

    def read(self, name: str) -> bytes:
        with TemporaryDirectory() as folder:
            return self.download(name, Path(folder)).read_bytes()

    def shapes(self, safetensors_name: str) -> dict[str, list[int]]:
        try:
            with _explained(self._source):
                header = self._api.parse_safetensors_file_metadata(
                    self._source.repo, safetensors_name, revision=self.revision
                )
        except errors.SafetensorsParsingError as error:
            raise unsupported(self, f"has a damaged {safetensors_name}: {error}") from None
        return {name: tensor.shape for name, tensor in header.tensors.items()}
