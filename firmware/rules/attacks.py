"""Who attacks a square, for checking positions and explaining them. The kernels have their own."""

from chess0x88 import ATTACK_TABLE, DIRECTIONS, STEP_BIAS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board


def line(board: "Board", origin: int, target: int) -> list[int] | None:
    """The pieces between `origin` and `target`, or None if it does not attack that way."""
    index = origin - target
    piece = board.squares[origin]
    if (
        origin == target
        or not board.state[ATTACK_TABLE + index * 2 + (piece >> 3)] >> (piece & 7) & 1
    ):
        return None
    step = board.state[DIRECTIONS + index] - STEP_BIAS
    return [square for square in range(origin + step, target, step) if board.squares[square]]


def attackers(board: "Board", square: int, colour: int) -> list[int]:
    """The squares of that colour's pieces that attack `square`, pinned or not."""
    return [origin for origin in board.pieces(colour) if line(board, origin, square) == []]
