"""The KRK endgame tablebases: perfect play of king and rook against king, read from flash.

A table holds a byte for each position in which the lone king is to move: the moves that the rook's
side then needs to force its goal, or NO_WIN. The goal of rook-mate.bin is mate; that of
rook-steer.bin is a position that Torres's rules win.

    "KRK", version 1
    for each [king][lone king's rank]: the offset of its block, 16 bits, little-endian
    the blocks: zlib streams of 512 entries, [lone king's file][rook]

Squares count a1, b1 ... h8. The board is mirrored to put the rook's king on files a to d, so that
king counts a1 ... d1, a2 ...; the mate table is also mirrored to put it on ranks 1 to 4.

tools/rook_tables.py makes both. Without pawns the colours are alike.
"""

import io

import deflate
from base import storage
from base.errors import Refused
from chess0x88 import ROOK, move_from, move_to
from kernels.node import MATE
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Self

    from rules.board import Board

_HEADER_BYTES = const(4)
_CHUNK_BYTES = const(512)  # a full heap has no long free run; no packed block is longer either
NO_WIN = const(255)


class TableFile:
    """An open file of packed blocks, for a `with` block."""

    def __init__(self, name: str, header: bytes, chunks_per_block: int) -> None:
        self._chunks_per_block = chunks_per_block
        self._path = storage.asset("data/%s.bin" % name)
        self._number, self._chunk = -1, b""  # the last chunk read; most moves share one
        try:
            self._file = open(self._path, "rb")
        except OSError:
            raise self._damaged()
        if self._file.read(_HEADER_BYTES) != header:
            self._file.close()
            raise self._damaged()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def entry(self, number: int, index: int) -> int:
        """From that chunk, counted through the whole file."""
        if number != self._number:
            self._number, self._chunk = number, self._read_chunk(number)
        return self._chunk[index]

    def _read_chunk(self, number: int) -> bytes:
        file, count = self._file, self._chunks_per_block
        wanted, length = b"", 0
        try:
            file.seek(_HEADER_BYTES + 2 * (number // count))
            file.seek(int.from_bytes(file.read(2), "little"))
            packed = io.BytesIO(file.read(_CHUNK_BYTES))  # deflate would read the file bytewise
            stream = deflate.DeflateIO(packed, deflate.ZLIB)
            for place in range(count):
                chunk = stream.read(_CHUNK_BYTES)
                length += len(chunk)
                if place == number % count:
                    wanted = chunk
            # Asking for a byte too many reaches the stream's end, where its checksum is tested.
            length += len(stream.read(1))
        except (OSError, EOFError):
            raise self._damaged()
        if length != count * _CHUNK_BYTES:
            raise self._damaged()
        return wanted

    def _damaged(self) -> Refused:
        return Refused("storage", "%s is missing or damaged; flash the firmware again" % self._path)


class Table(TableFile):
    """One of the rook's tables."""

    def __init__(self, name: str, king_ranks: int) -> None:
        super().__init__("rook-" + name, b"KRK\x01", 1)
        self._king_ranks = king_ranks

    def after(self, move: int, king: int, rook: int, lone: int) -> int:
        """The entry for the position that a move of king or rook leads to; squares are 0x88."""
        origin, target = move_from(move), move_to(move)
        if origin == rook:
            rook = target
        else:
            king = target
            if abs(target - origin) == 2 or target == rook:  # castling
                from rules import castling

                king, rook = castling.landings(origin, target)
        mirror = (0x07 if king & 4 else 0) | (0x70 if king >> 4 >= self._king_ranks else 0)
        king, rook, lone = king ^ mirror, rook ^ mirror, lone ^ mirror
        number = (king >> 2 | king & 3) << 3 | lone >> 4
        return self.entry(number, (lone & 7) << 6 | (rook + (rook & 7)) >> 1)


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


def score(mate: int) -> int:
    """A `mate` of `rank` as the search would score it."""
    return mate and (MATE + 1 - 2 * mate if mate > 0 else -MATE - 2 * mate)


def _attacks(board: Board, table: Table) -> Generator[int, None, list[tuple[int, int]]]:
    king, rook, lone = squares(board)
    ranked = []
    for move in board.legal_moves():
        left = table.after(move, king, rook, lone)
        ranked.append((0 if left == NO_WIN else left + 1, move))
        yield 0
    return sorted(ranked, key=lambda entry: (not entry[0], entry))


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
