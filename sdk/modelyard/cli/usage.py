import re
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from http import HTTPStatus

import click
import httpx2

from modelyard import ModelyardError
from modelyard.cli import options
from modelyard.cli.output import csv_table, for_program, note, table
from modelyard.errors import ClusterError
from modelyard.resources.model_caller import UsageRow
from modelyard.resources.prices import amount_text
from modelyard.resources.schema import Json
from modelyard_common.apiserver import path_of
from modelyard_common.usage import COUNTERS, Query, usage_by_caller

BILL_COLUMNS = ("namespace", "caller", *UsageRow.model_fields)
COLUMNS = ("caller", "namespace", "model", *COUNTERS, "adapter", "route")
QUERY_PATH, QUERY_SECONDS = "/api/v1/query", 120
# Selectors for the Services of the Prometheus Operator and of the Prometheus Helm chart.
SELECTORS = (
    "operated-prometheus=true",
    "app.kubernetes.io/name=prometheus,app.kubernetes.io/component=server",
)


def _month(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"[0-9]{4}-(0[1-9]|1[0-2])", text):
        raise click.BadParameter("write a month such as 2026-12")
    return text


def _ask(url: str, parameters: Json) -> list[Json]:
    # Error messages must not show a password that the URL may contain.
    where = re.sub(r"//[^/]*@", "//", url)
    try:
        answer = httpx2.get(url.rstrip("/") + QUERY_PATH, params=parameters, timeout=QUERY_SECONDS)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ModelyardError(f"No answer from Prometheus at {where}: {error}") from None
    try:
        return list(answer.json()["data"]["result"])
    except (ValueError, LookupError, TypeError):
        said = " ".join(answer.text[:300].split())
        raise ModelyardError(
            f"{where} does not answer as Prometheus does: {answer.status_code} {said}"
        ) from None


def _in_cluster() -> Query:
    api = options.open_cluster().api
    services = (
        one for selector in SELECTORS for one in api.items("v1", "services", selector, everywhere=True)
    )
    if (service := next(services, None)) is None:
        raise ModelyardError(
            "The cluster has no Service that looks like Prometheus. Pass --prometheus URL, or --month."
        )
    metadata, port = service["metadata"], service["spec"]["ports"][0]["port"]
    path = f"{path_of('v1', 'services', metadata['namespace'], metadata['name'])}:{port}/proxy{QUERY_PATH}"
    return lambda parameters: api.request("GET", path, params=parameters, timeout=QUERY_SECONDS)["data"][
        "result"
    ]


def _bill(month: str, caller: str | None) -> list[Json]:
    cluster = options.open_cluster()
    try:
        return cluster.usage(month, caller, all_namespaces=not options.given("namespace"))
    except ClusterError as error:
        if error.status != HTTPStatus.FORBIDDEN or options.given("namespace"):
            raise
        note(f"You may not list every namespace, so this is only {cluster.namespace}.")
        return cluster.usage(month, caller)


def _show(rows: list[Json], columns: Sequence[str], when_empty: str) -> None:
    cells = [[row[one] for one in columns] for row in rows]
    if options.given("output") == "csv":
        numbers = ([_Cost(row[one]) if one == "cost" else row[one] for one in columns] for row in rows)
        csv_table([columns, *numbers])
    elif not for_program({"usage": rows}):
        if not rows:
            return note(when_empty)
        if "cost" in columns:
            counts = (sum(row[one] for row in rows) for one in COUNTERS)
            cells.append(
                [
                    "TOTAL",
                    "",
                    "",
                    "",
                    *counts,
                    amount_text(sum((Decimal(row["cost"]) for row in rows), Decimal())),
                ]
            )
        table([[title.replace("_", " ").upper() for title in columns], *cells])
    return None


class _Cost(Decimal):
    """Is written with no quotes and no exponent."""

    def __str__(self) -> str:
        return amount_text(self)


@click.command()
@click.option("--month", callback=_month, metavar="YYYY-MM", help="Shows that month's bill, in UTC.")
@click.option("--caller", help="Shows only this caller. With no --since, the month is this one.")
@click.option("--since", metavar="DURATION", help="How far back to count in Prometheus. 7d when left out.")
@click.option(
    "--prometheus",
    metavar="URL",
    envvar="MODELYARD_PROMETHEUS_URL",
    show_envvar=True,
    help="When left out, the one in the cluster, through the API server.",
)
@options.cluster_options
@options.table_output_option
def usage(month: str | None, caller: str | None, since: str | None, prometheus: str | None) -> None:
    """Shows the ModelCallers' bill for a month, or any model's recent tokens from Prometheus.

    It covers every namespace, unless -n names one.
    """
    if month and since:
        raise click.UsageError("Give either --month or --since.")
    if month or (caller and not since):
        month = month or f"{datetime.now(UTC):%Y-%m}"
        _show(_bill(month, caller), BILL_COLUMNS, f"No ModelCaller has usage in {month}. 13 months are kept.")
        return
    seconds = options.seconds_of(since or "7d")
    query = partial(_ask, prometheus) if prometheus else _in_cluster()
    rows = [
        one
        for one in usage_by_caller(query, seconds, options.given("namespace"))
        if caller in (None, one["caller"])
    ]
    _show(
        rows,
        COLUMNS,
        "Prometheus has no requests from that time. It needs the chart's monitoring.podMonitor.",
    )
