"""Reasons in plain words, and the witness that checks them on the board."""

import chess
import pytest

from mcuchess.study.hints import hint_for
from mcuchess.study.lines import Line
from mcuchess.study.material import played
from mcuchess.study.mates import losing_line
from mcuchess.study.puzzles import Attempt
from mcuchess.study.reasons import of_bad_move, of_good_move
from mcuchess.study.syllabus import shipped
from tools import claims

FORK = "r3k3/7p/8/3N4/8/8/7P/4K3 w"
BACK_RANK = "2r3k1/5ppp/8/8/8/8/4QPPP/4R1K1 w"
# The position, the move with the line that answers it, the best line, and the reason.
BAD = [
    ("6k1/8/8/3n4/8/5Q2/8/6K1 b", "Nf6 Qxf6", "Nb4", "This leaves the knight on f6 undefended"),
    (
        "3r2k1/3r4/8/8/4P3/8/6B1/6K1 b",
        "Rd5 exd5",
        "Rd2",
        "This leaves the rook on d5 to the pawn on e4",
    ),
    (
        "3r2k1/8/5n2/8/8/8/6B1/3R2K1 b",
        "Nd5 Rxd5 Rxd5 Bxd5+",
        "Re8",
        "This leaves the knight on d5 with too few defenders",
    ),
    ("6k1/8/4p3/3p4/8/8/8/3Q2K1 w", "Qxd5 exd5", "Qd4", "This gives up a queen for a pawn"),
    (
        FORK[:-1] + "b",
        "h6 Nc7+ Kd7 Nxa8",
        "Kd7",
        "This allows Nc7+, which forks the king and the rook on a8",
    ),
    (FORK, "h3 Kd7", "Nc7+ Kd7 Nxa8", "This misses Nc7+, which forks the king and the rook on a8"),
    (BACK_RANK, "h3 h6", "Qe8+ Rxe8 Rxe8#", "White had mate in two"),
    (BACK_RANK[:-1] + "b", "Rb8 Qe8+ Rxe8 Rxe8#", "h6", "This allows mate in two"),
    ("7k/8/5K2/8/8/8/6Q1/8 w", "Qg6", "Qg7#", "This is stalemate, a draw"),
    ("6k1/8/4p3/3r4/8/8/8/3R2K1 w", "Rxd5 exd5", "Re1", None),  # An even trade.
]
GOOD = [
    (FORK, "Nc7+ Kd7 Nxa8", "Nc7+ forks the king and the rook on a8"),
    ("4k3/3p4/4q3/8/8/8/5K2/R7 w", "Re1 Qxe1+ Kxe1", "Re1 pins the queen on e6 to the king"),
    (
        "4k3/3p4/4n3/8/5P2/8/5K2/4R3 w",
        "f5 Kd8 fxe6 dxe6",
        "f5 attacks the knight on e6, pinned to the king",
    ),
    (
        "8/8/8/q3k3/8/8/8/6KR w",
        "Rh5+ Kd4 Rxa5",
        "Rh5+ skewers the king, with the queen on a5 behind it",
    ),
    (
        "3q2k1/5ppp/8/8/8/3B4/8/3R2K1 w",
        "Bxh7+ Kxh7 Rxd8",
        "Bxh7+ uncovers an attack by the rook on d1 against the queen on d8",
    ),
    (
        "3qk3/5p2/8/8/2B5/8/8/3QK3 w",
        "Bxf7+ Kxf7 Qxd8",
        "Bxf7+ draws the king away from guarding d8",
    ),
    (
        "6k1/5pp1/5n2/3b2B1/8/8/8/3R2K1 w",
        "Bxf6 gxf6 Rxd5",
        "Bxf6 removes the knight on f6, the guard of d5",
    ),
    ("6k1/8/8/8/8/1P6/b1P5/2K5 w", "Kb2 Bxb3 cxb3", "Kb2 traps the bishop on a2"),
    ("6k1/8/8/3n4/8/8/8/3R2K1 w", "Rxd5", "Rxd5 takes the undefended knight on d5"),
    ("6k1/8/4p3/3q4/8/8/8/3R2K1 w", "Rxd5 exd5", "Rxd5 wins a queen for a rook"),
    ("8/P6k/8/8/8/8/8/K7 w", "a8=Q", "a8=Q gets a pawn promoted"),
    (BACK_RANK, "Qe8+ Rxe8 Rxe8#", "Qe8+ mates in two"),
]


