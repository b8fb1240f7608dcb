"""What pieces are worth, and what a line or an exchange wins."""

from collections.abc import Sequence
from typing import NamedTuple

import chess

VALUES = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 100), strict=True))
CAPTURE_PLIES = 8
MOST = 0.6  # The share of a gain that explains it.

Moves = Sequence[chess.Move]


class Gain(NamedTuple):
    """The first `plies` of a line put its side `pawns` further ahead, and it stays ahead."""

    pawns: int
    plies: int


def worth(board: chess.Board, square: chess.Square) -> int:
    kind = board.piece_type_at(square)
    return VALUES[kind] if kind else 0


def balance(board: chess.Board, side: chess.Color) -> int:
    return sum(
        value * (board.pieces_mask(kind, side).bit_count())
        - value * (board.pieces_mask(kind, not side).bit_count())
        for kind, value in VALUES.items()
    )


def played(board: chess.Board, *moves: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    for move in moves:
        board.push(move)
    return board


def positions(board: chess.Board, line: Moves) -> list[chess.Board]:
    """The one before each move, and the last."""
    found = [board]
    for move in line:
        found.append(played(found[-1], move))
    return found


def taken(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if board.is_en_passant(move):
        return chess.PAWN
    return board.piece_type_at(move.to_square) if board.is_capture(move) else None


def immediate(board: chess.Board, move: chess.Move) -> int:
    """What a move takes and promotes to."""
    victim = taken(board, move)
    return (VALUES[victim] if victim else 0) + (VALUES[move.promotion] - 1 if move.promotion else 0)


def exchange(board: chess.Board, move: chess.Move) -> int:
    """Static exchange evaluation: what is left of that, once both have taken on its square."""
    return immediate(board, move) - at_stake(played(board, move), move.to_square)


def at_stake(board: chess.Board, square: chess.Square) -> int:
    """What the side to move wins by taking on that square, or 0."""
    cheapest = cheapest_capture(board, square)
    return max(0, exchange(board, cheapest)) if cheapest else 0


def cheapest_capture(board: chess.Board, square: chess.Square) -> chess.Move | None:
    captures = board.generate_legal_captures(to_mask=chess.BB_SQUARES[square])
    return min(captures, key=lambda move: worth(board, move.from_square), default=None)


def best_exchange(board: chess.Board) -> int:
    """The most that the side to move wins by one exchange or promotion, or 0."""
    promotions = board.generate_legal_moves(board.pawns, chess.BB_BACKRANKS)
    moves = (*board.generate_legal_captures(), *promotions)
    return max([0, *(exchange(board, move) for move in moves)])


def passed(board: chess.Board) -> chess.Board:
    """With the other side to move, to see what it threatens."""
    return played(board, chess.Move.null())


def settled(board: chess.Board, side: chess.Color) -> int:
    """The balance after the best exchange of the side to move."""
    return balance(board, side) + best_exchange(board) * (1 if board.turn == side else -1)


def keeps(board: chess.Board, side: chess.Color, least: int) -> bool:
    """Whether the balance stays at `least` or more, whatever either side goes on to take."""
    board = board.copy(stack=False)

    def holds(count: int, plies: int) -> bool:
        own = board.turn == side
        if own == (count >= least) or not plies:
            return count >= least
        moves = [(immediate(board, move), move) for move in board.generate_legal_captures()]
        for won, move in sorted(moves, key=lambda pair: -pair[0]):
            board.push(move)
            result = holds(count + (won if own else -won), plies - 1)
            board.pop()
            if result == own:
                return own
        return not own

    return holds(balance(board, side), CAPTURE_PLIES)


def gain(board: chess.Board, line: Moves) -> Gain | None:
    """What the side to move wins in a line, counted as soon as most of it is safely won."""
    side, boards = board.turn, positions(board, line)
    first = balance(board, side)
    if (in_all := settled(boards[-1], side) - first) < 1:
        return None
    for plies, move in enumerate(line, 1):
        now = boards[plies]
        pawns = balance(now, side) - first
        if immediate(boards[plies - 1], move) and pawns >= MOST * in_all:
            goes_on = (
                plies < len(line) and now.turn != side and line[plies].to_square == move.to_square
            )
            if not goes_on and keeps(now, side, first + max(1, pawns - 1)):
                return Gain(pawns, plies)
    return None
