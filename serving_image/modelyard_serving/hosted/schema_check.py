"""Checks a provider's reply against the caller's schema, of which providers enforce only a part."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from pydantic_core import SchemaError, SchemaValidator, core_schema
from referencing import Registry

from modelyard.resources.schema import Json
from modelyard.validation import field_path

CHECK_SECONDS = 2
# With patternProperties, these keywords run the caller's regex in Python's engine, which can take forever.
KEYWORDS_FOR_KEYS = ("patternProperties", "additionalProperties", "unevaluatedProperties")

Keyword = Callable[[Any, Any, Any, Any], Iterable[ValidationError] | None]


def _pattern(_validator: object, pattern: str, value: object, _schema: object) -> Iterator[ValidationError]:
    """Checks `pattern` with pydantic's linear-time engine. A pattern with look-around is not checked."""
    with suppress(SchemaError):
        matcher = SchemaValidator(core_schema.str_schema(pattern=pattern))
        if isinstance(value, str) and not matcher.isinstance_python(value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")


def _multiple_of(validator: Any, step: float, value: object, _schema: object) -> Iterator[ValidationError]:
    """Checks `multipleOf` in decimal, since in binary 19.99 is not a multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")


def _or_null(keyword: Keyword) -> Keyword:
    """Makes a keyword honour OpenAPI's `nullable`, which schemas for Gemini often have."""
    return lambda validator, expected, value, schema: (
        None if value is None and schema.get("nullable") else keyword(validator, expected, value, schema)
    )


def _until(deadline: float, keyword: Keyword) -> Keyword:
    def check(*arguments: Any) -> Iterable[ValidationError] | None:
        if time.thread_time() > deadline:
            raise TimeoutError
        return keyword(*arguments)

    return check


def mismatch(value: object, schema: Json) -> str | None:
    """Says where the value breaks the schema, or why that cannot be told."""
    draft = validators.validator_for({"$schema": str(schema.get("$schema"))}, Draft202012Validator)
    keywords = {**draft.VALIDATORS, "pattern": _pattern, "multipleOf": _multiple_of}
    keywords |= {name: _or_null(keywords[name]) for name in ("type", "enum")}
    if '"patternProperties"' in json.dumps(schema):
        keywords |= dict.fromkeys(KEYWORDS_FOR_KEYS, lambda *_: None)
    deadline = time.thread_time() + CHECK_SECONDS
    kind = validators.extend(draft, {name: _until(deadline, one) for name, one in keywords.items()})
    try:
        # With an empty registry, jsonschema fetches no remote `$ref`.
        error = next(kind(_without_drafts(schema), registry=Registry()).iter_errors(value), None)
    except TimeoutError:
        return f"checking it takes over {CHECK_SECONDS} s"
    # The schema is the caller's, and a wrong one can raise anything.
    except Exception as failure:
        return f"the schema cannot be read: {str(failure)[:200]}"
    return error and f"{field_path(error.absolute_path) or 'the value'}: {error.message[:300]}"


def _without_drafts(schema: Any) -> Any:
    """Strips `$schema`, at which jsonschema would switch to its own validator, which has no deadline."""
    if isinstance(schema, list):
        return list(map(_without_drafts, schema))
    if not isinstance(schema, dict):
        return schema
    return {
        key: _without_drafts(one)
        for key, one in schema.items()
        if not (key == "$schema" and isinstance(one, str))
    }
