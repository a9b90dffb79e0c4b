"""A model on the Hugging Face hub, pinned to one commit."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import httpx2
from huggingface_hub import (
    HfApi,
    constants,
    errors,
    get_hf_file_metadata,
    get_session,
    hf_hub_download,
    hf_hub_url,
)
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    filter_repo_objects,
    hf_raise_for_status,
    parse_ratelimit_headers,
)

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import HuggingFaceSource
from modelyard_serving.importer.sources import checksums, transfer
from modelyard_serving.importer.sources.remote import Remote
from modelyard_serving.importer.sources.transfer import Chunks, RemoteFile, UnreachableError


def _refusal(error: errors.HfHubHTTPError, source: HuggingFaceSource) -> ModelError | None:
    status, repo, token = error.response.status_code, source.repo, source.token_secret_ref
    if status == 401 and token:
        message = f"The hub refuses the token in the Secret {token.name}: it is wrong or has expired."
        return ModelError(Reason.ACCESS_DENIED, f"{message} Correct the Secret.")
    if isinstance(error, errors.GatedRepoError) or (status == 403 and token):
        return ModelError(Reason.GATED_REPO, f"The repo {repo} is gated. {Reason.GATED_REPO.meaning}")
    # Mirrors often omit the header by which the client tells a missing revision from a missing repo.
    unexplained = status == 404 and not isinstance(error, errors.RepositoryNotFoundError)
    if isinstance(error, errors.RevisionNotFoundError) or (unexplained and source.revision != "main"):
        message = f"The repo {repo} has no branch, tag or commit called {source.revision}."
        return ModelError(Reason.REVISION_NOT_FOUND, f"{message} Correct source.huggingFace.revision.")
    if status not in (401, 403, 404):
        return None
    if token:
        message = (
            f"The hub has no repo {repo} for this token: the name is misspelt, or the token has no access."
        )
    else:
        message = f"The hub has no public repo {repo}: the name is misspelt, or the repo is private."
    return ModelError(Reason.REPO_NOT_FOUND, f"{message} Correct repo or tokenSecretRef.")


def _from_hub(response: httpx2.Response) -> bool:
    """Whether the hub itself answered. A refusal from its storage only means that a link has expired."""
    return response.request.url.host == httpx2.URL(constants.ENDPOINT).host


def _pause_asked_for(response: httpx2.Response) -> int:
    if (wait := response.headers.get("Retry-After", "")).isdecimal():
        return int(wait)
    limit = parse_ratelimit_headers(response.headers) if response.status_code == 429 else None
    return limit.reset_in_seconds if limit else 0


@contextmanager
def _translate_errors(source: HuggingFaceSource) -> Iterator[None]:
    where = f"Cannot read {source.repo} from {httpx2.URL(constants.ENDPOINT).copy_with(userinfo=b'')}"
    try:
        yield
    except errors.HFValidationError as error:
        raise ModelError(Reason.REPO_NOT_FOUND, str(error)) from error
    except errors.HfHubHTTPError as error:
        if _from_hub(error.response) and (refusal := _refusal(error, source)):
            raise refusal from error
        message = f"{where}: it answered {error.response.status_code}."
        raise UnreachableError(message, _pause_asked_for(error.response)) from error
    except httpx2.TimeoutException as error:
        raise UnreachableError(f"{where}: it sent nothing for {transfer.STALL_SECONDS:g} s.") from error
    except (httpx2.HTTPError, errors.OfflineModeIsEnabled) as error:
        advice = " Add its CA to the chart's importer.caBundle." if "CERTIFICATE_VERIFY" in str(error) else ""
        raise UnreachableError(
            f"{where}: {str(error).rstrip('.') or type(error).__name__}.{advice}"
        ) from error


class HubRepo(Remote):
    """A hub repo, downloaded here since huggingface_hub cannot resume after a kill and checks no hash."""

    def __init__(self, source: HuggingFaceSource, token: str | None = None) -> None:
        self._source, self._token = source, token
        with _translate_errors(source):
            info = HfApi(token=token).model_info(
                source.repo, revision=source.revision, files_metadata=True, timeout=transfer.STALL_SECONDS
            )
        self.revision = info.sha
        self._listed = {sibling.rfilename: sibling for sibling in info.siblings or []}
        allowed, ignored = source.allow_patterns or None, source.ignore_patterns or None
        narrowed = ", as its patterns leave it," if allowed or ignored else ""
        super().__init__(
            f"The repo {source.repo}{narrowed}",
            filter_repo_objects(list(self._listed), allow_patterns=allowed, ignore_patterns=ignored),
        )

    def _get(self, url: str, start: int, end: int | None) -> AbstractContextManager[httpx2.Response]:
        headers = {**build_hf_headers(token=self._token), "Accept-Encoding": "identity"}
        if start or end:
            headers["Range"] = f"bytes={start}-{end - 1 if end else ''}"
        return get_session().stream("GET", url, headers=headers, timeout=transfer.STALL_SECONDS)

    def _stream(self, url: str, start: int, end: int | None) -> Chunks:
        with _translate_errors(self._source), self._get(url, start, end) as response:
            hf_raise_for_status(response)
            yield from transfer.from_start(response, start)

    def _measure(self, url: str) -> int:
        with self._get(url, 0, 1) as response:
            if total := re.search(r"/(\d+)$", response.headers.get("Content-Range", "")):
                return int(total[1])
        return sum(map(len, self._stream(url, 0, None)))

    def _download_by_xet(self, name: str, folder: Path) -> Path:
        with _translate_errors(self._source):
            return Path(
                hf_hub_download(
                    self._source.repo, name, revision=self.revision, local_dir=folder, token=self._token
                )
            )

    def _describe(self, name: str) -> RemoteFile:
        listed = self._listed[name]
        with _translate_errors(self._source):
            url = hf_hub_url(self._source.repo, name, revision=self.revision)
            # The listing's hash is preferred, since a mirror's ETag may be that of its own storage.
            size, content_id = listed.size, listed.lfs.sha256 if listed.lfs else listed.blob_id
            if size is None or not content_id:
                found = get_hf_file_metadata(url, token=self._token, timeout=transfer.STALL_SECONDS)
                size, content_id = size or found.size or self._measure(url), content_id or found.etag
        # The hub serves a file this large only through Xet.
        whole = partial(self._download_by_xet, name) if size > constants.MAX_HTTP_DOWNLOAD_SIZE else None
        return RemoteFile(
            name, size, checksums.of_hub_id(content_id or "", size), partial(self._stream, url), whole
        )
