"""The view of each task but the chat, by keyboard and at a phone's width."""

import base64
import io
from contextlib import ExitStack

import pytest
from PIL import Image
from playwright.sync_api import expect

from hack.hub import fetch
from tests.support import tiny_tasks, tiny_vision
from tests.support.browser import (
    PHONE,
    button,
    copied,
    copied_calls,
    downloaded,
    first,
    fits_its_width,
    held,
    visit,
)
from tests.support.machine import SST2
from tests.support.server import in_process
from tests.support.speech import WHISPER, recording, spoken

pytestmark = pytest.mark.model

TEXTS = "one on each line"


@pytest.fixture
def open_page(chromium):
    with ExitStack() as stack:

        def open_page(folder):
            server = stack.enter_context(in_process(folder))
            return server, stack.enter_context(visit(chromium, f"{server.url}/ui", **PHONE))

        yield open_page


def submit(page):
    page.locator("#view .primary").press("Enter")


def run(page):
    with page.expect_response(lambda one: one.request.method == "POST"):
        submit(page)
    expect(page.locator("#view .primary")).to_be_enabled()
    assert fits_its_width(page)


def prints(page, folder, word):
    return [word in printed for _, printed in copied_calls(page, folder)] == [True, True]


def names_the_long_line_and_can_cut_it(page):
    page.get_by_label(TEXTS).fill("Short\n\nIt was long. " + "So long. " * 600)
    run(page)
    expect(page.get_by_role("alert")).to_contain_text("Line 3 (It was long.")
    expect(page.locator(".result table")).to_be_hidden()
    page.get_by_label("Truncate").check()
    run(page)
    expect(page.locator(".result table")).to_be_visible()


def test_a_classifiers_labels_stay_whole_and_a_copy_holds_no_formula(open_page, tmp_path):
    _, page = open_page(fetch(SST2))
    page.get_by_label(TEXTS).fill("=Lovely,\tand so warm that I shall surely see it again.\nAwful.")
    run(page)
    lines = "one => { const all = new Range(); all.selectNode(one.firstChild); return all.getClientRects() }"
    assert len(page.locator("td:text('POSITIVE')").first.evaluate(lines)) == 1
    expect(page.locator("td", has_text="0.000").first).to_contain_text("0.0001")
    rows = [line.split("\t") for line in copied(page, "Copy the table").split("\n")]
    assert (rows[1][0][:12], [row[1] for row in rows[1:]]) == (
        "'=Lovely, an",
        ["POSITIVE", "NEGATIVE", "NEGATIVE", "POSITIVE"],
    )
    assert prints(page, tmp_path, "POSITIVE")
    names_the_long_line_and_can_cut_it(page)


def test_every_label_is_shown_and_no_result_stands_under_another_input(open_page, tmp_path):
    tiny_tasks.save_bert(tmp_path, tiny_tasks.hf.BertForSequenceClassification, num_labels=9)
    _, page = open_page(tmp_path)
    page.get_by_label(TEXTS).fill("Hi")
    run(page)
    page.reload()
    expect(labels := page.locator("td", has_text="LABEL_")).to_have_count(9)
    expect(page.get_by_label(TEXTS)).to_have_value("Hi")

    routes = held(page, "**/classify")
    submit(page)
    first(page, routes)
    page.keyboard.press("Escape")
    expect(page.locator(".result")).to_contain_text("Stopped.")
    expect(labels).to_have_count(0)
    button(page, "Show the earlier result").press("Enter")
    expect(labels).to_have_count(9)

    routes = held(page, "**/classify")
    submit(page)
    page.get_by_label(TEXTS).focus()
    first(page, routes).continue_()
    expect(labels).to_have_count(9)
    expect(page.locator("#view .primary")).to_be_enabled()
    expect(page.get_by_label(TEXTS)).to_be_focused()


def test_many_embeddings_are_a_heat_map(open_page, tmp_path):
    _, page = open_page(fetch("sentence-transformers/all-MiniLM-L6-v2"))
    names_the_long_line_and_can_cut_it(page)
    expect(page.locator("td:text('1.00')")).to_have_count(2)
    page.get_by_label(TEXTS).fill("\n".join(f"Line number {number}" for number in range(40)))
    run(page)
    assert page.locator(".result").bounding_box()["height"] < 664
    page.get_by_role("img", name="Heat map").press("ArrowDown")
    expect(page.locator(".result")).to_contain_text("Similarity 1.0002. Line number 12. Line number 1")
    assert len(copied(page, "Copy the table").split("\n")) == 41
    assert prints(page, tmp_path, "embedding")


