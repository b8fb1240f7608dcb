"""Lichess from the page, against the stand-in."""

import chess
import pytest

from tests.host.session.test_online import server, until  # noqa: F401
from tests.host.web.wire import Refused
from tools.lichess.site import TOKEN

# ruff: noqa: F811

HELP = ("hint", "evals", "go", "analyse", "explain", "analysis", "review", "solve", "sides demo")


def test_the_server_keeps_the_ban_on_help_and_the_token(server, serve, wire):
    screen = wire(served := serve(server=server.url))
    screen.run("eval on", "hint")
    assert screen.send("lichess.connect")
    with server.lock:
        gone, wanted = server.site.challenge("Eve"), server.site.challenge("Bob")
    screen.until(lambda state: len(state["lichess"]["challenges"]) == 2)
    screen.send("lichess.answer", word="decline", identifier=gone)
    with pytest.raises(Refused, match="no longer there"):
        screen.send("lichess.answer", word="accept", identifier=gone)
    screen.send("lichess.answer", word="accept", identifier=wanted)
    served.session.wait(lambda state: state.online and state.online[1] == wanted and not state.busy)
    screen.send("ping")
    for line in (*HELP, "online off", "lichess hint", "new", "mode chess"):
        with pytest.raises(Refused):
            screen.run(line)
    for name, intent in served.hub.intents.items():
        if intent.engine:
            with pytest.raises(Refused, match="forbids"):
                screen.send(name)
    screen.run("lichess off")  # The game goes on at the site, and so does the ban.
    for line in ("hint", "analysis"):
        with pytest.raises(Refused, match="forbids"):
            screen.run(line)
    assert screen.state["link"]["engineOff"] and screen.state["thinking"] == {"mode": "chess"}
    assert TOKEN not in str(screen.received)


@pytest.mark.browser
def test_without_a_token_the_page_says_how_to_give_one(server, serve, visit, monkeypatch):
    monkeypatch.delenv("LICHESS_TOKEN")
    page = visit(serve(server=server.url), "lichess", "phone")
    page.get_by_role("button", name="Connect").click()
    page.get_by_text("mcuchess lichess --login").wait_for()
    page.shot("lichess-token")
    assert page.locator("input[type=password]").count() == 0


@pytest.mark.browser
def test_a_game_is_sought_played_and_drawn(server, serve, visit, size):
    page = visit(serve(server=server.url), "lichess", size)
    page.get_by_role("button", name="Connect").click()
    page.get_by_label("10+5").check()
    page.get_by_role("button", name="Play", exact=True).click()
    until(lambda: server.site.offers)
    assert server.site.offers[0][0]["time"] == "10"
    with server.lock:
        server.site.challenge("Eve")
    page.get_by_role("button", name="Decline").wait_for()
    page.shot("lichess")
    with server.lock:
        game = server.site.pair(chess.WHITE, opponent="<b>Bob</b>")
    page.wait_for_selector("[data-square=e2].movable")
    page.locator(".play-player.top", has_text="<b>Bob</b>").wait_for()
    page.move("e2e4")
    until(lambda: game.board.move_stack)
    words = "<img src=x> `hi`"
    with server.lock:
        server.site.move(game, chess.Move.from_uci("c7c5"))
        chat = {"type": "chatLine", "room": "player", "username": "Bob", "text": words}
        server.site.tell(game, chat)
        server.site.offer(game, chess.BLACK, "draw")
    page.get_by_role("log").get_by_text(words).wait_for()
    page.get_by_label("Message").fill("good game")
    page.get_by_role("button", name="Send").click()
    until(lambda: game.chat == ["good game"])
    assert page.get_by_role("button", name="Hint").count() == 0
    page.get_by_role("button", name="Accept").wait_for()
    page.shot("online")
    page.get_by_role("button", name="Accept").click()
    page.get_by_text("Draw by agreement").wait_for()
    assert game.status == "draw" and [move.uci() for move in game.board.move_stack] == [
        "e2e4",
        "c7c5",
    ]
