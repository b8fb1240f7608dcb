"""An updated accumulator equals a refreshed one, and 8-bit rows score as 16-bit ones, or nearly."""

from base import heap
from checks import equal
from chess0x88 import STATE_SIZE
from engine import weights
from engine.deepening import Engine
from kernels.nnue import (
    INT8_BUFFER_BYTES,
    INT8_SAVING,
    NNUE_BUFFER_BYTES,
    NNUE_BYTES,
    NNUE_STACK_BYTES,
    nnue_evaluate,
)
from kernels.node import ACCUMULATORS, NNUE, NNUE_INT8, PSQT
from kernels.psqt import PSQT_BUFFER_BYTES, PSQT_BYTES, psqt_evaluate
from rules import fen
from rules.board import Board

POSITIONS = (  # castling both ways, promotions, en passant, and kings that cross the middle
    "r3k2r/1P4P1/8/2pP4/8/8/p6p/R3K2R w KQkq c6 0 1",
    "r3k2r/P6P/8/8/2Pp4/8/1p4p1/R3K2R b KQkq c3 0 1",
    "8/8/2k1p3/2Pp4/3Kp3/8/8/7R w - d6 0 1",
    "k7/p7/8/8/8/8/P7/1R3KR1 w GB - 0 1",  # Chess960: a swap, and a king who crosses the middle
    "r1k4r/p7/8/8/8/8/P7/4K3 b ha - 0 1",  # a king who stays
)


def test_every_move_and_the_null_move():
    board = Board()
    engine = Engine(board)
    for loaded, evaluation, start, end in (
        (weights.nnue(NNUE)[0], NNUE, NNUE_BYTES, NNUE_BUFFER_BYTES),
        (weights.nnue(NNUE_INT8)[0], NNUE_INT8, NNUE_BYTES - INT8_SAVING, INT8_BUFFER_BYTES),
        (weights.load(False)[0], PSQT, PSQT_BYTES, PSQT_BUFFER_BYTES),
    ):
        engine.use_weights(loaded, evaluation)
        for position in POSITIONS:
            fen.load(board, position)
            engine.static_eval()
            for move in board.legal_moves() + [0]:
                board.make(move)
                updated = (psqt_evaluate if evaluation == PSQT else nnue_evaluate)(
                    board.state, loaded
                )
                sums = loaded[start:end]
                equal(engine.static_eval(), updated)
                equal(loaded[start:end], sums)
                board.unmake()
                equal(fen.write(board, 1), position)


def test_a_stack_in_the_boards_buffer_leaves_the_weights_buffer_alone():
    for loaded, evaluation in (
        (weights.nnue(NNUE)[0], NNUE),
        (weights.nnue(NNUE_INT8)[0], NNUE_INT8),
        weights.load(False)[:2],
    ):
        board = Board()
        board.state = board.state + bytearray(NNUE_STACK_BYTES)
        engine = Engine(board)
        engine.use_weights(loaded, evaluation)
        fen.load(board, POSITIONS[0])
        before = bytes(loaded)
        board.put(ACCUMULATORS, STATE_SIZE)
        score = engine.static_eval()
        assert loaded == before
        board.put(ACCUMULATORS, 0)
        equal(engine.static_eval(), score)
        assert loaded != before


def test_int8_weights_err_by_a_few_centipawns():
    board = Board()
    engine = Engine(board)
    both = (weights.nnue(NNUE)[0], NNUE), (weights.nnue(NNUE_INT8)[0], NNUE_INT8)
    errors = []
    fen.load(board, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    for ply in range(120):
        scores = []
        for loaded in both:
            engine.use_weights(*loaded)
            scores.append(engine.static_eval())
        errors.append(abs(scores[0] - scores[1]))
        moves = board.legal_moves()
        board.play(moves[7 * ply % len(moves)])
    assert sum(errors) < 20 * len(errors) and max(errors) < 50, errors


def test_the_best_evaluation_that_fits_is_loaded():
    free = heap.free
    try:
        for kb, evaluation in (100, NNUE), (60, NNUE_INT8), (40, PSQT):
            heap.free = lambda kb=kb: kb * 1024
            equal(weights.load(True)[1], evaluation)
    finally:
        heap.free = free
