import os
import re

import pytest
from playwright.sync_api import expect

import serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    if not serving.CHROMIUM:
        reason = "No Chromium was found: install it, or set CHROMIUM to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with serving.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as file, serving.serve(stderr=file) as running:
        yield running
    assert "Traceback" not in log.read_text()


@pytest.fixture(scope="package")
def window(browser):
    """Its tabs share the browser's cache of scripts, and each is a new visitor to the server."""
    return browser.new_context()


@pytest.fixture
def visit(browser, window, server):
    """Open a link as a new visitor. Any script error or request to another host fails the test."""
    faults, opened = [], []

    def open_link(link, ready=serving.DRAWN, width=1440, height=900, **options):
        opened.append(page := browser.new_page(**options) if options else window.new_page())
        here = re.compile(r"http://127\.0\.0\.1:|data:|blob:|file:")
        page.set_viewport_size({"width": width, "height": height})
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: here.match(request.url) or faults.append(request.url))
        page.goto(link if "://" in link else server.url + link)
        page.wait_for_selector(ready)
        return page

    yield open_link
    for page in opened:
        page.close()
    assert faults == []
