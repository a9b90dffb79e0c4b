"""ModelCallers with the real API server: its tokens, the commands, the Events and the page."""

import csv
import json
from contextlib import ExitStack
from datetime import UTC, datetime

import openai
import pytest
from playwright.sync_api import expect

from hack.processes import eventually
from tests.support.browser import PHONE, browser, button, fits_its_width, visit
from tests.support.project import resource
from tests.support.toy_pod import ADDRESSES, toy_pod

pytestmark = pytest.mark.apiserver

CHAT = "/v1/chat/completions"


@pytest.fixture
def closed(project, gateway, tmp_path):
    """A model that requires a caller. Its pod checks the gateway's token with the operator's ConfigMap."""
    project.imported()
    project.add_deployment(requireCaller=True, price={"request": "0.25"})
    [settings] = eventually(lambda: project.list("configmaps", "modelyard.dev/content"))
    (tmp_path / "trust").write_text(settings["data"]["trust.json"])
    with ExitStack() as stack:
        stack.enter_context(toy_pod(address := next(ADDRESSES), trust_file=str(tmp_path / "trust")))
        project.start_server(podIP=address)
        assert "no ModelCaller" in project.wait_for("modeldeployments", "chat", "Serving")["message"]
        yield project


def ask(http, key):
    return http.post(CHAT, json={"model": "chat"}, headers={"Authorization": f"Bearer {key}"})


def test_a_team_gets_keys_spends_its_budget_and_is_billed(closed, http, modelyard, gateway):
    key = modelyard("key", "create", "search", "--name", "laptop", "--expires", "9d").stdout.strip()
    assert "has a key called laptop" in modelyard("key", "create", "search", "--name", "laptop").output
    assert modelyard("key", "list").stdout.split()[3:5] == ["search", "laptop"]
    spec = {"serviceAccounts": [f"{closed.namespace}/default"], "budget": {"cost": "1"}}
    closed.kubectl("apply", "-f", "-", stdin=json.dumps(resource("ModelCaller", "search", spec)))
    assert "Did you mean search?" in modelyard("key", "create", "serch", "--name", "laptop").output
    token, for_api = (
        closed.kubectl("create", "token", "default", *one).stdout.strip()
        for one in (["--audience=modelyard"], [])
    )

    assert eventually(lambda: (answer := ask(http, token)).is_success and answer).json()["key"] is None
    assert "audience must be modelyard" in ask(http, for_api).text
    assert [ask(http, key).status_code for _ in range(3)] == [200] * 3
    with pytest.raises(openai.RateLimitError, match="It renews at"):
        openai.OpenAI(base_url=f"{http.base_url}v1", api_key=key).chat.completions.create(
            model="chat", messages=[]
        )
    assert gateway.metric("requests_total", model_namespace=closed.namespace, status="429") == 1

    reasons = ("get", "events", "-o=jsonpath={..reason}")
    eventually(
        lambda: {"KeyExpiring", "BudgetLow", "BudgetSpent"} <= set(closed.kubectl(*reasons).stdout.split())
    )
    printed = modelyard("usage", "--month", f"{datetime.now(UTC):%Y-%m}", "-o", "csv").stdout
    rows = list(csv.reader(printed.splitlines(), quoting=csv.QUOTE_NONNUMERIC))
    assert [(row[1:5], row[-1]) for row in rows[1:]] == [
        (["search", "laptop", "chat", 3], 0.75),
        (["search", f"serviceaccount:{closed.namespace}/default", "chat", 1], 0.25),
    ]
    assert "100% of this month's budget" in modelyard("status", "search").stdout
    assert ["plain", "0", closed.namespace, "chat"] in [
        line.split()[:4] for line in modelyard("top").stdout.splitlines()
    ]

    assert modelyard("key", "revoke", "search", "laptop").exit_code == 0
    eventually(lambda: ask(http, key).status_code == 401)
    assert key not in gateway.log.read_text() + closed.kubectl("get", "modelcallers", "-o=json").stdout


def test_the_page_takes_one_key_and_shows_the_usage_against_the_budget(closed, sdk, gateway):
    key = sdk.create_key("search", "laptop")
    closed.patch("modelcallers", "search", {"spec": {"budget": {"cost": "0.5"}}})
    closed.add_deployment("open", modelRef="absent")
    closed.wait_for("modeldeployments", "open", "ImportMissing")
    with (
        browser() as chromium,
        visit(chromium, f"{gateway.url}/ui?namespace={closed.namespace}", **PHONE) as page,
    ):
        button(page, "Models").press("Enter")
        button(page, "Give a key to see more").press("Enter")
        page.get_by_label("API key").press_sequentially(f"{key}\n")
        page.get_by_role("navigation").get_by_text("chat").press("Enter")
        for spent in ("0.25 of 0.5 (50%)", "The budget is spent"):
            with page.expect_response("**/completions"):
                page.get_by_label("Message", exact=True).press_sequentially("Hi\n")
            button(page, "Usage").press("Enter")
            expect(page.locator("#view")).to_contain_text(spent)
            expect(page.get_by_role("row").last).to_contain_text("laptop")
            assert fits_its_width(page)
            page.go_back()
        closed.delete("modeldeployments", "open")
        sdk.revoke_key("search", "laptop")
        expect(page.locator("#error")).to_contain_text("The key was refused")
        page.get_by_label("Message", exact=True).press_sequentially("Still typing")
        expect(page.get_by_label("Message", exact=True)).to_have_value("Still typing")
        expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_redeploy_keeps_a_model_closed(sdk, project):
    project.imported()
    sdk.deploy("model", name="chat", require_caller=True, price={"input": "1"})
    kept = sdk.deploy("model", name="chat", replicas=2).resource().spec
    assert (kept.require_caller, kept.price.input) == (True, "1")
    assert sdk.deploy("model", name="chat", require_caller=None).resource().spec.require_caller is None
