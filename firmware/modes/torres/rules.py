"""How El Ajedrecista chooses White's move: six rules, and a way into the positions that they win.

Squares are 0x88. The left zone is files a to c, the right zone f to h; "down" is toward rank 1.
"""

from chess0x88 import move_from, move_to
from engine import tablebase
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from rules.board import Board

_DOWN = const(-16)


def in_domain(king: int, rook: int, lone: int) -> bool:
    """Whether the rules win from here with White to move. They never leave such positions."""
    return king >> 4 > rook >> 4 > lone >> 4 and rook & 7 in (0, 1, 6, 7)


def apply(king: int, rook: int, lone: int) -> tuple[int, int, int]:
    """The first rule that fits a position of the domain, and its move's from and to."""
    rook_is_left = rook & 7 < 4
    files_apart = (lone & 7) - (king & 7)
    if lone & 7 <= 2 if rook_is_left else lone & 7 >= 5:
        return 1, rook, rook | 7 if rook_is_left else rook & 0x70
    if (rook >> 4) - (lone >> 4) >= 2:
        return 2, rook, rook + _DOWN
    if (king >> 4) - (lone >> 4) >= 3:
        return 3, king, king + _DOWN
    if files_apart % 2:
        return 4, rook, rook ^ 1
    if files_apart:
        return 5, king, king + (1 if files_apart > 0 else -1)
    return 6, rook, rook + _DOWN


def choose(board: Board) -> Generator[int, None, tuple[int, int]]:
    """A task that gives White's move, after the number of its rule, or 0 where it steers."""
    king, rook, lone = tablebase.squares(board)
    moves = board.legal_moves()
    if in_domain(king, rook, lone):
        rule, origin, target = apply(king, rook, lone)
        return rule, next(m for m in moves if move_from(m) == origin and move_to(m) == target)
    ways = []
    with tablebase.Table(tablebase.STEER_TABLE) as table:
        for move in moves:
            ways.append((table.after(move, king, rook, lone), move))
            yield 0
    return 0, min(ways)[1]
