"""What the network is shown of a position, and what the rules alone say of its moves.

Numba compiles these loops. firmware/modes/connect4/planes.py does the same on the board.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mcuchess.training.connect4.games import COLUMNS, LINE_STEPS, ROWS, Games

Values = NDArray[np.float32]

CELLS = COLUMNS * ROWS
INPUTS = 4 * CELLS + 1
OUTPUTS = 2 * COLUMNS  # the first player's Q-values, then the second's
THREAT = 2.0  # the input for a cell that would complete four
PAIR = 0.375  # else this for each line through it with two of that side's discs and no other

_ALL = sum(0x3F << 8 * column for column in range(COLUMNS))
_BOTTOM = 0x01010101010101
_FOURS = (range(start, start + 4 * step, step) for start in range(56) for step in LINE_STEPS)
_LINES = np.array([bits for bits in _FOURS if all(_ALL >> bit & 1 for bit in bits)])
_LINE_MASKS = (1 << _LINES).sum(axis=1)


def inputs(positions: Games) -> Values:
    """Each player's discs, each player's threats, and 1 if the second player is to move."""
    values = np.zeros((len(positions.own), INPUTS), np.float32)
    _draw(positions.own.view(np.int64), positions.other.view(np.int64), values)
    return values


def settled(positions: Games) -> Values:
    """By column: 1 if it makes four, -1 if the other side then can, -inf if full, else NaN."""
    values: Values = _settled(positions.own.view(np.int64), positions.other.view(np.int64))
    return values


def successors(positions: Games, discount: float) -> tuple[Values, Games, Values]:
    """Each move's value by the rules, once the forced moves after it are played, or else NaN.

    For each NaN, in order: the position reached, and what its value is to be multiplied by.
    """
    own, other = positions.own.view(np.int64), positions.other.view(np.int64)
    values, reached, factors = _successors(own, other, discount)
    return values, Games(*reached.view(np.uint64)), factors


@njit(cache=True)
def _threats(discs: int) -> int:
    """The cells, empty or not, that would complete a four."""
    cells = 0
    for step in LINE_STEPS:
        cells |= discs << step & discs << 2 * step & (discs << 3 * step | discs >> step)
        cells |= discs >> step & discs >> 2 * step & (discs >> 3 * step | discs << step)
    return cells & _ALL


@njit(cache=True)
def _moves(own: int, other: int) -> tuple[int, int, int]:
    """The cells of the legal moves, of those that win, and of those that do not lose at once."""
    landing = (own | other) + _BOTTOM & _ALL
    dangers = _threats(other)
    blocks = landing & dangers
    safe = 0 if blocks & blocks - 1 else (blocks or landing) & ~(dangers >> 1)
    return landing, landing & _threats(own), safe


@njit(cache=True)
def _settled(owns: NDArray[np.int64], others: NDArray[np.int64]) -> Values:
    values = np.empty((len(owns), COLUMNS), np.float32)
    for index in range(len(owns)):
        landing, wins, safe = _moves(owns[index], others[index])
        for column in range(COLUMNS):
            cell = landing & 0x3F << 8 * column
            value = 1 if cell & wins else np.nan if cell & safe else -1
            values[index, column] = value if cell else -np.inf
    return values


@njit(cache=True)
def _successors(
    owns: NDArray[np.int64], others: NDArray[np.int64], discount: float
) -> tuple[Values, NDArray[np.int64], Values]:
    values = _settled(owns, others)
    reached = np.empty((2, values.size), np.int64)
    factors = np.empty(values.size, np.float32)
    count = 0
    for index, column in np.argwhere(np.isnan(values)):
        own, other, factor = owns[index], others[index], 1.0
        safe = (own | other) + _BOTTOM & 0x3F << 8 * column
        while safe and not safe & safe - 1:
            own, other, factor = other, own | safe, -discount * factor
            landing, _, safe = _moves(own, other)
        if safe:
            reached[0, count], reached[1, count], factors[count] = own, other, factor
            count += 1
        else:
            values[index, column] = -factor if landing else 0
    return values, reached[:, :count].copy(), factors[:count]


@njit(cache=True)
def _draw(owns: NDArray[np.int64], others: NDArray[np.int64], values: Values) -> None:
    for index in range(len(owns)):
        row, filled = values[index], owns[index] | others[index]
        mover = filled
        for shift in (32, 16, 8, 4, 2, 1):
            mover ^= mover >> shift
        row[-1] = mover = mover & 1
        for side in range(2):
            discs = owns[index] if side == mover else others[index]
            threats = _threats(discs) & ~filled
            plane = (2 + side) * CELLS
            for cell in range(CELLS):
                bit = cell + 2 * (cell // ROWS)
                row[side * CELLS + cell] = discs >> bit & 1
                row[plane + cell] = THREAT * (threats >> bit & 1)
            for line in range(len(_LINES)):
                held = filled & _LINE_MASKS[line]
                if held & held - 1 and not held & ~discs:
                    for bit in _LINES[line]:
                        row[plane + bit - 2 * (bit >> 3)] += PAIR * (~(filled | threats) >> bit & 1)
