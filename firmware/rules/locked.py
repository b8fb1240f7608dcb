"""Positions in which locked pawns keep a side from ever giving check.

Each piece is granted every square that it could reach if only the pawns that cannot move stood in
its way. If even so no pawn can take, be taken or promote, those pawns stand for good, and so the
squares granted are all that there will ever be. Whatever is in doubt counts as not locked.
"""

from chess0x88 import BISHOP, KING, KNIGHT, NO_SQUARE, PAWN, ROOK
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board

# What one side may do with a square.
_PAWN_ON = const(1)
_WALL = const(2)  # its pawn there cannot move
_WALL_ATTACKS = const(4)
_PAWN_MAY_ATTACK = const(8)  # one that can still move
_PIECE_ON = const(16)
_KING_ON = const(32)

_FORWARD = (16, -16)
_STRAIGHT, _DIAGONAL = (1, -1, 16, -16), (15, -15, 17, -17)
_JUMPS = (14, -14, 18, -18, 31, -31, 33, -33)
_STEPS = {KNIGHT: _JUMPS, BISHOP: _DIAGONAL, ROOK: _STRAIGHT}


def shut_out(board: Board, side: int) -> bool:
    """True only if no series of legal moves lets `side` mate."""
    if board.en_passant() != NO_SQUARE or not board.count_moves():
        return False
    marks = bytearray(128), bytearray(128)
    pieces = [(at, board.piece_at(at)) for at in range(128) if not at & 0x88 and board.piece_at(at)]
    for at, piece in pieces:
        if piece & 7 == PAWN and not _advance(board, at, marks[piece >> 3]):
            return False
    for at, piece in pieces:
        if piece & 7 != PAWN:
            _roam(at, piece & 7, marks[piece >> 3], marks[1 - (piece >> 3)])
    for at in range(128):
        own, other = marks[side][at], marks[1 - side][at]
        if _breaks(own, other) or _breaks(other, own):
            return False
        if own & (_PIECE_ON | _PAWN_MAY_ATTACK) and other & _KING_ON:
            return False
    return True


def _advance(board: Board, start: int, own: bytearray) -> bool:
    """Mark a pawn's way up to the enemy pawn on its file. False if there is none to stop it."""
    pawn = board.piece_at(start)
    forward = _FORWARD[pawn >> 3]
    end, stuck = start + forward, 0
    while not end & 0x88 and board.piece_at(end) != pawn ^ 8:
        stuck += board.piece_at(end) == pawn
        end += forward
    if end & 0x88:
        return False
    end -= stuck * forward  # it cannot pass its fellows either
    moves = end != start + forward
    for at in range(start, end, forward):
        own[at] |= _PAWN_ON if moves else _PAWN_ON | _WALL
        for target in (at + forward - 1, at + forward + 1):
            if not target & 0x88:
                own[target] |= _PAWN_MAY_ATTACK if moves else _WALL_ATTACKS
    return True


def _roam(start: int, kind: int, own: bytearray, other: bytearray) -> None:
    """Mark where a piece can get to. A slider gets there just as well one square at a time."""
    steps = _STEPS.get(kind, _STRAIGHT + _DIAGONAL)
    mark, barred = (_KING_ON, _WALL_ATTACKS) if kind == KING else (_PIECE_ON, 0)
    seen, edge = bytearray(128), [start]
    seen[start] = 1
    while edge:
        at = edge.pop()
        own[at] |= mark
        for step in steps:
            to = at + step
            if not (to & 0x88 or seen[to] or own[to] & _WALL or other[to] & barred):
                seen[to] = 1
                edge.append(to)


def _breaks(first: int, second: int) -> bool:
    """Whether, on a square with these marks, the first side's piece and a pawn can capture."""
    if first & (_PIECE_ON | _KING_ON) and second & _PAWN_ON:
        return True
    return bool(first & (_PIECE_ON | _PAWN_ON) and second & (_WALL_ATTACKS | _PAWN_MAY_ATTACK))
