"""What ranks every move must take only a few words of heap for each."""

import gc
import struct
import sys

from checks import equal, skip
from engine import levels
from engine.deepening import Engine
from engine.multipv import MultiPV
from engine.ranking import pack, unpack
from rules import fen
from rules.board import Board

MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"  # 218
board = Board()
engine = Engine(board)


def test_entries_sort_as_pairs_do_and_are_small_ints():
    squares = (0x00, 0x07, 0x10, 0x34, 0x70, 0x77)
    moves = [a | b << 7 | kind << 14 for a in squares for b in squares for kind in range(4)]
    pairs = sorted((score, move) for score in (-32000, -1, 0, 1, 32000) for move in moves)
    entries = [pack(*pair) for pair in pairs]
    equal([unpack(entry) for entry in entries], pairs)
    equal(sorted(entries), entries)
    assert entries[0] >= -(1 << 30) and entries[-1] < 1 << 30


def words_for_each_move(start):
    """The most that the task holds at a pause."""
    if sys.implementation.name != "micropython":
        skip("it weighs MicroPython's heap")
    engine.configure(4, False)
    fen.load(board, MOST_MOVES)
    gc.collect()
    before = most = gc.mem_alloc()
    for pause, _ in enumerate(start()):
        if pause % 8 == 0:
            gc.collect()
            most = max(most, gc.mem_alloc())
    return (most - before) / struct.calcsize("P") / 218


def test_several_lines():
    def start():
        engine.begin(bool)
        return MultiPV(engine, board.legal_moves(), 2).search(bool, 2, 0, True)

    assert words_for_each_move(start) < 5


def test_a_score_for_every_move():
    assert words_for_each_move(lambda: levels.rank(engine, bool, nodes=2000)) < 5
