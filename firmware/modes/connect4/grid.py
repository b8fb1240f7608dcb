"""The Connect Four grid, kept as a count of discs in each of the 69 lines of four.

A cell is column * 8 + row, from 0; row 6 is above a full column. The first player is side 0.
Counting lines gives threats and a heuristic score for a few additions a move, and needs no
integer wider than 30 bits. The kernels share one buffer with search.py and solver.py.
"""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer

COLUMNS = const(7)
ROWS = const(6)
CELLS = const(42)

# Slots: the buffer's first words.
COUNT = const(0)  # discs in the grid
KEYS = const(1)  # two words that identify the position: 7 bits a column, four columns a word
# Four bitboards: side 0's odd and even rows, then side 1's. A row is a byte, and a column a bit.
# Odd and even count from 1, as in the literature, so the bottom row is odd.
BITBOARDS = const(3)
FREE_SLOT = const(7)  # the first of those that are left for searches

# Regions, as byte offsets.
BALANCES = const(64)  # by count, 16 bits: EVEN + the heuristic score for the side to move
PLAYED = const(BALANCES + 88)  # by count: the cell that was filled next
LANDING = const(PLAYED + 44)  # by column: its lowest empty cell
THREATS = const(LANDING + 8)  # by side << 6 | empty cell: fours that a disc there would make
LINES = const(THREATS + 128)  # by line: side 0's discs + 5 * side 1's
GAPS = const(LINES + 72)  # by line: the XOR of its empty cells, so at three discs the last one
GAINS = const(GAPS + 72)  # by side << 5 | what LINES holds: the worth of one more disc there
THROUGH = const(GAINS + 64)  # by cell << 4: the lines through it, numbered from 1; 0 ends them
GRID_SIZE = const(THROUGH + 56 * 16)

EVEN = const(8192)
_LINE_WORTH = (0, 1, 4, 14, 14)  # by its discs, while the other side has none in it
# When the grid fills up, odd rows fall to the first player and even rows to the second.
_OWN_ROW_THREAT = const(24)


@micropython.viper
def drop(slots: ptr32, column: int):  # type: ignore[no-untyped-def]
    """Play the side to move's disc in a column that has room."""
    grid = ptr8(slots)
    count = slots[COUNT]
    side = count & 1
    cell = grid[LANDING + column]
    grid[LANDING + column] = cell + 1
    grid[PLAYED + count] = cell
    slots[COUNT] = count + 1
    slots[KEYS + (column >> 2)] += (2 - side) << ((column & 3) * 7 + (cell & 7))
    slots[BITBOARDS + (side << 1) + (cell & 1)] ^= 1 << (((cell & 6) << 2) + column)

    lines = ptr8(int(slots) + LINES)
    gaps = ptr8(int(slots) + GAPS)
    gains = ptr8(int(slots) + GAINS + (side << 5))
    threats = ptr8(int(slots) + THREATS + (side << 6))
    through = ptr8(int(slots) + THROUGH + (cell << 4))
    balances = ptr16(int(slots) + BALANCES)
    disc = 1 + (side << 2)
    gain = 0
    if cell & 1 != side and grid[THREATS + ((side ^ 1) << 6) + cell]:
        gain = _OWN_ROW_THREAT
    while through[0]:
        line = through[0]
        through = ptr8(int(through) + 1)
        discs = lines[line]
        gain += gains[discs]
        lines[line] = discs + disc
        gaps[line] ^= cell
        if discs == disc << 1:
            gap = gaps[line]
            if gap & 1 == side and not threats[gap]:
                gain += _OWN_ROW_THREAT
            threats[gap] += 1
    balances[count + 1] = 2 * EVEN - balances[count] - gain


