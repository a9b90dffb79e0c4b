"""Lets a server run with only what the serving image installs, though the tests' packages are here too."""

import os
import sys
import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.machine import ROOT


def _with_dependencies(requirements):
    seen, unvisited = set(), [(Requirement(one), "") for one in requirements]
    while unvisited:
        requirement, asked_as = unvisited.pop()
        if requirement.marker and not requirement.marker.evaluate({"extra": asked_as}):
            continue
        for extra in ("", *requirement.extras):
            if (key := (canonicalize_name(requirement.name), extra)) not in seen:
                seen.add(key)
                unvisited += ((Requirement(one), extra) for one in metadata.requires(requirement.name) or ())
    return {name for name, _ in seen}


@cache
def _hidden():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    kept = {
        "modelyard",
        *_with_dependencies(project["dependencies"] + project["optional-dependencies"]["serving"]),
    }
    owners = metadata.packages_distributions().items()
    return sorted(
        name for name, own in owners if name.isidentifier() and not kept & set(map(canonicalize_name, own))
    )


def as_in_the_image(python_path=None):
    """The variables for such a process."""
    paths = (Path(__file__).with_name("serving_extra"), python_path or os.environ.get("PYTHONPATH"))
    return {
        "HIDDEN_PACKAGES": " ".join(_hidden()),
        "HIDDEN_IN_PREFIX": sys.prefix,
        "PYTHONPATH": os.pathsep.join(map(str, filter(None, paths))),
    }
