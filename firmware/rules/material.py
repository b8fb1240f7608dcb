"""Whether a side could still mate, which decides a game that ends on time (FIDE 6.9)."""

from base.heap import TemporaryImports
from chess0x88 import BISHOP, KNIGHT, PAWN, QUEEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board


def can_mate(board: Board, side: int) -> bool:
    """By some series of legal moves. False only where the material, or locked pawns, prove it."""
    if not _has_mating_material(board, side):
        return False
    if not any(board.piece_at(square) & 7 == PAWN for square in board.pieces(side)):
        return True
    with TemporaryImports():
        from rules import locked

        return not locked.shut_out(board, side)


def _has_mating_material(board: Board, side: int) -> bool:
    own, other = board.pieces(side)[1:], board.pieces(1 - side)[1:]  # all but the kings
    kinds = [board.piece_at(square) & 7 for square in own]
    if kinds == [KNIGHT]:
        # The king must be hemmed in by its own piece, and a queen there could take the knight.
        return any(board.piece_at(square) & 7 != QUEEN for square in other)
    if any(kind != BISHOP for kind in kinds):
        return True
    if not own:
        return False
    # Bishops on one colour need the other colour blocked by a piece that cannot step between.
    for square in own + other:
        kind = board.piece_at(square) & 7
        if kind < BISHOP or (kind == BISHOP and _colour(square) != _colour(own[0])):
            return True
    return False


def _colour(square: int) -> int:
    return (square + (square >> 4)) & 1
