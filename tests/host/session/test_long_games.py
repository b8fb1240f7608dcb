"""A move's cost does not grow with the game. Work is counted, not timed."""

import threading

import chess
import pytest

from mcuchess.link import Link
from mcuchess.session.items import load_item

PLIES, STRETCH = 240, 40
DANCE = ["g1f3", "g8f6", "f3g1", "f6g8"] * (PLIES // 4)


@pytest.fixture
def work(monkeypatch):
    """Python's calls on the threads started from now on, and the bytes that the board says."""
    done = {"calls": 0, "bytes": 0}
    take = Link._take

    def count_call(frame, event, arg):
        # The threads' waiting depends on the computer, and is no work.
        name = frame.f_code.co_filename
        done["calls"] += name.endswith(("game.py", "pgn.py", "export.py", chess.__file__))

    def count_bytes(link, line):
        done["bytes"] += len(line)
        take(link, line)

    monkeypatch.setattr(Link, "_take", count_bytes)
    traced = threading.gettrace()
    threading.settrace(count_call)
    yield done
    threading.settrace(traced)


def assert_flat(readings):
    """`readings` has the work so far, after each ply."""
    assert len(readings) == PLIES
    for kind in readings[0]:
        early = readings[4 + STRETCH][kind] - readings[4][kind]
        late = readings[-1][kind] - readings[-1 - STRETCH][kind]
        assert 0 < late < 1.5 * early, kind


def test_in_a_replay(work, make_session, tmp_path):
    (tmp_path / "long.pgn").write_text(" ".join(DANCE))
    session, readings = make_session(), []
    session.enqueue(lambda: session.open(load_item(tmp_path / "long.pgn", 1)))
    session.listeners.append(lambda line, _: line[:5] == "move " and readings.append(dict(work)))
    session.start()
    session.wait()
    assert_flat(readings)


def test_in_a_game_that_is_being_saved(work, play):
    session, readings = play(), []
    session.do("new manual", "use draws off")
    for move in DANCE:
        session.do(move)
        readings.append(dict(work))
    assert_flat(readings)


def test_a_replay_past_a_repetition_still_ends_with_its_fen(mcuchess, tmp_path):
    (tmp_path / "long.pgn").write_text(" ".join(DANCE[:12]))
    ran = mcuchess("replay", tmp_path / "long.pgn", "--sim", "--fast", "--profile", "none")
    assert ran.out.splitlines()[-1].startswith("fen ")
