"""How deep a move is searched: which checks are extended, and how far late moves are reduced."""

import micropython
from chess0x88 import ADDED, BOARD, CHECKER, FRAME_SIZE, HISTORY, aims_at, move_from, move_to
from micropython import const

from kernels.exchange import gains
from kernels.history import HIGHEST_COUNT
from kernels.node import (
    CUTTING,
    DEPTH,
    FOE_KING,
    FULL_DEPTH,
    IMPROVING,
    LEARNING,
    LOGS,
    LOGS_SIZE,
    PRINCIPAL,
    SELECTIVE,
    STAGE,
    TRIED,
    TRY_CAPTURES,
    TRY_QUIETS,
)
from kernels.sequels import NEUTRAL, merit, sequels_of

# In 512ths of a ply: the base, and what is taken off it for which moves.
_PLY_BITS = const(9)
_REDUCTION_BASE = const(900)
_FOR_THE_PRINCIPAL = const(450)
_FOR_IMPROVING = const(256)
_FOR_A_KILLER = const(512)  # or an answer to check
_FOR_A_CHECK = const(1600)
_FOR_A_SEQUEL = const(6)  # for each step of its merit
_MORE_IF_CUTTING = const(512)


@micropython.viper
def is_sound(state: ptr32, node: ptr16, move: int) -> bool:
    """Whether the move, not yet made, is worth a deeper look should it give check."""
    if not node[DEPTH] or not state[SELECTIVE]:
        return False
    piece = ptr8(int(state) + BOARD)[int(move_from(move))]
    if not aims_at(state, piece, int(move_to(move)), node[FOE_KING]):
        return True
    if node[STAGE] == TRY_CAPTURES:
        return True
    return int(gains(state, move, 0)) != 0


@micropython.viper
def reduction(state: ptr32, node: ptr16, table: ptr16) -> int:
    """The plies to take off the move just made, which TRIED already counts; perhaps below zero."""
    if node[STAGE] <= TRY_CAPTURES:
        return 0
    child = ptr16(int(node) + FRAME_SIZE)
    logs = ptr8(int(state) + LOGS)
    tried = node[TRIED] if node[TRIED] < LOGS_SIZE else LOGS_SIZE - 1
    less = _REDUCTION_BASE + logs[node[FULL_DEPTH] + 1] * logs[tried]
    less += node[CUTTING] * _MORE_IF_CUTTING
    less -= node[PRINCIPAL] * _FOR_THE_PRINCIPAL + node[IMPROVING] * _FOR_IMPROVING
    less -= (ptr16(int(state) + HISTORY)[child[ADDED]] - (HIGHEST_COUNT >> 1)) >> 3
    if state[LEARNING]:
        cells = ptr8(int(sequels_of(state, node, table)))
        less -= (int(merit(cells, child[ADDED])) - NEUTRAL) * _FOR_A_SEQUEL
    if node[STAGE] < TRY_QUIETS or node[CHECKER]:
        less -= _FOR_A_KILLER
    if child[CHECKER]:
        less -= _FOR_A_CHECK
    return less >> _PLY_BITS
