"""From a file's bytes to Kubernetes objects, read as kubectl reads them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from modelyard.errors import ManifestError
from modelyard.quantities import MIB
from modelyard.resources.scalars import plain_value
from modelyard.resources.schema import Json

LARGEST_FILE = 16 * MIB
MOST_VALUES = 1_000_000
PLAIN, TEXT = "tag:modelyard.dev:plain", "tag:yaml.org,2002:str"
SPACE = re.compile(r"\s*")


def _values(node: yaml.Node, counted: dict[yaml.Node, int]) -> int:
    """Counts the node's values with every alias expanded, since a few lines can expand to gigabytes."""
    if node not in counted:
        # Set first, so that a node that contains itself counts as over the limit.
        counted[node] = MOST_VALUES + 1
        if isinstance(node, yaml.ScalarNode):
            counted[node] = 1 + len(node.value) // 64
        else:
            is_map = isinstance(node, yaml.MappingNode)
            children = [one for pair in node.value for one in pair] if is_map else node.value
            counted[node] = 1 + sum(_values(child, counted) for child in children)
    return counted[node]


class _Loader(yaml.SafeLoader):
    """A key stays text as it is written, and one that appears twice is refused."""

    values = 0

    def resolve(self, kind: type[yaml.Node], value: str, implicit: tuple[bool, bool]) -> str:
        is_plain = kind is yaml.ScalarNode and implicit[0] and value != "<<"
        return PLAIN if is_plain else str(super().resolve(kind, value, implicit))  # type: ignore[no-untyped-call]

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node: yaml.MappingNode = super().compose_mapping_node(anchor)
        node.value = [
            (yaml.ScalarNode(TEXT, key.value, key.start_mark) if key.tag == PLAIN else key, value)
            for key, value in node.value
        ]
        return node

    def construct_document(self, node: yaml.Node) -> object:
        self.values += _values(node, {})
        if self.values > MOST_VALUES:
            raise ManifestError(f"with its aliases written out, it has over {MOST_VALUES:,} values")
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{key.value!r} is set twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return dict(super().construct_mapping(node, deep).items())


_Loader.add_constructor(PLAIN, lambda _, node: plain_value(node.value))
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _text(content: bytes | str) -> str:
    if len(content) > LARGEST_FILE:
        raise ManifestError(f"it is over the limit of {LARGEST_FILE // MIB} MiB")
    try:
        text = content if isinstance(content, str) else content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ManifestError(f"line {line} is not {error.encoding.upper()}; save the file as UTF-8") from None
    # Concatenated files have a byte order mark at the start of each part.
    return re.sub("(?m)^\ufeff", "", text)


def _distinct(pairs: list[tuple[str, object]]) -> Json:
    if len(document := dict(pairs)) < len(pairs):
        raise ValueError
    return document


def _json_stream(text: str) -> Iterator[object]:
    """Parses JSON itself, since PyYAML rejects tabs, concatenated objects and escaped emoji."""
    decoder, at = json.JSONDecoder(object_pairs_hook=_distinct), 0
    while (space := SPACE.match(text, at)) and space.end() < len(text):
        document, at = decoder.raw_decode(text, space.end())
        yield document


def _parsed(text: str) -> list[object]:
    with suppress(ValueError):
        return list(_json_stream(text))
    try:
        return list(yaml.load_all(text, _Loader))
    except yaml.MarkedYAMLError as error:
        # The message has only the line's number, since the line may belong to a Secret.
        where = f" in line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ManifestError(f"not valid YAML{where}: {error.problem}") from None
    # PyYAML raises these when a value does not match its tag.
    except (yaml.YAMLError, ValueError, LookupError, OverflowError) as error:
        raise ManifestError(f"not valid YAML: {error}") from None


def _objects(documents: list[object]) -> Iterator[Json]:
    for number, document in enumerate(filter(None, documents), 1):
        if isinstance(document, list):
            yield from _objects(document)
        elif not isinstance(document, dict) or not isinstance(document.get("kind"), str):
            raise ManifestError(f"document {number} is no Kubernetes object: it needs apiVersion and kind")
        elif document["kind"].endswith("List") and isinstance(document.get("items"), list):
            yield from _objects(document["items"])
        else:
            yield document


def read_objects(content: bytes | str) -> list[Json]:
    try:
        return list(_objects(_parsed(_text(content))))
    except RecursionError:
        raise ManifestError("it is nested too deeply") from None
