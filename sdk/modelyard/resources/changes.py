"""Says in words how two specs differ, for `deploy`, `history` and the operator's Events."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from modelyard.resources.schema import Json

LONGEST_VALUE = 80
# A long value is shown from this many characters before its first difference.
CONTEXT = 20


def _text(value: object) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False, sort_keys=True)


def _excerpt(text: str, start: int) -> str:
    if len(text) <= LONGEST_VALUE:
        return text
    end = start + LONGEST_VALUE
    return f"{'...' * (start > 0)}{text[start:end]}{'...' * (end < len(text))}"


def _in_fields(key: str, old: Json, new: Json) -> Iterator[str]:
    """The changes between two maps. Each name is spelt as --set takes it."""
    for name in sorted(old.keys() | new.keys()):
        escaped = name.replace(".", "\\.")
        yield from _changes(f"{key}.{escaped}" if key else escaped, old.get(name), new.get(name))


def _in_items(key: str, old: list[object], new: list[object]) -> Iterator[str]:
    """The changes between two lists. A shifted item is no change, and a removed one has its old index."""
    matcher = SequenceMatcher(None, list(map(_text, old)), list(map(_text, new)))
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if action == "equal":
            continue
        for was, now in zip_longest(range(old_start, old_end), range(new_start, new_end)):
            before, after = None if was is None else old[was], None if now is None else new[now]
            yield from _changes(f"{key}[{was if now is None else now}]", before, after)


def _changes(key: str, old: object, new: object) -> Iterator[str]:
    before, after = _text(old), _text(new)
    if before == after:
        return
    is_long = max(len(before), len(after)) > LONGEST_VALUE
    if isinstance(old, dict | None) and isinstance(new, dict | None):
        yield from _in_fields(key, old or {}, new or {})
    elif is_long and isinstance(old, list | None) and isinstance(new, list | None):
        yield from _in_items(key, old or [], new or [])
    else:
        differs_at = next(at for at, (was, now) in enumerate(zip_longest(before, after)) if was != now)
        start = max(0, differs_at - CONTEXT)
        yield f"{key}: {_excerpt(before, start)} -> {_excerpt(after, start)}"


def describe_changes(before: Json, after: Json) -> list[str]:
    """One line for each field, such as `config.dtype: unset -> "float16"`. A long list goes item by item."""
    return list(_in_fields("", before, after))


def joined(changes: list[str], longest: int) -> str:
    """Joins as many whole changes as fit in `longest` characters, and counts the rest."""
    text, shown = "; ".join(changes), len(changes)
    while len(text) > longest and shown > 1:
        shown = min(shown - 1, longest)
        text = f"{'; '.join(changes[:shown])}; and {len(changes) - shown} more"
    return text
