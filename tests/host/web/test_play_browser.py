"""The Game screen and the editor in Chromium."""

import pytest

from mcuchess.board.discovery import open_link
from tools.cable import Cable

pytestmark = pytest.mark.browser

PROMOTING = "r3k3/1P6/8/8/8/8/8/4K2R w K - 0 1"


def press(page, name):
    page.press_on(page.get_by_role("button", name=name, exact=True).last)


def shows(page, text):
    page.locator(".play-status", has_text=text).wait_for()


def squares(page, kind):
    page.wait_for_selector(f".square.{kind}")
    return set(
        page.locator(f".square.{kind}").evaluate_all("all => all.map(s => s.dataset.square)")
    )


def played(server, plies):
    server.session.wait(lambda state: len(state.game.moves) == plies and not state.busy)
    return server.session.state.game.sans


def prepare(server, *lines):
    server.session.request(*lines).result()
    return server


def drag(page, source, target):
    page.square(source).hover()
    page.mouse.down()
    page.square(target).hover()
    page.mouse.up()


def test_a_game_against_the_machine_from_its_form_to_its_end(serve, visit, size):
    server = serve("cornell")
    page = visit(server, "play", size)
    press(page, "New game")
    page.get_by_label("5 + 3").check()
    page.locator("[data-question=level] input").nth(2).check()
    page.shot("new-game")
    press(page, "Start")
    page.locator(".play-clock:visible").first.wait_for()
    server.session.wait()
    shows(page, "Your move")
    page.press_on(page.square("g1"))
    assert squares(page, "target") == {"f3", "h3"}
    page.move("e2e4")
    assert played(server, 2)[0] == "e4"
    assert (server.session.state.level, server.session.state.time_control) == ("3", "300+3")
    page.wait_for_selector("[data-square=e4].movable")
    reply = server.session.state.game.moves[1]
    assert squares(page, "mark-last") == {reply[:2], reply[2:]}
    for step in ("Hint", "Piece?", "Move?"):
        press(page, step)
    page.wait_for_selector(".arrow.hint", state="attached")
    page.shot("play")
    press(page, "Take back")
    played(server, 0)
    page.wait_for_selector(".piece[data-on=e2]")
    page.move("d2d4")
    played(server, 2)
    press(page, "Resign")
    page.shot("resign")
    press(page, "Resign")
    shows(page, "Black wins by resignation")
    page.shot("ended")


def test_promotion_castling_check_captures_and_looking_back(serve, visit, size):
    server = prepare(serve(), "new manual", f"setup {PROMOTING}")
    page = visit(server, "play", size)
    page.move("b7a8")
    page.get_by_label("Promote to rook").wait_for()
    page.shot("promotion")
    page.press_on(page.get_by_label("Promote to rook"))
    assert squares(page, "mark-check") == {"e8"}
    page.get_by_label("Captured: black rook").wait_for()
    page.move("e8e7")
    page.wait_for_selector("[data-square=e1].movable")
    page.move("e1h1")
    assert played(server, 3) == ("bxa8=R+", "Ke7", "O-O")
    press(page, "bxa8=R+")
    shows(page, "Looking back")
    page.wait_for_selector(".piece[data-on=e8]")
    page.shot("looking-back")
    assert page.locator(".square.movable").count() == 0
    press(page, "Return")
    page.wait_for_selector("[data-square=e7].movable")
    press(page, "Draw")
    press(page, "Offer a draw")
    shows(page, "Draw by agreement")


