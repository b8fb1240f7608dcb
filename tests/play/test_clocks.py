"""What a fallen flag decides, and what advice costs."""

import itertools
from pathlib import Path

import chess
import pytest

from mcuchess.sim.runtimes import run_script
from tests.support.talk import only

PROBE = Path(__file__).with_name("material_probe.py")
# A bishop on each colour; the first rank's squares are White's, the last rank's Black's.
MEN = {"P": ["h2", "g2"], "N": ["b1", "g1"], "B": ["c1", "e3"], "b": ["f1", "d3"]}
MEN |= {"R": ["a2", "b2"], "Q": ["c2", "d2"]}


def armies():
    return [army for n in range(3) for army in itertools.combinations_with_replacement(MEN, n)]


def position(white, black):
    board = chess.Board("k7/8/8/8/8/8/8/7K w - - 0 1")
    for colour, army in ((chess.WHITE, white), (chess.BLACK, black)):
        for index, letter in enumerate(army):
            square = chess.parse_square(MEN[letter][army[:index].count(letter)])
            kind = chess.Piece.from_symbol(letter).piece_type
            square = square if colour else chess.square_mirror(square)
            board.set_piece_at(square, chess.Piece(kind, colour))
    board.turn = not board.was_into_check()
    return board


def test_who_can_still_mate_is_as_python_chess_has_it():
    boards = [position(*pair) for pair in itertools.product(armies(), repeat=2)]
    boards = [board for board in boards if board.is_valid()]
    said = run_script(PROBE, stdin="".join(board.fen() + "\n" for board in boards)).splitlines()
    assert len(said) == len(boards) > 600
    for board, line in zip(boards, said):
        wanted = [str(not board.has_insufficient_material(colour)) for colour in chess.COLORS]
        assert line.split() == wanted, board.fen()


@pytest.mark.parametrize(("man", "score"), [("p", "1-0"), ("q", "1/2-1/2")])
def test_a_knight_wins_on_time_against_a_pawn_but_not_against_a_queen(bare, man, score):
    for line in ("set clock 5", "new manual", f"setup 7k/{man}7/8/8/8/8/8/1N5K w - -", "Nc3"):
        bare.ok(line)
    assert only("result", bare.ok("sim wait 6000") + bare.ok("fen")) == [f"{score} time"]


def test_advice_takes_seconds_and_not_a_moves_share_of_the_clock(simulate):
    board = simulate("none", settings={"clock": 600, "increment": 5, "level": 3, "book": "off"})
    board.ok("a3")

    def cost_ms(line):
        before = int(board.value("clock").split()[1])
        board.ok(line)
        return before - int(board.value("clock").split()[1])

    # A move's share is 28 s. These are the simulated board's times, which a busy PC leaves alone.
    assert 1000 < cost_ms("hint") < 2000
    board.ok("set movetime 100")
    assert max(map(cost_ms, ("hint", "evals", "analyse"))) < 500
