"""Opening principles, as a beginner is taught them. They steer the levels that add noise."""

from chess0x88 import BISHOP, KIND, KING, KNIGHT, PAWN, QUEEN, move_from, move_to
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board

MIN_PIECES = const(26)  # with fewer, the opening is over
_PAWN_BY_FILE = (-2, -1, 1, 3, 3, -2, -1, -2)


def bonus(board: Board, move: int) -> int:
    """From -4, for a move that people do not think of, to 3 for one that they think of first."""
    origin, target = move_from(move), move_to(move)
    kind, home = board.piece_at(origin) & KIND, 7 * board.side()
    if board.is_castling(move):
        return 3
    if board.piece_at(target):
        return 2
    if kind == PAWN:
        return _PAWN_BY_FILE[origin & 7] if abs((origin >> 4) - home) == 1 else -1
    if kind in (KNIGHT, BISHOP):
        if target >> 4 == home or target & 7 in (0, 7):
            return -3
        return 2 if origin >> 4 == home else 0
    return -4 if kind == KING else -1 if kind == QUEEN else -2
