"""Says in words how two specs differ, for `deploy`, `history` and the operator's Events."""

import json
from collections.abc import Iterator

from modelyard.resources.schema import Json

LONGEST_VALUE = 60


def _leaves(spec: Json, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each key is spelt as --set takes it."""
    for name, value in spec.items():
        key = prefix + name.replace(".", "\\.")
        if isinstance(value, dict):
            yield from _leaves(value, f"{key}.")
        else:
            yield key, value


def _shown(value: object) -> str:
    text = "unset" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 3]}..."


def describe_changes(before: Json, after: Json) -> list[str]:
    """One line for each field, such as `config.dtype: unset -> "float16"`."""
    old, new = dict(_leaves(before)), dict(_leaves(after))
    changed = sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    return [f"{key}: {_shown(old.get(key))} -> {_shown(new.get(key))}" for key in changed]
