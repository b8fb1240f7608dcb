"""Alpha-beta for Connect Four, without recursion, in slices of a few milliseconds.

A score is for the side to move. A forced win is WIN plus the cells that it leaves empty, a loss
the negative, and anything between is a guess or a draw. Inside the kernels every score has EVEN
added, so 0 can mean "none yet". The transposition table holds whole keys, so a proof is never a
collision.
"""

import micropython
from base import heap
from base.stopwatch import Stopwatch
from micropython import const

from modes.connect4.grid import (
    BALANCES,
    CELLS,
    COLUMNS,
    COUNT,
    EVEN,
    FREE_SLOT,
    GAINS,
    GRID_SIZE,
    KEYS,
    LANDING,
    LINES,
    THROUGH,
    Grid,
    drop,
    lift,
    safe_columns,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from base.types import Buffer
    from play.mode import Limits

WIN = const(8000)
INFINITY = const(8100)
_SLICE_NODES = const(640)  # about 15 ms on a Pico

_TOP_SCORE = const(EVEN + WIN + CELLS)  # less the discs played: a win; 2 * EVEN - score negates

# The search's slots.
ROOT = const(FREE_SLOT)  # the count at which the search began
_PROVING = const(ROOT + 1)  # 1: the horizon scores as a draw, so only proofs tell moves apart
RESULT = const(ROOT + 2)  # the root's score, once it is known
ENTRIES = const(ROOT + 3)  # in the table

# A frame for each count follows the grid. Its fields are 16 bits.
_ALPHA = const(0)
_BETA = const(1)
_DEPTH = const(2)
_BEST = const(3)
_BEST_COLUMN = const(4)
_ENTRY = const(5)  # index of the position's entry in the table
_LEFT = const(6)  # moves not yet tried
_MOVES = const(7)  # those moves, as order << 3 | column, the most promising last
FRAME_BITS = const(5)

# A table entry is three words: the two keys, then  score:14 | depth:6 | bounds:2 | column:3.
_ENTRY_BYTES = const(12)
_MOST_ENTRIES = const(2048)
_FEWEST_ENTRIES = const(64)
_LOWER_BOUND = const(8)
_UPPER_BOUND = const(16)
_FIRST_IN_ORDER = const(1000)


@micropython.viper
def _enter(slots: ptr32, table: ptr32) -> int:
    """Score the position at once, or else list its moves in its frame and return 0.

    The side to move cannot make four now. No move that lets the other side do so is listed,
    which keeps that true all the way down.
    """
    grid = ptr8(slots)
    count = slots[COUNT]
    side = count & 1
    frame = ptr16(int(slots) + GRID_SIZE + (count << FRAME_BITS))

    safe = int(safe_columns(slots))
    if not safe:
        return EVEN if count == CELLS else 2 * EVEN - (_TOP_SCORE - count - 2)
    if count >= CELLS - 2:
        return EVEN

    # The window may lie beyond the quickest win or loss that is still possible.
    alpha = frame[_ALPHA]
    beta = frame[_BETA]
    if _TOP_SCORE - count - 3 <= alpha:
        return _TOP_SCORE - count - 3
    if 2 * EVEN - (_TOP_SCORE - count - 4) >= beta:
        return 2 * EVEN - (_TOP_SCORE - count - 4)

    # The horizon. A move that is the only one costs no depth.
    depth = frame[_DEPTH]
    if not safe & (safe - 1):
        depth += 1
        frame[_DEPTH] = depth
    elif not depth:
        return EVEN if slots[_PROVING] else ptr16(int(slots) + BALANCES)[count]

    # The table. A proof holds whatever depth found it.
    mixed = (slots[KEYS] * 0x278DDE6D + slots[KEYS + 1] * 0x1A827999) & 0x3FFFFFFF
    entry = 3 * ((mixed >> 15) * slots[ENTRIES] >> 15)
    first = COLUMNS
    if table[entry] == slots[KEYS] and table[entry + 1] == slots[KEYS + 1]:
        known = table[entry + 2]
        score = known >> 11
        deep = known >> 5 & 63 >= depth
        if known & _LOWER_BOUND and score >= beta and (deep or score >= EVEN + WIN):
            return score
        if known & _UPPER_BOUND and score <= alpha and (deep or score <= EVEN - WIN):
            return score
        first = known & 7

    # Order the moves by what they add to the heuristic score, after the table's.
    lines = ptr8(int(slots) + LINES)
    gains = ptr8(int(slots) + GAINS + (side << 5))
    end = _MOVES
    for column in range(COLUMNS):
        if safe >> column & 1:
            order = _FIRST_IN_ORDER if column == first else 0
            through = ptr8(int(slots) + THROUGH + (grid[LANDING + column] << 4))
            while through[0]:
                order += gains[lines[through[0]]]
                through = ptr8(int(through) + 1)
            move = order << 3 | column
            place = end
            while place > _MOVES and frame[place - 1] > move:
                frame[place] = frame[place - 1]
                place -= 1
            frame[place] = move
            end += 1
    frame[_LEFT] = end - _MOVES
    frame[_ENTRY] = entry
    frame[_BEST] = 0
    return 0


@micropython.viper
def _advance(slots: ptr32, table: ptr32, budget: int) -> int:
    """Enter up to `budget` positions, the grid's first, and return how many. May set RESULT."""
    for nodes in range(budget):
        score = int(_enter(slots, table))
        frame = ptr16(int(slots) + GRID_SIZE + (slots[COUNT] << FRAME_BITS))

        # Hand the score up, until a position has another move to try.
        while score:
            if slots[COUNT] == slots[ROOT]:
                slots[RESULT] = score
                return nodes + 1
            column = int(lift(slots))
            frame = ptr16(int(frame) - (1 << FRAME_BITS))
            if 2 * EVEN - score > frame[_BEST]:
                frame[_BEST] = 2 * EVEN - score
                frame[_BEST_COLUMN] = column
            score = frame[_BEST]
            if score < frame[_BETA] and frame[_LEFT]:
                break
            bounds = _LOWER_BOUND if score > frame[_ALPHA] else 0
            if score < frame[_BETA]:
                bounds |= _UPPER_BOUND
            entry = frame[_ENTRY]
            table[entry] = slots[KEYS]
            table[entry + 1] = slots[KEYS + 1]
            table[entry + 2] = score << 11 | frame[_DEPTH] << 5 | bounds | frame[_BEST_COLUMN]

        # Play that move.
        frame[_LEFT] -= 1
        drop(slots, frame[_MOVES + frame[_LEFT]] & 7)
        child = ptr16(int(frame) + (1 << FRAME_BITS))
        child[_ALPHA] = 2 * EVEN - frame[_BETA]
        child[_BETA] = 2 * EVEN - (score if score > frame[_ALPHA] else frame[_ALPHA])
        child[_DEPTH] = frame[_DEPTH] - 1
    return budget


@micropython.viper
def _clear(slots: ptr32, table: ptr32, entries: int, proving: int):  # type: ignore[no-untyped-def]
    slots[_PROVING] = proving
    slots[ENTRIES] = entries
    for index in range(3 * entries):
        table[index] = 0


@micropython.viper
def _set_root(slots: ptr32, depth: int, alpha: int, beta: int):  # type: ignore[no-untyped-def]
    slots[ROOT] = slots[COUNT]
    slots[RESULT] = 0
    frame = ptr16(int(slots) + GRID_SIZE + (slots[COUNT] << FRAME_BITS))
    frame[_ALPHA] = EVEN + alpha
    frame[_BETA] = EVEN + beta
    frame[_DEPTH] = depth


class Exhausted(Exception):
    """The nodes or the time ran out, or `stop` came."""


class Search:
    def __init__(self, stopping: Callable[[], bool]) -> None:
        self.grid = Grid((CELLS + 1) << FRAME_BITS)
        self._stopping = stopping
        self.release()

    def release(self) -> None:
        """Give the table back to the heap. The search still works, slowly, on two entries."""
        self.table: Buffer = bytearray(2 * _ENTRY_BYTES)

    def claim(self) -> None:
        """Take the full table, or as much of it as a small heap can spare."""
        if len(self.table) > 2 * _ENTRY_BYTES:
            return
        entries = min(max(heap.room_for_table() // _ENTRY_BYTES, _FEWEST_ENTRIES), _MOST_ENTRIES)
        self.table = heap.table(entries * _ENTRY_BYTES) or self.table

    def begin(self, limits: Limits, proving: bool = False) -> None:
        """Start a budget, and forget all earlier searches, so equal nodes give equal moves."""
        self._watch = Stopwatch()
        self._limits = limits
        self.nodes = 0
        self.forget(proving)

    def forget(self, proving: bool = False) -> None:
        """Empty the table. If `proving`, the horizon scores as a draw from now on."""
        self._proving = proving
        _clear(self.grid.state, self.table, len(self.table) // _ENTRY_BYTES, proving)

    def elapsed_ms(self) -> int:
        return self._watch.ms()

    def score(self, depth: int, alpha: int, beta: int) -> Generator[int, None, int]:
        """The score of the grid's position, or a bound on it if that lies outside the window.

        From a depth of the empty cells on it is exact. Raises Exhausted, but not at depth 0
        in play, so that every move gets a glance. However it ends, the grid is as it was.
        """
        grid, count = self.grid, self.grid.count()
        if grid.has_four():
            return count - CELLS - WIN
        if any(grid.wins(column) for column in grid.open_columns()):
            return WIN + CELLS - count - 1
        state = grid.state
        _set_root(state, min(depth, CELLS - count), max(alpha, -INFINITY), min(beta, INFINITY))
        try:
            while True:
                budget = self.allowance() if depth or self._proving else _SLICE_NODES
                self.nodes += _advance(state, self.table, budget)
                yield 0
                result: int = state[4 * RESULT] | state[4 * RESULT + 1] << 8
                if result:
                    return result - EVEN
        finally:
            grid.take_back_to(count)

    def score_move(
        self, column: int, depth: int, alpha: int, beta: int
    ) -> Generator[int, None, int]:
        """As `score`, for one move."""
        count = self.grid.count()
        self.grid.play(column)
        try:
            return -(yield from self.score(depth - 1, -beta, -alpha))
        finally:
            self.grid.take_back_to(count)

    def spend(self, nodes: int) -> None:
        """Count other work against the budget, before it is done. Raises Exhausted."""
        allowed = self.allowance()
        self.nodes += min(nodes, allowed)
        if allowed < nodes:
            raise Exhausted

    def allowance(self, percent: int = 100) -> int:
        """The next slice's nodes. Raises Exhausted once that much of the budget is spent."""
        limits = self._limits
        left = limits.nodes * percent // 100 - self.nodes if limits.nodes else _SLICE_NODES
        elapsed = self._watch.ms()
        if left <= 0 or self._stopping() or 0 < limits.ms * percent <= elapsed * 100:
            raise Exhausted
        return min(left, _SLICE_NODES)
