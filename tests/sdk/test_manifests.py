import json
import socket

import pytest
import yaml
from click.testing import CliRunner

from modelyard import load_manifest
from modelyard.cli.main import main
from tests.support.machine import ROOT

EXAMPLE = (ROOT / "examples/chat.yaml").read_text()
DOCUMENTS = list(yaml.safe_load_all(EXAMPLE))


@pytest.mark.parametrize(
    "content",
    [
        EXAMPLE.encode("utf-8-sig"),
        EXAMPLE.encode("utf-16"),
        EXAMPLE.replace("\n", "\r\n"),
        f"---\n# nothing\n---\n{EXAMPLE}---\nkind: Namespace\n---\n",
        json.dumps({"kind": "List", "items": DOCUMENTS}),
    ],
    ids=["bom", "utf-16", "crlf", "other documents", "list"],
)
def test_a_manifest_reads_the_same_however_it_was_saved(content):
    assert load_manifest(content) == load_manifest(EXAMPLE)
    assert [resource.metadata.name for resource in load_manifest(content)] == ["smollm", "chat"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no ModelImport or ModelDeployment"),
        ("a: [", "not valid YAML"),
        ("just text", "Kubernetes object"),
        (
            EXAMPLE.replace("modelRef", "modelref"),
            "ModelDeployment chat: spec.modelRef: required; spec.modelref: unk",
        ),
        (EXAMPLE.replace("kind: ModelImport", "kind: Model"), "no kind 'Model'"),
        (EXAMPLE.replace("modelRef: smollm", "modelRef: other"), "no ModelImport is called other"),
        (EXAMPLE + "  modelRef: again\n", "'modelRef' is set twice"),
        (f"{EXAMPLE}---\n{json.dumps(DOCUMENTS[1])}", "chat appears 2 times"),
        (
            f"{EXAMPLE}---\n{json.dumps(DOCUMENTS[1] | {'metadata': {'name': 'b'}})}",
            "--name, one of: chat, b",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_run_names_the_file_and_the_cause(tmp_path, content, words):
    (tmp_path / "wrong.yaml").write_text(content)
    result = CliRunner().invoke(main, ["run", "-f", str(tmp_path / "wrong.yaml")])
    assert result.exit_code == 1
    assert "wrong.yaml: " in result.output
    assert words in result.output


def test_run_says_that_its_port_is_taken_before_it_downloads():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["run", "-f", "-", "--port", str(taken.getsockname()[1])]
        assert "already in use; pass --port" in CliRunner().invoke(main, arguments, input=EXAMPLE).output
