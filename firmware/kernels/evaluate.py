"""The static evaluation: NNUE or piece-square tables, endgame scaling and correction history."""

import micropython
from chess0x88 import HALFMOVE
from micropython import const

from kernels.corrections import correction
from kernels.nnue import nnue_evaluate
from kernels.node import EVALUATOR, PSQT, SELECTIVE, ZERO
from kernels.psqt import psqt_evaluate
from kernels.scaling import lacks_pawns, scale_endgame

_DAMPING_FROM = const(16)  # halfmoves
_DAMPING_UNTIL = const(100)


@micropython.viper
def static_evaluation(state: ptr32, node: ptr16, tt: ptr16, weights: ptr8) -> int:
    """The corrected score, biased. It updates the accumulator, so every parent node must call it.

    In a selective search it is damped as the fifty-move rule nears.
    """
    if state[EVALUATOR] != PSQT:  # likely
        score = int(nnue_evaluate(state, weights))
    else:
        score = int(psqt_evaluate(state, ptr16(int(weights))))
    if lacks_pawns(state) and state[SELECTIVE]:  # unlikely
        score = int(scale_endgame(state, score))
    score += int(correction(state, node, tt))
    halfmoves = node[HALFMOVE]
    if halfmoves >= _DAMPING_FROM and state[SELECTIVE]:  # unlikely
        score -= score * (halfmoves if halfmoves < _DAMPING_UNTIL else _DAMPING_UNTIL) >> 8
    return ZERO + score
