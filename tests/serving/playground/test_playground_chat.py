"""The chat and the comparison, by keyboard and at a phone's width."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from hack.processes import eventually
from modelyard_common.launch import ServedAdapter
from tests.support import scripted_model, templates, tiny_vision
from tests.support.browser import PHONE, button, copied, copied_calls, first, fits_its_width, held, visit
from tests.support.callers import with_callers
from tests.support.server import in_process

pytestmark = pytest.mark.model

MARKUP = "<img src=x onerror=alert(1)> [link](javascript:alert(1)) ![a](http://127.0.0.1:9/a.png)"
CODE = "\n\n```\nx = 1\n```\n"
SPECIAL = ["<|go|>", "<think>", "</think>", "<tool_call>", "</tool_call>"]
SCRIPT = [
    *("<|go|>", "<think>", "It may rain.", "</think>", "**Bold** ", MARKUP, CODE),
    *("<tool_call>", '{"name": "now", "arguments": ', '{"zone": ', "1}}", "</tool_call>"),
]
CHAT = "**/v1/chat/completions"
STORED_FILES = """new Promise((resolve) => {
  indexedDB.open("modelyard").onsuccess = ({target: {result}}) => {
    result.transaction("files").objectStore("files").getAll().onsuccess = ({target}) => {
      resolve(target.result.map((one) => one.name));
    };
  };
})"""
GREEDY = {"temperature": 0}


@pytest.fixture(scope="module")
def reciting(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("reciting")
    scripted_model.save(scratch / "model", {"reply": SCRIPT}, SPECIAL)
    template = templates.RECITING + "{% if add_generation_prompt %}<|go|>{% endif %}"
    fields = with_callers(scratch, "ana")
    with in_process(scratch / "model", fields=fields, chatTemplate=template, options=GREEDY) as server:
        yield server


@pytest.fixture(scope="module")
def vision(tmp_path_factory):
    tiny_vision.save("llava", folder := tmp_path_factory.mktemp("vision"))
    with in_process(folder, options=GREEDY) as server:
        yield server


@pytest.fixture(scope="module")
def small(tiny_llama, tiny_adapters):
    adapters = [ServedAdapter(name="law", folder=str(tiny_adapters["law"]))]
    with in_process(tiny_llama, fields={"adapters": adapters}, maxTotalTokens=512, options=GREEDY) as server:
        yield server


@pytest.fixture
def open_page(chromium):
    """The page gets `sent`, the bodies of its chat requests."""
    with ExitStack() as stack:

        def open_page(server, key=None, **settings):
            page = stack.enter_context(visit(chromium, f"{server.url}/ui", **PHONE))
            page.sent = []
            page.on("request", lambda one: one.method == "POST" and page.sent.append(one.post_data_json))
            if key:
                give_key(page, key)
            if settings:
                page.get_by_text("Settings").press("Enter")
                for label, value in settings.items():
                    page.get_by_label(label.replace("_", " ")).fill(str(value))
                page.get_by_text("Settings").press("Enter")
            return page

        yield open_page


def give_key(page, key):
    expect(page.get_by_label("API key")).to_be_focused()
    with page.expect_response("**/info"):
        page.keyboard.type(f"{key}\n")


def box(page):
    return page.get_by_label("Message", exact=True)


def send(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def until_idle(page):
    expect(button(page, "Send")).to_be_enabled()


def ask(page, text):
    with page.expect_response(CHAT):
        send(page, text)
    until_idle(page)


def said(page):
    return [one["content"] for one in page.sent[-1]["messages"] if one["role"] == "user"]


TOOL = json.dumps({"type": "function", "function": {"name": "now"}})


def test_markup_stays_text_and_a_reply_its_code_and_its_call_can_be_taken(open_page, reciting, tmp_path):
    page = open_page(reciting, "key-of-ana", Tools=TOOL)
    ask(page, "It's $(late) \\ <b> %s")
    reply = page.locator(".assistant")
    expect(reply.locator(".call")).to_have_text('now({"zone": 1})')
    expect(reply.locator("strong")).to_have_text("Bold")
    for words in ("It may rain.", "<img src=x onerror=alert(1)>", " tokens"):
        expect(reply).to_contain_text(words)
    assert page.locator(".messages img, .messages b, a[href^=javascript]").count() == 0
    assert (copied(page, "Copy the code"), MARKUP in copied(page, "Copy the reply")) == ("x = 1\n", True)
    box(page).fill("A draft")
    for text, printed in copied_calls(page, tmp_path, MODELYARD_API_KEY="key-of-ana"):
        assert ("**Bold**" in printed, "$(late)" in text, "A draft" in text) == (True, True, False)
    ask(page, "12:00")
    expect(page.locator(".message.tool")).to_have_text("The result of now12:00")
    assert page.sent[-1]["messages"][-1]["role"] == "tool"
    assert fits_its_width(page)
    assert page.locator("#view").bounding_box()["y"] < 100


def test_a_cut_call_says_so_and_asks_for_no_result(open_page, reciting):
    page = open_page(reciting, "key-of-ana", Tools=TOOL, Most_tokens=9)
    ask(page, "Hi")
    expect(page.locator(".assistant")).to_contain_text("Cut off: the reply reached")
    ask(page, "Go on")
    assert (said(page), "tool_calls" in page.sent[-1]["messages"][1]) == (["Hi", "Go on"], False)


def test_a_key_is_refused_changed_and_forgotten(open_page, reciting):
    page = open_page(reciting, "wrong")
    expect(page.get_by_role("dialog")).to_contain_text("The key for tiny")
    expect(page.get_by_role("alert")).to_contain_text("The key was refused")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("tiny needs a key")
    button(page, "Key").press("Enter")
    give_key(page, "key-of-ana")
    ask(page, "Hi")
    expect(page.locator(".assistant")).to_contain_text("Bold")
    button(page, "Key").press("Enter")
    button(page, "Forget the key").press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    send(page, "Again")
    expect(page.get_by_label("API key")).to_be_focused()
    assert "key-of-ana" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_stopped_chat_outlasts_a_double_click_a_reload_and_clearing(open_page, vision, tmp_path):
    tiny_vision.noise(0).save(tmp_path / "a.png")
    tiny_vision.noise(1).save(tmp_path / "b.png")
    page = open_page(vision, Most_tokens=3900)
    page.get_by_label("Images for").set_input_files(tmp_path / "a.png")
    send(page, "")
    expect(page.locator(".assistant")).to_contain_text("tokens/s")
    assert [part["type"] for part in said(page)[0]] == ["image_url"]
    assert vision.metric("vllm:num_requests_running") == 1
    assert 0 < vision.metric("vllm:kv_cache_usage_perc") < 1
    page.get_by_label("Images for").set_input_files(tmp_path / "b.png")
    box(page).fill("A draft")
    button(page, "Stop").dblclick()
    eventually(lambda: vision.metric("vllm:num_requests_running") == 0, 5)

    def is_all_there():
        expect(page.locator(".assistant")).to_contain_text("Stopped before it ended")
        expect(page.locator(".user img")).not_to_have_js_property("naturalWidth", 0)
        expect(button(page, "Remove b.png")).to_be_visible()
        expect(box(page)).to_have_value("A draft")
        expect(page.get_by_label("Most tokens")).to_have_value("3900")

    is_all_there()
    button(page, "New chat").press("Enter")
    expect(page.locator(".message")).to_have_count(0)
    page.reload()
    button(page, "Undo").press("Enter")
    is_all_there()
    send(page, "More")
    expect(page.locator(".assistant").last).to_contain_text("tokens/s")
    page.get_by_text("Settings").press("Escape")
    until_idle(page)


def test_a_refused_image_blocks_nothing_and_a_good_one_is_read_from_its_file(open_page, vision, tmp_path):
    (tmp_path / "bad.png").write_text("no image")
    tiny_vision.noise(0).save(tmp_path / "it's.png")
    page = open_page(vision, Most_tokens=2)
    page.get_by_label("Images for").set_input_files(tmp_path / "bad.png")
    ask(page, "Look")
    expect(page.get_by_role("alert")).to_contain_text("bad.png is no picture")
    ask(page, "Hi")
    assert said(page) == ["Hi"]
    button(page, "Edit").press("Enter")
    button(page, "Remove bad.png").press("Enter")
    page.get_by_label("Images for").set_input_files(tmp_path / "it's.png")
    # The page shows the file, and then its own copy of it.
    eventually(lambda: page.evaluate(STORED_FILES).count("it's.png") == 2)
    ask(page, box(page).input_value())
    assert said(page)[1][1]["text"] == "Look"
    for text, printed in copied_calls(page, tmp_path):
        assert ("[DONE]" in printed, "iVBOR" in text) == (True, False)
    (tmp_path / "it's.png").unlink()
    ask(page, "More")
    expect(page.locator(".assistant")).to_have_count(3)


def test_a_page_that_cannot_read_its_config_says_so_and_tries_again(open_page, small):
    page = open_page(small)
    expect(box(page)).to_be_visible()
    page.route("**/config.json", lambda route: route.fulfill(status=502, json={"message": "Log in again."}))
    page.reload()
    expect(page.get_by_role("alert")).to_have_text("Log in again.")
    page.unroute("**/config.json")
    expect(box(page)).to_be_visible()


def test_a_failed_question_stays_and_a_reply_moves_no_focus(open_page, small):
    page = open_page(small, Most_tokens=3)
    routes = held(page, CHAT)
    send(page, "The question")
    box(page).press_sequentially("Typing on")
    first(page, routes).abort()
    expect(page.get_by_role("alert")).to_contain_text("is lost")
    expect(page.locator(".failed")).to_contain_text("The question")
    routes = held(page, CHAT)
    button(page, "Send again").press("Enter")
    page.get_by_text("Settings").press("Enter")
    page.get_by_label("System message").focus()
    first(page, routes).continue_()
    expect(page.locator(".assistant")).to_contain_text("3 tokens")
    until_idle(page)
    expect(page.get_by_label("System message")).to_be_focused()
    expect(box(page)).to_have_value("Typing on")
    assert said(page) == ["The question"]


def test_a_full_context_says_so_and_goes_on_with_older_turns_left_out(open_page, small):
    page = open_page(small, Most_tokens=2)
    texts = [f"{number} " + "x" * 150 for number in range(5)]
    for text in texts[:4]:
        if not page.locator(".failed").count():
            ask(page, last := text)
    expect(page.get_by_role("alert")).to_contain_text("no longer fits")
    button(page, "Leave out older turns and send").press("Enter")
    expect(page.get_by_role("log")).to_contain_text("The turns above are left out")
    until_idle(page)
    kept = said(page)
    assert (kept[-1], texts[0] in kept, len(kept) > 1) == (last, False, True)
    ask(page, "y" * 600)
    expect(page.get_by_role("alert")).to_contain_text("even with no earlier turns")
    expect(button(page, "Edit")).to_be_in_viewport()
    ask(page, "Hi")
    assert said(page) == [*kept, "Hi"]


def test_a_wrong_setting_is_shown_and_thinking_can_be_switched_off(open_page, small):
    page = open_page(small, Temperature=3, Most_tokens=2)
    send(page, "Hi")
    expect(page.get_by_role("alert")).to_contain_text("Temperature: ")
    expect(page.get_by_label("Temperature")).to_be_focused()
    page.get_by_label("Temperature").fill("1")
    page.get_by_label("Switch thinking off").check()
    ask(page, box(page).input_value())
    assert (said(page), page.sent[-1]["chat_template_kwargs"]) == (["Hi"], {"enable_thinking": False})


def test_a_filtered_reply_says_so_and_one_that_came_at_once_has_no_speed(open_page, small):
    page = open_page(small)
    chunk = {"choices": [{"delta": {"content": "So"}, "finish_reason": "content_filter"}]}
    events = [json.dumps(chunk), json.dumps({"choices": [], "usage": {"completion_tokens": 9}}), "[DONE]"]
    page.route(CHAT, lambda route: route.fulfill(body="".join(f"data: {one}\n\n" for one in events)))
    ask(page, "Hi")
    expect(page.locator(".assistant")).to_contain_text("content filter.9 tokens")
    expect(page.locator(".assistant")).not_to_contain_text("tokens/s")


def test_a_model_and_its_adapter_answer_side_by_side(open_page, small):
    page = open_page(small)
    button(page, "Side by side").press("Enter")
    page.get_by_text("Settings").press("Enter")
    page.get_by_label("Most tokens").fill("12")
    page.get_by_label("Prompt").press_sequentially("Hi\n")
    for name in ("tiny", "tiny:law"):
        expect(page.get_by_role("region", name=name, exact=True)).to_contain_text("12 tokens")
    assert sorted(one.get("model", "") for one in page.sent) == ["", "law"]
    page.reload()
    replies = page.locator(".markdown")
    expect(replies).to_have_count(2)
    assert len(set(replies.all_text_contents())) == 2
    expect(page.get_by_label("Right")).to_have_value("tiny:law")
    assert fits_its_width(page)
    page.go_back()
    expect(box(page)).to_be_visible()
