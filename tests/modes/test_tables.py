"""Connect Four and Octavius on the simulated tables."""

import pytest

FULL_GRID = "547125662261271266215743771576315353334444"
CHESS_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"


def obeying(board, line):
    """Send a line, do whatever it asks, and give the codes of the asks and all other lines."""
    lines, asks = board.ok(line), []
    everything = list(lines)
    while asked := [line.split()[1] for line in lines if line.startswith("ask ")]:
        asks += asked
        board.ok("sim obey")
        lines = board.ok("placed")
        everything += lines
    return asks, everything


def assert_clean(board):
    report = board.report()
    assert (report.collisions, report.lost_steps, report.coils) == (0, 0, "off")
    assert report.worst_mm <= 0.5


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["cornell", "corexy"])
def test_a_game_that_fills_the_grid_with_refills(simulate, profile):
    board = simulate(profile)
    assert obeying(board, "mode connect4")[0] == ["clear"]
    board.ok("new manual")
    asks = [code for move in FULL_GRID for code in obeying(board, move)[0]]
    assert asks == ["refill", "refill"]
    assert board.value("sim board") == "8/8/OXOOXOX1/XOXXXOO1/OXOOOXX1/XOOXXXO1/OXXXOOO1/OXOOXXX1"
    assert obeying(board, "mode octavius")[0] == ["clear"]
    assert board.value("sim board") == CHESS_START
    board.ok("e2e4")
    assert board.value("sim board") == board.value("fen").split()[0]
    assert_clean(board)


def test_sensors_read_a_disc_where_it_is_put_and_the_machine_replies(simulate):
    board = simulate("corexy")
    board.ok("set player dqn")
    obeying(board, "mode connect4")
    board.ok("sim move L1 c4")  # in mid-air
    board.ok("sim wait 3000")
    assert board.value("fen") == "-"
    board.ok("sim move c4 c1")
    board.ok("sim wait 3000")
    board.ok("sim wait 0")
    played = board.value("fen")
    assert (played[0], len(played)) == ("3", 2)
    assert sorted(filter(str.isalpha, board.value("sim board"))) == ["O", "X"]
    assert_clean(board)
