"""The manual's manifests, programs, commands and links. Programs that need a cluster run in tests/e2e."""

import json
import re
import shlex
from contextlib import ExitStack
from functools import cache

import click
import pytest
import yaml

from hack.hub import fetch
from modelyard import load_manifest
from modelyard.cli.main import main
from tests.support import tiny_tasks, tiny_vision
from tests.support.machine import ROOT, SMOLLM, SST2
from tests.support.manual import PAGES, blocks
from tests.support.project import resource
from tests.support.server import in_process
from tests.support.speech import WHISPER, recording, spoken

# A patch for Argo CD's own ConfigMap, which test_health.py runs.
EXAMPLES = [
    (path.name, path.read_text())
    for path in sorted(ROOT.glob("examples/**/*.yaml"))
    if "argocd" not in path.parts
]
ADDRESS = re.compile(
    r"http://(?:([a-z]+)\.default\.svc|modelyard-gateway\.modelyard\.svc/default|127\.0\.0\.1:8000)"
)
# By the examples' names. What cannot be downloaded is a tiny random model of the same task.
MODELS = {
    "chat": lambda _: fetch(SMOLLM),
    "embed": lambda _: fetch("sentence-transformers/all-MiniLM-L6-v2"),
    "rerank": lambda _: fetch("cross-encoder/ms-marco-MiniLM-L6-v2"),
    "rewrite": lambda _: fetch("google/flan-t5-small"),
    "sentiment": lambda _: fetch(SST2),
    "whisper": lambda _: fetch(WHISPER),
    "images": lambda folder: tiny_tasks.save_pipeline("unet", folder),
    "relief": lambda folder: tiny_tasks.save_depth(folder) or folder,
}


def named(found):
    return pytest.mark.parametrize("text", [pytest.param(text, id=page) for page, text in found])


def whole(document):
    """A page may show only the part of a spec that it is about."""
    if "kind" in document:
        return document
    spec = document.get("spec", document)
    return (
        resource("ModelImport", "a", spec)
        if "source" in spec
        else resource("ModelDeployment", "a", {"modelRef": "a", **spec})
    )


@pytest.mark.apiserver
@named(blocks("yaml") + EXAMPLES)
def test_a_manifest_is_valid(cluster_with_crds, text):
    cluster = cluster_with_crds
    if text.startswith("# values.yaml"):
        assert (
            "kind: Deployment"
            in cluster.run("helm", "template", str(ROOT / "helm/modelyard"), "-f", "-", stdin=text).stdout
        )
        return
    documents = "".join(json.dumps(whole(one)) for one in yaml.safe_load_all(text))
    applied = cluster.run(
        "kubectl", "apply", "--dry-run=server", "--validate=strict", "-f", "-", stdin=documents
    )
    assert applied.stdout.count(".modelyard.dev/") == len(load_manifest(documents)) > 0


@pytest.fixture(scope="module")
def url_of(tmp_path_factory):
    with ExitStack() as stack:

        @cache
        def url_of(name):
            options = {"size": 32} if name == "images" else None
            return stack.enter_context(
                in_process(MODELS[name](tmp_path_factory.mktemp(name)), options=options)
            ).url

        yield url_of


@pytest.mark.model
@named([(page, text) for page, text in blocks("python") if "Cluster(" not in text])
def test_a_program_runs(url_of, tmp_path, monkeypatch, capsys, text):
    monkeypatch.chdir(tmp_path)
    tiny_vision.noise(0).save("photo.jpg")
    (tmp_path / "meeting.wav").write_bytes(recording(spoken("Good morning.")))
    exec(ADDRESS.sub(lambda found: url_of(found[1] or "chat"), text), names := {"__name__": "__main__"})
    has_saved = len(list(tmp_path.iterdir())) > 2
    assert capsys.readouterr().out or has_saved or "Shapes" in names


def test_every_command_that_is_shown_has_those_options():
    lines = "".join(text for _, text in blocks("sh")).replace("\\\n", " ").splitlines()
    commands = [
        shlex.split(found[1], comments=True)
        for line in lines
        if (found := re.match(r"(?:kubectl |\S*/)?modelyard ([^|>]*)", line))
    ]
    for name, *arguments in commands:
        command = main.get_command(None, name)
        if isinstance(command, click.Group):
            command = command.commands[arguments.pop(0)]
        command.make_context(
            name,
            [
                re.sub(r"\$\(date.*", "2026-12", one.replace("examples/", f"{ROOT}/examples/"))
                for one in arguments
            ],
        )
    assert {name for name, *_ in commands} == set(main.list_commands(None))


def test_every_link_leads_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text())
    ]
    targets = {
        (page.name, link): (page.parent / (link.partition("#")[0] or page.name), link.partition("#")[2])
        for page, link in links
    }
    assert [
        link
        for link, (path, anchor) in targets.items()
        if not path.exists() or (anchor and anchor not in anchors(path))
    ] == []
    listed = {path.resolve() for (page, _), (path, _) in targets.items() if page in ("README.md", "index.md")}
    assert listed >= set(PAGES[1:])
