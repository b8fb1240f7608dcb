"""The board's own puzzles and replays, over the serial link."""

import chess
import pytest

from mcuchess.link import fields
from tests.support.talk import assert_table_shows_game, history, only, play, refusal
from tools import board_puzzles


@pytest.fixture(scope="module")
def puzzles():
    return board_puzzles.chosen()


def number_of(lines):
    return int(only("note", lines)[-1].split()[1].strip(","))


def test_the_boards_file_is_made_from_the_shipped_puzzles(puzzles):
    stale = board_puzzles.FILE.read_bytes() != board_puzzles.contents(puzzles)
    assert not stale, "run python -m tools.board_puzzles"
    assert len(puzzles) >= 200


def test_the_board_reads_them_as_the_pc_has_them(bare, puzzles):
    promoting = [at for at, one in enumerate(puzzles) if max(map(len, one.lines[0])) > 4]
    for at in (*range(0, len(puzzles), 40), *promoting[:3], len(puzzles) - 1):
        (note,) = only("note", bare.ok(f"puzzle {at + 1}"))
        assert f"rated {puzzles[at].rating}:" in note
        assert bare.value("fen").startswith(board_puzzles.posed(puzzles[at]).epd())
        said = play(bare, " ".join(puzzles[at].lines[0][::2]))
        assert (tuple(history(bare)), said[-1][-7:]) == (puzzles[at].lines[0], " solved")
    assert refusal(bare, f"puzzle {len(puzzles) + 1}") == "argument"
    assert bare.ok("archive") == ["archive last 0 fetched 0 id -"]


@pytest.mark.slow
def test_a_wrong_move_goes_back_and_the_gantry_shows_the_solution(simulate, puzzles):
    table = simulate("cornell", settings={"clock": 1})
    at = next(at for at, one in enumerate(puzzles) if len(one.lines[0]) == 3)
    board, line = board_puzzles.posed(puzzles[at]), puzzles[at].lines[0]
    table.ok(f"puzzle {at + 1}")
    quiet = (move for move in board.legal_moves if not board.gives_check(move))
    wrong = next(move.uci() for move in quiet if move.uci() != line[0] and not move.promotion)
    assert only("note", table.ok(wrong))[-1] == "that is not the move; try again"
    assert history(table) == []
    assert_table_shows_game(table)
    assert only("note", table.ok("puzzle hint"))[0].endswith(" on " + line[0][:2])
    table.ok(line[0])
    table.ok("sim wait 3000")  # no flag falls
    table.ok("puzzle solution")
    table.ok("sim wait 20000")
    assert tuple(history(table)) == line and table.value("state").count("reason shown")
    assert_table_shows_game(table)


def test_solved_puzzles_are_remembered_and_one_outlasts_a_power_cut(bare, puzzles):
    assert refusal(bare, "puzzle hint") == "argument"
    assert number_of(bare.ok("puzzle")) == 1
    bare.ok("puzzle solution")
    bare.ok("sim wait 9000")
    assert number_of(bare.ok("puzzle")) == 2
    bare.ok("sim cut 0")
    bare.send("sim wait 10")
    play(bare, " ".join(puzzles[1].lines[0][::2]))
    assert number_of(bare.ok("puzzle rated 0")) == 1
    assert number_of(bare.ok("puzzle")) == 3
    assert puzzles[number_of(bare.ok("puzzle rated 1400")) - 1].rating >= 1400
    assert number_of(bare.ok("puzzle rated 4000")) == len(puzzles)


def test_a_replay_goes_past_a_repetition_to_the_games_own_end(bare):
    for line in ("set draws off", "new manual", *["Nf3", "Nf6", "Ng1", "Ng8"] * 3, "resign"):
        bare.ok(line)
    moves = history(bare)
    for line in ("set draws on", "set variant chess960", "replay 1", "sim wait 20000"):
        bare.ok(line)
    state = fields(bare.value("state"))
    assert (history(bare), state["reason"], state["script"]) == (moves, "resignation", "replay")
    assert bare.ok("archive last")[-1].startswith("archive last 1 ")
    assert refusal(bare, "replay 2") == "argument"


def test_a_replay_pauses_steps_and_can_be_played_on(bare):
    bare.ok("new manual")
    play(bare, "e4 e5 Nf3 Nc6 Bb5 a6 new")
    bare.write(b"replay 1\nstop\n")
    bare.reply(), bare.reply()
    before = len(history(bare))
    bare.ok("sim wait 3000")
    bare.ok("replay step")
    assert len(history(bare)) == before + 1
    bare.ok(f"undo {before + 1}")
    bare.ok("replay step")
    assert len(only("move", bare.ok("c5"))) == 2
    state = fields(bare.value("state"))
    assert "script" not in state and state["person"] == "black"
    bare.ok("mode connect4")
    assert f"plies 3 result * start {chess.STARTING_FEN}" in bare.ok("archive 2")[0]
    assert refusal(bare, "replay 2") == refusal(bare, "puzzle") == "mode"
