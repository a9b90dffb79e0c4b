from pathlib import Path
from typing import NoReturn

import click

from modelyard import ManifestError, ModelImport, load_manifest
from modelyard.cli import importing, local, options
from modelyard.cli.settings import resources_for
from modelyard.resources.documents import LARGEST_FILE
from modelyard.resources.manifest import read_secret

MANIFEST = click.Path(exists=True, dir_okay=False, allow_dash=True)


def _run_file(file: str, name: str | None, port: int, allow_remote_code: bool) -> NoReturn:
    with click.open_file(file, "rb") as stream:
        content = stream.read(LARGEST_FILE + 1)
    try:
        resources = load_manifest(content)
        chosen, model, deployment = local.choose(resources, name)
        imports = [one for one in resources if isinstance(one, ModelImport)]
        hosted = model.spec.source.hosted
        api_key = read_secret(content, hosted.api_key_secret_ref) if hosted else None
        base = Path(file).parent
        local.run(
            chosen,
            model,
            deployment,
            base,
            port,
            imports,
            api_key,
            manifest=content,
            allow_remote_code=allow_remote_code,
        )
    except ManifestError as error:
        raise ManifestError(f"{file}: {error}") from None


@click.command()
@click.argument("repo", required=False)
@click.option("-f", "--file", type=MANIFEST, help="A manifest in place of REPO, or - for standard input.")
@options.settings_option
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option(
    "--name", help="The ModelDeployment to serve, if the file has several. With REPO, the model's name."
)
@click.option("--allow-remote-code", is_flag=True, help="Lets config.trustRemoteCode take effect.")
def run(
    repo: str | None,
    file: str | None,
    settings: tuple[str, ...],
    port: int,
    name: str | None,
    allow_remote_code: bool,
) -> None:
    """Imports a model and serves it on loopback, with no cluster.

    REPO is a repo's id, its URL on the hub, its hf:// name, an s3:// folder, or a local folder.
    """
    if file and not (repo or settings):
        _run_file(file, name, port, allow_remote_code)
    if file or not repo:
        raise click.UsageError("Give either REPO, with any --set, or -f FILE.")
    if repo.endswith((".yaml", ".yml", ".json")) and ":" not in repo:
        raise click.UsageError(f"For a manifest, write: -f {repo}")
    model, deployment = resources_for(importing.source_or_folder(repo), settings, name)
    if name:
        model = model.model_copy(update={"metadata": deployment.metadata})
    local.run(
        deployment.metadata.name, model, deployment.spec, Path(), port, allow_remote_code=allow_remote_code
    )
