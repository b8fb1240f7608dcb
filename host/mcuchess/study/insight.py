"""What a position shows without a search: control, pins and X-rays, exchanges, and what hangs."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import chess

from mcuchess.study.material import (
    cheapest_capture,
    exchange,
    passed,
    played,
    worth,
)
from mcuchess.study.tactics import x_rays


class Control(NamedTuple):
    """How many pieces of each side attack a square, pinned or not."""

    white: int
    black: int

    @property
    def lead(self) -> int:
        return self.white - self.black


class Ray(NamedTuple):
    """The line of a bishop, rook or queen through one piece to the next."""

    kind: Literal["pin", "xray"]
    slider: chess.Square
    front: chess.Square
    behind: chess.Square


class Exchange(NamedTuple):
    """`board` has the piece's enemy to move, and `pawns` is what that side wins.

    After the `captures` it may be somebody's turn to take, but `declined` would lose.
    """

    board: chess.Board
    captures: tuple[chess.Move, ...]
    pawns: int
    declined: chess.Move | None


def control(board: chess.Board) -> dict[chess.Square, Control]:
    """Of the squares that anything attacks."""
    counts = {
        square: Control(*(board.attackers_mask(side, square).bit_count() for side in chess.COLORS))
        for square in chess.SQUARES
    }
    return {square: count for square, count in counts.items() if any(count)}


def rays(board: chess.Board) -> Iterator[Ray]:
    for slider in chess.SquareSet(board.bishops | board.rooks | board.queens):
        for front, behind in x_rays(board, slider):
            if _is_pin(board, slider, front, behind):
                yield Ray("pin", slider, front, behind)
            elif _matters(board, slider, front, behind):
                yield Ray("xray", slider, front, behind)


def _is_pin(board: chess.Board, slider: int, front: int, behind: int) -> bool:
    """An enemy shields one that is dearer than itself, and dearer than the slider."""
    enemies = board.color_at(front) == board.color_at(behind) != board.color_at(slider)
    return enemies and worth(board, behind) > max(worth(board, front), worth(board, slider))


def _matters(board: chess.Board, slider: int, front: int, behind: int) -> bool:
    """Nearly every slider looks through something, so most such lines are left out."""
    side = board.color_at(slider)
    enemies = [square for square in (front, behind) if board.color_at(square) != side]
    dearer = any(worth(board, square) > worth(board, slider) for square in enemies)
    own_king = behind not in enemies and board.piece_type_at(behind) == chess.KING
    joins_exchange = bool(enemies) and behind in board.attacks(front) and not own_king
    return joins_exchange or (dearer and behind in enemies)


def exchange_on(board: chess.Board, square: chess.Square) -> Exchange | None:
    """None if the piece cannot be taken. The first capture is made even if it loses."""
    if board.piece_type_at(square) in (None, chess.KING):
        return None
    if board.color_at(square) == board.turn:
        board = passed(board)
    targets = [square]
    if board.ep_square is not None and square == board.ep_square + (-8 if board.turn else 8):
        targets.append(board.ep_square)
    firsts = [move for target in targets if (move := cheapest_capture(board, target))]
    if not firsts:
        return None
    first = max(firsts, key=lambda move: exchange(board, move))
    captures, now = [first], played(board, first)
    while (reply := cheapest_capture(now, first.to_square)) and exchange(now, reply) >= 0:
        captures.append(reply)
        now = played(now, reply)
    return Exchange(board, tuple(captures), exchange(board, first), reply)


def hanging(board: chess.Board) -> dict[chess.Square, int]:
    """The pieces of both sides that are lost in an exchange, with how much; the most first."""
    found = {square: exchange_on(board, square) for square in chess.SquareSet(board.occupied)}
    lost = {square: one.pawns for square, one in found.items() if one and one.pawns > 0}
    return dict(sorted(lost.items(), key=lambda pair: -pair[1]))
