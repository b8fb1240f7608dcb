"""The Chromium on the PATH, driven by Playwright, for the page's tests and measurements."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from typing import Any

from mcuchess.problems import Problem

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--renderer-process-limit=2"]
SIZES: dict[str, dict[str, Any]] = {
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1366, "height": 800}},
}
# Catches a hang; far above what a page needs on a loaded machine. Lower it while writing a test.
PATIENCE_MS = 1000 * int(os.environ.get("BROWSER_PATIENCE", "180"))


@contextlib.contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import expect, sync_playwright

    if not (program := next(filter(None, map(shutil.which, NAMES)), None)):
        raise Problem("there is no chromium on the PATH", "`make test-browser` installs it.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        with contextlib.closing(browser):
            yield browser


def new_context(browser: Any, size: str, **options: Any) -> Any:
    """Without animations, which cost time and blur a screenshot."""
    context = browser.new_context(**SIZES[size] | {"reduced_motion": "reduce"} | options)
    context.set_default_timeout(PATIENCE_MS)
    return context


def run(page: Any, *lines: str) -> None:
    """Send typed lines as the page's own scripts do, and wait for the reply."""
    page.evaluate("lines => import('/static/lib/server.js').then(m => m.run(...lines))", lines)
