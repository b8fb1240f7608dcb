"""Sums made move by move equal sums made afresh, and coarse rows judge nearly as whole ones."""

from base import heap
from checks import equal
from engine import weights
from engine.deepening import Engine
from kernels.neural import COARSE_ROOM, COARSE_SAVING, NETWORK_BYTES, NETWORK_ROOM, network_score
from kernels.node import COARSE, NETWORK, TABLES
from kernels.tables import TABLE_BYTES, TABLE_ROOM, tables_score
from rules import fen
from rules.board import Board

POSITIONS = (  # castling both ways, promotions, en passant, and kings that cross the middle
    "r3k2r/1P4P1/8/2pP4/8/8/p6p/R3K2R w KQkq c6 0 1",
    "r3k2r/P6P/8/8/2Pp4/8/1p4p1/R3K2R b KQkq c3 0 1",
    "8/8/2k1p3/2Pp4/3Kp3/8/8/7R w - d6 0 1",
    "k7/p7/8/8/8/8/P7/1R3KR1 w GB - 0 1",  # Chess960: a swap, and a king who crosses the middle
    "r1k4r/p7/8/8/8/8/P7/4K3 b ha - 0 1",  # a king who stays
)


def test_every_move_and_a_pass():
    board = Board()
    engine = Engine(board)
    for loaded, evaluation, start, end in (
        (weights.whole(), NETWORK, NETWORK_BYTES, NETWORK_ROOM),
        (weights.coarse(), COARSE, NETWORK_BYTES - COARSE_SAVING, COARSE_ROOM),
        (weights.load(False)[0], TABLES, TABLE_BYTES, TABLE_ROOM),
    ):
        engine.use_weights(loaded, evaluation)
        for position in POSITIONS:
            fen.load(board, position)
            engine.glance()
            for move in board.legal_moves() + [0]:
                board.make(move)
                updated = (tables_score if evaluation == TABLES else network_score)(
                    board.state, loaded
                )
                sums = loaded[start:end]
                equal(engine.glance(), updated)
                equal(loaded[start:end], sums)
                board.unmake()
                equal(fen.write(board, 1), position)


def test_coarse_rows_misjudge_by_a_few_centipawns():
    board = Board()
    engine = Engine(board)
    both = (weights.whole(), NETWORK), (weights.coarse(), COARSE)
    errors = []
    fen.load(board, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    for ply in range(120):
        scores = []
        for loaded in both:
            engine.use_weights(*loaded)
            scores.append(engine.glance())
        errors.append(abs(scores[0] - scores[1]))
        moves = board.legal_moves()
        board.play(moves[7 * ply % len(moves)])
    assert 0 < sum(errors) < 20 * len(errors) and max(errors) < 50, errors


def test_the_best_evaluation_that_fits_is_loaded():
    free = heap.free
    try:
        for kb, evaluation in (100, NETWORK), (60, COARSE), (40, TABLES):
            heap.free = lambda kb=kb: kb * 1024
            equal(weights.load(True)[1], evaluation)
    finally:
        heap.free = free
