"""A model in an S3 bucket."""

import base64
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from botocore import UNSIGNED, exceptions
from botocore.config import Config
from botocore.session import Session
from urllib3.exceptions import HTTPError

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import S3Source
from modelyard_serving.importer.sources import checksums, transfer
from modelyard_serving.importer.sources.credentials import AccessKey
from modelyard_serving.importer.sources.remote import Remote
from modelyard_serving.importer.sources.transfer import Chunks, RemoteFile, UnreachableError

CHUNK_BYTES = 64 * 1024
MAX_OBJECTS = 100_000
WRONG_KEY = {"InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken"}


def source_changed(source: S3Source) -> ModelError:
    return ModelError(Reason.SOURCE_CHANGED, f"{source.uri}: {Reason.SOURCE_CHANGED.meaning}")


def _answered(error: exceptions.ClientError, source: S3Source) -> ModelError:
    status, code = error.response["ResponseMetadata"]["HTTPStatusCode"], error.response["Error"].get("Code")
    # Only the error code is shown, since a store's message may quote the access key.
    answer, secret = f"The store answers {code} for {source.uri}.", source.credentials_secret_ref
    if (account := source.service_account_name) and (
        status in (401, 403) or error.operation_name.startswith("Assume")
    ):
        return ModelError(Reason.ACCESS_DENIED, f"{answer} Correct the role of the ServiceAccount {account}.")
    if status in (401, 403) or code in WRONG_KEY:
        fix = (
            f"Correct the Secret {secret.name}, or the key's permissions"
            if secret
            else "Set credentialsSecretRef"
        )
        return ModelError(Reason.ACCESS_DENIED, f"{answer} {fix}.")
    if status == 412 or code == "NoSuchKey":
        return source_changed(source)
    if status in (408, 429) or status >= 500:
        return UnreachableError(answer)
    return ModelError(Reason.REPO_NOT_FOUND, f"{answer} Correct uri, endpoint or region.")


@contextmanager
def _translate_errors(source: S3Source) -> Iterator[None]:
    try:
        yield
    except exceptions.ClientError as error:
        raise _answered(error, source) from None
    except exceptions.NoCredentialsError:
        message = (
            f"The ServiceAccount {source.service_account_name} gives the pod no identity. Bind it to a role."
        )
        raise ModelError(Reason.ACCESS_DENIED, message) from None
    except exceptions.ParamValidationError:
        raise ModelError(Reason.REPO_NOT_FOUND, f"{source.uri} has no valid name of a bucket.") from None
    except (exceptions.BotoCoreError, HTTPError) as error:
        raise UnreachableError(f"Cannot read {source.uri}: {error}") from error


def _session() -> Session:
    session = Session()
    # That provider would use the node's identity, which this namespace must not get.
    session.get_component("credential_provider").remove("iam-role")
    return session


class Bucket(Remote):
    def __init__(self, source: S3Source, key: AccessKey | None) -> None:
        self._source = source
        self._bucket, _, folder = source.uri.removeprefix("s3://").partition("/")
        self._prefix = f"{folder.rstrip('/')}/" if folder.strip("/") else ""
        # The webhooks for IRSA and Pod Identity give a pod its cluster's region.
        region = source.region or os.environ.get("AWS_REGION") or "us-east-1"
        config = Config(
            signature_version="s3v4" if key or source.service_account_name else UNSIGNED,
            connect_timeout=transfer.STALL_SECONDS,
            read_timeout=transfer.STALL_SECONDS,
            retries={"mode": "standard", "total_max_attempts": 2},
            # The importer verifies the whole file itself, even if it arrived in several ranges.
            response_checksum_validation="when_required",
        )
        try:
            self._client = _session().create_client(
                "s3", region, endpoint_url=source.endpoint, config=config, **(key or {})
            )
        except ValueError as error:
            raise ModelError(Reason.REPO_NOT_FOUND, f"{error}. Correct source.s3.endpoint.") from None
        self._listed = self._list()
        super().__init__(f"The folder {source.uri}", self._listed)
        if not self.names:
            raise ModelError(
                Reason.FOLDER_NOT_FOUND, f"There are no files in {source.uri}. Correct source.s3.uri."
            )

    def _list(self) -> dict[str, tuple[int, str]]:
        """Each file's size and ETag."""
        listed = {}
        with _translate_errors(self._source):
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=self._prefix
            )
            for entry in filter(None, pages.search("Contents")):
                listed[entry["Key"].removeprefix(self._prefix)] = (
                    entry["Size"],
                    entry.get("ETag", "").strip('"'),
                )
                if len(listed) > MAX_OBJECTS:
                    message = f"{self._source.uri} has over {MAX_OBJECTS} files. Name one model's folder."
                    raise ModelError(Reason.FOLDER_NOT_FOUND, message)
        return listed

    def revision_of(self, names: list[str]) -> str:
        return hashlib.sha256(
            json.dumps({name: self._listed[name] for name in sorted(names)}).encode()
        ).hexdigest()[:40]

    def _stream(self, request: dict[str, str], start: int, end: int | None) -> Chunks:
        span = {"Range": f"bytes={start}-{end - 1 if end else ''}"} if start or end else {}
        with (
            _translate_errors(self._source),
            closing(self._client.get_object(**request, **span)["Body"]) as body,
        ):
            yield from body.iter_chunks(CHUNK_BYTES)

    def _part_bytes(self, request: dict[str, str], size: int, parts: int) -> int | None:
        """The size of an upload's parts, or None unless all parts but the last have the same size."""

        def measure(number: int) -> int:
            # Uses a GET, since not every store answers a HEAD for one part.
            answer = self._client.get_object(**request, PartNumber=number)
            answer["Body"].close()
            return int(answer["ContentLength"])

        with suppress(exceptions.ClientError):
            first, last = measure(1), measure(parts)
            if first * (parts - 1) + last == size:
                return first
        return None

    def _check(
        self, request: dict[str, str], size: int, etag: str
    ) -> Callable[[], checksums.HashCheck] | None:
        head = self._client.head_object(**request, ChecksumMode="ENABLED")
        if "-" not in etag and (sha256 := head.get("ChecksumSHA256")):
            return checksums.plain("sha256", base64.b64decode(sha256).hex())
        md5 = re.fullmatch(r"([0-9a-f]{32})(?:-(\d+))?", etag)
        # With KMS encryption, an ETag looks like an MD5 but is not one.
        if md5 is None or "kms" in head.get("ServerSideEncryption", ""):
            return None
        if md5[2] is None:
            return checksums.plain("md5", etag)
        part_bytes = self._part_bytes(request, size, int(md5[2]))
        return partial(checksums.MultipartETag, md5[1], part_bytes) if part_bytes else None

    def _describe(self, name: str) -> RemoteFile:
        size, etag = self._listed[name]
        request = {
            "Bucket": self._bucket,
            "Key": self._prefix + name,
            **({"IfMatch": f'"{etag}"'} if etag else {}),
        }
        with _translate_errors(self._source):
            return RemoteFile(name, size, self._check(request, size, etag), partial(self._stream, request))
