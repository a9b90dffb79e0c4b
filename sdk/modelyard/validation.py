"""Turns pydantic's errors into a sentence that names each field."""

from collections.abc import Sequence

from pydantic_core import ErrorDetails

MOST_PROBLEMS = 5
WORDING = {
    "extra_forbidden": "unknown field",
    "missing": "required",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
}


def field_path(location: Sequence[int | str]) -> str:
    """Formats a location: ('messages', 0, 'role') becomes messages[0].role."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in location).lstrip(".")


def problem_path(problem: ErrorDetails) -> str:
    """The path of an error's field. A model-level validator names the field in the error's context."""
    field = [problem["ctx"]["field"]] if problem["type"] == "refused" else []
    return field_path([*problem["loc"], *field])


def describe_problems(problems: Sequence[ErrorDetails]) -> str:
    sentences = []
    for problem in problems[:MOST_PROBLEMS]:
        what = WORDING.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        where = problem_path(problem)
        sentences.append(f"{where}: {what}" if where else what)
    if len(problems) > MOST_PROBLEMS:
        sentences.append(f"and {len(problems) - MOST_PROBLEMS} more")
    return "; ".join(sentences)
