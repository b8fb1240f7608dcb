"""Tapered piece-square tables (PSQT): an evaluation in 3 KB, for boards short of memory."""

import micropython
from chess0x88 import (
    ADDED,
    BOARD,
    CAPTURED,
    FEATURES,
    MAX_PLY,
    NO_SQUARE,
    PLY,
    REMOVED,
    SIDE,
    SPECIAL,
    feature,
    frame_of,
)
from micropython import const

from kernels.node import ACCUMULATORS

# The weights are halfwords plus WEIGHT_BIAS: by feature, its worth to White in the middlegame;
# the same in the endgame; then the tempo bonus.
ENDGAME = const(FEATURES)
_TEMPO = const(2 * FEATURES)
WEIGHT_BIAS = const(0x4000)
PSQT_BYTES = const(2 * _TEMPO + 2)

# For each ply, after the weights in memory: sums over the pieces, the first two plus _SUM_BIAS.
_MIDDLEGAME_SUM = const(0)
_ENDGAME_SUM = const(1)
_PHASE = const(2)
_PLY_SUMS = const(12)  # bytes
_SUMS = const(PSQT_BYTES + 2)
PSQT_STACK_BYTES = const(MAX_PLY * _PLY_SUMS)
PSQT_BUFFER_BYTES = const(_SUMS + PSQT_STACK_BYTES)
_SUM_BIAS = const(0x100000)
_PHASES = const(0x062220)  # a hex digit a kind, the pawn's lowest
_PHASE_BITS = const(5)
_FULL_PHASE = const(1 << _PHASE_BITS)


@micropython.viper
def _phase_of(index: int) -> int:
    return _PHASES >> (index >> 7 << 2) & 15


@micropython.viper
def _refresh(state: ptr32, sums: ptr32, weights: ptr16):  # type: ignore[no-untyped-def]
    board = ptr8(int(state) + BOARD)
    middlegame = endgame = _SUM_BIAS
    phase = 0
    for square in range(128):
        piece = board[square]
        if piece and not square & NO_SQUARE:
            index = int(feature(piece, square))
            middlegame += weights[index] - WEIGHT_BIAS
            endgame += weights[ENDGAME + index] - WEIGHT_BIAS
            phase += int(_phase_of(index))
    sums[_MIDDLEGAME_SUM] = middlegame
    sums[_ENDGAME_SUM] = endgame
    sums[_PHASE] = phase


@micropython.viper
def _change(weights: ptr16, added: int, removed: int, captured: int) -> int:
    return WEIGHT_BIAS + weights[added] - weights[removed] - weights[captured]


@micropython.viper
def _apply_move(node: ptr16, sums: ptr32, weights: ptr16):  # type: ignore[no-untyped-def]
    parent = ptr32(int(sums) - _PLY_SUMS)
    endgame_weights = ptr16(int(weights) + 2 * ENDGAME)
    added = node[ADDED]
    removed = node[REMOVED]
    captured = node[CAPTURED]
    sums[_MIDDLEGAME_SUM] = parent[_MIDDLEGAME_SUM] + int(
        _change(weights, added, removed, captured)
    )
    sums[_ENDGAME_SUM] = parent[_ENDGAME_SUM] + int(
        _change(endgame_weights, added, removed, captured)
    )
    gone = int(_phase_of(removed)) + int(_phase_of(captured))
    sums[_PHASE] = parent[_PHASE] + int(_phase_of(added)) - gone


@micropython.viper
def psqt_evaluate(state: ptr32, weights: ptr16) -> int:
    """Bring the node's sums up to date from its parent's, and score it for the side to move.

    The score tapers from the middlegame table to the endgame one as non-pawn pieces leave.
    """
    node = ptr16(int(frame_of(state)))
    stack = int(state) + state[ACCUMULATORS] if state[ACCUMULATORS] else int(weights) + _SUMS
    sums = ptr32(stack + state[PLY] * _PLY_SUMS)
    if node[SPECIAL]:
        _refresh(state, sums, weights)
    else:
        _apply_move(node, sums, weights)
    phase = sums[_PHASE] if sums[_PHASE] < _FULL_PHASE else _FULL_PHASE
    endgame = sums[_ENDGAME_SUM]
    score = (endgame - _SUM_BIAS) * _FULL_PHASE + (sums[_MIDDLEGAME_SUM] - endgame) * phase
    if state[SIDE]:
        score = 0 - score
    return (score >> _PHASE_BITS) + weights[_TEMPO] - WEIGHT_BIAS
