"""Allis's claimeven: what the side that has just moved can be sure of by following up.

The follower answers each move on top of it. That gives it the even rows and the mover the odd
ones. Columns whose next cell is even are answered in one another, and the mover is granted all
of those cells. If the cells that so fall to the mover hold no four, it can never make one.
"""

import micropython
from micropython import const

from modes.connect4.grid import BITBOARDS, COLUMNS, COUNT, LANDING, ROWS, THREATS

# What follows for the side to move; 0 is nothing.
CANNOT_WIN = const(1)
LOSES = const(2)

_COLUMN = const(0x010101)  # the first, in a bitboard
_ALL = const(0x7F7F7F)


@micropython.viper
def _fours(odd: int, even: int) -> int:
    """Not 0 if two bitboards hold a four: two pairs of neighbours, one after the other."""
    pairs = odd & odd >> 1
    fours = pairs & pairs >> 2
    pairs = even & even >> 1
    fours |= pairs & pairs >> 2
    # The others rise through an odd row and an even one, or an even row and the next odd one.
    above = odd >> 8
    pairs = odd & even
    fours |= pairs & pairs >> 8
    pairs = even & above
    fours |= pairs & pairs >> 8
    pairs = odd & even >> 1
    fours |= pairs & pairs >> 10
    pairs = even & above >> 1
    fours |= pairs & pairs >> 10
    pairs = odd >> 1 & even
    fours |= pairs & pairs >> 6
    pairs = even >> 1 & above
    return fours | pairs & pairs >> 6


@micropython.viper
def follow_up(slots: ptr32) -> int:
    """CANNOT_WIN, LOSES or 0, for the side to move."""
    grid = ptr8(slots)
    side = slots[COUNT] & 1
    threats = ptr8(int(slots) + THREATS + ((side ^ 1) << 6))
    empty_odd = _ALL ^ slots[BITBOARDS] ^ slots[BITBOARDS + 2]
    empty_even = _ALL ^ slots[BITBOARDS + 1] ^ slots[BITBOARDS + 3]

    # The mover's share. It gets nothing above an even threat, where the follower would win first.
    odd = empty_odd
    even = empty_even & ~empty_odd
    for column in range(COLUMNS):
        cell = grid[LANDING + column] + 1 | 1
        while cell < (column << 3) + ROWS - 1:
            if threats[cell]:
                odd &= ~(0x010100 << (((cell & 6) << 2) + column))
            cell += 2

    # The second player can follow up until the grid is full.
    if not side:
        if int(_fours(slots[BITBOARDS] | odd, slots[BITBOARDS + 1] | even)):
            return 0
        if int(_fours(slots[BITBOARDS + 2], slots[BITBOARDS + 3] | empty_even ^ even)):
            return LOSES
        return CANNOT_WIN

    # The first player needs an odd threat. In that column it leaves the even rows to the mover,
    # who must at last play under the threat. An odd cell that is next there is granted too.
    for column in range(COLUMNS):
        landing = grid[LANDING + column]
        cell = landing + 2 & ~1
        while cell < (column << 3) + ROWS:
            if threats[cell]:
                whole = _COLUMN << column
                here_odd = (~landing & 1) << (((landing & 6) << 2) + column)
                here_even = empty_even & whole & (1 << ((cell & 6) << 2)) - 1
                if not int(
                    _fours(
                        slots[BITBOARDS + 2] | odd & ~whole | here_odd,
                        slots[BITBOARDS + 3] | even | here_even,
                    )
                ):
                    return LOSES
                break
            cell += 2
    return 0
