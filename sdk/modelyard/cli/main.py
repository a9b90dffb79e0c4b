"""The commands, and the exit code of each kind of error."""

import sys
from importlib import import_module
from typing import Any

import click
from click.shell_completion import ShellComplete

from modelyard import errors
from modelyard.cli.options import Exit, cluster_options, output_option
from modelyard.terminal import printable

# The module of each command, which is imported only when it is needed.
COMMANDS = {
    "deploy": "deploy",
    "route": "route",
    "plan": "plan",
    "list": "resources",
    "status": "resources",
    "logs": "logs",
    "history": "history",
    "rollback": "history",
    "delete": "resources",
    "chat": "chat",
    "ui": "ui",
    "batch": "batch",
    "compare": "compare",
    "key": "keys",
    "usage": "usage",
    "top": "top",
    "doctor": "doctor",
    "run": "run",
}
# An error gets the exit code of the first class that matches.
EXITS = {
    errors.ResourceNotFoundError: Exit.NOT_FOUND,
    errors.ClusterError: Exit.CLUSTER,
    errors.WaitTimeoutError: Exit.NOT_READY,
    errors.DeploymentError: Exit.FAILED,
    errors.ModelyardError: Exit.ERROR,
}
COMPLETE_VARIABLE = "_MODELYARD_COMPLETE"
EPILOG = """\b
Exit codes:
  1  an error that the message names   4  the cluster is unreachable or refuses
  2  wrong usage                       5  the model has failed
  3  no such resource                  6  the model is not ready yet

\b
Completion, with bash, zsh or fish in place of SHELL:
  eval "$(_MODELYARD_COMPLETE=SHELL_source modelyard)"
"""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        members = vars(import_module(f"modelyard.cli.{COMMANDS[cmd_name]}")).values()
        return next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except errors.ModelyardError as error:
            hint = "\nHere, give a key with --api-key or MODELYARD_API_KEY." * isinstance(
                error, errors.AuthenticationError
            )
            failure = click.ClickException(printable(str(error)) + hint)
            failure.exit_code = next(code for kind, code in EXITS.items() if isinstance(error, kind))  # type: ignore[misc]
            raise failure from None


@click.group(cls=Commands, epilog=EPILOG, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="modelyard")
@cluster_options
@output_option
def main() -> None:
    """Serves models on Kubernetes, or on this machine."""


def as_plugin() -> None:
    main(prog_name="kubectl modelyard", complete_var=COMPLETE_VARIABLE)


def complete_for_kubectl() -> None:
    """Shell completion for kubectl, which passes the words so far and expects one choice per line."""
    *words, unfinished = sys.argv[1:] or [""]
    for choice in ShellComplete(main, {}, "modelyard", COMPLETE_VARIABLE).get_completions(words, unfinished):
        if choice.type == "plain":
            click.echo(choice.value)
