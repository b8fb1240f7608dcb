"""What a selective search leaves out on a guess. `make measure-tune` tries other margins."""

import micropython
from chess0x88 import (
    ADDED,
    BOARD,
    CHECKER,
    IN_LIST,
    KIND,
    KING,
    LISTS,
    MOVE,
    SIDE,
    SQUARE,
    move_from,
    move_to,
)
from micropython import const

from kernels.exchange import gains
from kernels.node import ALPHA, DEPTH, FOE_KING, IMPROVING, STAGE, STATIC, TRIED, TRY_LOSING, WON
from kernels.threats import checks_directly, uncovers_check

# In centipawns, plies and moves.
_STATIC_CUT_DEPTH = const(6)
_STATIC_CUT_MARGIN = const(50)
_IMPROVING_MARGIN = const(32)
_PASS_REDUCTION = const(4)
_MOST_FOR_A_LEAD = const(3)  # further plies off a pass, one for each 256 centipawns
_FUTILITY_BASE = const(50)
_FUTILITY_MARGIN = const(80)
_PATIENCE_BASE = const(3)
_DELTA_MARGIN = const(70)
_DELTA_PER_PLY = const(100)
_QUIESCENT_PATIENCE = const(2)  # after so many captures, only taking back is tried
_LOSS_DEPTH = const(4)
_LOSS_PER_PLY = const(50)


@micropython.viper
def patience(node: ptr16) -> int:
    """The moves to try before the rest are late; none, if the node is futile."""
    depth = node[DEPTH]
    if node[STATIC] + _FUTILITY_BASE + _FUTILITY_MARGIN * depth <= node[ALPHA] < WON:
        return 0
    return (_PATIENCE_BASE + depth * depth) >> (1 - node[IMPROVING])


@micropython.viper
def is_far_ahead(node: ptr16, lead: int) -> bool:
    """Whether the lead over beta is more than a shallow search will change."""
    margin = _STATIC_CUT_MARGIN * node[DEPTH] - node[IMPROVING] * _IMPROVING_MARGIN
    return node[DEPTH] <= _STATIC_CUT_DEPTH and lead >= margin


@micropython.viper
def may_pass(state: ptr32, node: ptr16) -> bool:
    """Not twice running, and not with pawns alone, where having to move can lose."""
    officers = ptr8(int(state) + LISTS)[state[SIDE] << 3] & IN_LIST
    return node[DEPTH] > 1 and node[MOVE] != 0 and officers > 1


@micropython.viper
def depth_after_pass(node: ptr16, lead: int) -> int:
    depth = node[DEPTH] - _PASS_REDUCTION - (node[DEPTH] >> 2)
    depth -= lead >> 8 if lead < _MOST_FOR_A_LEAD << 8 else _MOST_FOR_A_LEAD
    return depth if depth > 0 else 0


@micropython.viper
def _is_doubtful(state: ptr32, node: ptr16, move: int, prize: int, late: int) -> bool:
    """Whether the move is late, cannot reach alpha, or loses too much."""
    depth = node[DEPTH]
    if not prize:
        if late:
            return True
    elif not node[CHECKER]:
        if node[STATIC] + prize + _DELTA_MARGIN + _DELTA_PER_PLY * depth <= node[ALPHA] < WON:
            return True
        if not depth and node[TRIED] >= _QUIESCENT_PATIENCE:
            return int(move_to(move)) != node[ADDED] & SQUARE
    if not depth or depth > _LOSS_DEPTH:
        return False
    if ptr8(int(state) + BOARD)[int(move_from(move))] & KIND == KING:
        return False
    if prize | node[CHECKER] and node[STAGE] != TRY_LOSING:
        return False
    return int(gains(state, move, 0 - _LOSS_PER_PLY * depth)) == 0


@micropython.viper
def leaves_out(state: ptr32, node: ptr16, move: int, prize: int, late: int) -> bool:
    """A doubtful move stays in only if it gives check; in quiescence, without losing the piece."""
    if not _is_doubtful(state, node, move, prize, late):
        return False
    origin = int(move_from(move))
    to = int(move_to(move))
    if checks_directly(state, ptr8(int(state) + BOARD)[origin], to, node[FOE_KING]):
        return node[DEPTH] | prize == 0 and int(gains(state, move, 0)) == 0
    return False if uncovers_check(state, origin, to, node[FOE_KING]) else True
