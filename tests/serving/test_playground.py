import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from hack.hub import fetch
from hack.processes import eventually
from tests.support import scripted_model, templates, tiny_tasks, tiny_vision
from tests.support.browser import browser, visit
from tests.support.callers import with_callers
from tests.support.machine import SST2
from tests.support.server import in_process
from tests.support.speech import WHISPER, recording, spoken

pytestmark = pytest.mark.model

MARKUP = "<img src=x onerror=alert(1)> [link](javascript:alert(1)) ![a](http://127.0.0.1:9/a.png)"
SCRIPT = [
    "<think>",
    "It may rain.",
    "</think>",
    "**Bold** ",
    MARKUP,
    "<tool_call>",
    '{"name": "now", "arguments": {}}',
    "</tool_call>",
]
TEXTS = "Texts, one on each line"


@pytest.fixture(scope="module")
def chromium():
    with browser() as chromium:
        yield chromium


def copied_calls(page, folder, **variables):
    """What the command and the program print."""
    for language, program in [("curl", "bash"), ("Python", sys.executable)]:
        page.get_by_role("button", name=f"Copy as {language}").click()
        expect(box := page.get_by_label("The call")).to_be_visible()
        text = box.input_value()
        page.keyboard.press("Escape")
        yield subprocess.check_output(
            [program, "-c", text], cwd=folder, env=os.environ | variables, text=True
        )


def test_a_chat_by_keyboard_on_a_phone_with_a_key_and_markup_that_stays_text(chromium, tmp_path):
    special = [one for one in SCRIPT if one.endswith(("think>", "tool_call>"))]
    scripted_model.save(tmp_path / "model", {"reply": ["<|go|>", *SCRIPT]}, ["<|go|>", *special])
    config = {
        "chatTemplate": templates.RECITING + "{% if add_generation_prompt %}<|go|>{% endif %}",
        "options": {"temperature": 0},
    }
    with (
        in_process(tmp_path / "model", fields=with_callers(tmp_path, "ana"), **config) as server,
        visit(chromium, f"{server.url}/ui", viewport={"width": 360, "height": 700}) as page,
    ):
        for key in ("wrong", "key-of-ana"):
            expect(page.get_by_label("API key")).to_be_focused()
            with page.expect_response("**/info"):
                page.keyboard.type(f"{key}\n")
        page.get_by_text("Settings and images").press("Enter")
        page.get_by_label("Tools").fill(json.dumps({"type": "function", "function": {"name": "now"}}))
        page.get_by_label("Message", exact=True).press_sequentially("It's $(late) \\ <b>\n")
        reply = page.locator(".assistant")
        expect(reply.locator(".call")).to_have_text("now({})")
        expect(reply.locator("strong")).to_have_text("Bold")
        for words in ("It may rain.", "<img src=x onerror=alert(1)>", "tokens/s"):
            expect(reply).to_contain_text(words)
        assert page.locator(".messages img, .messages b, a[href^=javascript]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for printed in copied_calls(page, tmp_path, MODELYARD_API_KEY="key-of-ana"):
            assert "**Bold**" in printed


def test_a_reply_about_an_image_can_be_stopped(chromium, tmp_path):
    tiny_vision.save("llava", tmp_path)
    tiny_vision.noise(0).save(tmp_path / "a.png")
    with (
        in_process(tmp_path, options={"temperature": 0}) as server,
        visit(chromium, f"{server.url}/ui") as page,
    ):
        page.get_by_text("Settings and images").click()
        page.get_by_label("Most tokens").fill("3900")
        page.get_by_label("Images for").set_input_files(tmp_path / "a.png")
        page.get_by_label("Message", exact=True).press_sequentially("Hi\n")
        expect(page.locator(".assistant")).to_contain_text("tokens/s")
        assert server.metric("vllm:num_requests_running") == 1
        assert 0 < server.metric("vllm:kv_cache_usage_perc") < 1
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("button", name="Send")).to_be_enabled()
        eventually(lambda: server.metric("vllm:num_requests_running") == 0, 5)
        assert page.locator(".user img").count() == 1


def saved(save):
    def model(scratch):
        save(folder := scratch / "model")
        return folder

    return model


@pytest.mark.parametrize(
    ("model", "given", "wanted", "printed"),
    [
        (lambda _: fetch(SST2), {TEXTS: "Lovely.\nAwful."}, "td:text('NEGATIVE') >> nth=0", "POSITIVE"),
        (
            lambda _: fetch("sentence-transformers/all-MiniLM-L6-v2"),
            {TEXTS: "A cat"},
            "td:text('1.00')",
            "embedding",
        ),
        (
            lambda _: fetch("cross-encoder/ms-marco-MiniLM-L6-v2"),
            {"Query": "Cats", "Documents": "Purr"},
            "meter",
            "relevance_score",
        ),
        (lambda _: fetch(WHISPER), {"Recording": "it's.wav"}, "td:has-text('morning')", "morning"),
        (saved(tiny_tasks.save_rewriter), {"Text": "Hi", "Most tokens": "4"}, ".hint", '"text"'),
        (
            saved(lambda folder: tiny_tasks.save_pipeline("unet", folder)),
            {"Prompt": "A fox", "Steps": "2", "Size": "32"},
            "img",
            '"image"',
        ),
        (saved(tiny_tasks.save_depth), {"Image": "a.png"}, "canvas", '"faces"'),
    ],
    ids=["classification", "embedding", "rerank", "speech2text", "textRewriter", "text2image", "image2mesh"],
)
def test_each_view_shows_a_result_and_gives_calls_that_work(
    chromium, model, given, wanted, printed, tmp_path
):
    (tmp_path / "it's.wav").write_bytes(recording(spoken("Good morning to all of you.")))
    tiny_vision.noise(0).save(tmp_path / "a.png")
    with in_process(model(tmp_path)) as server, visit(chromium, f"{server.url}/ui") as page:
        for label, value in given.items():
            field = page.locator("#view").get_by_label(label)
            field.set_input_files(tmp_path / value) if (tmp_path / value).is_file() else field.fill(value)
        page.locator("#view .primary").click()
        expect(result := page.locator(".result").locator(wanted)).to_be_visible()
        if wanted == "canvas":
            before = result.screenshot()
            result.press("ArrowLeft")
            result.blur()
            assert result.screenshot() != before
        assert [printed in one for one in copied_calls(page, tmp_path)] == [True, True]


def test_it_serves_only_its_own_files_and_can_be_turned_off(tiny_llama, monkeypatch):
    with in_process(tiny_llama) as server:
        assert server.http.get("/ui").headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert server.status("/ui/..%2Fplayground.py") == 404
        monkeypatch.setenv("MODELYARD_PLAYGROUND", "off")
        assert server.status("/ui") == 404
