"""What must hold on every screen, whoever adds it."""

import pytest

pytestmark = pytest.mark.browser

THUMB_PIXELS = 40
LOADED = {"settings": "[data-key=level]", "wiring": ".wiring-sheet li", "doctor": "[data-verdict]"}
LOADED["workbench"] = ".bench-tabs"
CONTROLS = "button, a.button, nav a, select, textarea, input"
# The controls that have no name, or that are too small, as is their label.
FAULTY = """(controls, least) => controls.filter(control => {
  if (!control.checkVisibility()) return false;
  const label = control.labels?.[0];
  const name = control.ariaLabel || label?.textContent || control.textContent;
  const boxes = [control, label ?? control].map(part => part.getBoundingClientRect());
  return !name.trim() || boxes.every(box => box.height < least || box.width < least);
}).map(control => control.outerHTML.slice(0, 120))"""


def test_every_screen_has_halt_and_named_controls_that_a_thumb_can_hit(serve, visit, wire):
    server = serve("corexy")
    page, faults = visit(server, size="phone"), {}
    names = [screen["name"] for screen in wire(server).state["screens"] if screen["listed"]]
    assert {"play", "editor", "lichess"} <= set(names)
    for name in names:
        page.evaluate("name => { location.hash = `#/${name}`; }", name)
        page.wait_for_selector(f"[data-screen={name}] > *", state="attached")
        if name in LOADED:
            page.wait_for_selector(LOADED[name])
        page.shot(f"every-{name}")
        page.locator(".bar .halt").click(trial=True)
        faults[name] = page.locator(CONTROLS).evaluate_all(FAULTY, THUMB_PIXELS)
    assert {name: found for name, found in faults.items() if found} == {}


def test_the_theme_is_the_systems_until_it_is_switched(serve, visit):
    page = visit(serve(), color_scheme="dark")

    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    assert is_dark()
    page.get_by_label("Light or dark").click()
    page.reload()
    page.wait_for_selector(".piece")
    assert not is_dark()


def test_the_field_for_a_clock_of_ones_own_comes_into_view(serve, visit):
    page = visit(serve(), size="phone")
    page.get_by_role("button", name="New game").first.tap()
    page.get_by_label("Your own…").tap()
    on_top = """field => {
      const { x, y, width, height } = field.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === field;
    }"""
    assert page.get_by_label("minutes + seconds").evaluate(on_top)
