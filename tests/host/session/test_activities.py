"""One activity has the table at a time, and what it changed on the board ends with it."""

import itertools
import sys

import pytest

from mcuchess.session import words
from mcuchess.session.opponent import Opponent
from mcuchess.session.readers import after
from mcuchess.session.state import State
from tests.host.session.test_session import ENGINE, saved

ENDING = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "a.pgn").write_text("1. e4 e5 2. Nf3 *")
    (tmp_path / "a.epd").write_text("r5k1/8/8/8/8/8/5PPP/6K1 b - - bm Ra1#;")
    return tmp_path


@pytest.fixture
def opponent(cleanup, tmp_path):
    (tmp_path / "engine.py").write_text(ENGINE)
    engine = Opponent(f"'{sys.executable}' '{tmp_path}/engine.py'", [], 0.1)
    cleanup.callback(engine.close)
    return engine


def test_any_activity_can_follow_any_other(play, files):
    starts = [
        ("game", "new manual"),
        ("replay", f"open {files}/a.pgn"),
        ("puzzle", f"open {files}/a.epd"),
        ("puzzle", "puzzles"),
    ]
    session = play()
    session.do("set clock 600")
    for (_, first), (kind, second) in itertools.product(starts, repeat=2):
        state = session.do(first, second, "get draws")
        assert (state.activity.kind, bool(state.item)) == (kind, second.startswith("open"))
        draws = [line for line in session.heard if line.startswith("draws ")][-1]
        assert (draws == "draws on", bool(state.clock)) == (kind == "game", kind == "game")
    assert saved() == []


def test_another_engine_keeps_its_side_through_a_files_puzzle(play, files, opponent):
    state = play(opponent=opponent).do(f"open {files}/a.epd", f"setup {ENDING}")
    assert (state.person, state.activity.opponent) == ("white", opponent.name)


def test_a_game_that_leaves_a_replay_is_the_persons_alone(play, files, opponent):
    play(opponent=opponent).do("new white", f"open {files}/a.pgn", "h6")
    [game] = saved()
    assert (game.headers["White"], game.headers["Black"]) == ("Ada", "Ada")


def test_an_alarm_keeps_the_boards_words_though_a_report_gives_only_its_code():
    report = "alarm supply motion is locked; send resume when it is safe"
    heard = after(State(), "alarm supply the motor supply is off; switch it on, then send resume")
    assert (
        words.request(after(heard, report)) == "The motor supply is off. Switch it on, then resume."
    )
    assert words.request(after(State(), report)).startswith("The motors have no supply")
    assert "supply" not in words.request(after(heard, report.replace("supply", "limit")))
