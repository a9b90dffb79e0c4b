"""A program written against a release keeps working: nothing that it could name or pass has gone."""

import json
import pkgutil
from functools import cache
from pathlib import Path

import pytest

from tests.support import public_api

RELEASES = {
    path.parent.name: json.loads(path.read_text()) for path in Path(__file__).parent.glob("*/api.json")
}


def accepts_the_same_calls(old, new):
    if old is None:
        return True
    if new is None:
        return False

    def positional(parameters):
        stars = (at for at, one in enumerate(parameters) if one.startswith("*"))
        return [one.partition("=")[0] for one in parameters[: next(stars, None)]]

    still_taken = all(
        one in new or any(other.startswith(f"{one}=") for other in new) for one in old if one != "*"
    )
    newly_required = [one for one in new if one not in old and "=" not in one and not one.startswith("*")]
    return still_taken and not newly_required and positional(new)[: len(positional(old))] == positional(old)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (["a"], ["a", "b=1", "*", "c=2"], True),
        (["a", "*", "b"], ["a=1", "b=2"], True),
        (["a"], ["b"], False),
        (["a"], ["a", "b"], False),
        (["a=1"], ["a=2"], False),
        (["a=1"], ["a"], False),
        (["a", "b=1"], ["a", "c=1", "b=1"], False),
        (["a"], ["*", "a"], False),
        (["**options"], [], False),
        (["a"], None, False),
    ],
)
def test_a_signature_may_only_gain_optional_parameters(old, new, expected):
    assert accepts_the_same_calls(old, new) == expected


@cache
def members_of(owner):
    try:
        return dict(public_api.describe(owner, pkgutil.resolve_name(owner)))
    except (ImportError, AttributeError):
        return {}


def python_names_today(names):
    """By importing each, since a name that has moved still counts where it can be imported as before."""
    owners = {f"{module}:{member.partition('.')[0]}" for module, member in (one.split(":") for one in names)}
    return {name: one for owner in owners for name, one in members_of(owner).items()}


@pytest.mark.parametrize("part", ["python_names", "flags", "routes", "resource_fields", "chart_values"])
@pytest.mark.parametrize("release", RELEASES)
def test_nothing_of_a_release_has_gone(release, part):
    released = RELEASES[release][part]
    today = python_names_today(released) if part == "python_names" else dict(getattr(public_api, part)())
    broken = {
        name: (old, today.get(name, "gone"))
        for name, old in released.items()
        if name not in today or not accepts_the_same_calls(old, today[name])
    }
    assert released
    assert broken == {}
