"""The gateway's page, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser, visit
from tests.support.project import resource

pytestmark = pytest.mark.apiserver


def test_it_lists_models_and_routes_and_shows_one_waking(project, gateway, start_toy):
    project.imported()
    project.add_deployment(autoscaling={"minReplicas": 0, "idleSeconds": 2})
    start_toy()
    project.create("modelroutes", resource("ModelRoute", "front", {"targets": [{"name": "chat"}]}))
    with browser() as chromium, visit(chromium, f"{gateway.url}/ui?namespace={project.namespace}") as page:
        expect(page.get_by_role("navigation").get_by_role("button")).to_contain_text(["chat", "front"])
        expect(page.get_by_role("status")).to_have_text("Sleeping")
        page.get_by_label("Message", exact=True).press_sequentially("Hi\n")
        expect(page.get_by_role("status")).to_have_text("Waking")


def test_from_outside_it_asks_for_a_key_once(project, gateway):
    outside = f"{gateway.external_url}/ui?namespace={project.namespace}"
    with browser() as chromium, visit(chromium, outside) as page:
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("alert")).to_contain_text("Send a model's key")
        page.wait_for_timeout(1500)
        expect(page.get_by_role("dialog")).to_be_hidden()