@micropython.viper
def lift(slots: ptr32) -> int:
    """Take the last disc back, and return its column."""
    grid = ptr8(slots)
    count = slots[COUNT] - 1
    side = count & 1
    cell = grid[PLAYED + count]
    column = cell >> 3
    grid[LANDING + column] = cell
    slots[COUNT] = count
    slots[KEYS + (column >> 2)] -= (2 - side) << ((column & 3) * 7 + (cell & 7))
    slots[BITBOARDS + (side << 1) + (cell & 1)] ^= 1 << (((cell & 6) << 2) + column)

    lines = ptr8(int(slots) + LINES)
    gaps = ptr8(int(slots) + GAPS)
    through = ptr8(int(slots) + THROUGH + (cell << 4))
    disc = 1 + (side << 2)
    while through[0]:
        line = through[0]
        through = ptr8(int(through) + 1)
        discs = lines[line] - disc
        if discs == disc << 1:
            grid[THREATS + (side << 6) + gaps[line]] -= 1
        lines[line] = discs
        gaps[line] ^= cell
    return column


@micropython.viper
def safe_columns(slots: ptr32) -> int:
    """A bit for each move that does not lose at once: any needed block, and none under a threat."""
    grid = ptr8(slots)
    dangers = ptr8(int(slots) + THREATS + ((~slots[COUNT] & 1) << 6))
    safe = 0
    blocks = 0
    for column in range(COLUMNS):
        cell = grid[LANDING + column]
        if cell & 7 < ROWS:
            if dangers[cell]:
                blocks |= 1 << column
            if not dangers[cell + 1]:
                safe |= 1 << column
    if blocks:
        return 0 if blocks & (blocks - 1) else safe & blocks
    return safe


class Grid:
    """Columns count from 0. Nothing here checks that a move is legal."""

    def __init__(self, spare_bytes: int = 0) -> None:
        """`spare_bytes` are added to `state` for the search."""
        self._bytes = state = bytearray(GRID_SIZE + spare_bytes)
        self.state: Buffer = state  # the same, for the kernels to take as a pointer
        state[BALANCES : BALANCES + 2] = EVEN.to_bytes(2, "little")
        state[LANDING : LANDING + COLUMNS] = bytes(range(0, 8 * COLUMNS, 8))
        line = 0
        for first in range(8 * COLUMNS):
            for step in (1, 7, 8, 9):
                cells = range(first, first + 4 * step, step)
                if all(cell & 7 < ROWS and cell >> 3 < COLUMNS for cell in cells):
                    line += 1
                    for cell in cells:
                        state[GAPS + line] ^= cell
                        end = THROUGH + (cell << 4)
                        while state[end]:
                            end += 1
                        state[end] = line
        for discs in range(4):
            for side, own, other in ((0, 1, 5), (1, 5, 1)):
                gains = GAINS + (side << 5)
                state[gains + discs * other] = _LINE_WORTH[discs]
                state[gains + discs * own] = _LINE_WORTH[discs + 1] - _LINE_WORTH[discs]

    def count(self) -> int:
        return self._bytes[4 * COUNT]

    def cells(self) -> bytearray:
        """The filled cells, in the order played."""
        return self._bytes[PLAYED : PLAYED + self.count()]

    def landing(self, column: int) -> int:
        return self._bytes[LANDING + column]

    def open_columns(self) -> list[int]:
        """The columns with room, the centre first."""
        return [column for column in b"\3\2\4\1\5\0\6" if self.landing(column) & 7 < ROWS]

    def wins(self, column: int) -> bool:
        """Whether the side to move makes four by playing there."""
        return self._bytes[THREATS + ((self.count() & 1) << 6) + self.landing(column)] > 0

    def has_four(self) -> bool:
        """Whether the last disc made four."""
        last = self.count() - 1
        return last >= 0 and self._bytes[THREATS + ((last & 1) << 6) + self.cells()[last]] > 0

    def play(self, column: int) -> None:
        drop(self.state, column)

    def take_back_to(self, count: int) -> None:
        while self.count() > count:
            lift(self.state)
