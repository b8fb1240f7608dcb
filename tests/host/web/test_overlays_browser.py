"""The overlays, an exchange and Connect Four's proofs, in a browser."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

FEN = "r2qk2r/ppp2ppp/2n2n2/1B1pp1B1/1b2P1b1/2NP1N2/PPP2PPP/R2QK2R w KQkq - 0 8"


def press(page, name):
    page.press_on(page.get_by_role("button", name=name, exact=True).last)


def test_overlays_in_the_game_and_on_the_analysis_board(serve, visit, size):
    session = (server := serve()).session
    session.request(f"setup {FEN}", "sides manual", "a3").result()
    page = visit(server, "play", size)
    for layer in ("Control", "Hanging", "Pins", "X-rays"):
        press(page, layer)
        expect(page.get_by_role("button", name=layer, pressed=True)).to_be_visible()
    expect(page.square("b4")).to_have_accessible_name(
        "b4, black bishop, −3, attackers: white 1, black 1"
    )
    expect(page.locator(".line.pin")).to_have_count(4)
    page.evaluate("scrollTo(0, 0)")
    page.shot("overlays")
    press(page, "Previous move")
    expect(page.square("b4")).not_to_contain_class("mark-hanging")
    expect(page.locator(".line.pin")).to_have_count(4)
    press(page, "Return")

    press(page, "Exchange")
    page.press_on(page.square("e4"))
    expect(page.locator(".overlay-exchange")).to_contain_text("by taking pawn e4")
    page.shot("exchange")
    press(page, "Next capture")
    expect(page.square("e4")).to_have_accessible_name("e4, black pawn")
    assert len(session.state.game.moves) == 1
    press(page, "Leave the exchange")

    page.evaluate("location.hash = '#/analysis/table'")
    expect(page.get_by_role("grid", name="Analysis board")).to_be_visible()
    expect(page.locator(".line.pin")).to_have_count(0)
    press(page, "Hanging")
    press(page, "Pins")
    expect(page.locator(".line.pin")).to_have_count(4)
    page.shot("overlays-analysis")
    press(page, "Black's Bb4 hangs: −3")
    expect(page.locator(".arrow.hint")).to_have_attribute("data-move", "a3b4")

    page.evaluate("location.hash = '#/play'")
    expect(page.locator(".play .line.pin")).to_have_count(4)
    session.request("online white abc").result()
    expect(page.locator(".overlay")).to_be_hidden()
    expect(page.locator(".line, .square-counts, .mark-hanging")).to_have_count(0)


def test_connect_four_shows_each_q_value_and_a_proof(serve, visit):
    server = serve(nodes=2000)
    server.session.request("mode connect4", "setup 4455", "sides black", "go").result()
    page = visit(server, "play", "phone")
    expect(page.locator(".play-advice")).to_have_text("Proven: Red wins with best play")
    expect(page.locator(".disc-worth").filter(has_text=".")).to_have_count(7)
    expect(page.locator(".overlay")).to_be_hidden()
    page.shot("proof")
