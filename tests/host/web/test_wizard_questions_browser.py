"""The wizard's questions that a rehearsal on the shipped profiles does not picture."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from mcuchess.sim.simulator import Simulator
from tests.host.web.test_machine_browser import Person, press

pytestmark = pytest.mark.browser

EXAMPLES = Path(__file__).parents[3] / "examples" / "profiles"


@pytest.fixture
def ask(serve, visit, connect_to, cleanup):
    """Gives a phone's page at the first question of that topic."""

    def begin(profile, step, topic):
        table = cleanup.enter_context(Simulator(profile, fast=True, inline=False))
        page = visit(server := serve(connect=connect_to(table)), "calibrate", "phone")
        page.clock.install()
        press(page, f"Run the step {step}")
        page.wait_for_selector(".wizard.running")
        Person(server, page).answer_until(topic)
        page.shot(f"wizard-{step}-{topic}")
        return page

    return begin


def test_the_frames_picture_has_its_limits(ask):
    labels = ask("corexy", "sizes", "frame").locator(".wizard-picture text")
    assert {"x -130", "x 410", "y -30", "y 310"} <= set(labels.all_text_contents())


def test_an_led_that_stays_dark_has_a_button(ask):
    press(page := ask(EXAMPLES / "sensor-board.conf", "lights", "light"), "Nowhere")
    expect(page.locator("#question")).to_contain_text("LED 2 of 64")


def test_the_magnet_is_drawn_on_the_square_where_its_signal_is_read(ask):
    page = ask(EXAMPLES / "autopatzer.conf", "sensors", "push")
    places = page.evaluate(
        """async () => {
          const { carriage, square } = await import("/static/machine/shapes.js");
          const shown = document.querySelector(".wizard-question").innerHTML;
          return [carriage(square("d4"))[1].outerHTML, shown];
        }"""
    )
    assert places[0] in places[1]
