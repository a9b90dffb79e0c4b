import re
from functools import partial

import click
import httpx2

from modelyard import ModelyardError
from modelyard.cli import options
from modelyard.cli.output import for_program, note, table
from modelyard.resources.schema import Json
from modelyard_common.apiserver import path_of
from modelyard_common.usage import Query, usage_by_caller

UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
QUERY_PATH, QUERY_SECONDS = "/api/v1/query", 120
# Selectors for the Services of the Prometheus Operator and of the Prometheus Helm chart.
SELECTORS = (
    "operated-prometheus=true",
    "app.kubernetes.io/name=prometheus,app.kubernetes.io/component=server",
)


def _seconds(_: click.Context, __: click.Parameter, text: str) -> int:
    if not re.fullmatch(r"([1-9][0-9]{0,5}[smhdw])+", text):
        raise click.BadParameter("write a duration such as 90m, 24h or 7d")
    return sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)(\D)", text))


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
        raise ModelyardError("The cluster has no Service that looks like Prometheus. Pass --prometheus URL.")
    metadata, port = service["metadata"], service["spec"]["ports"][0]["port"]
    path = f"{path_of('v1', 'services', metadata['namespace'], metadata['name'])}:{port}/proxy{QUERY_PATH}"
    return lambda parameters: api.request("GET", path, params=parameters, timeout=QUERY_SECONDS)["data"][
        "result"
    ]


@click.command()
@click.option("--since", default="7d", show_default=True, callback=_seconds, help="How far back to count.")
@click.option(
    "--prometheus",
    metavar="URL",
    envvar="MODELYARD_PROMETHEUS_URL",
    show_envvar=True,
    help="When left out, the one in the cluster, through the API server.",
)
@options.cluster_options
@options.output_option
def usage(since: int, prometheus: str | None) -> None:
    """Shows tokens by caller and model, from Prometheus.

    It covers every namespace, unless -n names one.
    """
    query = partial(_ask, prometheus) if prometheus else _in_cluster()
    rows = usage_by_caller(query, since, options.given("namespace"))
    if for_program({"usage": rows}):
        return
    if rows:
        table([[title.replace("_", " ").upper() for title in rows[0]], *(list(row.values()) for row in rows)])
    else:
        note("Prometheus has no requests from that time. It needs the chart's monitoring.podMonitor.")