def test_drag_keyboard_and_typing_and_a_second_screen(serve, visit):
    server = prepare(serve(), "new manual")
    page, phone = visit(server), visit(server, size="phone")
    drag(page, "e2", "e5")
    page.wait_for_selector(".piece[data-on=e2]")
    drag(page, "e2", "e4")
    page.wait_for_selector("[data-square=e7].movable")
    page.square("e7").focus()
    for key in ("Enter", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("[data-square=g1].movable")
    page.get_by_label("Type a move").fill("Ke3")
    page.keyboard.press("Enter")
    page.locator(".toast.error", has_text="king").wait_for()
    page.get_by_label("Type a move").fill("nf3")
    page.keyboard.press("Enter")
    assert played(server, 3) == ("e4", "e5", "Nf3")
    phone.get_by_label("f3, white knight").wait_for()
    assert phone.locator(".toast.error").count() == 0
    page.wait_for_selector("[data-square=b8].movable")
    page.keyboard.press("ArrowLeft")
    page.get_by_label("g1, white knight").wait_for()
    phone.reload()
    assert "token" not in phone.url
    phone.wait_for_selector("[data-square=b8].movable")
    touch = phone.context.new_cdp_session(phone)
    for kind, square in (("touchStart", "b8"), ("touchMove", "c6"), ("touchEnd", None)):
        box = square and phone.square(square).bounding_box()
        points = [{"x": box["x"] + 20, "y": box["y"] + 20}] if box else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert played(server, 4)[-1] == "Nc6"
    shows(page, "Looking back")


def test_the_editor_sets_a_position_up(serve, visit, size):
    server = prepare(serve(), "new manual")
    page = visit(server, "editor", size)
    press(page, "Empty")
    page.get_by_text("Impossible position").wait_for()
    assert page.get_by_role("button", name="Put on the table").is_disabled()
    for piece, square in (("white king", "e1"), ("white rook", "h1"), ("black king", "c8")):
        press(page, piece)
        page.press_on(page.square(square))
    page.get_by_label("White O-O", exact=True).check()
    page.get_by_label("Black", exact=True).check()
    press(page, "Move pieces")
    page.wait_for_selector(".piece[data-on=c8]")
    page.move("c8e8")
    page.shot("editor")
    press(page, "Put on the table")
    shows(page, "Black to move")
    assert server.session.state.game.start == "4k3/8/8/8/8/8/8/4K2R b K - 0 1"


def test_the_other_games_have_their_own_views(serve, visit, size):
    server = serve()
    page = visit(server, "play", size)

    def start(*choices):
        press(page, "New game")
        for choice in choices:
            page.get_by_role("dialog").get_by_label(choice).check()
        press(page, "Start")

    start("Chess960")
    server.session.wait(lambda state: state.game.board().chess960 and not state.busy)
    king = server.session.state.game.board().king(True)
    page.get_by_label(f"{'abcdefgh'[king]}1, white king").wait_for()
    start("El Ajedrecista")
    page.wait_for_selector(".torres-rules [aria-current]")
    assert len(squares(page, "mark-zone-left")) == 24
    page.wait_for_selector("[data-square=e1].movable")
    page.move("e1e4")
    page.get_by_label("Illegal moves: 1 of 3").wait_for()
    page.shot("torres")
    start("Octavius", "Black, second")
    played(server, 1)
    page.locator(".ranking li").nth(19).wait_for(state="attached")
    page.get_by_label("Output nodes").wait_for()
    assert page.locator(".ranking b").first.text_content() == server.session.state.game.sans[0]
    page.shot("octavius")
    start("Connect Four", "White, first")
    for plies, column in ((2, "4"), (4, "3")):
        page.wait_for_selector(".disc-hole.next")
        page.press_on(page.get_by_label(f"Column {column}"))
        assert played(server, plies)[-2] == column
        page.locator(".play-move").nth(plies - 1).wait_for()
    page.wait_for_selector(".disc-worth.best")
    assert page.locator(".disc-hole.red").count() == page.locator(".disc-hole.yellow").count() == 2
    page.shot("connect4")


def test_halt_is_everywhere_and_a_request_is_shown_on_the_squares(serve, visit, size):
    server = serve("cornell")
    page = visit(server, "play", size)
    press(page, "New game")
    page.get_by_role("dialog").get_by_role("button", name="Halt").click()
    server.session.wait(lambda state: state.alarm)
    press(page, "Close")
    page.get_by_text("Emergency stop").wait_for()
    page.shot("halted")
    press(page, "Resume")
    server.session.wait(lambda state: not (state.needs_hand or state.busy))
    server.session.submit("sim cut 2000", "e4")
    page.get_by_role("button", name="Done").wait_for()
    assert squares(page, "mark-ask") == {"e2", "e4"}
    page.shot("request")
    press(page, "Done")
    server.session.wait(lambda state: not state.ask)


def test_a_page_outlives_the_cable_and_the_server(serve, visit, simulator, tmp_path, monkeypatch):
    monkeypatch.setattr("mcuchess.session.board.RETRY_SECONDS", 0.05)
    board, plug = simulator(), tmp_path / "tty"

    def connect():
        return open_link(str(plug), 120)

    with Cable(board.port, plug):
        first = prepare(serve(connect=connect), "new manual", "e4")
        page = visit(first, size="phone")
    page.get_by_text("Check the cable").wait_for()
    page.shot("cable")
    with Cable(board.port, plug):
        page.wait_for_selector("[data-square=c7].movable")
        page.move("c7c5")
        played(first, 2)
        first.__exit__()
        first.session.close()
        page.get_by_text("The server cannot be reached").wait_for()
        press(page, "Halt")
        page.get_by_text("Switch the machine's power off").wait_for()
        second = serve(connect=connect, port=first.port)
        page.wait_for_selector("[data-square=g1].movable")
        page.move("g1f3")
        assert played(second, 3) == ("e4", "c5", "Nf3")
        second.session.close()
    page.errors[:] = [error for error in page.errors if "ERR_CONNECTION_" not in error]