def test_small_scores_of_a_reranker_can_be_told_apart(open_page, tmp_path):
    server, page = open_page(fetch("cross-encoder/ms-marco-MiniLM-L6-v2"))
    documents = ["Steel is an alloy.", "The moon is far."]
    page.get_by_label("Query").fill("What do cats eat?")
    page.get_by_label(TEXTS).fill("\n".join(documents))
    run(page)
    results = server.post("/v1/rerank", query="What do cats eat?", documents=documents)["results"]
    shown = [float(one) for one in page.locator("td:last-child").all_text_contents()]
    assert (shown, max(shown) < 0.0005) == (
        pytest.approx([one["relevance_score"] for one in results], rel=2e-3),
        True,
    )
    assert prints(page, tmp_path, "relevance_score")
    names_the_long_line_and_can_cut_it(page)


def test_a_transcript_is_saved_as_the_server_would_write_it(open_page, tmp_path):
    (file := tmp_path / "it's.wav").write_bytes(recording(spoken("Good morning to all of you.")))
    server, page = open_page(fetch(WHISPER))
    submit(page)
    expect(page.get_by_role("alert")).to_have_text("Recording: Choose a file.")
    page.get_by_label("Recording").set_input_files(file)
    run(page)
    expect(page.locator("td:has-text('morning')")).to_be_visible()
    for kind in ("text", "SRT", "VTT"):
        form = {"files": {"file": file.read_bytes()}, "data": {"response_format": kind.lower()}}
        expected = server.http.post("/v1/audio/transcriptions", **form).content
        assert downloaded(page, f"Save as {kind}").strip() == expected.strip()
    assert prints(page, tmp_path, "morning")


def test_a_cut_rewrite_says_so(open_page, tmp_path):
    tiny_tasks.save_rewriter(tmp_path)
    _, page = open_page(tmp_path)
    page.get_by_label("Text").fill("Hi")
    page.get_by_label("Most tokens").fill("4")
    run(page)
    expect(page.locator(".result")).to_contain_text("Cut off")
    assert prints(page, tmp_path, '"text"')


def test_an_image_keeps_its_long_seed_and_is_saved_by_the_page_and_by_both_snippets(open_page, tmp_path):
    tiny_tasks.save_pipeline("unet", tmp_path / "model")
    tiny_vision.noise(0).save(start := tmp_path / "a.png")
    server, page = open_page(tmp_path / "model")
    body = {"prompt": "A fox " * 40, "steps": 4, "size": 32, "seed": 2**62 + 1, "strength": 0.5}
    for name, value in body.items():
        page.locator("#view").get_by_label(name).first.fill(str(value))
    page.get_by_label("Image to start from").set_input_files(start)
    page.get_by_label("Truncate").check()
    run(page)
    for words in (f"Seed {body['seed']}", "did not read the prompt's last"):
        expect(page.locator(".result")).to_contain_text(words)
    answer = server.post(
        "/generate", **body, truncate=True, image=base64.b64encode(start.read_bytes()).decode()
    )
    expected = base64.b64decode(answer["image"])
    assert (downloaded(page, "Save the image"), Image.open(io.BytesIO(expected)).format) == (expected, "PNG")
    for _ in copied_calls(page, tmp_path):
        assert (tmp_path / "image.png").read_bytes() == expected
        (tmp_path / "image.png").unlink()


def test_a_mesh_turns_ignores_the_wheel_and_is_saved(open_page, tmp_path):
    tiny_tasks.save_depth(tmp_path / "model")
    tiny_vision.noise(0).save(tmp_path / "a.png")
    _, page = open_page(tmp_path / "model")
    page.locator("#view").get_by_label("Image").set_input_files(tmp_path / "a.png")
    run(page)
    canvas = page.locator("canvas")
    before = canvas.evaluate("one => one.toDataURL()")
    canvas.hover()
    page.mouse.wheel(0, 2000)
    assert canvas.evaluate("one => one.toDataURL()") == before
    canvas.press("ArrowLeft")
    assert canvas.evaluate("one => one.toDataURL()") != before
    assert (glb := downloaded(page, "Save as GLB")).startswith(b"glTF")
    for _ in copied_calls(page, tmp_path):
        assert (tmp_path / "mesh.glb").read_bytes() == glb
        (tmp_path / "mesh.glb").unlink()


def test_it_serves_only_its_own_files_and_can_be_turned_off(tiny_llama, monkeypatch):
    with in_process(tiny_llama) as server:
        assert server.http.get("/ui").headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert server.status("/ui/..%2Fplayground.py") == 404
        monkeypatch.setenv("MODELYARD_PLAYGROUND", "off")
        assert server.status("/ui") == 404
