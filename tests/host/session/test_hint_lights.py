"""On a table with LEDs, a hint's last step lights the move that it names."""

import chess
import pytest

from mcuchess.session.advice import OTHER_MOVE
from mcuchess.study import analyst
from mcuchess.study.lines import Line
from tools.person import EXAMPLES

YELLOW = "ffff00"


@pytest.fixture
def session(play, monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 2000))
    return play(EXAMPLES / "sensor-board.conf")


def lit(session):
    session.link.command("sim wait 200")
    [line] = [line for line in session.link.command("sim leds") if not line.startswith("event")]
    return dict(word.split("=") for word in line.split() if "=" in word)


def assert_shown(session, state):
    assert lit(session) == dict.fromkeys((state.hint[:2], state.hint[2:]), YELLOW)
    assert state.game.board().san(chess.Move.from_uci(state.hint)) in state.advice.text


def test_only_the_last_step_lights_the_move_even_if_the_pc_had_another(session, monkeypatch):
    monkeypatch.setattr(analyst.Analyst, "best_line", lambda *_: Line(0, None, ("g1h3",)))
    assert (session.do("hint", "hint").advice.square, lit(session)) == ("g1", {})
    assert_shown(session, state := session.do("hint"))
    assert state.hint != "g1h3" and state.advice.text.startswith(OTHER_MOVE)


def test_the_move_at_once_is_lit_too(session):
    assert_shown(session, state := session.do("hint move"))
    assert OTHER_MOVE not in state.advice.text
