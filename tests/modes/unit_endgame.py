"""The probe that the chess engine shares."""

from base import storage
from base.errors import Refused
from checks import equal, finish, raises
from engine import tablebase
from rules import fen, notation
from rules.board import Board

board = Board()


def ranking(position):
    fen.load(board, position)
    return {notation.coordinate(move, 0): mate for mate, move in finish(tablebase.rank(board))}


def test_it_covers_one_rook_of_either_colour_and_nothing_else():
    for rank, expected in (("R7", True), ("r7", True), ("Q7", False), ("Rr6", False), ("8", False)):
        fen.load(board, "7k/8/8/%s/8/8/8/6K1 w - -" % rank)
        equal(tablebase.covers(board), expected)


def test_mate_stalemate_and_a_hanging_rook_are_told_apart():
    white = ranking("k7/8/1K6/8/8/8/8/7R w - -")
    equal(white["h1h8"], 1)
    black = ranking("8/8/8/8/8/2k5/7r/K7 b - -")
    equal((black["h2b2"], black["c3b3"]), (0, 2))
    equal(ranking("8/8/8/3k4/8/8/2R5/K7 w - -")["c2c4"], 0)


def test_castling_moves_the_rook_too():
    castled = ranking("8/8/8/8/8/1k6/8/4K2R w K -")["e1g1"]
    equal(castled, ranking("8/8/8/8/8/1k6/5R2/6K1 w - -")["f2f1"])


def test_closing_the_task_restores_the_board():
    position = "8/8/8/3k4/8/8/2R5/K7 b - - 0 1"
    fen.load(board, position)
    task = tablebase.rank(board)
    next(task)
    task.close()
    equal(fen.write(board, 1), position)


def test_a_missing_cut_damaged_or_later_table_is_refused():
    with open(storage.asset("data/rook.bin"), "rb") as file:
        good = file.read()
    second_block = good[70] | good[71] << 8  # of those for mate; the first one's checksum ends here
    flipped = bytearray(good)
    flipped[second_block - 1] ^= 1
    asset, storage.asset = storage.asset, lambda path: "table"
    try:
        for content in (None, good[:5], good[: second_block - 20], flipped, b"KRK\x03" + good[4:]):
            if content:
                with open("table", "wb") as file:
                    file.write(content)
            with raises(Refused):
                ranking("8/8/8/8/8/8/1R6/K6k w - -")
    finally:
        storage.asset = asset
