"""Debian's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.machine import install

expect.set_options(timeout=30_000)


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
