import click
import yaml

from modelyard.cli import options
from modelyard.cli.output import for_program, note
from modelyard.cli.settings import resources_for
from modelyard.cluster.recipes import source_of
from modelyard.cluster.waiting import WAIT_SECONDS
from modelyard.tasks import Task


@click.command()
@click.argument("repo")
@options.settings_option
@click.option("--name", help="The ModelDeployment's. When left out, the repo and the settings give one.")
@click.option("--dry-run", is_flag=True, help="Prints the manifests, and needs no cluster.")
@click.option("--wait/--no-wait", default=True, help="Whether to follow it until it is ready.")
@click.option(
    "--timeout", type=click.FloatRange(0), default=WAIT_SECONDS, show_default=True, help="In seconds."
)
@options.cluster_options
@options.output_option
def deploy(
    repo: str, settings: tuple[str, ...], name: str | None, dry_run: bool, wait: bool, timeout: float
) -> None:
    """Imports and serves a model, and prints its URL.

    REPO is a repo's id, its URL on the hub, its hf:// name, or an s3:// folder. The same command gives the
    same deployment again.
    """
    model, deployment = resources_for(source_of(repo), settings, name)
    if dry_run:
        manifests = [one.to_manifest(options.given("namespace")) for one in (model, deployment)]
        if options.given("output") == "json":
            for_program({"apiVersion": "v1", "kind": "List", "items": manifests})
        else:
            click.echo(yaml.safe_dump_all(manifests, sort_keys=False), nl=False)
        return
    cluster = options.open_cluster()
    for one in (model, deployment):
        cluster.apply(one)
        note(f"Applied {one.kind} {one.metadata.name} in the namespace {cluster.namespace}.")
    standing = cluster.wait(deployment, timeout) if wait else cluster.status(deployment)
    if not for_program(standing.resource.to_json()):
        click.echo(standing.url if wait else standing.name)
    if wait and standing.task == Task.TEXT2TEXT:
        flags = (f" --{one} {options.given(one)}" for one in ("namespace", "context") if options.given(one))
        note(f"Try it: modelyard chat {standing.name}{''.join(flags)}")
