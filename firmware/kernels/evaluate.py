"""The evaluation as the search uses it: the network or the tables, and what corrects them."""

import micropython
from chess0x88 import HALFMOVE
from micropython import const

from kernels.corrections import correction
from kernels.endings import correct_ending, lacks_pawns
from kernels.neural import network_score
from kernels.node import EVALUATION, SELECTIVE, TABLES, ZERO
from kernels.tables import tables_score

_FADES_FROM = const(16)  # halfmoves
_FADES_UNTIL = const(100)


@micropython.viper
def static_score(state: ptr32, node: ptr16, table: ptr16, weights: ptr8) -> int:
    """The corrected score, biased. It must see every node with children.

    In a selective search it fades as the fifty-move rule nears.
    """
    if state[EVALUATION] != TABLES:
        score = int(network_score(state, weights))
    else:
        score = int(tables_score(state, ptr16(int(weights))))
    if lacks_pawns(state) and state[SELECTIVE]:
        score = int(correct_ending(state, score))
    score += int(correction(state, node, table))
    halfmoves = node[HALFMOVE]
    if halfmoves >= _FADES_FROM and state[SELECTIVE]:
        score -= score * (halfmoves if halfmoves < _FADES_UNTIL else _FADES_UNTIL) >> 8
    return ZERO + score
