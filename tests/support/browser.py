"""Debian's Chromium, driven by Playwright."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.machine import install

expect.set_options(timeout=30_000)
PHONE = {"viewport": {"width": 360, "height": 664}, "permissions": ["clipboard-read", "clipboard-write"]}


@contextmanager
def browser():
    install("browser")
    with sync_playwright() as playwright:
        path = shutil.which("chromium-headless-shell")
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@contextmanager
def visit(chromium, url, **options):
    """Fails on a script's error, a breach of the content security policy, or a request to another host."""
    page, problems, origin = chromium.new_page(**options), [], "/".join(url.split("/")[:3])
    page.on("pageerror", problems.append)
    page.on("console", lambda one: "Content Security Policy" in one.text and problems.append(one.text))
    page.on("request", lambda one: one.url.startswith((origin, "blob:", "data:")) or problems.append(one.url))
    page.goto(url)
    yield page
    page.close()
    assert not problems


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def copied(page, name):
    """What a button puts on the clipboard."""
    button(page, name).last.press("Enter")
    expect(button(page, "Copied").last).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).press("Enter")
    return download.value.path().read_bytes()


def copied_calls(page, folder, **variables):
    """The text of the command and of the program, each with what it prints."""
    for language, program in [("curl", "bash"), ("Python", sys.executable)]:
        button(page, f"Copy as {language}").click()
        expect(box := page.get_by_label("The call")).to_be_visible()
        text = box.input_value()
        page.keyboard.press("Escape")
        command = [program, "-c", text]
        yield text, subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True)


def fits_its_width(page):
    return page.evaluate("[document.documentElement, view].every(one => one.scrollWidth <= one.clientWidth)")


def held(page, pattern):
    """Holds the next request that matches. The list gets its route, for the test to go on with or to fail."""
    routes = []
    page.route(pattern, lambda route: routes.append(route), times=1)
    return routes


def first(page, routes):
    while not routes:
        page.wait_for_timeout(10)
    return routes[0]
