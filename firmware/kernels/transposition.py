"""The transposition table (TT), which users know as the hash table. An entry is four halfwords:

    the key's low bits | a move | a score | generation:8 depth:6 bound:2

Its mate scores count from the node, not from the root. A bucket has two entries: the first is
depth-preferred within a generation, and the second is always replaced.
"""

import micropython
from chess0x88 import KEYS, MOVES, PLY
from micropython import const
from rules.movegen import generate_legal

from kernels.node import (
    ALPHA,
    BEST_MOVE,
    BEST_SCORE,
    BETA,
    DEPTH,
    FLIP,
    GENERATION,
    MATE_IN_MAX,
    MATED,
    MATED_IN_MAX,
    PV_NODE,
    TT_BUCKETS,
    TT_MOVE,
)

ENTRY_BYTES = const(8)
BUCKET_BYTES = const(2 * ENTRY_BYTES)
MAX_HASH_KB = const(256)  # the index's arithmetic stays inside 31 bits
GENERATION_STEP = const(0x100)
_KEY = const(0)
_MOVE = const(1)
_SCORE = const(2)
_INFO = const(3)
_LOWER_BOUND = const(1)
_UPPER_BOUND = const(2)  # an exact score has both bits
_MATED_IN_TWO = const(MATED + 5)  # with a ply more for pondering's root


@micropython.viper
def _key(state: ptr32) -> int:
    return ptr32(int(state) + KEYS)[state[PLY]]


@micropython.viper
def _bucket(state: ptr32, tt: ptr16, key: int) -> int:
    return int(tt) + ((key >> 14) * state[TT_BUCKETS] >> 16) * BUCKET_BYTES


@micropython.viper
def _entry(state: ptr32, tt: ptr16, key: int) -> int:
    """The one that would hold this key."""
    first = ptr16(int(_bucket(state, tt, key)))
    return int(first) + (0 if first[_KEY] == key & 0xFFFF else ENTRY_BYTES)


@micropython.viper
def probe_move(state: ptr32, tt: ptr16) -> int:
    """The position's move, or 0. One that is illegal here is another position's.

    Not for use while a search is under way: they share the move stack.
    """
    key = int(_key(state))
    entry = ptr16(int(_entry(state, tt, key)))
    if entry[_KEY] == key & 0xFFFF:
        for index in range(int(generate_legal(state))):
            if ptr32(int(state) + MOVES)[index] == entry[_MOVE]:
                return entry[_MOVE]
    return 0


@micropython.viper
def probe(state: ptr32, node: ptr16, tt: ptr16) -> int:
    """Put the entry's move in TT_MOVE and its score in BEST_SCORE. Return its _INFO, or 0."""
    key = int(_key(state))
    entry = ptr16(int(_entry(state, tt, key)))
    if entry[_KEY] != key & 0xFFFF:
        node[TT_MOVE] = 0
        return 0
    node[TT_MOVE] = entry[_MOVE]
    score = entry[_SCORE]
    if score > MATE_IN_MAX:  # unlikely
        score -= state[PLY]
    elif score < MATED_IN_MAX:  # unlikely
        score += state[PLY]
    node[BEST_SCORE] = score
    return entry[_INFO]


@micropython.viper
def is_cutoff(node: ptr16, info: int) -> bool:
    """Whether what `probe` found is a transposition-table cutoff.

    A search for a mate in two takes none: the entry may rest on pruning that hid the mate.
    """
    if not info or node[PV_NODE] or info >> 2 & 63 < node[DEPTH]:
        return False
    if node[BETA] <= _MATED_IN_TWO or node[ALPHA] >= FLIP - _MATED_IN_TWO:  # unlikely
        return False
    return info & (_LOWER_BOUND if node[BEST_SCORE] >= node[BETA] else _UPPER_BOUND) != 0


@micropython.viper
def improves_eval(node: ptr16, info: int, static_eval: int) -> bool:
    """Whether the score that `probe` found is a better estimate than the static evaluation."""
    return (
        info != 0 and info & (_LOWER_BOUND if node[BEST_SCORE] > static_eval else _UPPER_BOUND) != 0
    )


@micropython.viper
def has_lower_bound(info: int, depth: int) -> bool:
    """Whether the score that `probe` found is a lower bound, from at least that depth."""
    return info & _LOWER_BOUND != 0 and info >> 2 & 63 >= depth


@micropython.viper
def store(state: ptr32, node: ptr16, tt: ptr16):  # type: ignore[no-untyped-def]
    key = int(_key(state))
    entry = ptr16(int(_bucket(state, tt, key)))
    depth = node[DEPTH]
    old = entry[_INFO] ^ state[GENERATION]
    if old >> 2 > depth and not old >> 8:
        if entry[_KEY] != key & 0xFFFF:
            entry = ptr16(int(entry) + ENTRY_BYTES)
        elif old >> 2 > depth + (depth >> 1):
            return
    move = node[BEST_MOVE]
    if move or entry[_KEY] != key & 0xFFFF:
        entry[_MOVE] = move
    score = node[BEST_SCORE]
    bound = _LOWER_BOUND
    if score < node[BETA]:
        bound = _LOWER_BOUND | _UPPER_BOUND if move else _UPPER_BOUND
    if score > MATE_IN_MAX:  # unlikely
        score += state[PLY]
    elif score < MATED_IN_MAX:  # unlikely
        score -= state[PLY]
    entry[_KEY] = key
    entry[_SCORE] = score
    entry[_INFO] = state[GENERATION] | depth << 2 | bound
