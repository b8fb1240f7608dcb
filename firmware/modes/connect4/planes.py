"""Shows the grid to the network, in planes of 42 cells, column by column.

    file version 1                      version 2
    the side to move's discs            each player's discs: two planes
    the other side's                    each player's threats: two planes
    the cells where a disc would land   one input that is 1 if the second player is to move
    7 outputs                           7 outputs for the first player, and 7 for the second

host/mcuchess/training/connect4/lookahead.py does the same in training.
"""

import micropython
from kernels.dense import ONE
from micropython import const

from modes.connect4.grid import (
    CELLS,
    COLUMNS,
    COUNT,
    LANDING,
    LINES,
    PLAYED,
    ROWS,
    THREATS,
    THROUGH,
)

Q_ONE = const(4096)  # the network's output for a Q-value of 1
_THREAT = const(2 * ONE)  # the input for a cell that would complete four
_PAIR = const(3 * ONE // 8)  # else this for each line through it with two of that side's discs


@micropython.viper
def draw(slots: ptr32, inputs: ptr16, outputs: int) -> int:
    """Fill the inputs of a network with that many outputs; return the side to move's first."""
    grid = ptr8(slots)
    count = slots[COUNT]
    relative = outputs == COLUMNS
    for index in range(4 * CELLS):
        inputs[index] = 0
    inputs[4 * CELLS] = (count & 1) * ONE
    for index in range(count):
        cell = grid[PLAYED + index]
        plane = (index ^ count if relative else index) & 1
        inputs[plane * CELLS + cell - 2 * (cell >> 3)] = ONE

    for column in range(COLUMNS):
        cell = grid[LANDING + column]
        while cell & 7 < ROWS:
            index = 2 * CELLS + cell - 2 * column
            if relative:
                inputs[index] = ONE
                break
            through = ptr8(int(slots) + THROUGH + (cell << 4))
            while through[0]:
                discs = grid[LINES + through[0]]
                if discs == 2:
                    inputs[index] += _PAIR
                if discs == 2 * 5:
                    inputs[index + CELLS] += _PAIR
                through = ptr8(int(through) + 1)
            if grid[THREATS + cell]:
                inputs[index] = _THREAT
            if grid[THREATS + 64 + cell]:
                inputs[index + CELLS] = _THREAT
            cell += 1
    return (count & 1) * (outputs - COLUMNS)
