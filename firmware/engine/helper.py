"""The second core: a helper thread that searches the same tree as the first (kernels/abdada.py).

It searches only during the first thread's own slice, for as many nodes, and between slices it waits
on a lock. So whatever else the firmware does finds it at rest. It cannot allocate, and it has ended
when the search has. Its memory is borrowed from the start of the hash table:

    its board's buffer | its accumulators | the marks | the table that both use

A board raises Ctrl-C only at a branch, so there is none between a lock's release and the answer.
"""

import _thread
import sys
import time
from struct import pack_into, unpack_from

import micropython
import search
from chess0x88 import FEATURES, HISTORY, STATE_SIZE
from kernels.abdada import FIRST_THREAD, MARKS_BYTES, SECOND_THREAD
from kernels.nnue import NNUE_STACK_BYTES
from kernels.node import ACCUMULATORS, ROOT_MOVE, ROOT_SCORE, THREAD, TT_BUCKETS
from kernels.transposition import BUCKET_BYTES
from micropython import const

from engine.searcher import fill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer

    from engine.searcher import Searcher

_BUCKETS = const((STATE_SIZE + NNUE_STACK_BYTES + MARKS_BYTES) // BUCKET_BYTES + 1)
_LEAST_BUCKETS = const(4 * 1024 // BUCKET_BYTES)  # that must be left to the table
_STACK_BYTES = const(2048)  # the least that an RP2 chip gives
_EXIT_US = const(300)


def join(engine: Searcher) -> None:
    """Help the engine until its `end_helper`, if its table can spare the memory."""
    if sys.implementation.name != "micropython":  # CPython's stand-ins for viper have one thread
        return
    if engine.board.get(TT_BUCKETS) >= _BUCKETS + _LEAST_BUCKETS:
        _thread.stack_size(_STACK_BYTES if sys.platform == "rp2" else 0)
        Helper(engine)


class Helper:
    def __init__(self, engine: Searcher) -> None:
        self._engine, self._whole, self._weights = engine, engine.tt, engine.weights
        self._state: Buffer = memoryview(engine.tt)[: _BUCKETS * BUCKET_BYTES]
        self._tt: Buffer = memoryview(engine.tt)[_BUCKETS * BUCKET_BYTES :]
        self._budget = self._left = 0
        self._won = False  # it has finished this search, and the first thread has not
        self._go, self._done = _thread.allocate_lock(), _thread.allocate_lock()
        self._go.acquire()
        self._done.acquire()
        serve, end = self._serve, self._end
        engine.stack_room.clear()  # which frees it at once
        _thread.start_new_thread(serve, ())
        self._done.acquire()
        # Nothing may fail from here on, and to assign four at once would allocate.
        engine.helper, engine.end_helper, engine.tt = self, end, self._tt
        engine.paired = True
        engine.board.put(TT_BUCKETS, engine.board.get(TT_BUCKETS) - _BUCKETS)

    def _serve(self) -> None:
        """All that the second core runs. A budget of 0 ends it."""
        micropython.heap_lock()
        try:
            while self._wait():
                self._left = search.run(self._state, self._budget, self._tt, self._weights)
        finally:
            self._go = None  # after a fault, an error and no hang
            self._done.release()

    def _wait(self) -> int:
        self._done.release()
        self._go.acquire()
        return self._budget

    def follow(self) -> None:
        """Take on the search that the first thread is about to begin, and its quiet history."""
        self._engine.board.put(THREAD, FIRST_THREAD)
        self._state[:STATE_SIZE] = self._engine.board.state
        pack_into("<I", self._state, 4 * ACCUMULATORS, STATE_SIZE)
        pack_into("<I", self._state, 4 * THREAD, SECOND_THREAD)
        self._left, self._won = -1, False

    def run(self, state: Buffer, budget: int, tt: Buffer, weights: Buffer) -> int:
        """As `search.run`, with half of the budget on each core. Either may finish the search."""
        self._budget = budget + 1 >> 1
        self._go.release()
        try:
            left = search.run(state, budget >> 1, tt, weights)
        finally:
            self._done.acquire()
        if self._left < 0:
            return left
        self._won = left < 0
        return self._left + max(left, 0)

    def merge(self, finished: bool) -> None:
        """Give the first thread this one's result, if it came first, or if stopped got further."""
        board, state = self._engine.board, self._state
        score = unpack_from("<I", state, 4 * ROOT_SCORE)[0]
        if self._won or (not finished and score > board.get(ROOT_SCORE)):
            board.put(ROOT_MOVE, unpack_from("<I", state, 4 * ROOT_MOVE)[0])
            board.put(ROOT_SCORE, score)
            end = HISTORY + 2 * FEATURES
            memoryview(board.state)[HISTORY:end][:] = state[HISTORY:end]

    def _end(self) -> None:
        engine, board = self._engine, self._engine.board
        engine.helper, engine.end_helper, engine.tt = None, bool, self._whole
        board.put(THREAD, 0)
        board.put(TT_BUCKETS, board.get(TT_BUCKETS) + _BUCKETS)
        self._budget = 0
        self._go.release()
        self._done.acquire()
        # MicroPython forgets the thread a few microseconds later, and nothing tells when. A flash
        # write that began before that would lock the core out, and then not let it go.
        time.sleep_us(_EXIT_US)
        fill(self._state, 0)
