"""A model of how hard a puzzle is for a person. It never asks our own engine.

The weights are a least-squares fit to puzzles that Lichess's users have rated, stretched about its
mean until it has the spread of those ratings. See docs/measurements.md.
"""

import chess

from mcuchess.study.material import Moves, exchange, immediate, positions

LOWEST, HIGHEST = 500, 2300
BASE, EACH_PIECE, NO_CHECK_FIRST, MATE = 500, 4, 180, -150
# For each of the solver's moves, in rating points.
LATER_MOVE, QUIET, SACRIFICE, RETREAT = 50, 160, 210, 140
EACH_TEMPTATION, MOST_TEMPTATIONS = 55, 8  # The other checks and captures.
EACH_DEPTH, MOST_DEPTHS = 40, 10  # That Stockfish needs to see the first move win.


def rate(start: chess.Board, line: Moves, found_at: int) -> int:
    boards = positions(start, line)
    turns = list(zip(boards[::2], line[::2], strict=True))
    points = BASE + EACH_PIECE * start.occupied.bit_count() + LATER_MOVE * (len(turns) - 1)
    points += NO_CHECK_FIRST * (not boards[1].is_check()) + MATE * boards[-1].is_checkmate()
    points += sum(_difficulty(board, move) for board, move in turns)
    points += EACH_DEPTH * min(found_at - 1, MOST_DEPTHS)
    return min(max(round(points, -1), LOWEST), HIGHEST)


def _is_forcing(board: chess.Board, move: chess.Move) -> bool:
    return bool(immediate(board, move)) or board.gives_check(move)


def _difficulty(board: chess.Board, move: chess.Move) -> int:
    others = sum(_is_forcing(board, other) for other in board.legal_moves if other != move)
    ranks = chess.square_rank(move.to_square) - chess.square_rank(move.from_square)
    return (
        EACH_TEMPTATION * min(others, MOST_TEMPTATIONS)
        + QUIET * (not _is_forcing(board, move) and not board.is_check())
        + SACRIFICE * (exchange(board, move) < -1)
        + RETREAT * (ranks < 0 if board.turn else ranks > 0)
    )
