"""The KRK endgame tablebases: perfect play of king and rook against king, read from flash.

A table holds a byte for each position in which the lone king is to move: the moves that the rook's
side then needs to force its goal, or NO_WIN. The goal of MATE_TABLE is mate; that of STEER_TABLE is
a position that Torres's rules win. rook.bin has both:

    "KRK", version 2
    the offset of each block, 16 bits, little-endian
    the blocks: zlib streams of 4,096 entries, [king's rank][rook][king's file]

Squares count a1, b1 ... h8. A block is for one square of the lone king, so it has all the replies
to one of his moves. The board is mirrored to put him on files a to d: the first 32 blocks steer,
for a1 ... d1, a2 ... d8. For mate he is also mirrored into the triangle a1, d1, d4, which counts
a1, b1, b2, c1 ...; when he is on its diagonal, the other king is mirrored onto or below that.
An entry that cannot arise has any value.

tools/rook_tables.py makes the file. Without pawns the colours are alike.
"""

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
_CHUNK_BYTES = const(512)  # a full heap has no long free run
NO_WIN = const(255)
STEER_TABLE = const(0)  # its first block
MATE_TABLE = const(32)


class TableFile:
    """An open file of packed blocks, for a `with` block."""

    def __init__(self, name: str, header: bytes, chunks_per_block: int) -> None:
        self._chunks_per_block = chunks_per_block
        self._path = storage.asset("data/%s.bin" % name)
        self._block = -1  # the last one read; most moves share one
        self._chunks: list[bytes] = []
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
        block, chunk = divmod(number, self._chunks_per_block)
        if block != self._block:
            self._read(block)
        return self._chunks[chunk][index]

    def _read(self, block: int) -> None:
        file, chunks = self._file, self._chunks
        self._block = -1
        chunks.clear()
        try:
            file.seek(_HEADER_BYTES + 2 * block)
            file.seek(int.from_bytes(file.read(2), "little"))
            stream = deflate.DeflateIO(file, deflate.ZLIB)
            for _ in range(self._chunks_per_block):
                chunks.append(stream.read(_CHUNK_BYTES))
            # Asking for a byte too many reaches the stream's end, where its checksum is tested.
            if len(chunks[-1]) != _CHUNK_BYTES or stream.read(1):
                raise EOFError
        except (OSError, EOFError):
            raise self._damaged()
        self._block = block

    def _damaged(self) -> Refused:
        return Refused("storage", "%s is missing or damaged; flash the firmware again" % self._path)


class Table(TableFile):
    """One of the rook's tables."""

    def __init__(self, which: int) -> None:
        super().__init__("rook", b"KRK\x02", 8)
        self._which = which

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
        for_mate = self._which == MATE_TABLE
        mirror = (0x07 if lone & 4 else 0) | (0x70 if for_mate and lone & 0x40 else 0)
        king, rook, lone = king ^ mirror, rook ^ mirror, lone ^ mirror
        if for_mate:
            if ((lone >> 4) - (lone & 7) or (king >> 4) - (king & 7)) > 0:
                king, rook, lone = _transposed(king), _transposed(rook), _transposed(lone)
            block = MATE_TABLE + (lone & 7) * ((lone & 7) + 1) // 2 + (lone >> 4)
        else:
            block = lone >> 2 | lone & 3
        return self.entry(block << 3 | king >> 4, (rook + (rook & 7)) << 2 | king & 7)


def _transposed(square: int) -> int:
    return square >> 4 | (square & 7) << 4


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
    with Table(MATE_TABLE) as table:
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
