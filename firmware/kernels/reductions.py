"""Late-move reductions (LMR), and which checks get the check extension."""

import micropython
from chess0x88 import ADDED, BOARD, CHECKER, FRAME_SIZE, HISTORY, move_from, move_to, pseudo_attacks
from micropython import const

from kernels.continuation import NEUTRAL, continuation_history, history_score
from kernels.history import MAX_HISTORY
from kernels.node import (
    CUT_NODE,
    DEPTH,
    ENEMY_KING,
    HAS_HISTORIES,
    IMPROVING,
    LOGS,
    LOGS_SIZE,
    MOVE_COUNT,
    NEW_DEPTH,
    PV_NODE,
    SELECTIVE,
    STAGE,
    STAGE_GOOD_CAPTURES,
    STAGE_QUIETS,
)
from kernels.see import see_ge

# In 512ths of a ply: the base, and what is taken off it for which moves.
_PLY_BITS = const(9)
_LMR_BASE = const(900)
_LMR_PV_NODE = const(450)
_LMR_IMPROVING = const(256)
_LMR_KILLER = const(512)  # or a check evasion
_LMR_CHECK = const(1600)
_LMR_CONTINUATION = const(6)  # for each point of continuation history
_LMR_CUT_NODE = const(512)  # this one is added


@micropython.viper
def extends_if_check(state: ptr32, node: ptr16, move: int) -> bool:
    """Whether the move, not yet made, earns the check extension should it give check."""
    if not node[DEPTH] or not state[SELECTIVE]:
        return False
    piece = ptr8(int(state) + BOARD)[int(move_from(move))]
    if not pseudo_attacks(state, piece, int(move_to(move)), node[ENEMY_KING]):  # likely
        return True
    if node[STAGE] == STAGE_GOOD_CAPTURES:
        return True
    return int(see_ge(state, move, 0)) != 0


@micropython.viper
def late_move_reduction(state: ptr32, node: ptr16, tt: ptr16) -> int:
    """The plies to take off the move just made, which MOVE_COUNT includes; perhaps below zero."""
    if node[STAGE] <= STAGE_GOOD_CAPTURES:
        return 0
    child = ptr16(int(node) + FRAME_SIZE)
    logs = ptr8(int(state) + LOGS)
    tried = node[MOVE_COUNT] if node[MOVE_COUNT] < LOGS_SIZE else LOGS_SIZE - 1
    reduction = _LMR_BASE + logs[node[NEW_DEPTH] + 1] * logs[tried]
    reduction += node[CUT_NODE] * _LMR_CUT_NODE
    reduction -= node[PV_NODE] * _LMR_PV_NODE + node[IMPROVING] * _LMR_IMPROVING
    reduction -= (ptr16(int(state) + HISTORY)[child[ADDED]] - (MAX_HISTORY >> 1)) >> 3
    if state[HAS_HISTORIES]:
        continuation = ptr8(int(continuation_history(state, node, tt)))
        reduction -= (int(history_score(continuation, child[ADDED])) - NEUTRAL) * _LMR_CONTINUATION
    if node[STAGE] < STAGE_QUIETS or node[CHECKER]:
        reduction -= _LMR_KILLER
    if child[CHECKER]:
        reduction -= _LMR_CHECK
    return reduction >> _PLY_BITS
