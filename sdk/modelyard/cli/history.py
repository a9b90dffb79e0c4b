"""The `history` and `rollback` commands."""

import click

from modelyard.cli import options
from modelyard.cli.applying import follow, show_changes, wait_options
from modelyard.cli.output import for_program, note, table
from modelyard.cluster.history import roll_back
from modelyard.cluster.redeploying import API_KEY


@click.command()
@options.name_argument
@options.cluster_options
@options.output_option
def history(name: str) -> None:
    """Lists the specs of a deployment or a route that were Ready, and what each changed."""
    found = options.open_cluster().history(name)
    documents = [
        {
            "revision": one.number,
            "created": one.created.isoformat(),
            "current": one.is_current,
            "changes": one.changes,
            "spec": one.spec.as_revision(),
        }
        for one in found
    ]
    if for_program({"revisions": documents}):
        return
    if not found:
        note(f"No spec of {name} has been Ready yet.")
        return
    rows = [("REVISION", "READY SINCE", "CHANGES")]
    for one in found:
        first, *more = one.changes or ["-"]
        rows.append((f"{one.number}{' (current)' * one.is_current}", f"{one.created:%F %T} UTC", first))
        rows += [("", "", line) for line in more]
    table(rows)
    if not any(one.is_current for one in found):
        note(f"The current spec has not been Ready. To go back: modelyard rollback {name}")


@click.command()
@options.name_argument
@click.option(
    "--to", type=click.IntRange(1), help="A revision. When left out, the last one with another spec."
)
@click.option("--unset", type=click.Choice(API_KEY), help="Removes the key too, if that revision had none.")
@wait_options
@options.cluster_options
@options.output_option
def rollback(name: str, to: int | None, unset: str | None, wait: bool, timeout: float) -> None:
    """Applies an earlier spec of a deployment or a route. The replicas, keys, access and limits stay."""
    cluster = options.open_cluster()
    resource = cluster.served(name).resource()
    title = f"{resource.kind} {resource.metadata.name}"
    revision, applied = roll_back(cluster.api, resource, to, keep_key=not unset)
    note(f"Applied revision {revision.number} of {title} in the namespace {cluster.namespace}.")
    show_changes(applied)
    follow(cluster, applied, wait, timeout)
