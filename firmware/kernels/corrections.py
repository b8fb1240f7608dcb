"""Learns how far searches end from the evaluation, and corrects it by that.

Two tables follow the hash table's entries: one by the pawns, one by the last move and its victim.
A cell is a signed halfword, which each surprise pulls a little towards one of its limits.
"""

import micropython
from chess0x88 import ADDED, BOARD, CHECKER, PAWN_KEY, SIDE, TAKEN, move_to
from micropython import const

from kernels.hashtable import PAIR_BYTES
from kernels.node import (
    BEST,
    BEST_MOVE,
    BETA,
    DEPTH,
    LEARNING,
    MOVE_CELL,
    PAIRS,
    STATIC,
    TEACHING_DEPTH,
)

_TABLE_CELLS = const(512)
CORRECTIONS_BYTES = const(2 * 2 * _TABLE_CELLS)
_CELL_BITS = const(12)  # the limits are at plus and minus 1 << _CELL_BITS
_SIGN = const(0x8000)
_BY_PAWNS = const(2)  # the tables' weights, in 256ths
_BY_MOVE = const(3)
_SURPRISE = const(64)  # centipawns; a larger difference counts for no more
_PER_PLY = const(3)  # a ply of depth teaches this many times what quiescence does


@micropython.viper
def _signed(cell: int) -> int:
    return (cell ^ _SIGN) - _SIGN


@micropython.viper
def _pawn_cell(state: ptr32, node: ptr16) -> int:
    return (node[PAWN_KEY] ^ state[SIDE]) & _TABLE_CELLS - 1


@micropython.viper
def correction(state: ptr32, node: ptr16, table: ptr16) -> int:
    """What to add to the node's evaluation. Notes the move's cell for `learn`."""
    if node[CHECKER] or not state[LEARNING]:
        node[MOVE_CELL] = 0
        return 0
    cells = ptr16(int(table) + state[PAIRS] * PAIR_BYTES)
    pawns = int(_pawn_cell(state, node))
    move = node[ADDED] * 3 + (node[TAKEN] >> 7) & _TABLE_CELLS - 1 | _TABLE_CELLS
    node[MOVE_CELL] = move
    return int(_signed(cells[pawns])) * _BY_PAWNS + int(_signed(cells[move])) * _BY_MOVE >> 8


@micropython.viper
def _teaches(state: ptr32, node: ptr16, surprise: int) -> bool:
    """A bound teaches only if it lies beyond the evaluation.

    A capture teaches only in quiescence, where it shows what the last move tends to leave hanging.
    """
    if not node[BEST_MOVE]:
        return node[DEPTH] != 0 and node[BEST] < node[BETA] and surprise <= 0
    if node[DEPTH] and ptr8(int(state) + BOARD)[int(move_to(node[BEST_MOVE]))]:
        return False
    return surprise >= 0 or node[BEST] < node[BETA]


@micropython.viper
def _pull(cells: ptr16, index: int, limit: int, force: int):  # type: ignore[no-untyped-def]
    cells[index] += (limit - int(_signed(cells[index]))) * force >> _CELL_BITS + 1


@micropython.viper
def learn(state: ptr32, node: ptr16, table: ptr16):  # type: ignore[no-untyped-def]
    """Learn from the result of a node that was searched."""
    surprise = node[BEST] - node[STATIC]
    if not node[MOVE_CELL] or not _teaches(state, node, surprise):
        return
    limit = 1 << _CELL_BITS
    if surprise < 0:
        limit = -(1 << _CELL_BITS)
        surprise = 0 - surprise
    force = surprise if surprise < _SURPRISE else _SURPRISE
    if node[DEPTH]:
        force *= _PER_PLY * (node[DEPTH] if node[DEPTH] < TEACHING_DEPTH else TEACHING_DEPTH)
    cells = ptr16(int(table) + state[PAIRS] * PAIR_BYTES)
    _pull(cells, int(_pawn_cell(state, node)), limit, force)
    _pull(cells, node[MOVE_CELL], limit, force)
