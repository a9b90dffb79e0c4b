"""The options that commands share. Each may come before the command or after it."""

import re
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeVar

import click

import modelyard

if TYPE_CHECKING:
    from modelyard.cluster import Cluster

Command = TypeVar("Command", bound=Callable[..., Any])
UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


class Exit(IntEnum):
    ERROR = 1
    NOT_FOUND = 3
    CLUSTER = 4
    FAILED = 5
    NOT_READY = 6


def _remember(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        ctx.meta[f"modelyard.{option.name}"] = value


class _AsInKubectl(click.Option):
    """Accepts -o=json as kubectl does. click alone would read the value as "=json"."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        return super().type_cast_value(ctx, value.removeprefix("=") if isinstance(value, str) else value)


def _shared(*names: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(*names, cls=_AsInKubectl, expose_value=False, callback=_remember, **settings)


def given(name: str, ctx: click.Context | None = None) -> str | None:
    return (ctx or click.get_current_context()).meta.get(f"modelyard.{name}")


def cluster_options(command: Command) -> Command:
    for names, text in (
        (["--kubeconfig"], "In place of KUBECONFIG or ~/.kube/config."),
        (["--context"], "The kubeconfig's context."),
        (["-n", "--namespace"], "The context's namespace when left out."),
    ):
        command = _shared(*names, help=text)(command)
    return command


def output_option(command: Command) -> Command:
    return _shared("-o", "--output", type=click.Choice(["json", "yaml"]), help="For a program to read.")(
        command
    )


def table_output_option(command: Command) -> Command:
    forms = click.Choice(["json", "yaml", "csv"])
    return _shared("-o", "--output", type=forms, help="For a program or a spreadsheet to read.")(command)


def api_key_option(command: Command) -> Command:
    text = "A ModelCaller's key or token, or one of the deployment's keys."
    return click.option("--api-key", envvar="MODELYARD_API_KEY", show_envvar=True, help=text)(command)


def seconds_of(text: str) -> int:
    if not re.fullmatch(r"([1-9][0-9]{0,5}[smhdw])+", text):
        raise click.BadParameter("write a duration such as 90m, 24h or 7d")
    return sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)(\D)", text))


def settings_option(command: Command) -> Command:
    text = (
        "A config key, or a field of either spec, such as maxTotalTokens=8192 or autoscaling.minReplicas=0."
    )
    return click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help=text)(command)


def open_cluster(ctx: click.Context | None = None) -> "Cluster":
    return modelyard.Cluster(
        given("namespace", ctx), context=given("context", ctx), kubeconfig=given("kubeconfig", ctx)
    )


def _names(ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
    with suppress(modelyard.ModelyardError):
        return [one.name for one in open_cluster(ctx).list() if one.name.startswith(start)]
    return []


def name_argument(command: Command) -> Command:
    return click.argument("name", shell_complete=_names)(command)
