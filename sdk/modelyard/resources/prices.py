"""Prices and costs. They are decimals written as text, so that no float rounds them."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from modelyard.resources.schema import Schema, matching

Amount = Annotated[
    str,
    Field(max_length=22),
    matching(
        r"[0-9]{1,12}(\.[0-9]{1,9})?", 'must be a decimal in quotes, with no sign, such as "200" or "0.15"'
    ),
]


def amount_text(amount: Decimal) -> str:
    return format(amount.normalize(), "f")


class Price(Schema):
    input: Amount | None = None
    """For a million tokens of prompts. 0 when left out."""
    cached_input: Amount | None = None
    """For a million of those that came from the cache. `input` when left out."""
    output: Amount | None = None
    """For a million tokens of replies. 0 when left out."""
    request: Amount | None = None
    """For one request. 0 when left out."""

    def cost(self, requests: int, prompt: int, cached: int, completion: int) -> Decimal:
        tokens = (
            (prompt - cached) * Decimal(self.input or 0)
            + cached * Decimal(self.cached_input or self.input or 0)
            + completion * Decimal(self.output or 0)
        )
        return tokens.scaleb(-6) + requests * Decimal(self.request or 0)
