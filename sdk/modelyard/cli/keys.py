"""The `key` commands."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from typing import cast

import click

from modelyard import ModelCaller, ModelyardError
from modelyard.cli import options
from modelyard.cli.output import for_program, note, table

TYPO_SIMILARITY = 0.85


def _expiry(_: click.Context, __: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    with suppress(ValueError):
        return (at := datetime.fromisoformat(text)).replace(tzinfo=at.tzinfo or UTC)
    with suppress(click.BadParameter, OverflowError):
        return datetime.now(UTC) + timedelta(seconds=options.seconds_of(text))
    raise click.BadParameter("write a duration such as 90d, or a date such as 2027-03-01")


@click.group()
@options.cluster_options
def key() -> None:
    """Makes, lists and revokes the keys of ModelCallers."""


@key.command()
@click.argument("caller")
@click.option("--name", required=True, help="What the log and the bill call the key.")
@click.option("--expires", callback=_expiry, help="A duration such as 90d, or a date. Never when left out.")
@click.option(
    "--new", is_flag=True, help="Makes the ModelCaller even if its name looks like a typo of another's."
)
@options.cluster_options
@options.output_option
def create(caller: str, name: str, expires: datetime | None, new: bool) -> None:
    """Prints a new key, once. It makes the ModelCaller if there is none."""
    cluster = options.open_cluster()
    is_new = cluster.api.find(ModelCaller, caller) is None
    if is_new and not new:
        # A key of a new caller would escape the budget and the limits that it was meant to have.
        every = cluster.api.all(ModelCaller)
        limited = [
            one.metadata.name for one in every if one.spec.budget or one.spec.limits or one.spec.models
        ]
        if alike := get_close_matches(caller, limited, 1, TYPO_SIMILARITY):
            raise ModelyardError(
                f"No ModelCaller is called {caller}. Did you mean {alike[0]}? If not, pass --new."
            )
    made = cluster.create_key(caller, name, expires)
    if is_new:
        note(
            f"Made ModelCaller {caller} in the namespace {cluster.namespace}. It has no limits or budget yet."
        )
    note("Keep this key now. Only its hash is stored.")
    if not for_program(
        {
            "caller": caller,
            "name": name,
            "key": made,
            "expires": expires and f"{expires.astimezone(UTC):%FT%TZ}",
        }
    ):
        click.echo(made)


@key.command("list")
@click.argument("caller", required=False)
@options.cluster_options
@options.output_option
def list_(caller: str | None) -> None:
    """Lists the keys' names, of one ModelCaller or of all."""
    cluster, now = options.open_cluster(), datetime.now(UTC)
    callers = (
        [cast(ModelCaller, cluster.status(f"modelcaller/{caller}").resource)]
        if caller
        else cluster.api.all(ModelCaller)
    )
    keys = [(one.metadata.name, own) for one in callers for own in one.spec.keys or ()]
    if for_program({"keys": [{"caller": name, **own.to_json()} for name, own in keys]}):
        return
    if not keys:
        note(f"There is none in the namespace {cluster.namespace}. Start with: modelyard key create")
        return
    rows = [
        (
            name,
            own.name,
            f"{own.expires.isoformat()}{' (expired)' * (own.expires <= now)}" if own.expires else "never",
        )
        for name, own in keys
    ]
    table([("CALLER", "NAME", "EXPIRES"), *rows])


@key.command()
@click.argument("caller")
@click.argument("key_name", metavar="[NAME]", required=False)
@click.option("--name", help="The key's name, in place of NAME.")
@options.cluster_options
def revoke(caller: str, key_name: str | None, name: str | None) -> None:
    """Removes a key. Requests with it are refused within 2 s."""
    if bool(key_name) == bool(name):
        raise click.UsageError("Give the key's name, once.")
    options.open_cluster().revoke_key(caller, name := key_name or name or "")
    click.echo(f"Revoked the key {name} of {caller}.")
