"""An exact solver for Connect Four on the PC: null-window negamax on bitboards, in Numba.

A score is for the side to move: 0 for a draw, and for a win 22 less the discs that the winner has
played by then. A loss is the negative. The solver answers whether a score reaches a target.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import int64, njit
from numba.cpython.unsafe.numbers import trailing_zeros

from mcuchess.training.connect4.bitboards import (
    BOTTOM,
    CELLS,
    COLUMN,
    EVEN_ROWS,
    GRID,
    ODD_ROWS,
    Position,
    has_four,
    mirror,
    threats,
)

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiled(function: Function) -> Function:
    """Nothing here allocates, so Numba need not count references to the arrays at every call."""
    return cast(Function, njit(_nrt=False, forceinline=True)(function))


_has_four, _mirror, _threats = _compiled(has_four), _compiled(mirror), _compiled(threats)

_NO, _YES, _UNKNOWN = range(3)
_MOST = 21  # no score is further from 0
_MIRRORED_DISCS = 16  # after that, a position seldom meets its mirror image
_TABLED_DISCS = 34  # and after that, searching is quicker than a miss in the processor's cache

# A table entry:  key:49 | log4 of the nodes spent:3 | lower bound:6 | upper bound:6.
_KEY_SHIFT = 15
_KEY_MASK = (1 << 49) - 1

# The scratch array: by count, a row of moves, and then the nodes that may still be spent.
_ROW = 8
_NODES_LEFT = CELLS * _ROW

# By cell, the lines of four through it.
_LINES = np.array(
    [
        sum(
            bool(line >> cell & 1)
            for step in (1, 6, 7, 8)
            for first in range(49)
            if (line := sum(1 << first + n * step for n in range(4))) & GRID == line
        )
        for cell in range(49)
    ]
)


@_compiled
def _count(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@_compiled
def _follow_up(own: int, filled: int, count: int, dangers: int) -> int:
    """An upper bound on the score, if the other side answers each move on top of it.

    This is Allis's claimeven, as firmware/modes/connect4/zugzwang.py explains it.
    """
    empty = GRID ^ filled
    landing = filled + BOTTOM & GRID
    under = (dangers & EVEN_ROWS & ~landing) >> 1
    above = under << 2 & ODD_ROWS
    above |= above << 2 & ODD_ROWS
    share = empty & ODD_ROWS & ~above | landing
    closed = under | above  # each stands for two cells that stay empty, so the end comes sooner
    if not count & 1:
        if _has_four(own | share):
            return _MOST
        if closed:
            return -_count(closed)
        return -1 if _has_four(filled ^ own | empty & ~share) else 0
    odd = dangers & ODD_ROWS & ~landing
    while odd:
        threat = odd & -odd
        column = COLUMN << trailing_zeros(threat) // 7 * 7
        if not _has_four(own | share & ~column | landing | empty & EVEN_ROWS & column & threat - 1):
            return -_count(column & ODD_ROWS & -threat | closed & ~column)
        odd &= ~column
    return _MOST


@_compiled
def _key(own: int, filled: int, count: int) -> int:
    key = own + filled
    return min(key, _mirror(key)) if count < _MIRRORED_DISCS else key


@_compiled
def _bucket(table: Any, key: int) -> int:
    return (key * 0x1E3779B97F4A7C15 >> 30) & len(table) - 2


@_compiled
def _recall(table: Any, key: int) -> tuple[int, int]:
    place = _bucket(table, key)
    for entry in (table[place], table[place + 1]):
        if entry >> _KEY_SHIFT & _KEY_MASK == key and entry:
            return (entry >> 6 & 63) - _MOST, (entry & 63) - _MOST
    return -_MOST, _MOST


@_compiled
def _record(table: Any, key: int, lower: int, upper: int, nodes: int) -> None:
    """Of a bucket's two entries, the first keeps the one that cost more."""
    place, work = _bucket(table, key), 0
    while nodes > 3 and work < 7:
        nodes, work = nodes >> 2, work + 1
    first = table[place]
    if first >> _KEY_SHIFT & _KEY_MASK == key:
        work = max(work, first >> 12 & 7)
    elif first >> 12 & 7 > work:
        place += 1
    else:
        table[place + 1] = first
    table[place] = key << _KEY_SHIFT | work << 12 | lower + _MOST << 6 | upper + _MOST


@_compiled
def _safe_moves(filled: int, dangers: int) -> int:
    moves = filled + BOTTOM & GRID
    blocks = moves & dangers
    if blocks & blocks - 1:
        return 0
    return (blocks or moves) & ~(dangers >> 1)


