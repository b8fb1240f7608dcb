"""The machine's screens in a browser, on the simulator."""

import re
import types

import pytest
from playwright.sync_api import expect

from mcuchess.link import fields
from mcuchess.session.activities import calibration
from mcuchess.sim.simulator import Simulator
from mcuchess.web.features.machine import Machine
from tools.builder import Builder
from tools.measure import wizard as rehearsal

pytestmark = pytest.mark.browser


def service(server):
    return next(each for each in server.hub.features if isinstance(each, Machine)).service


def sim(server, line):
    return server.session.link.command(f"sim {line}")[-1].split(maxsplit=2)[-1]


def press(page, name):
    page.press_on(page.get_by_role("button", name=name, exact=True))


def go_to(page, tab):
    page.press_on(page.locator(".tabs").get_by_role("link", name=tab))


class Person:
    """Answers on the page as tools/builder.py would, from what the simulated hand has seen."""

    def __init__(self, server, page):
        self._page, self._service = page, service(server)
        self._builder = Builder(server.session.link, faster=False)
        self._builder.operator = types.SimpleNamespace(act=lambda _: self._service.wizard.seen)
        self._ticket = ""
        self.topics = []

    def answer_until(self, topic=None):
        while question := self._next_question():
            if question.topic == topic:
                return
            view = self._service.wizard
            name = question.topic + (f"-{question.about}" if question.topic == "size" else "")
            if name not in self.topics:
                self.topics.append(name)
                self._page.shot(f"wizard-{name}")
            for text in view.said:
                self._builder.say(text)
            self._ticket = view.ticket
            self._give(question, self._builder.ask(question))

    def _next_question(self):
        asked = f".wizard-question:not([data-ticket=''], [data-ticket='{self._ticket}'])"
        self._page.wait_for_selector(f"{asked}, .wizard:not(.running)")
        return self._service.wizard.question

    def _give(self, question, text):
        page = self._page
        if question.topic == "sensor" and question.about[0] != "a":  # One file stands for all.
            self._service.answer(self._ticket, text)
            return
        page.clock.run_for(400)  # The pause that a double tap falls into.
        if question.topic == "jog" and text:
            for axis, mm in zip("xy", text.split(), strict=True):
                page.fill(f"[aria-label='{axis}, mm']", mm)
            page.keyboard.press("Enter")
        elif question.span:
            page.fill(".wizard-typed input", text)
            page.keyboard.press("Enter")
        else:
            page.press_on(page.locator(f"[data-answer='{text}']"))


@pytest.mark.parametrize(
    ("size", "profile", "seed"), [("phone", "cornell", 3), ("desktop", "corexy", 7)]
)
def test_the_wizard_mends_a_miswired_table(serve, visit, connect_to, cleanup, size, profile, seed):
    table = cleanup.enter_context(Simulator(profile, fast=True, inline=False, miswire=seed))
    server = serve(connect=connect_to(table))
    page = visit(server, "calibrate", size)
    page.clock.install()
    page.shot("wizard-before")
    press(page, "Start")
    page.wait_for_selector(".wizard.running")
    person = Person(server, page)
    person.answer_until("distance")
    press(page, "Leave")
    expect(page.get_by_role("alert")).to_contain_text("left unfinished")
    page.shot("wizard-left")
    press(page, "Go on with motors")
    page.wait_for_selector(".wizard.running")
    person.answer_until("jog")
    page.reload()
    person.answer_until()
    expect(page.locator(".wizard-main")).to_contain_text("Every step has passed")
    page.shot("wizard-done")
    server.session.wait()
    assert [each for each in service(server).settings.values() if each.origin == "user"]
    server.session.call(lambda: rehearsal.play(server.session.link)).result()


def test_two_screens_share_a_question_and_halt_ends_it(serve, visit, monkeypatch):
    monkeypatch.setattr(calibration, "UNWATCHED_SECONDS", 1e6)
    server = serve("corexy")
    desk, phone = visit(server, "calibrate"), visit(server, "calibrate", "phone")
    desk.clock.install(time=0)
    press(desk, "Run the step safety")
    expect(desk.locator("[data-answer=y]")).to_be_enabled()
    desk.clock.pause_at(3600)
    desk.keyboard.press("y")
    for page in (desk, phone):
        expect(page.locator("#question")).to_contain_text("is NOT pressed")
    expect(desk.locator("[data-answer='']")).to_be_disabled()  # To the second of a double tap.
    desk.clock.resume()
    press(phone, "Continue")
    expect(desk.locator("#question")).to_have_text("Hold the emergency stop down.")
    expect(desk.locator("[data-input=estop]")).to_contain_text("pressed")
    press(phone, "Halt")
    expect(desk.locator(".wizard-main [role=alert]")).to_contain_text("The wizard was stopped")
    assert not service(server).wizard.steps["safety"]


