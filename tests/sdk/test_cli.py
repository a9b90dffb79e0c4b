"""The commands that need no cluster."""

import json
import os
import pty
import shutil
import subprocess
import sys

import httpx2
import pytest
import yaml

from hack.processes import eventually, free_port, running
from modelyard import load_manifest
from tests.support.commands import modelyard
from tests.support.hub import hub_over
from tests.support.server import MODELYARD, Server

REPO = "acme/Chat_2.5B"


def dry_run(*settings, repo=REPO):
    done = modelyard("deploy", repo, "--dry-run", *(f"--set={one}" for one in settings))
    assert done.exit_code == 0, done.output
    return list(yaml.safe_load_all(done.stdout))


def names(*settings, **options):
    return [one["metadata"]["name"] for one in dry_run(*settings, **options)]


def test_a_dry_run_prints_only_what_was_asked_for():
    model, deployment = dry_run()
    assert model["spec"] == {"source": {"huggingFace": {"repo": REPO}}}
    assert deployment["spec"] == {"modelRef": model["metadata"]["name"]}
    as_json = modelyard("-o", "json", "deploy", REPO, "--dry-run", "-n", "ml").stdout
    assert [one.metadata.namespace for one in load_manifest(as_json)] == ["ml", "ml"]


def test_the_same_model_and_config_get_the_same_names_in_every_release():
    model, deployment = names()
    assert (model, deployment) == ("chat-2-5b-53cc7e", "chat-2-5b-28cddf")
    same = [
        "dtype=auto",
        "replicas=3",
        "autoscaling.minReplicas=0",
        "tokenSecretRef.name=a",
        "tokenSecretRef.key=b",
    ]
    assert names(*same, repo=f"https://huggingface.co/{REPO}/tree/main\n") == [model, deployment]
    assert [names(one)[0] == model for one in ("dtype=float32", "revision=v2")] == [True, False]
    others = [
        names("dtype=float32"),
        names("accelerator=cpu"),
        names("revision=v2"),
        names(repo="other/Chat_2.5B"),
    ]
    assert len({deployment, *(one[1] for one in others)}) == 5


def test_each_setting_finds_its_field_and_its_type():
    model, deployment = dry_run(
        *("max_total_tokens=2048", "config.compile=True", "chatTemplate={{ a }}=# $(b)", "options.steps=4"),
        *('imageHosts=["a.example.com"]', "requirements.cpu=0.5", r"pod.nodeSelector.example\.com/pool=1"),
        *("storage.size=8Gi", "revision=1234567", "spec.task=text2text"),
    )
    assert deployment["spec"]["config"] == {
        "maxTotalTokens": 2048,
        "compile": True,
        "chatTemplate": "{{ a }}=# $(b)",
        "imageHosts": ["a.example.com"],
        "options": {"steps": 4},
    }
    assert deployment["spec"]["requirements"] == {"cpu": "0.5"}
    assert deployment["spec"]["pod"] == {"nodeSelector": {"example.com/pool": "1"}}
    source = {"huggingFace": {"repo": REPO, "revision": "1234567"}}
    assert model["spec"] == {"source": source, "task": "text2text", "storage": {"size": "8Gi"}}


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["deploy", REPO, "--set", "maxTokens=1"], 2, "Did you mean maxTotalTokens?"),
        (["deploy", REPO, "--set", "dtype"], 2, "not KEY=VALUE"),
        (["deploy", REPO, "--set", "dtype=fp16"], 2, "spec.config.dtype: Input should be 'auto'"),
        (["deploy", REPO, "--name", "My Chat"], 2, "metadata.name: must be a Kubernetes name"),
        (["deploy", "https://example.com/a/b"], 1, "is no repo"),
        (["deploy", REPO], 4, "There is no kubeconfig"),
        (["run"], 2, "either REPO"),
        (["run", "chat.yaml"], 2, "-f chat.yaml"),
        (["run", "./nowhere", "--port=0"], 1, "Cannot read the folder"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_named_and_has_its_exit_code(arguments, code, words):
    done = modelyard(*arguments)
    assert (done.exit_code, words in done.stderr) == (code, True), done.output


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a: [", "Cannot use the kubeconfig"),
        ("", "Cannot use the kubeconfig"),
        (None, "No answer from the API"),
    ],
)
def test_a_kubeconfig_that_does_not_work_is_named(tmp_path, content, words):
    closed = {
        "clusters": [{"name": "a", "cluster": {"server": f"https://127.0.0.1:{free_port()}"}}],
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "current-context": "a",
    }
    (tmp_path / "config").write_text(json.dumps(closed) if content is None else content)
    done = modelyard("list", "--kubeconfig", tmp_path / "config")
    assert (done.exit_code, words in done.stderr) == (4, True), done.output


