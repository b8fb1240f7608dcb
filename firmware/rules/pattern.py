"""What a typed text says about a move."""

from chess0x88 import move_from, move_to
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board

ANY = const(-1)


class MovePattern:
    """Each field is `ANY` where the text is silent."""

    def __init__(self, kind: int, file: int, rank: int, target: int, promotion: int) -> None:
        self.kind = kind
        self.file = file
        self.rank = rank
        self.target = target
        self.promotion = promotion

    def starts_at(self, board: Board, square: int) -> bool:
        return (
            self.kind in (ANY, board.piece_at(square) & 7)
            and self.file in (ANY, square & 7)
            and self.rank in (ANY, square >> 4)
        )

    def among(self, board: Board, moves: list[int]) -> list[int]:
        return [
            move
            for move in moves
            if move_to(move) == self.target
            and self.starts_at(board, move_from(move))
            and self.promotion in (ANY, board.promotion(move))
        ]
