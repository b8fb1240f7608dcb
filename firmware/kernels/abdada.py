"""ABDADA, simplified for two threads: how they share out one search.

Both search the same tree. After a node's first move, a thread defers the move that the other is in
and takes the next. When it comes back to it, the transposition table has the result, or else it
joins in. It holds one such move a node: by the time it meets another, the first is finished.

Just before the transposition table lie the marks, four halfwords a ply:

    the first thread's mark | its deferred move | the second thread's mark | its deferred move

A mark is the move being searched, hashed with the node's key. A stale or false one only changes
the order of the moves. No thread reads the other's deferred move.
"""

import micropython
from chess0x88 import KEYS, MAX_PLY, PLY
from micropython import const

from kernels.node import DEPTH, MOVE_COUNT, THREAD

_MARK = const(0)
_DEFERRED = const(1)
_THREAD_BYTES = const(4)
FIRST_THREAD = const(2 * _THREAD_BYTES)  # values of THREAD
SECOND_THREAD = const(_THREAD_BYTES)
MARKS_BYTES = const(MAX_PLY * 2 * _THREAD_BYTES)
_SHARED_DEPTH = const(2)  # shallower nodes are too small to share


@micropython.viper
def is_shared(state: ptr32, node: ptr16) -> bool:
    return node[DEPTH] >= _SHARED_DEPTH and state[THREAD] != 0


@micropython.viper
def _own(state: ptr32, tt: ptr16) -> int:
    """The address of this thread's mark at this ply."""
    return int(tt) - state[PLY] * 2 * _THREAD_BYTES - state[THREAD]


@micropython.viper
def claim(state: ptr32, node: ptr16, tt: ptr16, move: int) -> int:
    """The move to search now: this one, or if that is deferred the one that was before, or 0.

    For a `move` of 0, at the end of the node's moves, it is the deferred one.
    """
    own = ptr16(int(_own(state, tt)))
    key = ptr32(int(state) + KEYS)[state[PLY]]
    if not node[MOVE_COUNT]:
        own[_DEFERRED] = 0
    elif not move or ptr16(int(own) ^ _THREAD_BYTES)[_MARK] == (key ^ move) & 0xFFFF:
        deferred = own[_DEFERRED]
        own[_DEFERRED] = move
        move = deferred
    own[_MARK] = key ^ move
    return move
