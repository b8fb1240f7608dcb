"""Writes an opening book, and brings an older one up to date.

firmware/engine/book.py has the format.
"""

import itertools
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable

from mcuchess.problems import Problem

MAGIC = b"MCUB"
VERSION = 2
KEY_BITS = 30

Entry = tuple[int, int, int]  # a position's key, a move and its weight

_HEADER = struct.Struct("<4sHBH")
_BUCKET_BITS = 6  # so a bucket has up to 64 positions, on average
_OFFSET_BYTES = 3
_RANK_BITS, _WEIGHT_BITS = 5, 8
_FIRST_HEADER, _FIRST_ENTRY = struct.Struct("<4sHI"), struct.Struct("<IHH")


def _rice(number: int, bits: int) -> str:
    return "1" * (number >> bits) + f"{number % (1 << bits):0{bits + 1}b}"


def encode(entries: Iterable[Entry]) -> bytes:
    positions: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for key, move, weight in sorted(entries):
        positions[key].append((move, weight))
    uses = Counter(move for moves in positions.values() for move, _ in moves)
    ranks = {move: rank for rank, (move, _) in enumerate(uses.most_common())}
    gap_bits = KEY_BITS - max(len(positions).bit_length(), _BUCKET_BITS + 1)
    shift = gap_bits + _BUCKET_BITS

    buckets, last = [""] * (1 << KEY_BITS - shift), 0
    for key, moves in positions.items():
        code = _rice(key - max(last, key >> shift << shift), gap_bits) + _rice(len(moves) - 1, 0)
        before = 0
        for rank, weight in sorted((ranks[move], weight) for move, weight in moves):
            code += _rice(rank - before, _RANK_BITS)
            code += _rice(weight, _WEIGHT_BITS) if len(moves) > 1 else ""
            before = rank
        buckets[key >> shift] += code
        last = key

    bits = "".join(buckets)
    if len(bits) >> 8 * _OFFSET_BYTES:
        raise Problem(
            f"a book of {len(positions):,} positions would take more than 2 MB, which is its limit",
            "Make it with a higher --fewest.",
        )
    head = _HEADER.pack(MAGIC, VERSION, gap_bits, len(ranks))
    head += struct.pack(f"<{len(ranks)}H", *ranks)
    offsets = itertools.accumulate(map(len, buckets), initial=0)
    index = b"".join(offset.to_bytes(_OFFSET_BYTES, "little") for offset in offsets)
    length = (len(bits) + 7) // 8
    return head + index + int(bits.ljust(8 * length, "0"), 2).to_bytes(length)


def upgraded(book: bytes) -> bytes:
    """A whole book of version 1 in today's format, which is half as large; any other as it is."""
    count = (len(book) - _FIRST_HEADER.size) // _FIRST_ENTRY.size
    if count < 1 or not book.startswith(_FIRST_HEADER.pack(MAGIC, 1, count)):
        return book
    entries = _FIRST_ENTRY.iter_unpack(book[_FIRST_HEADER.size :][: count * _FIRST_ENTRY.size])
    playable = [entry for entry in entries if entry[0] < 1 << KEY_BITS and entry[2]]
    return encode(playable) if playable else book
