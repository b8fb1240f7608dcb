"""Reads a chess move as people type it, or says why it is not one."""

from base.errors import Refused
from chess0x88 import BISHOP, IS_CHESS960, KING, PAWN, ROOK, move_from, move_to

from rules.notation import LETTERS, san
from rules.pattern import ANY, MovePattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board

_FILES = "abcdefgh"
_RANKS = "12345678"


def parse(board: Board, text: str) -> int:
    """The legal move that is meant, or 0 if the text is no move at all. Refuses any other."""
    text = _bare(text)
    patterns = _read(board, text)
    if not patterns:
        return 0
    legal = board.legal_moves()
    if board.state[IS_CHESS960] and (move := _castling(board, legal, text, patterns[0])):
        return move
    for pattern in patterns:
        moves = pattern.among(board, legal)
        if pattern.kind == BISHOP and pattern.file == ANY and pattern.rank != ANY:
            # B2B4 is the pawn's move in capitals, unless SAN itself would name a bishop so.
            moves = [move for move in moves if san(board, move)[1] in _RANKS]
        if len(moves) == 1:
            return moves[0]
        if moves:
            names = sorted([san(board, move) for move in moves])
            raise Refused("ambiguous", "%s or %s?" % (", ".join(names[:-1]), names[-1]))
    from rules import reasons

    raise reasons.why_not(board, patterns)


def _castling(board: Board, legal: list[int], text: str, pattern: MovePattern) -> int:
    """The castling of Chess960 that is meant, or 0 if none is.

    It is O-O or O-O-O, the king's move onto his rook, or his leap to where he lands.
    """
    side, target = board.side(), pattern.target
    king = board.king(side)
    if text[0] in "oO0":
        long = target & 7 == 2
    elif pattern.starts_at(board, king) and pattern.promotion == ANY and target >> 4 == king >> 4:
        leaps = target - side * 0x70 in (2, 6) and abs(target - king) > 1
        if not (leaps or board.piece_at(target) == ROOK | side << 3):
            return 0
        long = target < king
    else:
        return 0
    for move in legal:
        if board.is_castling(move) and (move_to(move) < move_from(move)) == long:
            if board.piece_at(target) & 7 != ROOK or target == move_to(move) or text[0] in "oO0":
                return move
            return 0  # the other rook was named
    from rules import reasons

    raise reasons.why_not_castle(board, long)


def _bare(text: str) -> str:
    """The move without its number, punctuation and remarks."""
    after_number = text.lstrip("0123456789 ")
    if after_number.startswith("."):
        text = after_number
    text = "".join([letter for letter in text if letter not in " .-:=/()xX+#!?"])
    return text[:-2] if text[-2:].lower() == "ep" else text


def _read(board: Board, text: str) -> list[MovePattern]:
    """The ways to understand a bare move, the likeliest first: b may be a file or a bishop."""
    lower = text.lower()
    if lower.replace("0", "o") in ("oo", "ooo"):
        home = board.side() * 0x70
        return [MovePattern(KING, 4, home >> 4, home + (6 if len(lower) == 2 else 2), ANY)]
    promotion = ANY
    if len(lower) > 2 and lower[-1] in "pnbrqk":
        lower, promotion = lower[:-1], LETTERS.index(lower[-1]) & 7
    if len(lower) < 2 or lower[-2] not in _FILES or lower[-1] not in _RANKS:
        return []
    target = _RANKS.index(lower[-1]) * 16 + _FILES.index(lower[-2])
    origin = lower[:-2]
    readings = [(ANY, origin)]
    if origin and origin[0] in "pnbrqk":
        piece = (LETTERS.index(origin[0]) & 7, origin[1:])
        readings.insert(1 if text[0] == "b" else 0, piece)

    patterns = []
    for kind, origin in readings:
        file = rank = ANY
        if origin and origin[0] in _FILES:
            file, origin = _FILES.index(origin[0]), origin[1:]
        if origin and origin[0] in _RANKS and (kind, file) != (ANY, ANY):
            rank, origin = _RANKS.index(origin[0]), origin[1:]
        if kind == ANY and rank == ANY:
            kind = PAWN
        if kind == PAWN and file == ANY:
            file = target & 7
        if not origin:
            patterns.append(MovePattern(kind, file, rank, target, promotion))
    return patterns
