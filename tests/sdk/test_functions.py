import asyncio
from datetime import date
from functools import partial
from typing import Literal

import pytest
from pydantic import BaseModel

from modelyard.clients.functions import FunctionTool, ToolCall
from modelyard.errors import ToolError


class Place(BaseModel):
    city: str


def google(place: Place, day: "date", unit: Literal["C", "F"] = "C", json=None):
    """Gives the weather.

    Args:
        place: Where.
        day: When.
    """
    return place.city, day.year, unit


def sphinx(place: Place, day: date):
    """Gives the weather.

    :param place: Where.
    :param day: When.
    """


def numpy(place: Place, day: date):
    """Gives the weather.

    Parameters
    ----------
    place : Place
        Where.
    day : date
        When.
    """


def call(function, **arguments):
    tool = FunctionTool(function)
    return ToolCall("1", tool.name, arguments, tool)()


@pytest.mark.parametrize("function", [google, sphinx, numpy])
def test_the_schema_comes_from_the_signature_and_the_docstring(function):
    spec = FunctionTool(function).spec["function"]
    assert (spec["name"], spec["description"]) == (function.__name__, "Gives the weather.")
    assert spec["parameters"]["required"] == ["place", "day"]
    assert spec["parameters"]["properties"]["day"] == {
        "type": "string",
        "format": "date",
        "description": "When.",
    }


def test_arguments_become_the_functions_types_and_wrong_ones_never_reach_it():
    assert call(google, place={"city": "Bern"}, day="2026-01-02") == ("Bern", 2026, "C")
    with pytest.raises(ToolError, match=r"call of google: place\.city: required; .*unit"):
        call(google, place={}, day="2026-01-02", unit="K")


def test_methods_partials_and_coroutines_work():
    class Shop:
        async def price(self, item: str, user: str = "nobody"):
            return f"{item} for {user}"

    own = partial(Shop().price, user="Ada")
    assert list(FunctionTool(own).spec["function"]["parameters"]["properties"]) == ["item"]
    assert asyncio.run(call(own, item="tea")) == "tea for Ada"
    with pytest.raises(ToolError, match="user"):
        call(own, item="tea", user="root")


def test_what_cannot_be_a_tool_says_why():
    def by_place(*values: int): ...
    def opaque(loop: asyncio.Lock): ...

    for function, words in [
        (lambda: 1, "no name"),
        (by_place, "values by position"),
        (opaque, "no JSON schema"),
    ]:
        with pytest.raises(ToolError, match=words):
            FunctionTool(function)
    with pytest.raises(ToolError, match="given as a schema"):
        ToolCall("1", "f", {})()
