"""Forward pruning, of nodes and of moves. `make measure-tune` tries other margins."""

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

from kernels.checks import gives_direct_check, gives_discovered_check
from kernels.node import (
    ALPHA,
    DEPTH,
    ENEMY_KING,
    IMPROVING,
    MATE_IN_MAX,
    MOVE_COUNT,
    STAGE,
    STAGE_BAD_CAPTURES,
    STAGE_QUIETS,
    STATIC_EVAL,
)
from kernels.see import capture_value, see_ge

# In centipawns, plies and moves.
_RFP_DEPTH = const(6)  # reverse futility pruning
_RFP_MARGIN = const(50)
_IMPROVING_MARGIN = const(32)
_NULL_MOVE_REDUCTION = const(4)
_NULL_MOVE_MAX_EXTRA = const(3)  # further plies, one for each 256 centipawns above beta
_FUTILITY_BASE = const(50)
_FUTILITY_MARGIN = const(80)
_LMP_BASE = const(3)  # late-move pruning
_DELTA_MARGIN = const(70)
_DELTA_PER_PLY = const(100)
_QUIESCENCE_LMP_LIMIT = const(2)  # after so many captures, only recaptures are tried
_SEE_DEPTH = const(4)
_SEE_MARGIN = const(50)  # a ply


@micropython.viper
def lmp_limit(node: ptr16) -> int:
    """Late-move pruning: how many moves are not late. Futility pruning makes that none."""
    depth = node[DEPTH]
    if node[STATIC_EVAL] + _FUTILITY_BASE + _FUTILITY_MARGIN * depth <= node[ALPHA] < MATE_IN_MAX:
        return 0
    return (_LMP_BASE + depth * depth) >> (1 - node[IMPROVING])


@micropython.viper
def reverse_futility(node: ptr16, lead: int) -> bool:
    """Reverse futility pruning: the lead over beta is more than a shallow search will change."""
    margin = _RFP_MARGIN * node[DEPTH] - node[IMPROVING] * _IMPROVING_MARGIN
    return node[DEPTH] <= _RFP_DEPTH and lead >= margin


@micropython.viper
def allows_null_move(state: ptr32, node: ptr16) -> bool:
    """Null-move pruning: not twice running, and not with pawns alone, for fear of zugzwang."""
    non_pawns = ptr8(int(state) + LISTS)[state[SIDE] << 3] & IN_LIST
    return node[DEPTH] > 1 and node[MOVE] != 0 and non_pawns > 1


@micropython.viper
def null_move_depth(node: ptr16, lead: int) -> int:
    depth = node[DEPTH] - _NULL_MOVE_REDUCTION - (node[DEPTH] >> 2)
    depth -= lead >> 8 if lead < _NULL_MOVE_MAX_EXTRA << 8 else _NULL_MOVE_MAX_EXTRA
    return depth if depth > 0 else 0


@micropython.viper
def _is_prunable(state: ptr32, node: ptr16, move: int, gain: int, late: int) -> bool:
    """Whether the move is late, cannot reach alpha, or loses too much."""
    depth = node[DEPTH]
    if not gain:
        # Late-move pruning and futility pruning
        if late:
            return True
    elif not node[CHECKER]:
        # Delta pruning
        if (
            node[STATIC_EVAL] + gain + _DELTA_MARGIN + _DELTA_PER_PLY * depth
            <= node[ALPHA]
            < MATE_IN_MAX
        ):
            return True

        # Move-count pruning in quiescence
        if not depth and node[MOVE_COUNT] >= _QUIESCENCE_LMP_LIMIT:
            return int(move_to(move)) != node[ADDED] & SQUARE

    # SEE pruning
    if not depth or depth > _SEE_DEPTH:
        return False
    if ptr8(int(state) + BOARD)[int(move_from(move))] & KIND == KING:
        return False
    if gain | node[CHECKER] and node[STAGE] != STAGE_BAD_CAPTURES:
        return False
    return int(see_ge(state, move, 0 - _SEE_MARGIN * depth)) == 0


@micropython.viper
def should_prune(state: ptr32, node: ptr16, move: int, late: int) -> bool:
    """A prunable move stays in only if it gives check; in quiescence, without losing the piece."""
    gain = 0 if node[STAGE] == STAGE_QUIETS else int(capture_value(state, move))
    if not _is_prunable(state, node, move, gain, late):
        return False
    origin = int(move_from(move))
    to = int(move_to(move))
    if gives_direct_check(state, ptr8(int(state) + BOARD)[origin], to, node[ENEMY_KING]):
        return node[DEPTH] | gain == 0 and int(see_ge(state, move, 0)) == 0
    return False if gives_discovered_check(state, origin, to, node[ENEMY_KING]) else True
