"""Lists what programs rely on: the manual's Python names, flags, routes, resource fields and chart values.

At a release, store the list: python -m tests.support.public_api > tests/stored/VERSION/api.json
"""

import inspect
import json
import pkgutil
import re
from dataclasses import fields, is_dataclass
from functools import reduce
from importlib import import_module
from operator import getitem
from pathlib import Path

import click
import yaml
from prometheus_client import CollectorRegistry
from pydantic import BaseModel
from starlette.testclient import TestClient

import modelyard
from modelyard.cli.main import main
from modelyard.tasks import APPS, HOSTED_APPS
from modelyard_common.launch import ServingSpec
from modelyard_serving.server.api import Lifecycle, create_api

ROOT = Path(modelyard.__file__).parents[2]
# Where a program imports from, and the type of an app's `self.runtime`.
MODULES = (
    *("modelyard", "modelyard.clients", "modelyard.cluster", "modelyard.errors"),
    *(
        f"modelyard_serving.apps.{name}"
        for name in ("embedding", "image2mesh", "rerank", "text2image", "text2text", "text_rewriter")
    ),
    "modelyard_serving.models.runtime",
)
NOT_FOR_USERS = ("architecture", "changelog", "contributing")
CODE = re.compile(r"```.*?```|`[^`]+`", re.DOTALL)


def parameters(function):
    """Each is `name`, `name=default`, `*name` or `**name`. Those after `*` are keyword-only."""
    listed = []
    for one in inspect.signature(function).parameters.values():
        if one.kind is one.KEYWORD_ONLY and not any(name.startswith("*") for name in listed):
            listed.append("*")
        stars = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, "")
        is_plain = isinstance(one.default, str | int | float | tuple | None)
        default = "" if one.default is one.empty else f"={one.default!r}" if is_plain else "=..."
        listed.append(f"{stars}{one.name}{default}")
    return listed


def _members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("modelyard")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names - {"model_config"} if not name.startswith("_"))


def describe(path, value):
    """A function or a class has its parameters, and anything else None."""
    if not inspect.isclass(value):
        yield path, parameters(value) if inspect.isroutine(value) and not inspect.isbuiltin(value) else None
        return
    if issubclass(value, BaseModel):
        data = value.model_fields
        yield path, ["*", *(name if one.is_required() else f"{name}=..." for name, one in data.items())]
    else:
        data = [one.name for one in fields(value)] if is_dataclass(value) else []
        is_ours = getattr(value.__init__, "__module__", "").startswith("modelyard")
        yield path, parameters(value) if data or is_ours else None
    yield from ((f"{path}.{name}", None) for name in data)
    for name in _members(value):
        member = getattr(value, name, None)
        if name not in data:
            yield from describe(f"{path}.{name}", None if inspect.isclass(member) else member)


def _shown_words():
    """Those in the examples, and in the manual's code."""
    pages = [ROOT / "README.md", *(one for one in ROOT.glob("docs/*.md") if one.stem not in NOT_FOR_USERS)]
    code = [part for page in pages for part in CODE.findall(page.read_text())]
    return set(
        re.findall(r"\w+", " ".join(code + [one.read_text() for one in ROOT.glob("examples/**/*.py")]))
    )


def python_names():
    """Only what the manual shows. A class that it does not name counts by the members that it does."""
    shown = _shown_words()
    for name in MODULES:
        module = import_module(name)
        defined = (
            one
            for one, value in vars(module).items()
            if getattr(value, "__module__", "").startswith("modelyard")
        )
        for member in getattr(module, "__all__", None) or sorted(defined):
            is_own = hasattr(module, "__all__") or getattr(module, member).__module__ == name
            if member in shown or (is_own and inspect.isclass(getattr(module, member))):
                described = describe(f"{name}:{member}", getattr(module, member))
                yield from (one for one in described if re.split(r"[.:]", one[0])[-1] in shown)


def flags():
    commands = {"": main} | {name: main.get_command(None, name) for name in main.list_commands(None)}
    for name, command in commands.items():
        arguments = [one for one in command.params if isinstance(one, click.Argument)]
        yield (
            f"modelyard {name}".strip(),
            [f"{one.name}{'' if one.required else '=...'}" for one in arguments],
        )
        for option in command.params:
            if isinstance(option, click.Option):
                for flag in (*option.opts, *option.secondary_opts):
                    yield f"modelyard {name} {flag}".replace("  ", " "), None


def _fields(path, schema, document):
    """Each object's fields, as keyword-only parameters."""
    if reference := schema.get("$ref"):
        schema = reduce(getitem, reference.split("/")[1:], document)
    if properties := schema.get("properties"):
        # Tells the members of a union apart.
        kinds = properties.get("type", {})
        kind = kinds.get("const") or min(kinds.get("enum", [""]))
        path = f"{path}({kind})" if kind else path
        yield (
            path,
            ["*", *(name if name in schema.get("required", ()) else f"{name}=..." for name in properties)],
        )
        for name, field in properties.items():
            yield from _fields(f"{path}.{name}", field, document)
    for value in schema.get("enum", ()):
        yield f"{path} = {value}", None
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        if isinstance(inner, dict):
            yield from _fields(path, inner, document)


def routes():
    for task, name in (*APPS.items(), *HOSTED_APPS.items()):
        app = pkgutil.resolve_name(name)(ServingSpec(model="m", task=task, folder=""), CollectorRegistry())
        document = TestClient(create_api(app, Lifecycle())).get("/openapi.json").json()
        for path, methods in document["paths"].items():
            for method, route in methods.items():
                yield f"{type(app).__name__} {method.upper()} {path}", None
                bodies = {"request": route.get("requestBody", {}), "response": route["responses"]["200"]}
                for part, body in bodies.items():
                    schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                    yield from _fields(f"{path} {part}", schema, document)


def resource_fields():
    for file in sorted(ROOT.glob("crds/*.yaml")):
        for version in yaml.safe_load(file.read_text())["spec"]["versions"]:
            yield from _fields(f"{file.stem}/{version['name']}", version["schema"]["openAPIV3Schema"], {})


def chart_values():
    schema = json.loads((ROOT / "helm/modelyard/values.schema.json").read_text())
    return _fields("values", schema, schema)


def everything():
    parts = (python_names, flags, routes, resource_fields, chart_values)
    return {part.__name__: dict(part()) for part in parts}


if __name__ == "__main__":
    sections = (
        f'"{title}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(one)}" for key, one in part.items())
        + "\n}"
        for title, part in everything().items()
    )
    print("{\n" + ",\n".join(sections) + "\n}")
