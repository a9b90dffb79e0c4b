"""The CLI, run in this process."""

from click.testing import CliRunner

from modelyard.cli.main import main


def modelyard(*arguments, stdin=None, **variables):
    """It finds no cluster but the one that KUBECONFIG is set to here."""
    variables = {"KUBECONFIG": "/nonexistent", "KUBERNETES_SERVICE_HOST": None, **variables}
    return CliRunner().invoke(
        main, list(map(str, arguments)), stdin, variables, catch_exceptions=False, prog_name="modelyard"
    )
