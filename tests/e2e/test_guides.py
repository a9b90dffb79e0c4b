"""Follows the guides in the sandbox: each one's commands and programs, in order and as they are written."""

import re
import sys
from pathlib import Path

import pytest

from hack.hub import fetch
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
        start = f"cd {tmp_path}; PATH={Path(sys.executable).parent}:$PATH\n"
        print(printed := inside("bash", "-ec", start + "".join(steps), stdin=""))
        return printed

    yield follow
    inside("helm", "upgrade", "--install", *RELEASE, ROOT / "helm/modelyard", "-f", values, "--wait")
    inside("kubectl", "delete", "modelyard,secrets", "--all", "--cascade=foreground")


def test_the_tutorial_installs_and_answers_from_a_document(follow):
    inside("helm", "uninstall", *RELEASE, "--wait")
    printed = follow("tutorial.md")
    assert ("Paris" in printed, "Lisbon" in printed) == (True, True)


def test_a_model_is_upgraded_survives_a_wrong_change_and_goes_back(follow):
    printed = follow("upgrading-models.md")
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
