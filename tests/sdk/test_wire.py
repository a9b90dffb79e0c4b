import pkgutil
from importlib import import_module

from modelyard import wire
from modelyard.wire.base import Body


def bodies(kind):
    return [one for own in kind.__subclasses__() for one in (own, *bodies(own))]


def slow_to_fail(schema):
    if isinstance(schema, list):
        return any(map(slow_to_fail, schema))
    if not isinstance(schema, dict):
        return False
    items = schema.get("items_schema") or schema.get("values_schema") or {}
    if (
        schema.get("type") in ("list", "dict")
        and items.get("type") not in (None, "any")
        and not schema.get("fail_fast")
    ):
        return True
    return any(
        slow_to_fail(value)
        for key, value in schema.items()
        if key not in ("json_schema_input_schema", "serialization")
    )


def test_every_list_in_a_request_stops_at_its_first_wrong_item():
    """Else a body of millions of them makes as many errors, which take gigabytes."""
    for module in pkgutil.iter_modules(wire.__path__):
        import_module(f"modelyard.wire.{module.name}")
    own = [one for one in bodies(Body) if one.__module__.startswith("modelyard.wire")]
    assert (len(own) > 20, [one.__name__ for one in own if slow_to_fail(one.__pydantic_core_schema__)]) == (
        True,
        [],
    )
