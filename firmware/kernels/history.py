"""The history heuristic: updates quiet history, killer moves and continuation history."""

import micropython
from chess0x88 import ADDED, BOARD, HISTORY, MOVE, MOVES, SPECIAL, feature, move_from, move_to
from micropython import const

from kernels.continuation import NEUTRAL, continuation_history, history_score
from kernels.node import (
    BAD_CAPTURES_END,
    CURSOR,
    DEPTH,
    HAS_HISTORIES,
    KILLER,
    MAX_BONUS_DEPTH,
    STAGE,
    STAGE_QUIETS,
)

MAX_HISTORY = const(0x3FFF)
_GRAVITY_SHIFT = const(7)  # the less, the sooner a history score forgets


@micropython.viper
def _add_bonus(state: ptr32, added: int, bonus: int):  # type: ignore[no-untyped-def]
    history = ptr16(int(state) + HISTORY)
    history[added] += (MAX_HISTORY - history[added]) * bonus >> _GRAVITY_SHIFT


@micropython.viper
def _update_continuation(state: ptr32, continuation: ptr8, added: int, limit: int, bonus: int):  # type: ignore[no-untyped-def]
    if state[HAS_HISTORIES]:
        continuation[added] += (limit - int(history_score(continuation, added))) * bonus + (
            1 << _GRAVITY_SHIFT - 1
        ) >> _GRAVITY_SHIFT


@micropython.viper
def update_quiet_histories(state: ptr32, node: ptr16, child: ptr16, tt: ptr16):  # type: ignore[no-untyped-def]
    """The quiet move that led to `child` cut off: a bonus for it, a malus for those before it."""
    if not child[SPECIAL]:  # castling is never a killer
        move = child[MOVE]
        if move != node[KILLER]:
            node[KILLER + 1] = node[KILLER]
            node[KILLER] = move
    depth = node[DEPTH]
    bonus = depth * (depth + 1) if depth < MAX_BONUS_DEPTH else MAX_BONUS_DEPTH * MAX_BONUS_DEPTH
    _add_bonus(state, child[ADDED], bonus)
    continuation = ptr8(int(continuation_history(state, node, tt)))
    _update_continuation(state, continuation, child[ADDED], 2 * NEUTRAL - 1, bonus)
    if node[STAGE] == STAGE_QUIETS:
        board = ptr8(int(state) + BOARD)
        history = ptr16(int(state) + HISTORY)
        for index in range(node[BAD_CAPTURES_END], node[CURSOR] - 1):
            move = ptr32(int(state) + MOVES)[index]
            piece = board[int(move_from(move))]
            added = int(feature(piece, int(move_to(move))))
            history[added] -= history[added] * bonus >> _GRAVITY_SHIFT
            _update_continuation(state, continuation, added, 0, bonus)


@micropython.viper
def fail_low_bonus(state: ptr32, node: ptr16):  # type: ignore[no-untyped-def]
    """The node has failed low: a bonus for the quiet move that led here."""
    _add_bonus(
        state, node[ADDED], (node[DEPTH] if node[DEPTH] < MAX_BONUS_DEPTH else MAX_BONUS_DEPTH) << 1
    )
