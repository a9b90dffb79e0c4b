"""`modelyard run -f` takes the Secrets that a cluster takes, and reads the same bytes."""

import base64
import json

import pytest
from click.testing import CliRunner

from modelyard import ManifestError
from modelyard.cli.main import main
from modelyard.resources.manifest import secret_entries
from tests.support.machine import ROOT

NOT_TEXT = [
    *("0123456701234567", "0123456789", "1234567890" * 4, "-7", "1_000", "0x1F", "0X1F", "0o17", "0b101"),
    *("1.10", "12e3", "1234567e89", ".5", "1.", "true", "No", "y", "N", "OFF", "[a]", "{a: b}"),
]
TEXT = [
    *("'0123456701234567'", "!!str 0123", "1234e56789", "0x" + "f" * 32, "9" * 5000, "12:30:45", "_1"),
    *("2026-01-01", "1.2.3", "yEs", "=", "0x", "1e", "sk-0123", "|\n    0123"),
]
REFUSED = [
    *(f"stringData:\n  token: {value}" for value in NOT_TEXT),
    *("data:\n  token: 1234", "data:\n  token: not-base64", "stringData: token"),
]
TAKEN = [*(f"stringData:\n  token: {value}" for value in TEXT), "data:\n  token: MDEyMw=="]


def secret(body, name="keys"):
    return f"apiVersion: v1\nkind: Secret\nmetadata: {{name: {name}}}\n{body}\n"


@pytest.mark.parametrize("body", REFUSED)
def test_a_value_that_is_not_text_is_refused_by_its_name_alone(body):
    with pytest.raises(ManifestError, match=r"^Secret keys: \w+(\.token)?: [A-Za-z. ]+(64)?$"):
        secret_entries(secret(body), "keys")


@pytest.mark.apiserver
def test_the_api_server_refuses_and_reads_the_same(cluster_with_crds):
    documents = {f"s{at}": secret(body, f"s{at}") for at, body in enumerate([*TAKEN, *REFUSED])}
    cluster_with_crds.run("kubectl", "create", "-f", "-", stdin="---\n".join(documents.values()), check=False)
    stored = json.loads(cluster_with_crds.run("kubectl", "get", "secrets", "-o=json").stdout)["items"]
    assert {one["metadata"]["name"]: {"token": base64.b64decode(one["data"]["token"])} for one in stored} == {
        name: secret_entries(documents[name], name) for name in list(documents)[: len(TAKEN)]
    }


def test_an_entry_keeps_the_name_that_was_written():
    assert list(secret_entries(secret("stringData: {0123: a, n: b, <<: {on: c}}"), "keys")) == [
        "on",
        "0123",
        "n",
    ]


def test_run_refuses_a_key_that_would_be_read_as_a_number():
    deployment = (ROOT / "examples/chat.yaml").read_text() + "  apiKeySecretRef: {name: keys}\n"
    manifest = f"{deployment}---\n{secret('stringData: {search: 0123456701234567}')}"
    result = CliRunner().invoke(main, ["run", "-f", "-", "--port", "0"], input=manifest)
    assert (result.exit_code, "stringData.search: must be a string" in result.output) == (1, True)