def test_completion_for_shells_and_for_kubectl():
    words = {"_MODELYARD_COMPLETE": "bash_complete", "COMP_WORDS": "modelyard de", "COMP_CWORD": "1"}
    assert modelyard(**words).stdout.split() == ["plain,deploy", "plain,delete"]
    completer = MODELYARD.with_name("kubectl_complete-modelyard")
    assert subprocess.check_output([completer, "list", "-o", ""], text=True).split() == ["json", "yaml"]


def test_importing_the_package_loads_no_heavy_library():
    program = "import sys, modelyard; print(*sys.modules); modelyard.Cluster; print(*sys.modules)"
    bare, full = (
        set(line.split())
        for line in subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    )
    assert (bare & {"numpy", "httpx2"}, full & {"torch", "kubernetes", "trimesh", "httpx2"}) == (
        set(),
        {"httpx2"},
    )


@pytest.fixture
def hub(tiny_llama, tmp_path):
    repo = tmp_path / "hub/models--acme--chat"
    shutil.copytree(tiny_llama, repo / "snapshots" / ("c" * 40))
    (repo / "refs").mkdir()
    (repo / "refs/v2").write_text("c" * 40)
    with hub_over(tmp_path / "hub") as hub:
        yield hub


@pytest.mark.slow
def test_plan_reads_no_weights_and_needs_no_cluster(hub, tiny_llama):
    done = modelyard("plan", "hf://acme/chat@v2", "-o", "json", HF_ENDPOINT=hub.url)
    found = json.loads(done.stdout)
    assert (found["task"], found["weightBytes"]) == (
        "text2text",
        (tiny_llama / "model.safetensors").stat().st_size,
    )
    assert [one["quantization"] for one in found["options"]][-2:] == ["int8", "int4"]
    assert "model.safetensors" not in dict(hub.downloads)
    missing = modelyard("plan", "acme/none", HF_ENDPOINT=hub.url)
    assert (missing.exit_code, "RepoNotFound" in missing.stderr) == (5, True)


def test_plan_takes_a_folder_and_says_what_the_model_can_do(tiny_llama):
    lines = [" ".join(line.split()) for line in modelyard("plan", str(tiny_llama)).stdout.splitlines()]
    assert {"Engine: builtin", "Chat: yes", "Reasoning: no", "Images: no", "Batching: yes"} <= set(lines)
    assert any(line.startswith("Tool calls: no format of its own") for line in lines)


@pytest.mark.slow
def test_run_takes_a_pasted_url_and_chat_talks_to_it(hub, tmp_path):
    url, log = f"http://127.0.0.1:{(port := free_port())}", tmp_path / "log"
    command = [
        MODELYARD,
        "run",
        "https://huggingface.co/acme/chat/tree/v2",
        f"--port={port}",
        "--set=maxTotalTokens=300",
    ]
    with running(command, log, HF_ENDPOINT=hub.url, XDG_CACHE_HOME=str(tmp_path)) as process:
        server = Server(process, log, httpx2.Client(base_url=url, trust_env=False))
        eventually(lambda: server.status("/readyz") == 200, 150)
        assert server.http.get("/info").json()["config"]["maxTotalTokens"] == 300
        chat = ["chat", url, "--temperature=0", "--max-tokens=4", "-o=json"]
        said, piped = (
            json.loads(one.stdout)
            for one in (modelyard(*chat, "Hi", "you"), modelyard(*chat, stdin="Hi you\n"))
        )
        assert (said["content"], said["usage"]["completion_tokens"]) == (piped["content"], 4)

        keyboard, terminal = pty.openpty()
        os.write(keyboard, b"Hi you\nHi you\n/clear\nHi you\n/exit\n")
        typed = subprocess.run([MODELYARD, *chat], stdin=terminal, capture_output=True, text=True, timeout=60)
        first, second, cleared = (
            int(line.split()[1].rstrip(","))
            for line in typed.stdout.splitlines()
            if '"prompt_tokens"' in line
        )
        assert (typed.returncode, second > 2 * first, cleared) == (0, True, first)
