"""Matches on clocks that are counted in nodes."""

from contextlib import closing

import pytest

from mcuchess.sim.runtimes import default_runtime
from tools.engine.match import play_game
from tools.engine.players import Firmware, Options, parse_clock

MATE_SOON = "6k1/5ppp/8/8/8/8/1Q3PPP/1R4K1 b - - 0 1"


def test_a_clock_is_read_or_refused():
    assert (parse_clock("300+3"), parse_clock("1.5")) == ((300_000, 3000), (1500, 0))
    for text in ("clock=5:00", "clock=60,nodes=5", "nodes=5,shares=25"):
        with pytest.raises(ValueError, match="clock"):
            Options.parse(text)


def test_games_repeat_and_a_fallen_flag_loses():
    def player(text):
        return closing(Firmware(Options.parse(text), default_runtime()))

    with player("clock=2+0.1") as ample, player("clock=0.04,shares=25") as short:
        game, again = (play_game(ample, ample, MATE_SOON, 0, True) for _ in range(2))
        assert str(game) == str(again)
        assert (game.headers["Result"], game.headers["Termination"]) == ("1-0", "adjudication")
        assert 0 < game.next().clock() < 2.05
        lost = play_game(ample, short, MATE_SOON, 0, True).headers
        assert (lost["Result"], lost["Termination"]) == ("1-0", "time forfeit")
