"""The opening book, read from flash. `mcuchess train book` makes it. Numbers are little-endian.

    "MCUB", version 2:2 | gap_bits:1 | the count of different moves:2
    those moves, the commonest first:2 each
    for each bucket, and for the last one's end, its offset in bits:3 each
    the buckets, high bits first

A position's key has 30 bits, of which all but the low gap_bits + 6 choose its bucket. A bucket has
its positions in order of key. Each is a run of Rice codes, here with their parameters:

    its key, less that of the one before or the bucket's lowest (gap_bits) | its moves, less one (0)
    for each move: its place in the list, less that of the one before (5)
                   its weight (8), unless it is the only move

Version 1 has the count of entries:4 after its version, then in order of key: key:4, move:2 and
weight:2.
"""

import struct

from base import storage
from micropython import const

from engine.prng import random_below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from rules.board import Board

_KEY_BITS = const(30)
_BUCKET_BITS = const(6)
_MOVES_AT = const(9)
_PLACE_BITS = const(5)
_WEIGHT_BITS = const(8)
_SOLE_WEIGHT = const(1000)
_LONGEST_BUCKET = const(16384)  # bits; eight times the usual
_FIRST_ENTRIES_AT = const(10)
_FIRST_ENTRY_BYTES = const(8)


def _number(file: BinaryIO, length: int) -> int:
    return int.from_bytes(file.read(length), "little")


def _look_up(file: BinaryIO, key: int) -> list[tuple[int, int]]:
    gap_bits, count = _number(file, 1), _number(file, 2)
    shift, index_at = gap_bits + _BUCKET_BITS, _MOVES_AT + 2 * count
    buckets_at = index_at + 3 * ((1 << _KEY_BITS - shift) + 1)
    file.seek(index_at + 3 * (key >> shift))
    at, end = _number(file, 3), _number(file, 3)
    if not 0 < end - at < _LONGEST_BUCKET:
        return []
    file.seek(buckets_at + (at >> 3))
    data = file.read((end + 7 >> 3) - (at >> 3))
    at, end = at & 7, end - (at & ~7)

    def rice(bits: int) -> int:
        """Ones count the high part; then come a zero, and the low bits."""
        nonlocal at
        first = at
        while data[at >> 3] << (at & 7) & 0x80:
            at += 1
        high, first = at - first, at
        at += bits + 1
        low = data[first >> 3] & 0x7F >> (first & 7)
        while first | 7 < at - 1:
            first += 8
            low = low << 8 | data[first >> 3]
        return high << bits | low >> (-at & 7)

    reached = key >> shift << shift
    found: list[tuple[int, int]] = []
    while at < end and not found:
        reached += rice(gap_bits)
        if reached > key:
            break
        others, place = rice(0), 0
        for _ in range(others + 1):
            place += rice(_PLACE_BITS)
            weight = rice(_WEIGHT_BITS) if others else _SOLE_WEIGHT
            if reached == key:
                file.seek(_MOVES_AT + 2 * place)
                found.append((_number(file, 2), weight))
    return sorted(found)


def _bisect(file: BinaryIO, key: int) -> list[tuple[int, int]]:
    """In a book of version 1."""
    count = _number(file, 4)
    low, high, found = 0, count, []
    while low < high:
        middle = (low + high) // 2
        file.seek(_FIRST_ENTRIES_AT + middle * _FIRST_ENTRY_BYTES)
        if _number(file, 4) < key:
            low = middle + 1
        else:
            high = middle
    file.seek(_FIRST_ENTRIES_AT + low * _FIRST_ENTRY_BYTES)
    for _ in range(low, count):
        stored, move, weight = struct.unpack("<IHH", file.read(_FIRST_ENTRY_BYTES))
        if stored != key:
            break
        found.append((move, weight))
    return found


def moves(board: "Board") -> list[tuple[int, int]]:
    """(move, weight) for the position. A book that is missing or damaged just has no moves."""
    try:
        with open(storage.asset("data/book.bin"), "rb") as file:
            version = _number(file, 2) if file.read(4) == b"MCUB" else 0
            if version not in (1, 2):
                return []
            found = (_bisect if version == 1 else _look_up)(file, board.key())
    except (OSError, ValueError, IndexError, OverflowError):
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
