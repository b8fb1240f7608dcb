"""The KPK endgame tablebase: perfect play of king and pawn against king, read from flash.

pawn.bin holds a byte for each position in which the lone king is to move: the king moves that the
other side needs before its pawn can advance and still win, or NO_WIN. tablebase.py has the packing.

    "KPK", version 1
    blocks [pawn's file][pawn's rank - 2][half of the board that the lone king is in]
    of 2,048 entries, [lone king][king]

The board is mirrored to have the pawn on files a to d, going up. tools/pawn_table.py makes it.
"""

from chess0x88 import PAWN, move_to
from kernels.node import MATE
from micropython import const

from engine.scores import add_mate_plies
from engine.tablebase import NO_WIN, TableFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from rules.board import Board

_WON = const(700)
_PER_RANK = const(20)  # more than any entry, so a winning advance beats every king move


def covers(board: Board) -> bool:
    return board.piece_count() == 3 and board.piece_at(_pawn_square(board)) & 7 == PAWN


def best(board: Board) -> Generator[int, None, tuple[int, int]]:
    """A task that gives (score, move). The score is 0 for a draw, and grows as a win comes near."""
    with TableFile("pawn", b"KPK\x01", 4) as table:
        found = yield from _best(board, table)
    return found


def _pawn_square(board: Board) -> int:
    return (board.pieces(0)[1:] + board.pieces(1)[1:])[0]


def _distance(first: int, second: int) -> int:
    return max(abs((first & 7) - (second & 7)), abs((first >> 4) - (second >> 4)))


def _best(board: Board, table: TableFile) -> Generator[int, None, tuple[int, int]]:
    """Of equal moves, the one that ends nearest the pawn: that takes it, or keeps it guarded."""
    pawn = _pawn_square(board)
    attacking = len(board.pieces(board.side())) > 1
    found = (-MATE, 0, 0)
    for move in board.legal_moves():
        board.make(move)
        try:
            if attacking:
                score = _attacker_score(board, table)
            elif board.outcome():
                score = 0
            else:
                score = add_mate_plies(-(yield from _best(board, table))[0], 1)
        finally:
            board.unmake()
        found = max(found, (score, -_distance(move_to(move), pawn), -move))  # a queen first
        yield 0
    return found[0], -found[2]


def _attacker_score(board: Board, table: TableFile) -> int:
    """With the lone king to move. The pawn may have just been promoted."""
    side = 1 - board.side()
    king, piece = board.pieces(side)
    kind = board.piece_at(piece) & 7
    mirror = (0x07 if piece & 4 else 0) | 0x70 * side
    king, piece, lone = king ^ mirror, piece ^ mirror, board.king(1 - side) ^ mirror
    if kind == PAWN:
        number = ((piece & 7) * 6 + (piece >> 4) - 1) << 3 | lone >> 4
        needed = table.entry(number, (lone & 7) << 6 | (king + (king & 7)) >> 1)
    else:
        needed = NO_WIN if _distance(lone, piece) == 1 < _distance(king, piece) else -kind
    if needed == NO_WIN:
        return 0
    # Besides stalemate and a minor piece, this sees the draws that the game's past brings about.
    if outcome := board.outcome():
        return MATE - 1 if outcome == "checkmate" else 0
    return _WON + _PER_RANK * (piece >> 4) - needed
