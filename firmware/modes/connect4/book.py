"""Connect Four's opening table, read from flash by bisection. `mcuchess train connect4-book`
makes it. It holds whole positions that are won for the side to move, each with a winning column.

A position's key is a number in base 3: a 1, then the columns in the order 4 3 5 2 6 1 7, each from
the bottom, with 1 for the first player's disc, 2 for the other's, and 0 before the next column. Of
two mirror images the smaller key is kept. An entry is key * 7 + column, from 0.

The file is "MCU4", a version and the count of blocks (uint16 each, little-endian), then the
entries in order, in blocks of 256 bytes. A block holds the step to each entry from the one before,
or from 0 for its first, in LEB128. Zeros fill it up to the CRC-32 of those 252 bytes.
"""

import struct
from binascii import crc32

from base import storage
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_START = b"MCU4\1\0"
_HEADER_BYTES = const(8)
_BLOCK_BYTES = const(256)


def winning_column(cells: bytearray) -> int | None:
    """For the grid with those cells filled in turn. A missing or damaged table has no moves."""
    key, mirrored = _key(cells, b"\3\2\4\1\5\0\6"), _key(cells, b"\3\4\2\5\1\6\0")
    wanted = min(key, mirrored)
    try:
        with open(storage.asset("data/connect4.bin"), "rb") as file:
            header = file.read(_HEADER_BYTES)
            low, high = 0, header[6] | header[7] << 8 if header[:-2] == _START else 0
            while low < high:
                middle = (low + high) // 2
                file.seek(_HEADER_BYTES + middle * _BLOCK_BYTES)
                block = file.read(_BLOCK_BYTES)
                if struct.pack("<I", crc32(block[:-4])) != block[-4:]:
                    break
                if next(_entries(block)) // 7 > wanted:
                    high = middle
                else:
                    low, last = middle + 1, block
            else:
                for entry in _entries(last) if low else ():
                    if entry // 7 == wanted:
                        return entry % 7 if key == wanted else 6 - entry % 7
    except OSError:
        pass
    return None


def _key(cells: bytearray, columns: bytes) -> int:
    key = 1
    for column in columns:
        for index, cell in enumerate(cells):
            if cell >> 3 == column:
                key = key * 3 + 1 + (index & 1)
        key *= 3
    return key // 3


def _entries(block: bytes) -> "Iterator[int]":
    entry = shift = 0
    for byte in block[:-4]:
        entry += (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield entry
            shift = 0
