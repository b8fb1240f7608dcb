"""What the terminal makes of a piece that rests on its way."""

import sys

from chess.pgn import StringExporter

from mcuchess.session.opponent import Opponent
from tests.host.session.test_session import ENGINE, saved


def slide(rest_ms):
    lines = "lift e2", "put e3", f"wait {rest_ms}", "lift e3", "put e4", "wait 3500"
    return ["sim " + line for line in lines]


def test_a_corrected_move_leaves_one_game_with_the_whole_move(play):
    session = play("corexy")
    state = session.do("new manual", "d4", "d5", *slide(2000), "e6")
    assert "move e2e3 e3" in session.heard
    assert state.game.sans == ("d4", "d5", "e4", "e6")
    [game] = saved()
    assert game.accept(StringExporter(headers=False, comments=False)) == "1. d4 d5 2. e4 e6 *"


def test_another_engine_answers_only_the_whole_move(play, cleanup, tmp_path):
    (tmp_path / "engine.py").write_text(ENGINE)
    opponent = Opponent(f"'{sys.executable}' '{tmp_path}/engine.py'", [], 0.1)
    cleanup.callback(opponent.close)
    session = play("corexy", opponent)
    session.do(*slide(2000))
    session.wait(lambda state: len(state.game.moves) == 2)
    assert session.state.game.sans == ("e4", "a5")
