"""The board's own puzzles, the easiest first, and which of them have been solved.

data/puzzles.bin, which `python -m tools.board_puzzles` writes, is `MCUP`, a byte for the version,
and 38 bytes for each puzzle:

    rating, plus 32768 if Black solves:2 | the occupied squares, a byte for each rank from a1:8
    their pieces, as places in `_PIECES`, 4 bits each and the high ones first:16 | the solution:12

The solution is as in packing.py. No puzzle has a castling right or an en passant capture, which
the table could not show. Solved ones are known by their positions, so they outlast a new file.
"""

import os
import struct
from binascii import crc32

from base import storage
from base.errors import Refused
from micropython import const

from play import packing

_FILE = "data/puzzles.bin"
_MAGIC = b"MCUP\x01"
_SIZE = const(38)
_POSITION = const(2)
_PIECES_AT = const(10)
_SOLUTION = const(26)
_PIECES = "PNBRQKpnbrqk"
_SOLVED_VERSION = const(1)


class Puzzle:
    """Numbers start at 1."""

    def __init__(self, number: int, data: bytes) -> None:
        self.number, self._data = number, data
        self.rating = data[0] | (data[1] & 127) << 8
        self.key = struct.pack("<I", crc32(data[_POSITION:_SOLUTION]))

    def start(self) -> str:
        data, ranks, count = self._data, [], 0
        for occupied in data[_POSITION:_PIECES_AT]:
            rank = ""
            for file in range(8):
                if occupied >> file & 1:
                    rank += _PIECES[data[_PIECES_AT + count // 2] >> (0 if count & 1 else 4) & 15]
                    count += 1
                else:
                    rank += "."
            ranks.append(rank)
        pieces = "/".join(reversed(ranks))
        for gap in range(8, 0, -1):
            pieces = pieces.replace("." * gap, str(gap))
        return "%s %s - - 0 1" % (pieces, "wb"[data[1] >> 7])

    def solution(self) -> list[str]:
        return [packing.coordinate(code) for code in packing.codes(self._data[_SOLUTION:])]


def count() -> int:
    try:
        with open(storage.asset(_FILE), "rb") as file:
            if file.read(len(_MAGIC)) == _MAGIC:
                return os.stat(storage.asset(_FILE))[6] // _SIZE
    except OSError:
        pass
    raise Refused("storage", "the puzzles are missing or damaged; flash the board again")


def read(first: int, most: int = 1) -> list[Puzzle]:
    """Those from that number on, as far as there are any."""
    with open(storage.asset(_FILE), "rb") as file:
        file.seek(len(_MAGIC) + _SIZE * (first - 1))
        found = [file.read(_SIZE) for _ in range(most)]
    return [Puzzle(first + at, data) for at, data in enumerate(found) if len(data) == _SIZE]


def progress() -> tuple[int, bytes]:
    """The rating of the last puzzle that was solved, and the keys of all that were."""
    record = storage.load("puzzles")
    if record and record[0] == _SOLVED_VERSION and isinstance(record[1], int):
        return record[1], record[2]
    return 0, b""


def note_solved(puzzle: Puzzle) -> None:
    """Raises OSError."""
    keys = progress()[1]
    keys += b"" if puzzle.key in keys else puzzle.key
    storage.save("puzzles", _SOLVED_VERSION, puzzle.rating, keys)
