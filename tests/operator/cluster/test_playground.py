"""The gateway's page, in a real browser."""

import pytest
from playwright.sync_api import expect

from hack.processes import eventually, free_port, running
from tests.support.browser import PHONE, browser, button, visit
from tests.support.project import resource
from tests.support.server import MODELYARD

pytestmark = pytest.mark.apiserver


@pytest.fixture(scope="module")
def chromium():
    with browser() as chromium:
        yield chromium


def test_it_shows_a_route_waking_and_who_answered_and_keeps_each_chat(chromium, project, gateway, start_toy):
    project.imported()
    project.add_deployment(autoscaling={"minReplicas": 0, "idleSeconds": 2})
    start_toy()
    project.create("modelroutes", resource("ModelRoute", "front", {"targets": [{"name": "chat"}]}))
    with visit(chromium, f"{gateway.url}/ui?namespace={project.namespace}") as page:
        models, box = (
            page.get_by_role("navigation").get_by_role("button"),
            page.get_by_label("Message", exact=True),
        )
        expect(models).to_contain_text(["chat", "front"])
        box.fill("A draft")
        models.last.click()
        expect(page.get_by_role("status")).to_have_text("Sleeping")
        eventually(lambda: not project.list("pods", "modelyard.dev/workload"))
        box.press_sequentially("Hi\n")
        expect(page.get_by_role("status")).to_have_text("Waking")
        models.first.click()
        models.first.click()
        expect(box).to_have_value("A draft")
        start_toy()
        page.go_back()
        expect(page.get_by_role("heading", level=1)).to_have_text("front")
        expect(page.locator(".assistant")).to_contain_text("Answered by chat")


def test_it_tells_each_state_and_gives_no_key_to_a_later_model_of_the_name(chromium, project, gateway):
    project.imported()
    project.add_deployment("other", modelRef="absent")
    with visit(chromium, f"{gateway.url}/ui?namespace={project.namespace}&model=chat", **PHONE) as page:
        status, keys = page.get_by_role("status"), []
        expect(page.get_by_role("alert")).to_contain_text("has no model called chat")
        project.add_deployment(replicas=0)
        expect(status).to_have_text("Paused")
        expect(page.locator("#advice")).to_contain_text("replicas is 0")
        button(page, "Key").press("Enter")
        page.get_by_label("API key").press_sequentially("secret\n")
        page.on("request", lambda one: one.method == "POST" and keys.append(one.headers.get("x-api-key")))

        def send():
            with page.expect_response("**/completions"):
                page.get_by_label("Message", exact=True).press_sequentially("Hi\n")

        send()
        project.delete("modeldeployments", "chat")
        expect(status).to_have_text("Deleted")
        project.add_deployment(replicas=0)
        expect(status).to_have_text("Paused")
        send()
        assert keys == ["secret", None]

        project.imported("embedder", {"task": "embedding"})
        project.patch("modeldeployments", "chat", {"spec": {"modelRef": "embedder"}})
        expect(page.get_by_label("Texts, one on each line")).to_be_visible()
        button(page, "Models").press("Enter")
        page.get_by_role("navigation").get_by_text("other").press("Enter")
        expect(page.locator("#advice")).to_contain_text("Apply one, or correct the name")
        page.context.set_offline(True)
        expect(page.get_by_role("alert")).to_contain_text("is lost")
        expect(page.locator(".state")).to_have_text(["No connection"] * 3)
        page.context.set_offline(False)
        expect(status).to_have_text("Import missing")


def test_the_cli_shows_one_model_by_its_own_name_while_it_has_no_pod(chromium, project, gateway, start_toy):
    project.imported()
    project.add_deployment(autoscaling={"minReplicas": 0, "idleSeconds": 2})
    start_toy()
    project.wait_for("modeldeployments", "chat", "Sleeping")
    port, kubeconfig = free_port(), str(project.cluster.kubeconfig())
    command = [MODELYARD, "-n", project.namespace, "ui", "chat", "--no-open", "--port", str(port)]
    with running(command, log := project.cluster.folder / "ui.log", KUBECONFIG=kubeconfig):
        eventually(lambda: "Ctrl-C" in log.read_text())
        with visit(chromium, f"http://127.0.0.1:{port}/ui") as page:
            expect(page.get_by_role("heading", level=1)).to_have_text("chat")
            expect(page.get_by_role("status")).to_have_text("Sleeping")
            expect(page.get_by_label("Message", exact=True)).to_be_visible()


def test_from_outside_it_asks_for_a_key_once(chromium, project, gateway):
    outside = f"{gateway.external_url}/ui?namespace={project.namespace}"
    with visit(chromium, outside) as page:
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("alert")).to_contain_text("needs a key")
        page.wait_for_timeout(1500)
        expect(page.get_by_role("dialog")).to_be_hidden()
