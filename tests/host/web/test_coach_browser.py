"""Hints in steps, the coach, and learning from mistakes, in a browser."""

import pytest
from playwright.sync_api import expect

from mcuchess.study import analyst

pytestmark = pytest.mark.browser

FORK = "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1"
QUEEN_OUT = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3"


def press(page, name):
    page.press_on(page.get_by_role("button", name=name, exact=True).last)


def test_a_hint_the_coach_and_a_lesson(serve, visit, size, monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 2000))
    server = serve()
    server.session.request(f"setup {FORK}").result()
    page = visit(server, "play", size)
    advice = page.locator(".play-advice")
    press(page, "Hint")
    expect(advice).to_contain_text("Look for a fork")
    press(page, "Piece?")
    expect(page.square("d5")).to_contain_class("mark-hint")
    expect(page.locator(".arrow.hint")).to_have_count(0)
    press(page, "Move?")
    expect(advice).to_contain_text("Nc7+ forks the king and the rook on a8")
    expect(page.locator(".arrow.hint")).to_have_attribute("data-move", "d5c7")
    page.shot("hint")

    press(page, "More")
    press(page, 'A coach asks "are you sure?"')
    server.session.wait(lambda state: state.coach.on and not state.busy)
    server.session.request(f"setup {QUEEN_OUT}").result()
    expect(page.square("d1")).to_contain_class("movable")
    page.move("d1h5")
    expect(page.locator(".play-status")).to_have_text("Are you sure about Qh5?")
    press(page, "Why?")
    expect(advice).to_contain_text("This leaves the queen on h5 undefended")
    page.shot("coach")
    press(page, "I am sure")
    server.session.wait(lambda state: len(state.game.moves) == 2 and not state.busy)

    page.evaluate("location.hash = '#/analysis/review'")
    page.press_on(page.locator(".study-side").first.get_by_role("button", name="blunder"))
    expect(page.locator(".study-verdict")).to_contain_text("leaves the queen on h5 undefended")
    page.shot("reason")
    press(page, "Learn from them")
    notice = page.locator(".study-puzzles .notice")
    expect(notice).to_have_text("White played Qh5 here: find a better move")
    page.move("f1a6")
    expect(notice).to_contain_text("Ba6 is a blunder. This leaves the bishop on a6 undefended")
    page.shot("lesson")
    expect(page.square("b1")).to_contain_class("movable")
    page.move("b1c3")
    expect(notice).to_contain_class("good")
    page.get_by_label("Theme").select_option(label="Your own mistakes (1)")
    press(page, "Start")
    expect(page.locator(".study-task")).to_contain_text("From a game of yours, move 3")
