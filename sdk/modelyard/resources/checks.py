"""The requests that a model must answer right before it gets traffic."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated

from pydantic import Field

from modelyard.resources.schema import Opaque, Rule, Schema, matching
from modelyard.tasks import Task

MOST_KIB = 256
Text = Annotated[str, Field(min_length=1, max_length=1000)]
# The fields of `expect` that apply to each task. Other tasks have no checks.
EXPECTATIONS = {
    Task.TEXT2TEXT: ("contains", "matches", "toolCall"),
    Task.TEXT_REWRITER: ("contains", "matches"),
    Task.SPEECH2TEXT: ("contains", "matches"),
    Task.CLASSIFICATION: ("label",),
}


class Expectation(Schema):
    contains: Text | None = None
    """Text that the answer has. Case matters."""
    matches: Text | None = None
    """A regular expression in Python's syntax, which is found anywhere in the answer."""
    tool_call: Text | None = None
    """The name of a tool that the answer calls."""
    label: Text | None = None
    """The label that a classifier gives each input."""


EXPECTS_SOMETHING = Rule(
    "has(self.contains) || has(self.matches) || has(self.toolCall) || has(self.label)",
    lambda expect: bool(expect.to_json()),
    "set contains, matches, toolCall or label",
)


class Check(Schema):
    name: Annotated[
        str,
        Field(max_length=63),
        matching("[A-Za-z0-9][-A-Za-z0-9_.]*", "must be letters, digits, '-', '_' and '.'"),
    ]
    """What status calls it."""
    request: Opaque
    """A body for the task's main route. Its `model` names the adapter that the check is for."""
    expect: Annotated[Expectation, EXPECTS_SOMETHING]
    """What must hold of the answer. Each field that is set must hold."""

    def adapter_among(self, adapters: Collection[str]) -> str | None:
        """The adapter that the check is for, or None for the base model."""
        name = str(self.request.get("model") or "").rpartition(":")[2]
        return name if name in adapters else None


DISTINCT_CHECKS = Rule(
    "self.all(one, self.exists_one(other, other.name == one.name))",
    lambda checks: len({one.name for one in checks}) == len(checks),
    "each check needs a name of its own",
)


def _problem(check: Check, task: Task, names: Sequence[str], adapters: Collection[str]) -> str | None:
    if task not in EXPECTATIONS:
        return f"cannot apply to a {task} model. Checks are for: {', '.join(EXPECTATIONS)}"
    if others := check.expect.to_json().keys() - EXPECTATIONS[task]:
        return f"expects {min(others)}, and a {task} model has only: {', '.join(EXPECTATIONS[task])}"
    if check.expect.tool_call and not check.request.get("tools"):
        return "expects toolCall, and its request has no tools"
    known = [*names, *adapters, *(f"{names[0]}:{one}" for one in adapters)]
    if (model := check.request.get("model")) and model not in known:
        return f"asks for the model {str(model)[:80]}, which is neither {names[0]} nor one of its adapters"
    try:
        re.compile(check.expect.matches or "")
    except (re.error, OverflowError, RecursionError) as error:
        return f"has no valid regular expression in matches: {error}"
    return None


def checks_problem(
    checks: Sequence[Check], task: Task, names: Sequence[str], adapters: Collection[str]
) -> str | None:
    """Says why a check cannot apply. `names` are the deployment's and its import's."""
    # They reach the pods in a ConfigMap, which holds 1 MiB with the adapters and the failures.
    if (size := sum(len(one.model_dump_json().encode()) for one in checks)) > MOST_KIB * 1024:
        return f"The checks have {size // 1024} KiB together, and the limit is {MOST_KIB} KiB."
    problems = ((one.name, _problem(one, task, names, adapters)) for one in checks)
    return next((f"The check {name} {problem}." for name, problem in problems if problem), None)
