"""Finds hash moves that have no rival, which are then searched deeper.

Before such a node tries its hash move, it holds a trial: it searches its other moves, at half the
depth, for one that reaches a bar a little below the hash table's score.
"""

import micropython
from micropython import const

from kernels.hashtable import promises
from kernels.node import (
    ALPHA,
    BAR,
    BEST,
    BETA,
    DEPTH,
    HEIGHT,
    LOST,
    OWN_DEPTH,
    PRINCIPAL,
    STAGE,
    TRY_HASH,
    WON,
)

_TRIAL_DEPTH = const(6)
_STALE_PLIES = const(3)  # the entry may be this much shallower than the node
_BAR_PER_PLY = const(2)  # centipawns
_FAR_SHORT = const(20)
_DOUBLING_HEIGHT = const(16)  # beyond it a line may keep its depth, but not gain any


@micropython.viper
def set_bar(node: ptr16, info: int):  # type: ignore[no-untyped-def]
    """Ask for a trial, if what `look_up` found is worth one."""
    depth = node[DEPTH]
    if depth >= _TRIAL_DEPTH and promises(info, depth - _STALE_PLIES):
        bar = node[BEST] - _BAR_PER_PLY * depth
        if bar > LOST and node[BEST] < WON:
            node[BAR] = bar


@micropython.viper
def begin_trial(node: ptr16):  # type: ignore[no-untyped-def]
    node[BETA] = node[BAR]
    node[ALPHA] = node[BAR] - 1
    node[OWN_DEPTH] = node[DEPTH]
    node[DEPTH] = (node[DEPTH] - 1) >> 1
    node[BAR] = node[PRINCIPAL] = 0
    node[STAGE] = TRY_HASH  # as if that move had been tried


@micropython.viper
def end_trial(node: ptr16, bar: int) -> bool:
    """With its own window back, whether the node is cut off: by two moves, it seems."""
    node[DEPTH] = node[OWN_DEPTH]
    node[OWN_DEPTH] = 0
    short = bar - node[BEST]
    if short <= 0:
        return node[BETA] <= node[BEST] < WON
    node[BAR] = 1
    if short > _FAR_SHORT and not node[PRINCIPAL] and node[HEIGHT] < _DOUBLING_HEIGHT:
        node[BAR] = 2
    return False
