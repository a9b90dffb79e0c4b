"""Follows the guides in the sandbox: each one's commands and programs, in order and as they are written."""

import re
import sys
from functools import partial
from pathlib import Path

import pytest

from hack.hub import fetch
from tests.support import tiny_models
from tests.support.machine import ROOT
from tests.support.sandbox import inside

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1200)]

RELEASE = ("modelyard", "--namespace", "modelyard")


@pytest.fixture
def follow(sandbox, tmp_path):
    """Runs a page in a folder that has the chart, the examples, and the sandbox's own values."""
    values = tmp_path / "values.yaml"
    values.write_text(inside("helm", "get", "values", *RELEASE, "-o=yaml"))
    for name in ("helm", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)

    def follow(page):
        text = (ROOT / "docs" / page).read_text()
        for repo in set(re.findall(r"modelyard deploy (?!acme/)(\S+/\S+)", text)):
            fetch(repo)
        steps = [
            f"python <<'END'\n{code}END\n" if language == "python" else code
            for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        ]
        start = f"exec 2>&1; cd {tmp_path}; PATH={Path(sys.executable).parent}:$PATH\n"
        print(printed := inside("bash", "-ec", start + "".join(steps), stdin=""))
        return printed

    yield follow
    inside("helm", "upgrade", "--install", *RELEASE, ROOT / "helm/modelyard", "-f", values, "--wait")
    inside("kubectl", "delete", "modelyard,secrets", "--all", "--cascade=foreground")


def test_the_tutorial_installs_and_answers_from_a_document(follow):
    inside("helm", "uninstall", *RELEASE, "--wait")
    printed = follow("tutorial.md")
    assert ("Paris" in printed, "Lisbon" in printed) == (True, True)


def test_an_adapter_and_a_model_are_released_survive_a_wrong_change_and_go_back(follow, publish, smollm):
    for seed, (name, std) in enumerate({"legal-v1": 0.01, "legal-v2": 0.02, "legal-broken": 1}.items()):
        save = partial(tiny_models.save_adapter, tiny_models.reference(smollm), seed=seed, std=std)
        publish(name, save, owner="acme")
    printed = follow("upgrading-models.md")
    assert 'The check canary of the adapter canary expected an answer that contains "Paris"' in printed
    assert re.search(r"\d of 3 answers differ.*\nchat:canary +0 ", printed, re.DOTALL)
    assert re.search(r"TARGET +REQUESTS.*\nchat:stable +\d", printed)
    assert "Applied revision 1 of ModelRoute legal" in printed
    assert "Paris" in printed.partition("exit code 5")[2]
    assert "135m" in inside("kubectl", "get", "modeldeployment/chat", "-o=jsonpath={.spec.modelRef}")


def test_the_checklist_ends_with_two_protected_replicas_behind_a_key(follow):
    assert "Paris" in follow("production.md")
    assert inside("kubectl", "get", "pdb", "-o=jsonpath={..status.currentHealthy}") == "2"


def test_the_comparison_shows_two_deployments_and_a_plan(follow):
    printed = follow("comparison.md")
    assert re.findall(r"^modelyard-\w+", printed, re.MULTILINE) == ["modelyard-gateway", "modelyard-operator"]
    assert "text2text" in printed


def test_three_teams_get_keys_tokens_and_a_bill(follow):
    fetch("sentence-transformers/all-MiniLM-L6-v2"), fetch("openai/whisper-tiny")
    printed = follow("teams.md")
    assert ("Paris" in printed, "refused" in printed) == (True, True)
    assert re.search(r"search +serviceaccount:search/indexer +chat +1 ", printed)
    assert re.search(r"support +laptop +chat +1 ", printed)
    assert re.search(r"sandbox +0 +default +chat +Idle +0 +0 +0% +\d+s ago", printed)
