"""The opening book, read from flash by bisection. `mcuchess train book` makes it.

The file is "MCUB", a version and the count of entries (uint16 and uint32), then the entries in
order of key: the position's key (uint32), a move and its weight (uint16 each), little-endian.
"""

import struct

from base import storage

from engine.prng import random_below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board

VERSION = 1
_HEADER = "<4sHI"
_HEADER_BYTES = 10
_ENTRY = "<IHH"
_ENTRY_BYTES = 8


def moves(board: "Board") -> list[tuple[int, int]]:
    """(move, weight) for the position. A book that is missing or damaged just has no moves."""
    key, found = board.key(), []
    try:
        with open(storage.asset("data/book.bin"), "rb") as file:
            magic, version, count = struct.unpack(_HEADER, file.read(_HEADER_BYTES))
            if magic != b"MCUB" or version != VERSION:
                return []
            low, high = 0, count
            while low < high:
                middle = (low + high) // 2
                file.seek(_HEADER_BYTES + middle * _ENTRY_BYTES)
                if struct.unpack(_ENTRY, file.read(_ENTRY_BYTES))[0] < key:
                    low = middle + 1
                else:
                    high = middle
            file.seek(_HEADER_BYTES + low * _ENTRY_BYTES)
            for _ in range(low, count):
                entry = struct.unpack(_ENTRY, file.read(_ENTRY_BYTES))
                if entry[0] != key:
                    break
                found.append((entry[1], entry[2]))
    except (OSError, ValueError):
        return []
    legal = board.legal_moves()
    return [entry for entry in found if entry[0] in legal]


def choose(board: "Board", seed: int) -> int:
    """A book move, drawn by weight, or 0."""
    candidates = moves(board)
    ticket = random_below(seed, board.key(), sum(weight for _, weight in candidates))
    for move, weight in candidates:
        ticket -= weight
        if ticket < 0:
            return move
    return 0
