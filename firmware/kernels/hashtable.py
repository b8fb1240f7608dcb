"""The hash table. An entry is four halfwords:

    the key's low bits | a move | a score | age:8 depth:6 bound:2

Its mate scores count from the node, not from the root. Entries come in pairs: the first of a pair
keeps what is deep and recent, and the second takes whatever the first will not.
"""

import micropython
from chess0x88 import KEYS, PLY
from micropython import const

from kernels.node import AGE, BEST, BEST_MOVE, BETA, DEPTH, HASH_MOVE, LOST, PAIRS, PRINCIPAL, WON

ENTRY_BYTES = const(8)
PAIR_BYTES = const(2 * ENTRY_BYTES)
MOST_KB = const(256)  # the index's arithmetic stays inside 31 bits
AGE_STEP = const(0x100)
_CHECK = const(0)
_MOVE = const(1)
_SCORE = const(2)
_INFO = const(3)
_AT_LEAST = const(1)
_AT_MOST = const(2)


@micropython.viper
def _key(state: ptr32) -> int:
    return ptr32(int(state) + KEYS)[state[PLY]]


@micropython.viper
def _pair(state: ptr32, table: ptr16, key: int) -> int:
    return int(table) + ((key >> 14) * state[PAIRS] >> 16) * PAIR_BYTES


@micropython.viper
def _entry(state: ptr32, table: ptr16, key: int) -> int:
    """The one that would hold this key."""
    first = ptr16(int(_pair(state, table, key)))
    return int(first) + (0 if first[_CHECK] == key & 0xFFFF else ENTRY_BYTES)


@micropython.viper
def remembered_move(state: ptr32, table: ptr16) -> int:
    """The position's move, or 0. It may be another position's, and illegal here."""
    key = int(_key(state))
    entry = ptr16(int(_entry(state, table, key)))
    return entry[_MOVE] if entry[_CHECK] == key & 0xFFFF else 0


@micropython.viper
def look_up(state: ptr32, node: ptr16, table: ptr16) -> int:
    """Put the entry's move in HASH_MOVE and its score in BEST. Return its last halfword, or 0."""
    key = int(_key(state))
    entry = ptr16(int(_entry(state, table, key)))
    if entry[_CHECK] != key & 0xFFFF:
        node[HASH_MOVE] = 0
        return 0
    node[HASH_MOVE] = entry[_MOVE]
    score = entry[_SCORE]
    if score > WON:
        score -= state[PLY]
    elif score < LOST:
        score += state[PLY]
    node[BEST] = score
    return entry[_INFO]


@micropython.viper
def settles(node: ptr16, info: int) -> bool:
    """Whether what `look_up` found makes a search needless."""
    if not info or node[PRINCIPAL] or info >> 2 & 63 < node[DEPTH]:
        return False
    return info & (_AT_LEAST if node[BEST] >= node[BETA] else _AT_MOST) != 0


@micropython.viper
def outdoes(node: ptr16, info: int, static: int) -> bool:
    """Whether the score that `look_up` found is a better guess than the evaluation."""
    return info != 0 and info & (_AT_LEAST if node[BEST] > static else _AT_MOST) != 0


@micropython.viper
def promises(info: int, depth: int) -> bool:
    """Whether a search that deep found the score that `look_up` gave, or more."""
    return info & _AT_LEAST != 0 and info >> 2 & 63 >= depth


@micropython.viper
def store(state: ptr32, node: ptr16, table: ptr16):  # type: ignore[no-untyped-def]
    key = int(_key(state))
    entry = ptr16(int(_pair(state, table, key)))
    depth = node[DEPTH]
    old = entry[_INFO] ^ state[AGE]
    if old >> 2 > depth and not old >> 8:
        if entry[_CHECK] != key & 0xFFFF:
            entry = ptr16(int(entry) + ENTRY_BYTES)
        elif old >> 2 > depth + (depth >> 1):
            return
    move = node[BEST_MOVE]
    if move or entry[_CHECK] != key & 0xFFFF:
        entry[_MOVE] = move
    score = node[BEST]
    bound = _AT_LEAST
    if score < node[BETA]:
        bound = _AT_LEAST | _AT_MOST if move else _AT_MOST
    if score > WON:
        score += state[PLY]
    elif score < LOST:
        score -= state[PLY]
    entry[_CHECK] = key
    entry[_SCORE] = score
    entry[_INFO] = state[AGE] | depth << 2 | bound
