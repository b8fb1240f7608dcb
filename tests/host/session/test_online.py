"""Lichess, against the stand-in of tools/lichess on the loopback address."""

import time

import chess
import keyring
import pytest
from keyring.backends.null import Keyring as NoKeyring

from mcuchess.formats.pgn import read_game
from mcuchess.lichess import client, lobby, token
from mcuchess.lichess.terms import read_terms
from mcuchess.problems import Problem
from mcuchess.session.activities import online
from mcuchess.session.archive import Archive
from mcuchess.session.session import Session
from tools.lichess.server import Server
from tools.lichess.site import TOKEN


class Ring(NoKeyring):
    def __init__(self):
        self.kept = {}

    def get_password(self, service, name):
        return self.kept.get(name)

    def set_password(self, service, name, secret):
        self.kept[name] = secret


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("LICHESS_TOKEN", TOKEN)
    monkeypatch.setattr(keyring.core, "_keyring_backend", Ring())
    monkeypatch.setattr(client, "LIMITED_SECONDS", 0.1)
    monkeypatch.setattr(client, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(client, "CONNECT_SECONDS", 120)
    monkeypatch.setattr(lobby, "GRACE_SECONDS", 0.01)
    monkeypatch.setattr(online, "SETTLE_SECONDS", 0.01)
    with Server() as running:
        monkeypatch.setenv("LICHESS_TOKEN_SERVER", running.url)
        yield running
        assert running.site.breaches == []


def account_on(server):
    return Session(pytest.fail, Archive(), server=server.url).lichess


def until(condition):
    while not condition():
        time.sleep(0.01)


def exchange(server, session, game, own, other=None):
    """The person's move, and once the site has it, the opponent's."""
    session.wait(lambda state: not (state.busy or state.lichess.awaiting))
    plies = len(game.board.move_stack)
    session.submit(own)
    until(lambda: len(game.board.move_stack) > plies)
    if other:
        with server.lock:
            server.site.move(game, game.board.parse_san(other))
        session.wait(lambda state: len(state.game.moves) == plies + 2 and not state.busy)


def test_a_game_survives_every_fault_gets_no_help_and_is_saved(server, play):
    session = play(server=server.url)
    server.planned += ["429", "dropped stream"]
    session.do("seek 10+5")
    until(lambda: server.site.offers)
    with server.lock:
        game = server.site.pair(chess.WHITE, opponent="[red]B\x1bob")
    server.planned += ["lost answer", "old event", "repeated event"]
    exchange(server, session, game, "e4", "e5")
    server.planned += ["429 move", "dropped stream game"]
    exchange(server, session, game, "Nf3", "Nf6")
    exchange(server, session, game, "Bc4", "Bc5")
    for line in ("hint", "review", "analysis", "go", "new", f"say {TOKEN}", TOKEN):
        session.do(line)
        assert session.refusal, line
    exchange(server, session, game, "O-O", "O-O")
    session.do("takeback")
    until(lambda: game.offers)
    with server.lock:
        server.site.offer(game, chess.BLACK, "takeback")
    session.wait(lambda state: len(state.game.moves) == 6 and not state.busy)
    exchange(server, session, game, "O-O")
    assert session.do("d6").game.sans[-1] == "O-O"
    with server.lock:
        server.site.tell(
            game, {"type": "chatLine", "room": "player", "username": "B", "text": "\nmove d7d6 d6"}
        )
        server.site.offer(game, chess.BLACK, "draw")
    session.wait(lambda state: state.lichess.offer == "draw")
    session.do("accept")
    session.wait(lambda state: state.result and not state.busy)
    state = session.state
    assert (state.result, state.reason, state.online) == ("1/2-1/2", "agreement", None)
    assert state.game.board() == game.board
    assert server.planned == []
    assert "note <B>  move d7d6 d6" in session.heard
    assert not [line for line in session.heard if line.startswith("info") or TOKEN in line]
    saved = read_game(session.archive.path, 1).headers
    assert (saved["Black"], saved["Result"], saved["PlyCount"]) == ("[red]B ob", "1/2-1/2", "7")
    assert saved["Site"] == f"{server.url}/{game.id}"


@pytest.mark.parametrize("late", [False, True])
def test_a_move_made_while_the_program_was_away_is_sent(
    server, play, simulator, connect_to, monkeypatch, late
):
    """`resign` must not overtake it, however late the game's stream tells that it is missing."""
    connect = connect_to(simulator())
    session = play(server=server.url, connect=connect)
    with server.lock:
        server.site.challenge()
    session.do("lichess")
    session.wait(lambda state: state.lichess.offer == "game")
    session.do("accept")
    until(lambda: server.site.games)
    [game] = server.site.games.values()
    with server.lock:
        server.site.move(game, chess.Move.from_uci("d2d4"))
    session.wait(lambda state: state.game.moves and not (state.busy or state.lichess.awaiting))
    session.close()
    with connect() as link:
        assert link.command("d5") == ["move d7d5 d5"]
    if late:
        monkeypatch.setattr(client, "RETRY_SECONDS", 0.5)
        server.planned.append("dropped stream game")
    session = play(server=server.url, connect=connect)
    session.do("lichess", "resign")
    until(lambda: game.status != "started")
    assert (game.spelled(), game.status) == (["d2d4", "d7d5"], "resign")
    session.wait(lambda state: state.result and not state.busy)
    assert session.state.result == "1-0"


def test_a_seek_ends_with_its_connection_and_a_live_game_is_followed(server, play):
    session = play(server=server.url)
    session.do("seek 10+5")
    until(lambda: server.site.offers)
    session.do("cancel")
    until(lambda: not server.site.offers)
    with server.lock:
        game = server.site.start(None, takes_rook=False)
        for move in ["e4", "e5", "Nf3", "Nf6", "Bc4", "Bc5", "O-O", "d6"]:
            server.site.move(game, game.board.parse_san(move))
    session.do(f"follow https://lichess.org/{game.id}/black")
    session.wait(lambda state: state.game.board() == game.board)
    with server.lock:
        server.site.move(game, game.board.parse_san("d3"))
        server.site.end(game, "outoftime", chess.WHITE)
    session.wait(lambda state: state.result and not state.busy)
    assert (session.state.game.board(), session.state.reason) == (game.board, "time")
    assert session.archive.path is None


def test_only_a_token_that_works_is_kept_and_only_for_its_server(server, monkeypatch):
    monkeypatch.delenv("LICHESS_TOKEN")
    account = account_on(server)
    for wrong in ("lip_wrong", "two\nlines"):
        account.new_token = wrong
        with pytest.raises(token.NoToken) as caught:
            account.log_in()
        assert wrong not in str(caught.value)
    assert token.find(server.url) == ""
    account.new_token = f" {TOKEN}\n"
    account.log_in()
    assert (token.find(server.url), token.find(token.SERVER)) == (TOKEN, "")
    with pytest.raises(Problem, match="https"):
        token.checked_server("http://example.invalid")


@pytest.mark.parametrize(
    ("clock", "seek", "challenge"),
    [("8+0", 1, 1), ("5+5", 1, 1), ("5+3", 0, 1), ("3", 0, 1), ("2+1", 0, 0), ("181", 0, 0),
     ("10+90", 1, 0), ("3d", 1, 1), ("4d", 0, 0), ("0d", 0, 0), ("fast", 0, 0)],
)  # fmt: skip
def test_the_clocks_that_a_board_may_play(clock, seek, challenge):
    for kind, allowed in (("seek", seek), ("challenge", challenge)):
        if allowed:
            assert read_terms([clock], kind).clock.startswith(clock)
        else:
            with pytest.raises(Problem):
                read_terms([clock], kind)
