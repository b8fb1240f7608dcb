"""When the overlays may be seen and what they cost; the table's lights; Connect Four's proofs."""

import functools

import pytest

from mcuchess.game import CONNECT_FOUR, Game, drop_discs, winning_line
from mcuchess.problems import Problem
from mcuchess.session import words
from mcuchess.session.readers import after
from mcuchess.session.state import State
from mcuchess.study import analyst, players
from mcuchess.study.overlays import LAYERS, Overlay
from mcuchess.study.practice import FIRST_RATING, Practice
from tools.person import WRONG, colours

PINNED = "4k3/4n3/8/3p4/8/8/8/3QR1K1 w - - 0 1"
NEARLY_FULL = "325463555532161171245446462167241372"


def errors(session):
    heard, session.heard[:] = session.heard[:], []
    return [line for line in heard if line.startswith("error")]


def test_the_typed_words_and_the_online_ban(play):
    session = play()
    overlays = session.overlays
    for line, layers in (
        ("overlay", tuple(LAYERS)),
        ("overlay", ()),
        ("Overlays X-ray, pin", ("pins", "xrays")),
        ("overlay pins nonsense", ("pins", "xrays")),
    ):
        session.do(line)
        assert overlays.layers() == layers and overlays.layers(exploring=True) == ()
    assert "takes on, off, or any of" in errors(session)[0]
    game = session.do(f"setup {PINNED}", "exchange D5", "exchange d9").game
    assert "list 1. Qd1xd5 takes the pawn: White is 1 up" in session.heard
    assert "takes a square" in errors(session)[0]

    overlays.switch("on", exploring=True)
    assert overlays.of(game).rays
    session.do("online white abc", "overlay on", "exchange d5")
    assert ["forbids" in line for line in errors(session)] == [True, True]
    for exploring in (False, True):
        assert overlays.of(game, exploring) == Overlay()
        with pytest.raises(Problem, match="forbids"):
            overlays.exchange(game, "d5", exploring)
    session.do("online off", "mode connect4", "overlay on")
    assert "for chess" in errors(session)[0] and overlays.layers() == ()


def test_a_game_with_overlays_is_not_rated_but_one_with_an_exchange_is(play):
    session = play()
    session.do("set elo auto", "new white", "e4", "exchange e4")
    session.overlays.switch("on", exploring=True)
    assert session.do("d3").seats.rated_side == "white"
    assert session.do("overlay hanging").seats.rated_side == ""
    assert any("leave your rating alone" in line for line in session.heard)
    assert session.do("new white", "e4").seats.rated_side == ""
    assert session.do("new white", "overlay off", "e4").seats.rated_side == "white"


@pytest.mark.parametrize("asks", ["", "overlay", "exchange e4"])
def test_a_puzzle_hides_them_and_asking_counts_as_a_hint(play, monkeypatch, asks):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 300))
    session = play()
    session.do("overlay", "puzzles mateIn1")
    assert session.overlays.layers() == ()
    session.do(asks)
    assert bool(session.overlays.layers()) == (asks == "overlay")
    assert session.do(session.activity._attempt.expected.uci()).activity.kind == "solved"
    assert session.overlays.layers()
    assert (Practice.of(players.current()).rating == FIRST_RATING) == bool(asks)
    session.do("next")
    assert session.overlays.layers() == ()


def test_the_tables_lights_follow_the_hanging_layer(play):
    session = play("examples/profiles/sensor-board.conf")

    def lit():
        session.command("sim wait 300")
        return colours(session.command("sim leds")[0].removeprefix("sim leds"))

    session.do("new manual", f"setup {PINNED}", f"sim arrange {PINNED.split()[0]}", "placed")
    session.do("overlay pins")
    assert lit() == {}
    session.do("overlay hanging")
    assert lit() == {"d5": WRONG}
    assert not [line for line in session.heard if line.startswith(("explain", "error"))]


@functools.cache
def value(columns):
    """For the side to move, by trying everything."""
    if winning_line(drop_discs(columns)):
        return -1
    replies = [columns + column for column in "1234567" if columns.count(column) < 6]
    return max((-value(reply) for reply in replies), default=0)


def test_connect_four_says_what_the_search_has_proven(play):
    session = play(nodes=20000)
    session.do("mode connect4", "setup 4455", "sides black", "go")
    assert words.proof(session.state) == "Proven: Red wins with best play"
    assert not session.do("new white", "4").proven
    assert session.do("solve nodes 50").proven == "unknown"

    assert value(NEARLY_FULL) == 0
    session.do("sides manual", f"setup {NEARLY_FULL}")
    assert not session.state.proven
    assert words.proof(session.do("hint")) == "Proven: a draw with best play"
    assert session.do("setup 44553", "solve").proven == "white"


def test_a_proof_outlasts_the_losers_move_but_not_the_winners():
    state = State(game=Game(CONNECT_FOUR, ("4455",)))
    state = after(state, "info depth 3 score mate 2 pv 3")
    assert not state.proven  # The machine has yet to play that move.
    state = after(state, "move 3 3")
    assert (state.proven, after(state, "move 2 2").proven) == ("white", "white")
    assert not after(after(state, "move 2 2"), "move 1 1").proven
    won = after(State(game=Game(CONNECT_FOUR, ("4455",))), "solve win")
    assert (won.proven, after(won, "move 1 1").proven) == ("white", "")
