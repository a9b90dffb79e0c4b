"""Names that are valid, stable and distinct, whatever a resource is called."""

import hashlib
import json
import re

# The limit on a derived name, which leaves room for the suffixes that Kubernetes gives to pods.
LONGEST_NAME = 52


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:10]


def derived_name(base: str, suffix: str) -> str:
    """Joins `base` and `suffix` into a valid name. `base` may be cut, so `suffix` must make it unique."""
    stem = base.replace(".", "-") if base[0].isalpha() else f"m-{base.replace('.', '-')}"
    return f"{stem[: LONGEST_NAME - len(suffix) - 1].rstrip('-')}-{suffix}"


def service_name(name: str) -> str:
    return name if re.fullmatch("[a-z][-a-z0-9]{0,62}", name) else derived_name(name, digest(name))


def label_value(name: str) -> str:
    return name if len(name) <= 63 else derived_name(name, digest(name))
