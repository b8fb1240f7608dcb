"""A server on the simulator, and pages on it in one Chromium.

With $SCREENSHOTS set to a folder, `page.shot(name)` saves the page there in light and dark.
"""

import importlib.util
import logging
import os
from pathlib import Path

import pytest

from mcuchess.web.server import Server
from tests.host.web.wire import TOKEN, Wire
from tools import browser as browsers

# The filled buttons whose words have less than 3 to 1 of contrast, as WCAG reckons it.
UNREADABLE = """buttons => buttons.filter(button => {
  const linear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => linear(v / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const { color, backgroundColor } = getComputedStyle(button);
  if (![color, backgroundColor].every((colour) => colour.startsWith("rgb("))) return false;
  const ratio = light(color) / light(backgroundColor);
  return button.checkVisibility() && button.textContent && Math.max(ratio, 1 / ratio) < 3;
}).map(button => button.textContent)"""

# Only `make test-browser` installs Playwright.
collect_ignore_glob = [] if importlib.util.find_spec("playwright") else ["*_browser.py"]


@pytest.fixture
def serve(make_session, cleanup, caplog):
    """Takes `make_session`'s arguments, and gives a Server whose `.session` is idle."""

    def start(*args, port=0, **options):
        session = make_session(*args, **options)
        server = cleanup.enter_context(Server(session, TOKEN, port=port))
        server.session = session
        session.start()
        session.wait()
        return server

    yield start
    logged = caplog.get_records("call")
    assert not [record.getMessage() for record in logged if record.levelno >= logging.ERROR]


@pytest.fixture
def wire(cleanup):
    """`wire(server)` is a screen without a browser: see wire.py."""
    return lambda server: cleanup.enter_context(Wire(server))


@pytest.fixture(scope="session")
def browser():
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture(params=browsers.SIZES)
def size(request):
    return request.param


@pytest.fixture
def visit(browser, serve):
    """`visit(server, screen, size)` gives Playwright's page. An error in its console fails the
    test, unless the test takes it out of `page.errors`.
    """
    pages = []

    def open_page(server, screen="play", size="desktop", **options):
        page = browsers.new_context(browser, size, **options).new_page()
        pages.append(page)
        page.errors = []
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.on("pageerror", lambda error: page.errors.append(error.stack or error.message))
        page.square = lambda name: page.locator(f"main .board [data-square={name}]").first
        page.press_on = lambda target: target.tap() if size == "phone" else target.click()
        page.move = lambda move: [page.press_on(page.square(at)) for at in (move[:2], move[2:4])]
        page.shot = lambda name: shot(page, f"{name}-{size}")
        page.goto(f"{server.address()}#/{screen}")
        page.wait_for_selector(".screen > *")
        return page

    yield open_page
    errors = [error for page in pages for error in page.errors]
    for page in pages:
        page.context.close()
    assert not errors


def shot(page, name):
    """Also checks that nothing sticks out at the side, and that every button can be read."""
    assert page.locator("button:enabled, a.button").evaluate_all(UNREADABLE) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("SCREENSHOTS"):
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=Path(folder, f"{name}-{scheme}.png"))


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """A test on a quick computer would pass the limit on a screen's rate."""
    monkeypatch.setattr("mcuchess.web.hub.RECENT_SECONDS", 0)
