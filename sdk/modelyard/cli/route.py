from http import HTTPStatus

import click
import yaml

from modelyard import ModelDeployment
from modelyard.cli import options
from modelyard.cli.applying import wait_options
from modelyard.cli.output import for_program, note
from modelyard.cluster.recipes import route_of
from modelyard.cluster.redeploying import reroute
from modelyard.errors import ResourceNotFoundError


def _weights(targets: tuple[str, ...]) -> dict[str, int]:
    weights = {}
    for name, equals, weight in (one.partition("=") for one in targets):
        if name in weights or (equals and not weight.isdecimal()):
            raise click.BadParameter(f"write {name} once, as NAME or NAME=WEIGHT", param_hint="TARGETS")
        weights[name] = int(weight or 1)
    return weights


@click.command()
@click.argument("name")
@click.argument("targets", nargs=-1, required=True)
@click.option("--alias", "aliases", multiple=True, help="A further value of model that leads here.")
@click.option("--fallback", "fallbacks", multiple=True, help="Answers when a target cannot.")
@click.option("--dry-run", is_flag=True, help="Prints the manifest, and needs no cluster.")
@wait_options
@options.cluster_options
@options.output_option
def route(
    name: str,
    targets: tuple[str, ...],
    aliases: tuple[str, ...],
    fallbacks: tuple[str, ...],
    dry_run: bool,
    wait: bool,
    timeout: float,
) -> None:
    """Applies a ModelRoute, and prints its URL.

    Each target is a ModelDeployment, as NAME, NAME:ADAPTER or NAMESPACE/NAME. =WEIGHT gives its share.
    """
    wanted = route_of(name, _weights(targets), fallbacks, aliases)
    if dry_run:
        if not for_program(manifest := wanted.to_manifest(options.given("namespace"))):
            click.echo(yaml.safe_dump(manifest, sort_keys=False), nl=False)
        return
    cluster = options.open_cluster()
    for target in (
        one
        for one in (*wanted.spec.targets, *wanted.spec.fallback_targets)
        if one.adapter and not one.namespace
    ):
        found = cluster.api.find(ModelDeployment, target.deployment) if wait else None
        if found and target.adapter not in (known := found.spec.adapter_names):
            message = (
                f"{target.deployment} has no adapter {target.adapter}. It has: {', '.join(known) or 'none'}."
            )
            raise ResourceNotFoundError(message, HTTPStatus.NOT_FOUND)
    applied = reroute(cluster.api, wanted)
    note(f"Applied ModelRoute {name} in the namespace {cluster.namespace}.")
    status = cluster.wait(applied, timeout) if wait else cluster.status(applied)
    if not for_program(status.resource.to_json()):
        click.echo(status.url if wait else status.name)
