import itertools
import json
import socket
from contextlib import suppress

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from modelyard import ManifestError, load_manifest
from modelyard.cli.main import main
from modelyard.resources.manifest import secret_entries
from modelyard.resources.repos import parse_repo
from tests.support.machine import ROOT
from tests.support.seeded import seeded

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
        EXAMPLE.encode("utf-16-le"),
        b"---\n".join(yaml.safe_dump(one).encode("utf-8-sig") for one in DOCUMENTS),
        "".join(json.dumps(one, indent="\t") for one in DOCUMENTS).encode("utf-16"),
        json.dumps(DOCUMENTS),
        f"{EXAMPLE}---\nkind: List\nitems:\n---\n{{}}\n---\nkind: ConfigMap\ndata: {{sign: =}}\n",
        EXAMPLE.replace("repo: Hugg", "repo: https://huggingface.co/Hugg"),
        ROOT / "examples/chat.yaml",
        str(ROOT / "examples/chat.yaml"),
    ],
    ids=itertools.count(),
)
def test_a_manifest_reads_the_same_however_it_was_saved(content):
    assert load_manifest(content) == load_manifest(EXAMPLE)
    assert [resource.metadata.name for resource in load_manifest(content)] == ["smollm", "chat"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no ModelImport or ModelDeployment"),
        ("a: [", "not valid YAML"),
        ("a: &a [*a]", "aliases written out"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases written out",
        ),
        ("[" * 5000, "nested too deeply"),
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


def test_a_file_in_another_encoding_is_named_with_its_line(tmp_path):
    (tmp_path / "old.yaml").write_bytes(f"\n# Zürich\n{EXAMPLE}".encode("cp1252"))
    with pytest.raises(ManifestError, match=r"old\.yaml: line 2 is not UTF-8"):
        load_manifest(tmp_path / "old.yaml")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gpt2", ("gpt2", None)),
        ("acme/tree/", ("acme/tree", None)),
        ("hf://models/acme/chat@refs%2Fpr%2F1", ("acme/chat", "refs/pr/1")),
        ("huggingface.co/gpt2", ("gpt2", None)),
        ("https://hf.co/acme/chat-1.5.git", ("acme/chat-1.5", None)),
        ("https://www.huggingface.co/acme/chat/?library=transformers#usage", ("acme/chat", None)),
        ("https://huggingface.co/gpt2/tree/main", ("gpt2", "main")),
        ("https://huggingface.co/acme/tree/tree/refs/pr/2", ("acme/tree", "refs/pr/2")),
        ("https://huggingface.co/acme/chat/resolve/v2/model.safetensors?download=true", ("acme/chat", "v2")),
        ("https://huggingface.co/datasets/acme/texts", None),
        ("https://huggingface.co.example.com/acme/chat", None),
        ("acme/../chat", None),
    ],
)
def test_a_repo_is_found_in_what_people_paste(text, expected):
    assert parse_repo(text) == expected


SCRAPS = st.sampled_from(
    [
        *"{}[]:,-?&*!|>%@`'\"#\t\r\n\\\0\ufeff\x85\ud800",
        *(
            "---\n",
            "...\n",
            "<<: ",
            "&a ",
            "*a ",
            "null",
            "1e999",
            "0x",
            "0b_",
            "1:2",
            "9" * 5000,
            '"\\U99999999"',
        ),
        *(
            f"!!{tag} "
            for tag in (
                "int",
                "bool",
                "float",
                "set",
                "map",
                "omap",
                "binary",
                "timestamp",
                "python/name:os.system",
            )
        ),
        *(
            "kind: List\nitems: ",
            "kind: Secret\n",
            "data: ",
            "stringData: ",
            "metadata: ",
            "spec: ",
            "? [a]\n",
            "1: ",
        ),
    ]
)
SAMPLES = [(ROOT / f"examples/{name}.yaml").read_text() for name in ("chat", "claude", "images")]


@seeded(400)
@given(
    st.sampled_from([*SAMPLES, json.dumps(DOCUMENTS)]),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 12), SCRAPS), max_size=4),
    st.sampled_from([None, "utf-8", "utf-16"]),
)
def test_a_damaged_manifest_is_read_or_refused_and_never_crashes(text, edits, encoding):
    for start, length, scrap in edits:
        text = text[:start] + scrap + text[start + length :]
    content = text.encode(encoding, "surrogatepass") if encoding else text
    with suppress(ManifestError):
        secret_entries(content, "claude-key")
    with suppress(ManifestError):
        resources = load_manifest(content)
        written = [json.dumps(one.to_manifest()) for one in resources]
        assert [one.spec.to_json() for one in load_manifest("".join(written))] == [
            one.spec.to_json() for one in resources
        ]
