"""The client against what the site's own source does, as the stand-in has it."""

import shlex
import subprocess
import sys
import threading

import chess
import pytest
import requests

from mcuchess.cli import reporting
from mcuchess.lichess import client, lobby, token
from mcuchess.problems import Problem
from mcuchess.study.programs import Program
from tests.host.session.test_online import account_on, exchange, server, until  # noqa: F401
from tools.lichess.server import KEEP_ALIVE_SECONDS, Server
from tools.lichess.site import TOKEN, route

# ruff: noqa: F811


@pytest.fixture
def session(server, play, monkeypatch):
    monkeypatch.setattr(lobby, "WITHDRAW_SECONDS", 600)
    return play(server=server.url)


def start(server, session, side=chess.WHITE, **details):
    session.do("lichess")
    with server.lock:
        game = server.site.start(side, **details)
    session.wait(lambda state: state.online and state.online[1] == game.id and not state.busy)
    return game


def hears(session, words):
    session.wait(lambda state: any(words in line for line in session.heard))


def test_every_stream_outlasts_two_of_its_keep_alives(server, session, monkeypatch):
    patience, send = {}, requests.adapters.HTTPAdapter.send

    def noting(adapter, request, **options):
        patience[route(f"{request.method} {request.path_url}")[0]] = options["timeout"][1]
        return send(adapter, request, **options)

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", noting)
    with server.lock:
        watched = server.site.start(None)
    lines = {"follow": f"follow {watched.id}", "seek": "seek", "challenge": "challenge Bob"}
    for endpoint, line in lines.items():
        session.do(line)
        until(lambda endpoint=endpoint: endpoint in patience)
    start(server, session)
    short = [name for name, seconds in KEEP_ALIVE_SECONDS.items() if patience[name] <= 2 * seconds]
    assert short == []


@pytest.mark.parametrize("way", ["cancel", "lichess off", "seek", "another game", "a drop"])
def test_a_challenge_that_is_given_up_is_withdrawn(server, session, way):
    session.do("challenge Bob 5+3")
    until(lambda: server.site.offers)
    [offer] = server.site.offers
    if way == "another game":
        start(server, session)
    elif way == "a drop":
        offer[1].put(None)
    else:
        session.do(way)
    until(lambda: offer not in server.site.offers)


def test_quitting_waits_for_the_id_of_a_challenge_and_withdraws_it(server, session, monkeypatch):
    asked, quitting, dare = threading.Event(), threading.Event(), server.site._dare

    def slowly(*args):
        asked.set()
        quitting.wait()
        return dare(*args)

    monkeypatch.setattr(server.site, "_dare", slowly)
    session.do("challenge Bob 5+3")
    asked.wait()
    threading.Timer(0.1, quitting.set).start()
    session.close()
    with server.lock:
        assert (server.site.offers, server.site.games) == ([], {})


def test_a_challenge_that_is_accepted_is_not_cancelled(server, session):
    session.do("challenge Bob 5+3")
    until(lambda: server.site.offers)
    with server.lock:
        game = server.site.pair(chess.WHITE)
    exchange(server, session, game, "e4")
    session.close()
    assert game.status == "started"


def test_nor_is_one_whose_game_starts_before_its_id_is_read(server, session, monkeypatch):
    begun = threading.Event()
    monkeypatch.setattr("mcuchess.lichess.request.checked_id", lambda text: begun.wait() and text)
    session.do("challenge Bob 5+3")
    until(lambda: server.site.offers)
    with server.lock:
        game = server.site.pair(chess.WHITE)
    session.wait(lambda state: state.online and state.online[1] == game.id)
    begun.set()
    session.close()
    assert game.status == "started"


