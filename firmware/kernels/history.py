"""What the search learns about quiet moves: history counts, killers and sequels."""

import micropython
from chess0x88 import ADDED, BOARD, HISTORY, MOVE, MOVES, RESCAN, feature, move_from, move_to
from micropython import const

from kernels.node import (
    CURSOR,
    DEPTH,
    KILLER,
    LEARNING,
    LOSING,
    STAGE,
    TEACHING_DEPTH,
    TRY_QUIETS,
)
from kernels.sequels import NEUTRAL, merit, sequels_of

HIGHEST_COUNT = const(0x3FFF)
_PACE = const(7)  # a shift: the less, the sooner a count forgets


@micropython.viper
def _favour(state: ptr32, added: int, bonus: int):  # type: ignore[no-untyped-def]
    counts = ptr16(int(state) + HISTORY)
    counts[added] += (HIGHEST_COUNT - counts[added]) * bonus >> _PACE


@micropython.viper
def _pull_sequel(state: ptr32, cells: ptr8, added: int, limit: int, bonus: int):  # type: ignore[no-untyped-def]
    if state[LEARNING]:
        cells[added] += (limit - int(merit(cells, added))) * bonus + (1 << _PACE - 1) >> _PACE


@micropython.viper
def credit_cut_off(state: ptr32, node: ptr16, child: ptr16, table: ptr16):  # type: ignore[no-untyped-def]
    """The quiet move that led to `child` cut off: favour it, and not those tried before it."""
    if not child[RESCAN]:  # castling is never remembered
        move = child[MOVE]
        if move != node[KILLER]:
            node[KILLER + 1] = node[KILLER]
            node[KILLER] = move
    depth = node[DEPTH]
    bonus = depth * (depth + 1) if depth < TEACHING_DEPTH else TEACHING_DEPTH * TEACHING_DEPTH
    _favour(state, child[ADDED], bonus)
    cells = ptr8(int(sequels_of(state, node, table)))
    _pull_sequel(state, cells, child[ADDED], 2 * NEUTRAL - 1, bonus)
    if node[STAGE] == TRY_QUIETS:
        board = ptr8(int(state) + BOARD)
        counts = ptr16(int(state) + HISTORY)
        for index in range(node[LOSING], node[CURSOR] - 1):
            move = ptr32(int(state) + MOVES)[index]
            piece = board[int(move_from(move))]
            added = int(feature(piece, int(move_to(move))))
            counts[added] -= counts[added] * bonus >> _PACE
            _pull_sequel(state, cells, added, 0, bonus)


@micropython.viper
def credit_unanswered(state: ptr32, node: ptr16):  # type: ignore[no-untyped-def]
    """No move of this node answers the quiet one that led here: favour that."""
    _favour(
        state, node[ADDED], (node[DEPTH] if node[DEPTH] < TEACHING_DEPTH else TEACHING_DEPTH) << 1
    )
