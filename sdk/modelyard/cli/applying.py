"""What `deploy` and `rollback` share: printing the changes, and waiting until the resource is ready."""

from typing import Any

import click

from modelyard.cli.options import Command
from modelyard.cli.output import for_program, note
from modelyard.cluster import Cluster, ResourceStatus
from modelyard.cluster.redeploying import Applied
from modelyard.cluster.waiting import WAIT_SECONDS


def wait_options(command: Command) -> Command:
    command = click.option(
        "--timeout", type=click.FloatRange(0), default=WAIT_SECONDS, show_default=True, help="In seconds."
    )(command)
    text = "Whether to follow it until it is ready."
    return click.option("--wait/--no-wait", default=True, help=text)(command)


def show_changes(applied: Applied[Any]) -> None:
    for line in applied.changes or ["Nothing changed." if applied.before else "It is new."]:
        note(f"  {line}")
    for name in applied.kept:
        aim = "remove it" if name == "price" else "let anyone call the model"
        note(f"  Kept {name}. To {aim}, add: --unset {name}")


def follow(cluster: Cluster, applied: Applied[Any], wait: bool, timeout: float) -> ResourceStatus:
    """Waits for a resource and prints its URL, or without waiting prints its name."""
    status = cluster.wait(applied.after, timeout) if wait else cluster.status(applied.after)
    if not for_program(status.resource.to_json()):
        click.echo(status.url if wait else status.name)
    return status