@pytest.mark.parametrize(
    ("fen", "castled"),
    [
        ("1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w KQkq - 0 1", "1r3rk1/2KR2R1"),
        ("r3k1r1/pppppppp/8/8/8/8/PPPPPPPP/R2K3R w Qk - 0 1", "r4rk1/2KR3R"),
        ("r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1", "r4rk1/2KR3R"),
    ],
)
def test_a_game_from_a_position_castles_as_its_rights_say(server, session, fen, castled):
    game = start(server, session, board=chess.Board(fen, chess960=True), variant="fromPosition")
    assert session.state.game.board().clean_castling_rights() == game.board.castling_rights
    exchange(server, session, game, "O-O-O", "O-O")
    ranks = session.state.game.board().board_fen().split("/")
    assert f"{ranks[0]}/{ranks[7]}" == castled


@pytest.mark.parametrize("endpoint", ["events", "chat"])
def test_a_429_holds_back_only_its_own_endpoint(server, session, monkeypatch, endpoint):
    game = start(server, session)
    monkeypatch.setattr(client, "LIMITED_SECONDS", 3600)
    server.penalty = 3600
    with server.lock:
        server.planned.append(f"429 {endpoint}")
        if endpoint == "events":
            server.site.events.put(None)
    session.do("say hello", "say again")
    hears(session, "Lichess asks for a minute")
    exchange(server, session, game, "e4", "e5")
    session.do("resign")
    until(lambda: game.status == "resign")


def test_a_game_is_taken_up_while_the_events_are_refused(
    server, play, simulator, connect_to, monkeypatch
):
    connect = connect_to(simulator())
    first = play(server=server.url, connect=connect)
    game = start(server, first)
    first.close()
    monkeypatch.setattr(client, "LIMITED_SECONDS", 3600)
    server.planned.append("429 events")
    session = play(server=server.url, connect=connect)
    session.do("lichess")
    exchange(server, session, game, "e4", "e5")


def test_a_bullet_challenge_that_was_waiting_cannot_be_accepted(server, session):
    with server.lock:
        server.site.challenge(clock=(60, 0))
    session.do("lichess")
    hears(session, "a challenge from Bob")
    session.do("accept")
    assert "no challenge" in str(session.refusal)


def test_what_the_site_ignores_is_told(server, session):
    game = start(server, session)
    for word in ("draw", "claim"):
        session.do(word)
        hears(session, f"nothing has come of `{word}`")
    exchange(server, session, game, "e4", "e5")
    session.heard.clear()
    session.do("draw")
    session.wait(lambda state: game.offers and not state.lichess.pending)
    assert not [line for line in session.heard if "nothing has come" in line]


def test_a_faulty_form_is_refused_in_words(server):
    with pytest.raises(Problem, match=r"refuses: Invalid time control$"):
        client.Client(server.url, TOKEN, print).call(lambda api: api.challenges.create_ai(1, 60, 0))
    server.site.breaches.clear()


@pytest.mark.parametrize("named", [False, True])
def test_the_environments_token_goes_to_no_other_server(server, monkeypatch, named):
    if not named:
        monkeypatch.delenv("LICHESS_TOKEN_SERVER")
    with Server() as other:
        online = account_on(other)
        with pytest.raises(token.NoToken) as caught:
            online.log_in()
    assert other.tokens == set()
    assert f"LICHESS_TOKEN_SERVER={other.url}" in caught.value.remedy
    assert token.find(token.SERVER) == ("" if named else TOKEN)


ENGINE = """
import os, sys
for line in sys.stdin:
    print("id name", os.environ.get("LICHESS_TOKEN", "nothing"), "\\nuciok\\nreadyok", flush=True)
"""


def test_an_engine_does_not_inherit_the_token(server):
    engine = Program(shlex.join([sys.executable, "-c", ENGINE]))
    name = engine.name
    engine.close()
    assert name.strip() == "nothing"


def test_no_child_of_a_command_inherits_the_token_that_it_logs_in_with(server):
    def work():
        account_on(server).log_in()
        child = subprocess.run([sys.executable, "-c", ENGINE], input=b"uci", capture_output=True)
        assert child.stdout.split()[2] == b"nothing"
        return 0

    assert reporting(work) == 0
    assert server.tokens == {f"Bearer {TOKEN}"}
