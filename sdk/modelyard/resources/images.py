"""The name of an image or an artifact in an OCI registry."""

import re
from dataclasses import dataclass
from typing import Self

_LABEL, _PORT = "[-A-Za-z0-9]+", ":[0-9]{1,5}"
_PART = "[a-z0-9]+(?:[._-]+[a-z0-9]+)*"
REFERENCE = (
    rf"(?:(oci|https?)://)?((?:localhost|{_LABEL}(?:\.{_LABEL})+)(?:{_PORT})?|{_LABEL}{_PORT})"
    rf"/({_PART}(?:/{_PART})*)(?::([A-Za-z0-9_][-A-Za-z0-9_.]*))?(?:@(sha256:[0-9a-f]{{64}}))?"
)
LOOPBACK = re.compile(r"(localhost|127(\.\d+){3})(:\d+)?")


@dataclass(frozen=True)
class ImageReference:
    scheme: str
    host: str
    repository: str
    # The image's digest, or else its tag.
    version: str

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(REFERENCE, text)
        assert found, "the schema has checked it"
        scheme, host, repository, tag, digest = found.groups()
        # Container runtimes also use plain HTTP for a loopback registry.
        usual = "http" if LOOPBACK.fullmatch(host) else "https"
        return cls(
            usual if scheme in (None, "oci") else scheme, host.lower(), repository, digest or tag or "latest"
        )

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}"
