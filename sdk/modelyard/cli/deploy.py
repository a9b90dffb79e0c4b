import click
import yaml

from modelyard.cli import options
from modelyard.cli.applying import follow, show_changes, wait_options
from modelyard.cli.output import for_program, note
from modelyard.cli.settings import fields_to_unset, resources_for
from modelyard.cluster.recipes import source_of
from modelyard.cluster.redeploying import is_set, redeploy
from modelyard.tasks import Task


@click.command()
@click.argument("repo")
@options.settings_option
@click.option("--unset", multiple=True, metavar="KEY", help="Removes a setting that a redeploy would keep.")
@click.option("--name", help="The ModelDeployment's. When left out, the repo and the settings give one.")
@click.option("--dry-run", is_flag=True, help="Prints the manifests, and needs no cluster.")
@wait_options
@options.cluster_options
@options.output_option
def deploy(
    repo: str,
    settings: tuple[str, ...],
    unset: tuple[str, ...],
    name: str | None,
    dry_run: bool,
    wait: bool,
    timeout: float,
) -> None:
    """Imports and serves a model, and prints its URL.

    REPO is a repo's id, its URL on the hub, its hf:// name, or an s3:// folder. The same command gives the
    same deployment again. One that exists keeps its keys and price, and what other tools have set.
    """
    model, deployment = resources_for(source_of(repo), settings, name)
    removals = fields_to_unset(unset, settings)
    if dry_run:
        manifests = [one.to_manifest(options.given("namespace")) for one in (model, deployment)]
        if options.given("output") == "json":
            for_program({"apiVersion": "v1", "kind": "List", "items": manifests})
        else:
            click.echo(yaml.safe_dump_all(manifests, sort_keys=False), nl=False)
        return
    cluster = options.open_cluster()
    cluster.apply(model)
    applied = redeploy(cluster.api, deployment, removals)
    for one in (model, deployment):
        note(f"Applied {one.kind} {one.metadata.name} in the namespace {cluster.namespace}.")
    show_changes(applied)
    for path in removals:
        if applied.before and not is_set(applied.before, path):
            note(f"  {'.'.join(path)} was not set.")
    status = follow(cluster, applied, wait, timeout)
    if wait and status.task == Task.TEXT2TEXT:
        flags = (f" --{one} {options.given(one)}" for one in ("namespace", "context") if options.given(one))
        note(f"Try it: modelyard chat {status.name}{''.join(flags)}")