def test_the_table_the_jog_pad_and_an_alarm(serve, visit, size):
    server = serve("corexy")
    server.session.submit("new manual", "e4", "d5")
    server.session.wait()
    page = visit(server, "control", size, reduced_motion="no-preference")
    expect(page.locator(".table-view [data-place=d5] [data-piece=p]")).to_be_visible()
    server.session.submit("exd5")
    expect(page.locator(".table-view [data-place=d5] [data-piece=P]")).to_be_visible()
    expect(page.locator(".table-view [data-place^=L] [data-piece=p]")).to_be_visible()
    expect(page.locator(".sensors")).to_contain_text("31 of 64")

    press(page, "Home")
    caption = page.locator(".table-view figcaption")
    expect(caption).to_contain_text("x -130 mm · y -30 mm")
    press(page, "Jog toward the h-file")
    expect(caption).to_contain_text("x -120 mm · y -30 mm")
    page.keyboard.press("+")
    page.keyboard.press("ArrowUp")
    expect(caption).to_contain_text("x -120 mm · y 10 mm")
    assert float(fields(sim(server, "carriage"))["y"]) == pytest.approx(10, abs=0.5)
    page.shot("control")
    if size == "desktop":  # A button that is held repeats, and no longer once it is let go.
        page.keyboard.press("-")
        page.keyboard.press("-")
        page.get_by_role("button", name="Jog toward the h-file").hover()
        page.mouse.down()
        server.session.wait(lambda state: state.carriage.file > -2.9)
        page.mouse.up()
        page.evaluate("import('/static/lib/server.js').then(({ run }) => run('fen'))")  # In turn.
        rested = server.session.call(lambda: sim(server, "carriage")).result()
        page.wait_for_timeout(600)
        assert server.session.call(lambda: sim(server, "carriage")).result() == rested

    server.session.submit("sim estop on", "sim wait 100")
    expect(page.locator(".banner")).to_contain_text("Release it")
    expect(page.locator("main").get_by_role("status")).to_have_text("Alarm: estop")
    page.shot("control-alarm")
    go_to(page, "Doctor")
    expect(page.locator("[data-verdict=FAIL]")).to_contain_text("emergency stop")
    expect(page.locator(".alarms")).to_contain_text("Check the switch and its polarity")
    page.shot("doctor")


def test_settings_wiring_and_the_console(serve, visit, size):
    server = serve("corexy")
    page = visit(server, "settings", size)
    expect(page.locator("[data-key=level]")).to_contain_text("1 to 10 · default 10")
    page.shot("settings")
    page.get_by_label("Search the settings").fill("motor pins")
    page.get_by_label("motor_a_pins", exact=True).fill("4 5")
    press(page, "Apply")
    press(page, "They are off")
    expect(page.locator("[data-key=motor_a_pins] [role=alert]")).to_contain_text("GPIO 4")
    page.shot("settings-refused")
    page.get_by_label("motor_b_pins", exact=True).fill("2 3")
    press(page, "Apply")
    press(page, "They are off")
    expect(page.locator("[data-key=motor_b_pins] .badge")).to_have_text("yours")

    go_to(page, "Wiring")
    step = page.locator(".wiring-sheet li", has_text="Motor A's driver").get_by_role("link").first
    expect(step).to_have_accessible_name(re.compile("GPIO 4 to STEP"))
    page.shot("wiring")

    go_to(page, "Console")
    for line, reply in (("get motor_a_pins", "motor_a_pins 4 5"), ("save /a.pgn", "name a file")):
        page.get_by_label("Command").fill(line)
        press(page, "Send")
        expect(page.get_by_role("log")).to_contain_text(reply)
    press(page, "status")
    expect(page.get_by_role("log")).to_contain_text("coils: off")
    page.shot("console")
