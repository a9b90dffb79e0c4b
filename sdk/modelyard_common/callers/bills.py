"""A caller's usage: the gateways' records of it, and the totals in the ModelCaller's status.

Each gateway process keeps a record of a day in a ConfigMap. Its counts only grow. The operator adds to a
status what a record has beyond `status.counted`, and changes both in one write. So nothing is counted twice,
and a gateway can add up the same total while the operator is away.
"""

import base64
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple, Self

from pydantic import TypeAdapter

from modelyard.resources.model_caller import Budget, ModelCallerStatus, Spent, Usage, UsageRow
from modelyard.resources.prices import amount_text
from modelyard.resources.schema import Json

MONTHS = 13
# A status must stay well under etcd's 1.5 MiB. Further rows of a month lose their key, and then their model.
MOST_ROWS, OTHER = 150, "(other)"


class Counts(NamedTuple):
    requests: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    cost: Decimal = Decimal(0)

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def plus(self, other: "Counts") -> "Counts":
        return Counts._make(one + two for one, two in zip(self, other, strict=True))  # type: ignore[operator]

    def minus(self, other: "Counts") -> "Counts":
        return Counts._make(one - two for one, two in zip(self, other, strict=True))  # type: ignore[operator]

    def is_ahead_of(self, other: "Counts") -> bool:
        return self[:4] > other[:4]


# By the key's name and the model's.
Rows = dict[tuple[str, str], Counts]
_STORED = TypeAdapter(dict[str, list[tuple[str, str, Counts]]])


def add(rows: Rows, row: tuple[str, str], counts: Counts) -> None:
    rows[row] = rows[row].plus(counts) if row in rows else counts


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(Counts(), *counts, strict=True)))  # type: ignore[arg-type]


def rows_of(usages: Iterable[Usage] | None) -> dict[str, Rows]:
    return {
        usage.name: {
            (one.key, one.model): Counts(
                one.requests, one.prompt_tokens, one.cached_tokens, one.completion_tokens, Decimal(one.cost)
            )
            for one in usage.rows
        }
        for usage in usages or ()
    }


def usage_of(name: str, rows: Rows) -> Usage:
    listed = [
        UsageRow(key=key, model=model, **counts._asdict() | {"cost": amount_text(counts.cost)})
        for (key, model), counts in sorted(rows.items())
    ]
    return Usage(name=name, rows=listed)


@dataclass
class Record:
    name: str
    # Such as 2026-12-31, in UTC.
    day: str
    # By the ModelCaller's uid.
    callers: dict[str, Rows] = field(default_factory=dict)

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        try:
            stored = _STORED.validate_json(zlib.decompress(base64.b64decode(raw["binaryData"]["counts"])))
            callers = {
                uid: {(key, model): counts for key, model, counts in own} for uid, own in stored.items()
            }
            return cls(raw["metadata"]["name"], raw["data"]["day"], callers)
        except (ValueError, KeyError, zlib.error):
            return None

    def content(self) -> Json:
        """The ConfigMap's fields."""
        stored = {uid: [(*row, counts) for row, counts in own.items()] for uid, own in self.callers.items()}
        packed = base64.b64encode(zlib.compress(_STORED.dump_json(stored), 1)).decode()
        return {"data": {"day": self.day}, "binaryData": {"counts": packed}}

    def beyond(self, uid: str, counted: Rows) -> Iterator[tuple[tuple[str, str], Counts]]:
        """What this has of the caller that `counted` lacks."""
        for row, counts in self.callers.get(uid, {}).items():
            if counts.is_ahead_of(before := counted.get(row, Counts())):
                yield row, counts.minus(before)


def day_of(now: datetime) -> str:
    return now.date().isoformat()


def period_of(budget: Budget | None, now: datetime) -> str:
    """The start of the names of the budget's days."""
    return day_of(now) if budget and budget.period == "day" else day_of(now)[:7]


def renewal_of(budget: Budget, now: datetime) -> datetime:
    if budget.period == "day":
        return datetime(now.year, now.month, now.day, tzinfo=UTC) + timedelta(days=1)
    return datetime(now.year + now.month // 12, now.month % 12 + 1, 1, tzinfo=UTC)


def percent_of(budget: Budget, tokens: int, cost: Decimal) -> int:
    """How much of the budget is spent, rounded down: the larger share of its two."""
    pairs = (
        (Decimal(used), Decimal(most))
        for used, most in ((tokens, budget.tokens), (cost, budget.cost))
        if most is not None
    )
    return max(int(100 * used / most) if most else 100 for used, most in pairs)


def spent_in(period: str, months: Mapping[str, Rows], last_day: Spent | None) -> tuple[int, Decimal]:
    """The tokens and the cost of a month or a day."""
    if last_day and last_day.period == period:
        return last_day.tokens, Decimal(last_day.cost)
    whole = total(months.get(period, {}).values())
    return whole.tokens, whole.cost


def _row_for(month: Rows, key: str, model: str) -> tuple[str, str]:
    choices = (((key, model), MOST_ROWS), ((OTHER, model), 2 * MOST_ROWS))
    return next((row for row, most in choices if row in month or len(month) < most), (OTHER, OTHER))


def _with_day(last: Spent | None, day: str, counts: Counts) -> Spent:
    if last and last.period > day:
        return last
    tokens, cost = spent_in(day, {}, last)
    return Spent(period=day, tokens=tokens + counts.tokens, cost=amount_text(cost + counts.cost))


def with_records(status: ModelCallerStatus, uid: str, records: Iterable[Record], now: datetime) -> Json:
    """The fields of the caller's status that hold its usage, with the records added."""
    months, counted = defaultdict[str, Rows](dict, rows_of(status.months)), rows_of(status.counted)
    last_day, present, has_news = status.last_day, set(), False
    for record in records:
        present.add(record.name)
        for row, counts in list(record.beyond(uid, counted.get(record.name, {}))):
            add(month := months[record.day[:7]], _row_for(month, *row), counts)
            add(counted.setdefault(record.name, {}), row, counts)
            last_day, has_news = _with_day(last_day, record.day, counts), True
    # Old entries go only with a write that is due anyway, so that an idle caller sees none.
    if not has_news:
        return {"months": status.months, "counted": status.counted, "last_day": last_day}
    year, month_number = divmod(now.year * 12 + now.month - MONTHS, 12)
    oldest = f"{year}-{month_number + 1:02}"
    return {
        "months": [usage_of(name, rows) for name, rows in sorted(months.items()) if name >= oldest],
        "counted": [usage_of(name, rows) for name, rows in sorted(counted.items()) if name in present],
        "last_day": last_day,
    }
