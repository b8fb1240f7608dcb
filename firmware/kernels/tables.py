"""The table evaluation: piece-square tables in 3 KB, for boards short of memory."""

import micropython
from chess0x88 import (
    ADDED,
    BOARD,
    FEATURES,
    MAX_PLY,
    NO_SQUARE,
    PLY,
    REMOVED,
    RESCAN,
    SIDE,
    TAKEN,
    feature,
    frame_of,
)
from micropython import const

# The weights are halfwords plus WEIGHT_BIAS: by feature, its worth to White in the opening; the
# same in the ending; then the worth of having the move.
ENDING = const(FEATURES)
_TEMPO = const(2 * FEATURES)
WEIGHT_BIAS = const(0x4000)
TABLE_BYTES = const(2 * _TEMPO + 2)

# For each ply, after the weights in memory: sums over the pieces, the first two plus _SUM_BIAS.
_OPENING_SUM = const(0)
_ENDING_SUM = const(1)
_PHASE = const(2)
_PLY_SUMS = const(12)  # bytes
_SUMS = const(TABLE_BYTES + 2)
TABLE_ROOM = const(_SUMS + MAX_PLY * _PLY_SUMS)
_SUM_BIAS = const(0x100000)
_PHASES = const(0x062220)  # a hex digit a kind, the pawn's lowest
_PHASE_BITS = const(5)
_FULL_PHASE = const(1 << _PHASE_BITS)


@micropython.viper
def _phase_of(standing: int) -> int:
    return _PHASES >> (standing >> 7 << 2) & 15


@micropython.viper
def _sum_afresh(state: ptr32, sums: ptr32, weights: ptr16):  # type: ignore[no-untyped-def]
    board = ptr8(int(state) + BOARD)
    opening = ending = _SUM_BIAS
    phase = 0
    for square in range(128):
        piece = board[square]
        if piece and not square & NO_SQUARE:
            standing = int(feature(piece, square))
            opening += weights[standing] - WEIGHT_BIAS
            ending += weights[ENDING + standing] - WEIGHT_BIAS
            phase += int(_phase_of(standing))
    sums[_OPENING_SUM] = opening
    sums[_ENDING_SUM] = ending
    sums[_PHASE] = phase


@micropython.viper
def _change(weights: ptr16, added: int, removed: int, taken: int) -> int:
    return WEIGHT_BIAS + weights[added] - weights[removed] - weights[taken]


@micropython.viper
def _follow_move(node: ptr16, sums: ptr32, weights: ptr16):  # type: ignore[no-untyped-def]
    parent = ptr32(int(sums) - _PLY_SUMS)
    ending_weights = ptr16(int(weights) + 2 * ENDING)
    added = node[ADDED]
    removed = node[REMOVED]
    taken = node[TAKEN]
    sums[_OPENING_SUM] = parent[_OPENING_SUM] + int(_change(weights, added, removed, taken))
    sums[_ENDING_SUM] = parent[_ENDING_SUM] + int(_change(ending_weights, added, removed, taken))
    gone = int(_phase_of(removed)) + int(_phase_of(taken))
    sums[_PHASE] = parent[_PHASE] + int(_phase_of(added)) - gone


@micropython.viper
def tables_score(state: ptr32, weights: ptr16) -> int:
    """Bring the node's sums up to date from its parent's, and score it for the side to move.

    The score slides from the opening's table to the ending's as the officers leave the board.
    """
    node = ptr16(int(frame_of(state)))
    sums = ptr32(int(weights) + _SUMS + state[PLY] * _PLY_SUMS)
    if node[RESCAN]:
        _sum_afresh(state, sums, weights)
    else:
        _follow_move(node, sums, weights)
    phase = sums[_PHASE] if sums[_PHASE] < _FULL_PHASE else _FULL_PHASE
    ending = sums[_ENDING_SUM]
    score = (ending - _SUM_BIAS) * _FULL_PHASE + (sums[_OPENING_SUM] - ending) * phase
    if state[SIDE]:
        score = 0 - score
    return (score >> _PHASE_BITS) + weights[_TEMPO] - WEIGHT_BIAS
