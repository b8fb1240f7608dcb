"""Connect Four positions as bitboards: bit 7 * column + row, with row 6 left empty.

The functions use only integers, so that the solver can have Numba compile them.
"""

from typing import NamedTuple

COLUMNS = 7
CELLS = 42
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)

COLUMN = 0b111111  # the first
BOTTOM = sum(1 << 7 * column for column in range(COLUMNS))
GRID = BOTTOM * COLUMN
ODD_ROWS = BOTTOM * 0b010101  # counted from 1
EVEN_ROWS = GRID ^ ODD_ROWS


def has_four(discs: int) -> bool:
    fours = 0
    for step in (1, 6, 7, 8):
        pairs = discs & discs >> step
        fours |= pairs & pairs >> 2 * step
    return fours != 0


def threats(discs: int, filled: int) -> int:
    """The empty cells where one more of these discs would make four."""
    cells = discs << 1 & discs << 2 & discs << 3
    for step in (6, 7, 8):
        before, after = discs << step, discs >> step
        cells |= before & before << step & (before << 2 * step | after)
        cells |= after & after >> step & (after >> 2 * step | before)
    return cells & (GRID ^ filled)


def mirror(bits: int) -> int:
    mirrored = 0
    for column in range(COLUMNS):
        mirrored |= (bits >> 7 * column & 127) << 7 * (6 - column)
    return mirrored


class Position(NamedTuple):
    own: int = 0  # the discs of the side to move
    filled: int = 0

    @staticmethod
    def after(moves: str) -> "Position":
        """`moves` are columns from 1, as `setup` takes them."""
        position = Position()
        for digit in moves:
            position = position.play(int(digit) - 1)
        return position

    def play(self, column: int) -> "Position":
        return Position(self.filled ^ self.own, self.filled | self.filled + (1 << 7 * column))

    def discs(self) -> int:
        return self.filled.bit_count()

    def open_columns(self) -> list[int]:
        return [column for column in CENTRE_FIRST if not self.filled >> 7 * column + 5 & 1]

    def safe_columns(self) -> list[int]:
        """The moves after which the other side cannot make four."""
        return [column for column in self.open_columns() if not self.play(column).can_make_four()]

    def is_lost(self) -> bool:
        """Whether the last disc made four."""
        return has_four(self.filled ^ self.own)

    def can_make_four(self) -> bool:
        return bool(threats(self.own, self.filled) & self.filled + BOTTOM)

    def mirrored(self) -> "Position":
        return Position(mirror(self.own), mirror(self.filled))

    def key(self) -> int:
        """The same only for this position and its mirror image."""
        return min(self.own + self.filled, mirror(self.own + self.filled))