def line_of(board, sans, cp=0):
    """`cp` is for the side to move."""
    end, sign = board.copy(stack=False), 1 if board.turn else -1
    moves = tuple(end.push_san(san).uci() for san in sans)
    if end.is_checkmate() and moves:
        return Line(sign * 9999, sign * ((len(moves) + 1) // 2), moves)
    return Line(sign * cp, None, moves)


def mates(board, first, moves):
    return losing_line(played(board, first), moves - 1) is not None


def explained(fen, sans, best):
    board, (san, *answer) = chess.Board(fen), sans.split()
    after = board.copy()
    move = after.push_san(san)
    lines = line_of(board, best.split()), line_of(after, answer, 300)
    return board, move, lines, of_bad_move(board, move, *lines)


@pytest.mark.parametrize(("fen", "sans", "best", "text"), BAD)
def test_a_bad_move_gets_a_true_reason_or_none(fen, sans, best, text):
    board, move, lines, reason = explained(fen, sans, best)
    assert (reason and reason.text) == text
    if reason:
        claims.check_bad_move(board, move, str(reason), mates)
    discreet = of_bad_move(board, move, *lines, tell_best=False)
    assert best.split()[0] not in (discreet.text if discreet else "")


@pytest.mark.parametrize(("fen", "sans", "text"), GOOD)
def test_a_good_move_gets_a_true_reason(fen, sans, text):
    board = chess.Board(fen)
    reason = of_good_move(board, line_of(board, sans.split()))
    assert reason.text == text
    claims.check_good_move(board, str(reason), mates)


@pytest.mark.parametrize(
    ("fen", "false"),
    [
        (FORK, "Nc7+ forks the king and the pawn on h7: 1. Nc7+ Kd7 2. Nxa8"),
        (FORK, "Nc7+ forks the king and the queen on a8: 1. Nc7+ Kd7 2. Nxa8"),
        (FORK, "Nc7+ forks the king and the rook on a8: 1. Nc7+ Kd7 2. h3"),
        (FORK, "Nc7+ pins the rook on a8 to the king: 1. Nc7+ Kd7 2. Nxa8"),
        (FORK, "Nc7+ wins a queen: 1. Nc7+ Kd7 2. Nxa8"),
        (FORK, "Nc7+ wins a rook for a pawn: 1. Nc7+ Kd7 2. Nxa8"),
        (FORK, "Nc7+ is lovely: 1. Nc7+ Kd7 2. Nxa8"),
        (FORK, "Nb6 traps the rook on a8: 1. Nb6 Kd8 2. Nxa8"),
        ("8/8/8/q3k3/8/8/8/6KR w", "Rh5+ pins the king to the queen on a5: Rh5+ Kd4 Rxa5"),
        ("6k1/8/4p3/3q4/8/8/8/3R2K1 w", "Rxd5 takes the undefended queen on d5"),
        ("6k1/8/4p3/3n4/8/8/8/3R2K1 w", "Rxd5 wins a knight"),
        (
            "3q2k1/5p2/8/8/2B5/8/8/3QK3 w",
            "Bxf7+ draws the king away from guarding d8: Bxf7+ Kxf7 Qxd8",
        ),
        ("6k1/5ppp/8/8/8/8/8/R5K1 w", "Rb1 mates in two: 1. Rb1 Kh8 2. Rb8#"),
    ],
)
def test_the_witness_refuses_what_is_false(fen, false):
    with pytest.raises(claims.Untrue):
        claims.check_good_move(chess.Board(fen), false, mates)


def test_a_gift_at_the_end_of_the_engines_line_is_no_reason():
    board = chess.Board("2r3k1/5ppp/p7/8/8/7P/3Q1PP1/3R2K1 b")
    line = line_of(board, ["Rf8", "Qa5", "h6", "Qd8", "Rxd8", "Rxd8+"], -1200)._replace(depth=9)
    assert of_good_move(board, line) is None
    traded_down = line_of(board, ["Re8", "Qd8", "Rf8", "Qxf8+", "Kxf8"], -700)._replace(depth=9)
    assert of_good_move(board, traded_down) is None


def test_the_witness_refuses_a_defended_piece_that_is_called_undefended():
    board, move, _, reason = explained(*BAD[1][:3])
    with pytest.raises(claims.Untrue, match="it is defended"):
        claims.check_bad_move(
            board, move, f"This leaves the rook on d5 undefended: {reason.line}", mates
        )


def test_the_reasons_for_shipped_puzzles_are_true():
    told = 0
    for puzzle in shipped()[:: len(shipped()) // 80]:
        board, moves = Attempt(puzzle).board, puzzle.lines[0]
        if "mate" not in puzzle.themes and (reason := of_good_move(board, Line(0, None, moves))):
            claims.check_good_move(board, str(reason), mates)
            told += 1
    assert told > 30


@pytest.mark.parametrize(
    ("fen", "san", "idea", "text"),
    [
        (
            "6k1/8/8/3n4/4P3/8/8/6K1 b",
            "Nf6",
            "Your knight on d5 is in danger",
            "Nf6 saves the knight on d5",
        ),
        (
            "6k1/5ppp/8/8/8/8/8/R5K1 b",
            "h6",
            "You are threatened with mate in one",
            "h6 stops the mate in one",
        ),
        (chess.STARTING_FEN, "Nf3", "Look for a piece that could stand better", "Nf3 is best"),
    ],
)
def test_a_hint_without_a_tactic_claims_only_what_the_board_shows(fen, san, idea, text):
    board = chess.Board(fen)
    hint = hint_for(board, line_of(board, [san]))
    assert (hint.idea, hint.reason.text) == (idea, text)
