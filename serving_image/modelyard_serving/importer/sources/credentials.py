"""Reads a source's Secret from the folder in which it is mounted."""

import base64
import configparser
import json
import re
from contextlib import suppress
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.images import ImageReference
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import (
    ACCESS_KEY_ENTRIES,
    DOCKER_CONFIG_ENTRY,
    CredentialsRef,
    OciSource,
    SecretRef,
)
from modelyard_serving.secret_files import WORD, read_text

# The keyword arguments for the S3 client's credentials.
AccessKey = dict[str, str]


def _missing(name: str, what: str) -> ModelError:
    cause = f"When the import last looked, the Secret {name} was missing, or had no {what}."
    return ModelError(Reason.SECRET_MISSING, f"{cause} Once it has, the import goes on within 2 minutes.")


def token(folder: Path, reference: SecretRef) -> str:
    found = read_text(folder / reference.key)
    if not WORD.fullmatch(found):
        raise _missing(reference.name, f"token of one word in its entry {reference.key}")
    return found


def _assignments(text: str) -> dict[str, str]:
    """The variables of a credentials file's default or first profile, or of a plain file of variables."""
    profiles = configparser.ConfigParser(strict=False, interpolation=None, inline_comment_prefixes="#;")
    with suppress(configparser.Error):
        profiles.read_string("\n".join(["[variables]", *map(str.strip, text.splitlines())]))
    first = next((name for name in profiles.sections() if profiles[name]), "variables")
    profile = profiles["default" if "default" in profiles else first]
    return {name.split()[-1].upper(): value.strip("\"'") for name, value in profile.items() if name}


def access_key(folder: Path, reference: CredentialsRef) -> AccessKey:
    in_file = _assignments(read_text(folder / reference.key)) if reference.key else {}
    found = {name: in_file.get(name) or read_text(folder / name) for name in ACCESS_KEY_ENTRIES}
    key = {name.lower(): value for name, value in found.items() if WORD.fullmatch(value)}
    needed = ACCESS_KEY_ENTRIES[:2]
    if not all(name.lower() in key for name in needed):
        where = f"in its entry {reference.key}" if reference.key else "among its entries"
        raise _missing(reference.name, f"{' and '.join(needed)} {where}")
    return key


def registry_login(folder: Path, source: OciSource) -> tuple[str, str]:
    """The login for the image's own registry, so that no other registry's password is sent there."""
    assert source.pull_secret_ref
    reference = ImageReference.parse(source.image)
    path = f"{reference.host}/{reference.repository}/"
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        logins = json.loads(read_text(folder / DOCKER_CONFIG_ENTRY))["auths"]
        # A key is a host, perhaps with a path. Old clients write a URL, and Docker writes index.docker.io.
        by_prefix = {
            re.sub(r"^(https?://)?(index\.(?=docker))?|(/v[12])?/*$", "", key): one
            for key, one in logins.items()
        }
        login = by_prefix[max((one for one in by_prefix if path.startswith(f"{one}/")), key=len)]
        if login.get("username"):
            return login["username"], login["password"]
        name, _, password = base64.b64decode(login["auth"]).decode().partition(":")
        return name, password
    raise _missing(
        source.pull_secret_ref.name, f"login for {reference.host} in its entry {DOCKER_CONFIG_ENTRY}"
    )
