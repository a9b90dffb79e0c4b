from pathlib import Path

import click

from modelyard import ManifestError, ModelImport, ModelyardError, load_manifest
from modelyard.cli import local
from modelyard.resources.manifest import read_secret

MANIFEST = click.Path(exists=True, dir_okay=False, allow_dash=True)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="modelyard")
def main() -> None:
    """Runs models from ModelImport and ModelDeployment resources."""


@main.command()
@click.option("-f", "--file", type=MANIFEST, required=True, help="A manifest, or - for standard input.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option("--name", help="The ModelDeployment to serve, if the file has several.")
@click.option("--allow-remote-code", is_flag=True, help="Lets config.trustRemoteCode take effect.")
def run(file: str, port: int, name: str | None, allow_remote_code: bool) -> None:
    """Imports a model and serves it on loopback, with no cluster."""
    with click.open_file(file, "rb") as stream:
        content = stream.read()
    try:
        resources = load_manifest(content)
        model, deployment = local.choose(resources, name)
        imports = [one for one in resources if isinstance(one, ModelImport)]
        hosted = model.spec.source.hosted
        api_key = read_secret(content, hosted.api_key_secret_ref) if hosted else None
        local.run(
            model,
            deployment,
            Path(file).parent,
            port,
            imports,
            api_key,
            manifest=content,
            allow_remote_code=allow_remote_code,
        )
    except ManifestError as error:
        raise click.ClickException(f"{file}: {error}") from None
    except ModelyardError as error:
        raise click.ClickException(str(error)) from None
