"""The workbench in a browser."""

import importlib.util
import json

import pytest
from playwright.sync_api import expect

from tests.host.web.made_games import greedy_games
from tools import browser as browsers

pytestmark = pytest.mark.browser


def press(page, name):
    page.press_on(page.get_by_role("button", name=name, exact=True).last)


def test_a_small_network_is_trained_stopped_put_on_the_board_and_played(serve, visit):
    if not importlib.util.find_spec("torch"):  # Only the trainer's process need load it.
        pytest.skip("needs the train extra")
    server = serve()
    page = visit(server, "workbench")
    page.get_by_text("Teach Octavius").wait_for()
    page.shot("workbench-welcome")
    press(page, "Make a network")
    page.get_by_role("textbox", name="Name", exact=True).fill("Greedy")
    page.get_by_label("An untrained one").check()
    page.locator("dialog [name=layers]").fill("64")
    page.get_by_text("too big").wait_for()
    page.locator("dialog [name=layers]").fill("8")
    page.get_by_text("Switches", exact=True).last.click()
    page.get_by_label("Average influences").check()
    page.get_by_text("1788 → 8 → 12").wait_for()
    page.shot("workbench-new")
    press(page, "Make it")

    press(page, "Upload games")
    file = {"name": "ada.pgn", "mimeType": "text/plain", "buffer": greedy_games(20)}
    page.locator("dialog [type=file]").set_input_files(file)
    expect(page.get_by_label("ada.pgn")).to_be_checked()
    page.locator("[name=epochs]").fill("9000")
    page.get_by_text("Learning", exact=True).click()
    page.locator("[name=validation]").fill("0.3")
    page.get_by_text("Learning", exact=True).click()
    press(page, "Keep")
    page.get_by_role("textbox", name="Name", exact=True).fill("Ada's games")
    press(page, "Keep it")
    page.get_by_text("The training set is kept").wait_for()
    page.locator("[name=epochs]").fill("1")
    press(page, "Load")
    press(page, "Ada's games")
    expect(page.locator("[name=epochs]")).to_have_value("9000")

    press(page, "Start training")
    page.get_by_role("img", name="Picks the held-out move").wait_for()
    press(page, "Stop")
    page.get_by_role("status").filter(has_text="Stopped in epoch").wait_for()
    expect(page.get_by_role("button", name="Go on")).to_be_enabled()
    expect(page.get_by_label("Log")).to_contain_text("Stopped in epoch")
    page.shot("workbench-stopped")

    press(page, "Put it on the board")
    press(page, "Play it")
    browsers.run(page, "set material 0")
    page.get_by_label("Black, second").check()
    press(page, "Start")
    server.session.wait(lambda state: state.game.moves and not state.busy)
    assert server.session.state.game.mode == "octavius"
    ranking = [(one.san, one.move) for one in server.session.state.ranking]
    page.get_by_role("link", name="Study").click()
    page.get_by_role("link", name="Workbench").click()
    page.get_by_role("link", name="Inspect").click()
    press(page, "To the start")
    expect(page.locator(".bench-moves b")).to_have_text([san for san, _ in ranking])
    assert server.session.state.game.moves[0] == ranking[0][1]


def test_a_game_is_inspected_and_the_table_followed(serve, visit, wire, size):
    pytest.importorskip("numpy")
    server = serve()
    _, body = wire(server).fetch("/study/uploads?name=ada.pgn", "POST", data=greedy_games(1))
    page = visit(server, f"workbench/inspect//1/{json.loads(body)['id']}", size)
    expect(page.locator(".bench-strip span")).to_have_count(30)
    page.press_on(page.locator(".bench-strip span").nth(8))
    page.press_on(page.locator(".bench-moves button").filter(has_text="played"))
    page.get_by_text("as White sees it").wait_for()
    expect(page.locator(".bench-plane")).to_have_count(12)
    page.shot("workbench-inspect")
    page.get_by_label("Sum").check()
    press(page, "Counts")
    expect(page.locator(".bench-plane")).to_have_count(2)
    page.press_on(page.locator(".bench-plane .outside").first)
    expect(page.locator(".bench-legend")).to_contain_text("out of range")
    page.shot("workbench-merged")
    press(page, "Tactics")
    expect(page.locator(".bench-plane.listed")).to_have_count(3)
    page.shot("workbench-tactics")

    press(page, "The table, live")
    expect(page.locator(".bench-moves button")).to_have_count(20)
    browsers.run(page, "e4")
    expect(page.locator(".bench-strip span")).to_have_count(2)
    server.session.call(lambda: server.session.command("online white")).result()
    page.get_by_text("Closed during an online game").wait_for()
    expect(page.locator(".bench")).to_be_hidden()
