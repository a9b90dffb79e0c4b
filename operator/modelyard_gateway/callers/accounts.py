"""Holds a ModelCaller to its budget and its rate limits, and charges it."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal

from modelyard.resources.model_caller import Budget
from modelyard.resources.prices import Price, amount_text
from modelyard.resources.rate_limits import CallerLimits
from modelyard.resources.schema import Json
from modelyard.wire.base import LIMIT_HEADER
from modelyard_common.callers import bills
from modelyard_common.callers.limiter import Limiter, Permit
from modelyard_common.callers.metering import Tokens
from modelyard_common.callers.token_bucket import OverLimitError
from modelyard_gateway.callers.directory import Caller, Identity
from modelyard_gateway.callers.ledger import Ledger
from modelyard_gateway.errors import GatewayError

# A prompt's tokens are reserved by its size until the pod has counted them.
BYTES_PER_TOKEN = 4
NO_LIMITS = CallerLimits()


@dataclass
class Charge:
    """What one request has been charged."""

    ledger: Ledger
    identity: Identity
    permit: Permit | None
    # The name under which the caller knows the model, and its price. They follow the destination.
    model: str = ""
    price: Price | None = None
    counts: bills.Counts = field(default_factory=bills.Counts)

    def raise_to(self, requests: int, tokens: Tokens) -> None:
        cost = self.price.cost(requests, *tokens) if self.price else Decimal(0)
        if (counts := bills.Counts(requests, *tokens, cost)).is_ahead_of(self.counts):
            more, self.counts = counts.minus(self.counts), counts
            self.ledger.add(self.identity.caller, self.identity.key, self.model, more)
            if self.permit:
                self.permit.count(more.tokens)
                if more.prompt_tokens:
                    self.permit.reserve(-self.permit.reserved)

    def end(self) -> None:
        if self.permit:
            self.permit.end()

    @property
    def headers(self) -> dict[str, str]:
        return self.permit.allowance.headers() if self.permit else {}


def _spent_error(caller: Caller, budget: Budget, now: datetime) -> GatewayError:
    renewal = bills.renewal_of(budget, now)
    cause = f"The ModelCaller {caller.name} has spent this {budget.period}'s budget."
    error = GatewayError(429, f"{cause} It renews at {renewal:%FT%TZ}.", code="insufficient_quota")
    # OpenAI's and Anthropic's clients obey x-should-retry.
    seconds = str(math.ceil((renewal - now).total_seconds()))
    error.headers = {"Retry-After": seconds, "x-should-retry": "false", LIMIT_HEADER: "budget"}
    return error


def lacks_price(caller: Caller, price: Price | None) -> bool:
    return price is None and caller.spec.budget is not None and caller.spec.budget.cost is not None


class Accounts:
    def __init__(self, ledger: Ledger, limiter: Limiter) -> None:
        self._ledger, self._limiter = ledger, limiter

    def check_budget(self, caller: Caller, model: str, price: Price | None) -> None:
        if not (budget := caller.spec.budget):
            return
        if lacks_price(caller, price):
            message = f"{model} has no price, and the ModelCaller {caller.name} has a budget of cost."
            raise GatewayError(403, f"{message} Its owner must set the model's price.", code="price_missing")
        now = datetime.now(UTC)
        if bills.percent_of(budget, *self._ledger.spent(caller, bills.period_of(budget, now))) >= 100:
            raise _spent_error(caller, budget, now)

    async def open(self, identity: Identity, size: int, context_length: int | None) -> Charge:
        """Admits a request of `size` bytes by the caller's rate limits, or raises a 429."""
        caller, permit = identity.caller, None
        if (limits := caller.spec.limits) and limits != NO_LIMITS:
            name, reserved = (
                f"{caller.namespace}/{caller.name}",
                min(size // BYTES_PER_TOKEN, context_length or 0),
            )
            try:
                permit = await self._limiter.admit(name, limits, reserved)
            except OverLimitError as over:
                error = GatewayError(429, str(over), code="rate_limit_exceeded")
                error.headers = {"Retry-After": str(over.seconds), LIMIT_HEADER: over.limit}
                error.headers |= self._limiter.allowance(name).headers()
                raise error from None
        return Charge(self._ledger, identity, permit)

    def usage(self, caller: Caller) -> Json:
        """What a caller is told of itself."""
        now, budget = datetime.now(UTC), caller.spec.budget
        month, period = bills.period_of(None, now), bills.period_of(budget, now)
        tokens, cost = self._ledger.spent(caller, period)
        rows = bills.usage_of(month, self._ledger.rows(caller, month)).rows
        return {
            "caller": caller.name,
            "limits": caller.spec.limits and caller.spec.limits.model_dump(by_alias=False, exclude_none=True),
            "budget": budget and budget.to_json() | {"renews": f"{bills.renewal_of(budget, now):%FT%TZ}"},
            "spent": {"period": period, "tokens": tokens, "cost": amount_text(cost)},
            "month": month,
            "usage": [one.model_dump(by_alias=False) for one in rows],
        }
