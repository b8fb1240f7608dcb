"""Moves in 12 bits each, which can be read back in any mode and without a board.

A code is  from:6 | to:6,  with a1 as 0 and h8 as 63. No move ends where it began, so 65 times 1 to
4 says that the next one promotes, to a queen, rook, bishop or knight, and 0 is padding. A move of
Connect Four is its column. Two codes fill three bytes, the high bits first.
"""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_PROMOTIONS = " qrbn"
_NO_MOVE = const(65)


def pack(moves: Iterable[str]) -> bytearray:
    """From their coordinates."""
    packed, half = bytearray(), False
    for move in moves:
        codes = [_square(move) << 6 | _square(move[2:]) if move[1:] else int(move)]
        if move[4:]:
            codes.insert(0, _NO_MOVE * _PROMOTIONS.index(move[4]))
        for code in codes:
            if half:
                packed[-1] |= code >> 8
            packed.append(code & 255 if half else code >> 4)
            if not half:
                packed.append(code << 4 & 255)
            half = not half
    return packed


def codes(packed: bytes) -> Iterator[int]:
    """One for each move, with any promotion above its 12 bits."""
    promotion = 0
    for index in range(2 * len(packed) // 3):
        at = 3 * index >> 1
        code = (packed[at] << 8 | packed[at + 1]) >> (0 if index & 1 else 4) & 0xFFF
        if code % _NO_MOVE:
            yield promotion << 12 | code
        promotion = 0 if code % _NO_MOVE else code // _NO_MOVE


def coordinate(code: int, discs: bool = False) -> str:
    if discs:
        return str(code)
    return _name(code >> 6 & 63) + _name(code & 63) + _PROMOTIONS[code >> 12].strip()


def _square(name: str) -> int:
    return ord(name[0]) - ord("a") + 8 * (ord(name[1]) - ord("1"))


def _name(square: int) -> str:
    return chr(ord("a") + square % 8) + chr(ord("1") + square // 8)
