"""Perfect play of king and rook against king, from tables that stay in flash.

A table holds four bits for each position in which the lone king is to move:

    "KRK", version 1, then entry [king][rook][lone king], the even entry in the low bits

Squares count a1, b1 ... h8. The board is mirrored to put the rook's king on files a to d, so that
king counts a1 ... d1, a2 ...; the mate table is also mirrored to put it on ranks 1 to 4.

    rook-mate.bin    moves until mate, 1 to 15; 0 for mate, a draw or 16, which the board can tell
    rook-steer.bin   1 + White's moves until Torres's rules apply; 0 for too many, or never

tools/rook_tables.py makes both. Without pawns the colours are alike.
"""

import storage
from chess0x88 import ROOK, move_from, move_to
from errors import Refused
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from chess0x88 import Board

_HEADER = b"KRK\x01"
_BYTES_PER_KING_RANK = const(4 * 64 * 32)
_LONGEST_DEFENCE = const(16)


class Table:
    """An open table, for a `with` block."""

    def __init__(self, name: str, king_ranks: int) -> None:
        self._king_ranks = king_ranks
        path = storage.asset("data/rook-%s.bin" % name)
        damaged = Refused("storage", "%s is missing or damaged; flash the firmware again" % path)
        try:
            self._file = file = open(path, "rb")
        except OSError:
            raise damaged
        size = len(_HEADER) + king_ranks * _BYTES_PER_KING_RANK
        if file.read(len(_HEADER)) != _HEADER or file.seek(0, 2) != size:
            file.close()
            raise damaged

    def __enter__(self) -> "Table":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def after(self, move: int, king: int, rook: int, lone: int) -> int:
        """The entry for the position that a move of king or rook leads to; squares are 0x88."""
        origin, target = move_from(move), move_to(move)
        if origin == rook:
            rook = target
        else:
            king = target
            if abs(target - origin) == 2:  # castling
                rook = (origin + target) // 2
        mirror = (0x07 if king & 4 else 0) | (0x70 if king >> 4 >= self._king_ranks else 0)
        king, rook, lone = king ^ mirror, rook ^ mirror, lone ^ mirror
        index = (king >> 2 | king & 3) << 12 | (rook + (rook & 7)) << 5 | (lone + (lone & 7)) >> 1
        self._file.seek(len(_HEADER) + (index >> 1))
        pair: int = self._file.read(1)[0]
        return pair >> 4 if index & 1 else pair & 15


def covers(board: Board) -> bool:
    """Whether the board holds the two kings and one rook, of either colour, and nothing else."""
    others = board.pieces(0)[1:] + board.pieces(1)[1:]
    return len(others) == 1 and board.piece_at(others[0]) & 7 == ROOK


def squares(board: Board) -> tuple[int, int, int]:
    """King, rook and lone king, when the side with the rook is to move."""
    king, rook = board.pieces(board.side())
    return king, rook, board.king(1 - board.side())


def rank(board: Board) -> Generator[int, None, list[tuple[int, int]]]:
    """A task that gives (mate, move) for every legal move, best first.

    `mate` is N when the move mates in N, -N when it is mated in N, and 0 when it draws.
    """
    with Table("mate", 4) as table:
        if len(board.pieces(board.side())) > 1:
            ranked = yield from _attacks(board, table)
        else:
            ranked = yield from _defences(board, table)
    return ranked


def _attacks(board: Board, table: Table) -> Generator[int, None, list[tuple[int, int]]]:
    king, rook, lone = squares(board)
    ranked = []
    for move in board.legal_moves():
        left = table.after(move, king, rook, lone)
        ranked.append((left + 1 if left else _look(board, move), move))
        yield 0
    return sorted(ranked, key=lambda entry: (not entry[0], entry))


def _look(board: Board, move: int) -> int:
    """`mate` for a move that the table gives 0 for."""
    board.make(move)
    replies, check = board.legal_moves(), board.in_check()
    takes_rook = any([board.piece_at(move_to(reply)) for reply in replies])
    board.unmake()
    if not replies:
        return 1 if check else 0
    return 0 if takes_rook else _LONGEST_DEFENCE + 1


def _defences(board: Board, table: Table) -> Generator[int, None, list[tuple[int, int]]]:
    ranked = []
    for move in board.legal_moves():
        board.make(move)
        try:
            mate = (yield from _attacks(board, table))[0][0] if covers(board) else 0
        finally:
            board.unmake()
        ranked.append((-mate, move))
    return sorted(ranked, key=lambda entry: (entry[0] != 0, entry))
