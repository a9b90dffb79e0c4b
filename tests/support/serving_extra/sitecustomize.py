"""Hides the packages that the serving image lacks from a process that has this folder on its PYTHONPATH."""

import os
import sys
from importlib import metadata

_from_name = metadata.Distribution.from_name


def _unless_hidden(name):
    if sys.modules.get(name, True) is None:
        raise metadata.PackageNotFoundError(name)
    return _from_name(name)


# vLLM inherits the variables, and has an environment of its own.
if sys.prefix == os.environ.get("HIDDEN_IN_PREFIX"):
    sys.modules.update(dict.fromkeys(os.environ.get("HIDDEN_PACKAGES", "").split()))
    metadata.Distribution.from_name = _unless_hidden
