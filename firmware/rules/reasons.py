"""Why a chess move is illegal. Loaded only when one is."""

from base.errors import Refused
from chess0x88 import (
    CASTLE_SIZE,
    CASTLES,
    IS_CHESS960,
    KING,
    MOVES,
    PAWN,
    TOP,
)

from rules import attacks
from rules.movegen import NOISY, QUIET, generate
from rules.notation import square_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board
    from rules.pattern import MovePattern


_KINDS = ("piece", "pawn", "knight", "bishop", "rook", "queen", "king")
_SIDES = ("White", "Black")


def _named(board: Board, square: int) -> str:
    return "%s on %s" % (_KINDS[board.piece_at(square) & 7], square_name(square))


def why_not(board: Board, patterns: list[MovePattern]) -> Refused:
    """The reason for the reading of a text that comes nearest to being a move."""
    side, pseudo = board.side(), _pseudo_moves(board)
    for pattern in patterns:
        home = side * 0x70 + 4
        by_king = pattern.kind == KING or (pattern.rank >= 0 and board.king(side) == home)
        named = (pattern.rank << 4 | pattern.file) == home or (
            pattern.kind == KING and pattern.file < 0
        )
        if by_king and named and abs(pattern.target - home) == 2:
            if pattern.file >= 0 or board.king(side) == home:
                return why_not_castle(board, pattern.target < home)
        promotion, pattern.promotion = pattern.promotion, -1
        if pattern.among(board, board.legal_moves()) and promotion >= 0:
            if promotion in (PAWN, KING):
                return Refused("illegal", "a pawn promotes to a queen, rook, bishop or knight")
            return Refused("illegal", "only a pawn that reaches the last rank promotes")
        for move in pattern.among(board, pseudo):
            if move not in board.legal_moves():
                return _check_after(board, move)
    movers = [(w, [at for at in board.pieces(side) if w.starts_at(board, at)]) for w in patterns]
    whole = [pair for pair in movers if pair[0].rank >= 0 and pair[0].kind < 0]
    pattern, squares = (whole or [pair for pair in movers if pair[1]] or movers)[0]
    return _cannot_reach(board, pattern.target, squares) if squares else _no_mover(board, pattern)


def _pseudo_moves(board: Board) -> list[int]:
    """The legal moves, and those that only the king's safety forbids."""
    board.put(TOP, 0)
    generate(board.state, NOISY)
    state, end = board.state, MOVES + 4 * generate(board.state, QUIET)
    return [state[at] | state[at + 1] << 8 for at in range(MOVES, end, 4)]


def _check_after(board: Board, move: int) -> Refused:
    side = board.side()
    board.make(move)
    checkers = [_named(board, at) for at in attacks.attackers(board, board.king(side), 1 - side)]
    board.unmake()
    return Refused("illegal", "your king would be in check from the " + " and the ".join(checkers))


def why_not_castle(board: Board, long: bool) -> Refused:
    side = board.side()
    bit, king, rank = 2 * side + long, board.king(side), side * 0x70
    if not board.castling() >> bit & 1:
        return Refused("illegal", "you cannot castle on that side: the king or the rook has moved")
    at = CASTLES + CASTLE_SIZE * bit
    to, start, end = board.state[at : at + 3]
    rook = to if board.state[IS_CHESS960] else start if long else end - 1
    for square in sorted(range(start, end), key=lambda other: abs(other - king)):
        if board.piece_at(square) and square not in (king, rook):
            return Refused(
                "illegal", "you cannot castle: the %s is in the way" % _named(board, square)
            )
    landing = rank | (2 if long else 6)
    step = 1 if landing > king else -1
    for square in range(king, landing + step, step):
        for attacker in attacks.attackers(board, square, 1 - side):
            how = "out of" if square == king else "into" if square == landing else "through"
            return Refused(
                "illegal", "you cannot castle %s check from the %s" % (how, _named(board, attacker))
            )
    if king | to << 7 in board.legal_moves():
        return Refused("illegal", "castling promotes nothing")
    return _check_after(board, king | to << 7)  # the rook was the king's shield


def _no_mover(board: Board, pattern: MovePattern) -> Refused:
    kind, side = max(0, pattern.kind), board.side()
    if pattern.file < 0 or pattern.rank < 0:
        where = " on rank %d" % (pattern.rank + 1) if pattern.rank >= 0 else ""
        if pattern.file >= 0:
            where = " on file " + "abcdefgh"[pattern.file]
        return Refused("illegal", "%s has no %s%s" % (_SIDES[side], _KINDS[kind], where))
    square = pattern.rank << 4 | pattern.file
    piece = board.piece_at(square)
    if piece and piece >> 3 != side:
        return Refused(
            "illegal",
            "the %s is not %s's, whose move it is" % (_named(board, square), _SIDES[side]),
        )
    return Refused("illegal", "there is no %s on %s" % (_KINDS[kind], square_name(square)))


def _cannot_reach(board: Board, target: int, squares: list[int]) -> Refused:
    occupant = board.piece_at(target)
    if occupant and occupant >> 3 == board.side():
        return Refused("illegal", "your own %s is in the way" % _named(board, target))
    for origin in squares:
        for blocker in attacks.line(board, origin, target) or ():
            names = _named(board, blocker), _named(board, origin)
            return Refused("illegal", "the %s is in the way of the %s" % names)
    kind, goal = board.piece_at(squares[0]) & 7, square_name(target)
    if len(squares) > 1:
        return Refused("illegal", "no %s can go to %s" % (_KINDS[kind], goal))
    text = "the %s cannot go to %s" % (_named(board, squares[0]), goal)
    if kind == PAWN and attacks.line(board, squares[0], target) == []:
        text += ": there is nothing to capture"
    return Refused("illegal", text)
