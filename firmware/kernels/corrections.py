"""Correction history: learns the static evaluation's error from search results, and removes it.

Two tables follow the transposition table's entries: one by the pawn structure, one by the last move
and its victim. An entry is a signed halfword, which each error pulls towards one of its limits.
"""

import micropython
from chess0x88 import ADDED, BOARD, CAPTURED, CHECKER, PAWN_KEY, SIDE, move_to
from micropython import const

from kernels.node import (
    BEST_MOVE,
    BEST_SCORE,
    BETA,
    CORRECTION_INDEX,
    DEPTH,
    HAS_HISTORIES,
    MAX_BONUS_DEPTH,
    STATIC_EVAL,
    TT_BUCKETS,
)
from kernels.transposition import BUCKET_BYTES

_TABLE_ENTRIES = const(512)
CORRECTIONS_BYTES = const(2 * 2 * _TABLE_ENTRIES)
_LIMIT_BITS = const(12)  # the limits are at plus and minus 1 << _LIMIT_BITS
_SIGN = const(0x8000)
_PAWN_WEIGHT = const(2)  # the tables' weights, in 256ths
_MOVE_WEIGHT = const(3)
_MAX_ERROR = const(64)  # centipawns; a larger difference counts for no more
_PER_PLY = const(3)  # a ply of depth weighs this many times what quiescence does


@micropython.viper
def _signed(entry: int) -> int:
    return (entry ^ _SIGN) - _SIGN


@micropython.viper
def _pawn_index(state: ptr32, node: ptr16) -> int:
    return (node[PAWN_KEY] ^ state[SIDE]) & _TABLE_ENTRIES - 1


@micropython.viper
def correction(state: ptr32, node: ptr16, tt: ptr16) -> int:
    """What to add to the node's static evaluation. Notes CORRECTION_INDEX for `update`."""
    if node[CHECKER] or not state[HAS_HISTORIES]:  # unlikely
        node[CORRECTION_INDEX] = 0
        return 0
    entries = ptr16(int(tt) + state[TT_BUCKETS] * BUCKET_BYTES)
    pawns = int(_pawn_index(state, node))
    move = node[ADDED] * 3 + (node[CAPTURED] >> 7) & _TABLE_ENTRIES - 1 | _TABLE_ENTRIES
    node[CORRECTION_INDEX] = move
    return (
        int(_signed(entries[pawns])) * _PAWN_WEIGHT + int(_signed(entries[move])) * _MOVE_WEIGHT
        >> 8
    )


@micropython.viper
def _should_update(state: ptr32, node: ptr16, error: int) -> bool:
    """A bound counts only if it lies beyond the static evaluation.

    A capture counts only in quiescence, where it shows what the last move tends to leave hanging.
    """
    if not node[BEST_MOVE]:
        return node[DEPTH] != 0 and node[BEST_SCORE] < node[BETA] and error <= 0
    if node[DEPTH] and ptr8(int(state) + BOARD)[int(move_to(node[BEST_MOVE]))]:
        return False
    return error >= 0 or node[BEST_SCORE] < node[BETA]


@micropython.viper
def _apply_bonus(entries: ptr16, index: int, limit: int, bonus: int):  # type: ignore[no-untyped-def]
    entries[index] += (limit - int(_signed(entries[index]))) * bonus >> _LIMIT_BITS + 1


@micropython.viper
def update(state: ptr32, node: ptr16, tt: ptr16):  # type: ignore[no-untyped-def]
    """Learn from the result of a node that was searched."""
    error = node[BEST_SCORE] - node[STATIC_EVAL]
    if not node[CORRECTION_INDEX] or not _should_update(state, node, error):
        return
    limit = 1 << _LIMIT_BITS
    if error < 0:
        limit = -(1 << _LIMIT_BITS)
        error = 0 - error
    bonus = error if error < _MAX_ERROR else _MAX_ERROR
    if node[DEPTH]:
        bonus *= _PER_PLY * (node[DEPTH] if node[DEPTH] < MAX_BONUS_DEPTH else MAX_BONUS_DEPTH)
    entries = ptr16(int(tt) + state[TT_BUCKETS] * BUCKET_BYTES)
    _apply_bonus(entries, int(_pawn_index(state, node)), limit, bonus)
    _apply_bonus(entries, node[CORRECTION_INDEX], limit, bonus)
