"""A client for one repository of an OCI registry: its manifests, and its blobs by byte range."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.request import parse_http_list, parse_keqv_list

import httpx2

from modelyard.errors import ModelError
from modelyard.quantities import MIB
from modelyard.resources.images import ImageReference
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.resources.sources import OciSource
from modelyard_serving.importer.sources import transfer
from modelyard_serving.importer.sources.transfer import Chunks, UnreachableError

DIGEST = re.compile("sha256:[0-9a-f]{64}")
LARGEST_MANIFEST = 4 * MIB
MANIFEST_TYPES = (
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
)
# Docker Hub's API is at a different host than its image names say.
API_HOSTS = {"docker.io": "registry-1.docker.io"}


class Repository:
    def __init__(self, source: OciSource, login: tuple[str, str] | None) -> None:
        self._source, self._login, self.reference = source, login, ImageReference.parse(source.image)
        scheme, host = self.reference.scheme, self.reference.host
        self._url = f"{scheme}://{API_HOSTS.get(host, host)}/v2/{self.reference.repository}"
        # httpx2 drops the Authorization header when a blob is redirected to another host.
        self._http = httpx2.Client(timeout=transfer.STALL_SECONDS, follow_redirects=True)
        self._auth: httpx2.Auth | None = None
        self._headers = {"Accept": ", ".join(MANIFEST_TYPES), "Accept-Encoding": "identity"}

    def _refusal(self, response: httpx2.Response) -> ModelError:
        status, image, secret = response.status_code, self._source.image, self._source.pull_secret_ref
        if status in (401, 403) and not response.history:
            fix = f"Correct the Secret {secret.name}" if secret else "Set pullSecretRef, or correct the name"
            return ModelError(Reason.ACCESS_DENIED, f"The registry refuses access to {image}. {fix}.")
        if status in (400, 404) and not response.history:
            return ModelError(
                Reason.REPO_NOT_FOUND, f"The registry has no {image}. Correct source.oci.image."
            )
        wait = response.headers.get("Retry-After", "")
        return UnreachableError(
            f"Cannot read {image}: it answered {status}.", int(wait) if wait.isdecimal() else 0
        )

    def _log_in(self, challenge: str) -> None:
        scheme, _, rest = challenge.partition(" ")
        basic = httpx2.BasicAuth(*self._login) if self._login else None
        if scheme.lower() != "bearer":
            self._auth = basic
            return
        fields = parse_keqv_list(parse_http_list(rest))
        realm = httpx2.URL(fields["realm"])
        if self.reference.scheme == "https" and realm.scheme != "https":
            raise ModelError(
                Reason.ACCESS_DENIED, f"The registry asks for a login without TLS, at {realm.host}."
            )
        asked = {
            "service": fields.get("service", ""),
            "scope": f"repository:{self.reference.repository}:pull",
        }
        if not (answer := self._http.get(realm.copy_merge_params(asked), auth=basic)).is_success:
            raise self._refusal(answer)
        granted = answer.json()
        self._headers["Authorization"] = f"Bearer {granted.get('token') or granted['access_token']}"

    @contextmanager
    def _get(self, path: str, **more: str) -> Iterator[httpx2.Response]:
        try:
            # Logs in again on a 401, since a token may expire in the middle of a download.
            for may_log_in in (True, False):
                headers = self._headers | more
                with self._http.stream("GET", self._url + path, headers=headers, auth=self._auth) as response:
                    if response.is_success:
                        yield response
                        return
                if not (may_log_in and response.status_code == 401 and not response.history):
                    raise self._refusal(response)
                self._log_in(response.headers.get("WWW-Authenticate", ""))
        except (httpx2.HTTPError, httpx2.InvalidURL, KeyError, ValueError, AttributeError) as error:
            advice = (
                " Add its CA to the chart's importer.caBundle." if "CERTIFICATE_VERIFY" in str(error) else ""
            )
            advice = (
                " For a registry with no TLS, write http:// before it."
                if "WRONG_VERSION" in str(error)
                else advice
            )
            raise UnreachableError(f"Cannot read {self._source.image}: {error!r}.{advice}") from error

    def manifest(self, version: str) -> tuple[str, Json]:
        """Fetches a manifest, and returns its digest and its content."""
        content = b""
        with self._get(f"/manifests/{version}") as response:
            for chunk in response.iter_raw():
                if len(content := content + chunk) > LARGEST_MANIFEST:
                    raise ValueError("its manifest is too large")
            document = dict(json.loads(content).items())
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        if DIGEST.fullmatch(version) and digest != version:
            raise ModelError(Reason.CHECKSUM_MISMATCH, f"The registry's manifest is not that of {version}.")
        return digest, document

    def blob(self, digest: str, start: int, end: int | None) -> Chunks:
        span = {"Range": f"bytes={start}-{end - 1 if end else ''}"} if start or end else {}
        with (
            self._get(f"/blobs/{digest}", **span) as response,
            closing(transfer.from_start(response, start)) as chunks,
        ):
            yield from chunks
