"""Renders a chat template to text, in a sandbox with the functions and filters that transformers adds."""

import json
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from datetime import datetime
from typing import Any, NoReturn

from jinja2 import TemplateError, meta, nodes
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace

from modelyard.resources.schema import Json
from modelyard_serving.admission.identity import identity
from modelyard_serving.text.chat.time_limit import TemplateTimeoutError, time_limit

# The time limit of one trial render. After MOST_TIMEOUTS timeouts, the remaining trials are skipped.
CHECK_SECONDS, MOST_TIMEOUTS = 2, 2


class _GenerationTag(Extension):
    """The `generation` tag, which marks replies for training. It just writes what it encloses."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


class _Namespace(Namespace):
    """A namespace that refuses names such as `__html__`, which Python would call as a method."""

    def __setitem__(self, name: str, value: object) -> None:
        if name.startswith("_"):
            raise SecurityError(f"the attribute {name} of a namespace is unsafe")
        super().__setitem__(name, value)


def _namespace(*mappings: Any, **attributes: object) -> Namespace:
    namespace = _Namespace()
    for name, value in dict(*mappings, **attributes).items():
        namespace[name] = value
    return namespace


def _strftime_now(pattern: str) -> str:
    """The time of the request's start, so that a resumed stream has the same prompt."""
    return datetime.fromtimestamp(identity().journal.start.created).astimezone().strftime(pattern)


def _raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def _to_json(
    value: object,
    ensure_ascii: bool = False,
    indent: Any = None,
    separators: Any = None,
    sort_keys: bool = False,
) -> str:
    """Replaces Jinja's `tojson`, which escapes for HTML and sorts the keys."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


def _environment() -> SandboxedEnvironment:
    # Not the immutable sandbox, since Kimi's template appends to a list.
    # Templates get a copy of their inputs.
    environment = SandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_GenerationTag, loopcontrols]
    )
    environment.filters["tojson"] = _to_json
    environment.globals |= {
        "raise_exception": _raise_exception,
        "strftime_now": _strftime_now,
        # Wrapped in functions, since a class exposes methods that work on any of its instances.
        "dict": lambda *pairs, **entries: dict(*pairs, **entries),
        "namespace": _namespace,
    }
    return environment


ENVIRONMENT = _environment()


def _literals(tree: nodes.Template) -> Iterator[str]:
    yield from (one.data for one in tree.find_all(nodes.TemplateData))
    yield from (one.value for one in tree.find_all(nodes.Const) if isinstance(one.value, str))


def _deleted(tree: nodes.Template) -> Iterator[str]:
    calls: Iterator[nodes.Call | nodes.Filter] = tree.find_all((nodes.Call, nodes.Filter))
    for call in calls:
        name = call.name if isinstance(call, nodes.Filter) else getattr(call.node, "attr", None)
        match name, call.args:
            case "replace", [nodes.Const(value=str(text)), nodes.Const(value=""), *_]:
                yield text


class Jinja:
    def __init__(self, source: str, special_tokens: Mapping[str, object]) -> None:
        """Compiles the template, or raises TemplateSyntaxError."""
        self.source, self._special_tokens, self._timeouts = source, special_tokens, 0
        tree = ENVIRONMENT.parse(source)
        self.variables: set[str] = meta.find_undeclared_variables(tree)
        # The literal strings in the template's source.
        self.literals = set(_literals(tree))
        # The strings that it replaces with nothing, innermost call first.
        self.deleted = list(_deleted(tree))[::-1]
        self._template = ENVIRONMENT.from_string(source)
        # Turned off once the template serves requests, which each have their own time limit.
        self.has_own_limit = True

    def render(self, turns: list[Json], variables: Json) -> str:
        """Renders the turns. A template is a program, so this can raise anything."""
        inputs = {"tools": None, "documents": None, **self._special_tokens, **variables, "messages": turns}
        return self._template.render(json.loads(json.dumps(inputs, default=str)))

    def try_render(self, turns: list[Json], /, **variables: object) -> str:
        """A trial render, to find out what the template does. Empty if the template refuses the turns."""
        if self.has_own_limit and self._timeouts >= MOST_TIMEOUTS:
            return ""
        try:
            with time_limit(CHECK_SECONDS) if self.has_own_limit else nullcontext():
                return self.render(turns, variables)
        except TemplateTimeoutError:
            if not self.has_own_limit:
                raise
            self._timeouts += 1
            return ""
        except Exception:
            return ""