@njit(int64(int64[::1], int64[::1], int64, int64, int64, int64), cache=True, _nrt=False)
def _reaches(table: Any, scratch: Any, own: int, filled: int, count: int, target: int) -> int:
    """_YES or _NO, or _UNKNOWN when the nodes run out. The side to move cannot make four now."""
    moves = _safe_moves(filled, _threats(filled ^ own, filled))
    if not moves or count >= CELLS - 2:
        return _YES if (0 if moves else -((CELLS - count) // 2)) >= target else _NO
    if (CELLS - 1 - count) // 2 < target:
        return _NO
    if -((CELLS - 2 - count) // 2) >= target:
        return _YES
    if not moves & moves - 1:
        after = filled | moves
        if -_follow_up(filled ^ own, after, count + 1, _threats(own | moves, after)) >= target:
            return _YES
        reply: int = _reaches(table, scratch, filled ^ own, after, count + 1, 1 - target)
        return reply if reply == _UNKNOWN else _YES - reply
    key, lower, upper = _key(own, filled, count), -_MOST, _MOST
    if count < _TABLED_DISCS:
        lower, upper = _recall(table, key)
        if not lower < target <= upper:
            return _YES if lower >= target else _NO
    nodes_left = scratch[_NODES_LEFT]
    if nodes_left <= 0:
        return _UNKNOWN
    scratch[_NODES_LEFT] -= 1

    # Order the moves by their threats, unless the rules or the table know that one will do.
    start = end = count * _ROW
    own_rows = EVEN_ROWS if count & 1 else ODD_ROWS
    wasted = _threats(own, filled) >> 1
    answer = _NO
    while moves and answer == _NO:
        move = moves & -moves
        moves ^= move
        after = filled | move
        made = _threats(own | move, after)
        replies = _safe_moves(after, made)
        if not replies or -_follow_up(filled ^ own, after, count + 1, made) >= target:
            answer = _YES
        cell = trailing_zeros(move)
        order = _LINES[cell] + 8 * _count(made) + 6 * _count(made & own_rows)
        order += 12 * _count(made & made >> 1) + (0 if move & wasted else 8)
        order += 0 if replies & replies - 1 else 10
        place = end
        while place > start and scratch[place - 1] < order << 6 | cell:
            scratch[place] = scratch[place - 1]
            place -= 1
        scratch[place] = order << 6 | cell
        end += 1
    if answer == _YES:
        return _YES
    if count + 1 < _TABLED_DISCS:
        for place in range(start, end):
            after = filled | 1 << (scratch[place] & 63)
            if -_recall(table, _key(filled ^ own, after, count + 1))[1] >= target:
                answer = _YES

    while start < end and answer == _NO:
        after = filled | 1 << (scratch[start] & 63)
        reply = _reaches(table, scratch, filled ^ own, after, count + 1, 1 - target)
        if reply == _UNKNOWN:
            return _UNKNOWN
        answer = _YES - reply
        start += 1
    if count < _TABLED_DISCS:
        lower, upper = (target, upper) if answer == _YES else (lower, target - 1)
        _record(table, key, lower, upper, nodes_left - scratch[_NODES_LEFT])
    return answer


class Solver:
    def __init__(self, table_bits: int = 26) -> None:
        """The transposition table has 2 ** `table_bits` entries of 8 bytes."""
        self._table = np.zeros(1 << table_bits, np.int64)
        self._scratch = np.zeros(_NODES_LEFT + 1, np.int64)
        self.nodes = 0

    def forget(self) -> None:
        self._table.fill(0)

    def try_reaching(self, position: Position, target: int, nodes: int) -> bool | None:
        """Whether the score is at least `target`, or None if that takes more nodes."""
        own, filled = position
        count = filled.bit_count()
        if position.is_lost():
            return -((CELLS + 2 - count) // 2) >= target
        if position.can_make_four():
            return (CELLS + 1 - count) // 2 >= target
        self._scratch[_NODES_LEFT] = nodes
        answer = _reaches(self._table, self._scratch, own, filled, count, target)
        self.nodes += nodes - int(self._scratch[_NODES_LEFT])
        return None if answer == _UNKNOWN else bool(answer)

    def reaches(self, position: Position, target: int) -> bool:
        """Whether the score is at least `target`. Python gets a turn now and then, for Ctrl-C."""
        while (answer := self.try_reaching(position, target, 10_000_000)) is None:
            pass
        return answer
