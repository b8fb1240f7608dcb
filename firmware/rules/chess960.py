"""The start positions of Chess960, and its castling rights in a FEN. Loaded only to read one."""

from base.arguments import is_integer
from base.errors import Refused
from chess0x88 import BLACK_BIT, KING, ROOK
from micropython import const

STARTS = const(960)


def start(text: str) -> str:
    """The X-FEN of the position with that number, as Scharnagl counts: 518 is the usual one."""
    if not is_integer(text, 0, STARTS - 1):
        raise Refused(
            "fen", "a start position of Chess960 has a number from 0 to %d" % (STARTS - 1)
        )
    number = int(text)
    knights = [(first, second) for first in range(4) for second in range(first + 1, 5)]
    row = ["r", "k", "r"]
    for at in knights[number // 96]:
        row.insert(at, "n")
    row.insert(number // 16 % 6, "q")
    for at in sorted([number % 4 * 2 + 1, number // 4 % 4 * 2]):
        row.insert(at, "b")
    black = "".join(row)
    return "%s/pppppppp/8/8/8/8/PPPPPPPP/%s w KQkq - 0 1" % (black, black.upper())


def read_rights(field: str, squares: bytearray) -> tuple[int, list[int]]:
    """The rights' bits, and the rook's square for each. The field is X-FEN's or Shredder-FEN's."""
    rights, rooks = 0, [0] * 4
    for letter in "" if field == "-" else field:
        name = letter.lower()
        if name not in "kqabcdefgh":
            raise _bad_files()
        side, rank = (BLACK_BIT, 0x70) if letter == name else (0, 0)
        row = list(squares[rank : rank + 8])
        king = row.index(KING | side) if KING | side in row else -1
        outside_in = {"k": range(7, king, -1), "q": range(king)}.get(name, [ord(name) - ord("a")])
        files = [file for file in outside_in if row[file] == ROOK | side]
        if king < 0 or not files:
            raise Refused(
                "fen",
                "castling right %s needs the king and that rook on rank %d"
                % (letter, 8 if side else 1),
            )
        bit = side >> 2 | (files[0] < king)
        if rights >> bit & 1:
            raise _bad_files()
        rights |= 1 << bit
        rooks[bit] = rank | files[0]
    return rights, rooks


def _bad_files() -> Refused:
    return Refused("fen", "castling must be - or name one rook at most on each side of each king")
