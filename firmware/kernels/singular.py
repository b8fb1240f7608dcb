"""Singular extensions: a TT move that is much better than all others is searched deeper.

Before its TT move, such a node runs a singular search: it searches its other moves, at half the
depth, for one that reaches singular beta, a little below the transposition table's score.
"""

import micropython
from micropython import const

from kernels.node import (
    ALPHA,
    BEST_SCORE,
    BETA,
    DEPTH,
    EXTENSION,
    HEIGHT,
    MATE_IN_MAX,
    MATED_IN_MAX,
    PV_NODE,
    SAVED_DEPTH,
    SINGULAR_BETA,
    STAGE,
    STAGE_TT,
)
from kernels.transposition import has_lower_bound

_SINGULAR_DEPTH = const(6)
_TT_DEPTH_MARGIN = const(3)  # the entry may be this much shallower than the node
_BETA_MARGIN = const(2)  # centipawns a ply
_DOUBLE_MARGIN = const(20)  # for a double extension
_DOUBLE_HEIGHT = const(16)  # beyond it a line may keep its depth, but not gain any


@micropython.viper
def set_singular_beta(node: ptr16, info: int):  # type: ignore[no-untyped-def]
    """Ask for a singular search, if the entry that `probe` found is deep enough."""
    depth = node[DEPTH]
    if depth >= _SINGULAR_DEPTH and has_lower_bound(info, depth - _TT_DEPTH_MARGIN):
        singular_beta = node[BEST_SCORE] - _BETA_MARGIN * depth
        if singular_beta > MATED_IN_MAX and node[BEST_SCORE] < MATE_IN_MAX:
            node[SINGULAR_BETA] = singular_beta


@micropython.viper
def begin_search(node: ptr16):  # type: ignore[no-untyped-def]
    node[BETA] = node[SINGULAR_BETA]
    node[ALPHA] = node[SINGULAR_BETA] - 1
    node[SAVED_DEPTH] = node[DEPTH]
    node[DEPTH] = (node[DEPTH] - 1) >> 1
    node[SINGULAR_BETA] = node[PV_NODE] = 0
    node[STAGE] = STAGE_TT  # which excludes that move


@micropython.viper
def end_search(node: ptr16, singular_beta: int) -> bool:
    """Set EXTENSION. True for a multi-cut: a second move has beaten the node's own beta."""
    node[DEPTH] = node[SAVED_DEPTH]
    node[SAVED_DEPTH] = 0
    shortfall = singular_beta - node[BEST_SCORE]
    if shortfall <= 0:
        return node[BETA] <= node[BEST_SCORE] < MATE_IN_MAX
    node[EXTENSION] = 1
    if shortfall > _DOUBLE_MARGIN and not node[PV_NODE] and node[HEIGHT] < _DOUBLE_HEIGHT:
        node[EXTENSION] = 2
    return False
