"""Connect Four's solver: a null-window search that asks whether one side, the attacker, can win.

It has no horizon and guesses no score. The defender tries every move. The attacker gets a credit,
which grows with each pass, and pays 1 for its first choice of move, 2 for its second, and so on: a
limited discrepancy search. The last pass has no limit. The grid, frames and table are search.py's.
"""

import micropython
from micropython import const

from modes.connect4.grid import (
    CELLS,
    COLUMNS,
    COUNT,
    GAINS,
    GAPS,
    GRID_SIZE,
    KEYS,
    LANDING,
    LINES,
    THREATS,
    THROUGH,
    drop,
    lift,
    safe_columns,
)
from modes.connect4.search import (
    ENTRIES,
    FRAME_BITS,
    INFINITY,
    RESULT,
    ROOT,
    WIN,
    Exhausted,
    Search,
)
from modes.connect4.zugzwang import LOSES, follow_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from play.mode import Limits

FEWEST_DISCS = const(8)  # before that, a player's time is better spent on judgement
SHARE = const(60)  # percent of a move's budget
_FORCED_SHARE = const(5)  # when there is no choice, a proof is only news
_LIMITED_NODES = const(30_000)  # no pass with a limit begins after so many
_QUICK_PLIES = const(7)

# Verdicts, for the attacker.
_FAILS = const(1)
_OPEN = const(2)  # no win within the credit
_WINS = const(3)

_UNLIMITED = const(30)  # as a credit

# The solver's own slots.
_ATTACKER = const(ENTRIES + 1)
_COLUMN = const(ENTRIES + 2)  # the move that gave the root its verdict

# A frame's fields, of 16 bits.
_CREDIT = const(0)
_VERDICT = const(1)  # the attacker's best so far
_ENTRY = const(2)  # where the position goes in the table
_TRIED = const(3)
_END = const(4)  # of the moves
_MOVES = const(5)  # as order << 3 | column, the most promising first

# A table entry is two words:  attacker:1 | first key:28,  then  count / 4:4 | known:5 | second
# key:21. `known` is the credit that left it open, _UNLIMITED if the attacker fails, or one more
# if it wins. Of a bucket's two entries, the first keeps the position nearer the root.
_KEY_MASK = const(0x1FFFFF)

_THREAT_ORDER = const(10)  # beside the grid's gains


@micropython.viper
def _order(slots: ptr32, cell: int) -> int:
    """How promising a disc there is: by its lines, and by the new threats that it makes."""
    grid = ptr8(slots)
    side = slots[COUNT] & 1
    gains = ptr8(int(slots) + GAINS + (side << 5))
    threats = ptr8(int(slots) + THREATS + (side << 6))
    through = ptr8(int(slots) + THROUGH + (cell << 4))
    order = 0 if threats[cell + 1] else _THREAT_ORDER  # which the other side could then block
    while through[0]:
        discs = grid[LINES + through[0]]
        order += gains[discs]
        if discs == 2 + (side << 3):
            gap = grid[GAPS + through[0]] ^ cell
            if not threats[gap]:
                if gap & 1 == side or gap == cell + 1 or gap == grid[LANDING + (gap >> 3)]:
                    order += _THREAT_ORDER  # on a row that falls to us, or forcing
                if threats[gap + 1] or (gap > grid[LANDING + (gap >> 3)] and threats[gap - 1]):
                    order += _THREAT_ORDER  # one on top of another
        through = ptr8(int(through) + 1)
    return order


@micropython.viper
def _examine(slots: ptr32, table: ptr32, frame: ptr16) -> int:
    """The position's verdict, or else 0, with its moves listed in its frame.

    The side to move cannot make four now, and only moves that keep that true are listed.
    """
    grid = ptr8(slots)
    count = slots[COUNT]
    attacking = count & 1 == slots[_ATTACKER]
    safe = int(safe_columns(slots))
    if not safe:
        return _FAILS if attacking or count == CELLS else _WINS
    if count >= CELLS - 2:
        return _FAILS

    # A move that is the only one is not worth a look at the rules or the table.
    choice = safe & (safe - 1)
    if choice:
        first = slots[KEYS] | slots[_ATTACKER] << 28
        second = slots[KEYS + 1]
        mixed = (first * 0x278DDE6D + second * 0x1A827999) & 0x3FFFFFFF
        entry = ((mixed >> 15) * (3 * slots[ENTRIES] >> 2) >> 15) << 2
        kept = table[entry] == first and table[entry + 1] & _KEY_MASK == second
        if not kept and (table[entry + 2] == first or 0 < table[entry + 1] >> 26 < count >> 2):
            entry += 2
        if table[entry] == first and table[entry + 1] & _KEY_MASK == second:
            known = table[entry + 1] >> 21 & 31
            if known >= _UNLIMITED:
                return _FAILS if known == _UNLIMITED else _WINS
            if known >= frame[_CREDIT]:
                return _OPEN
        frame[_ENTRY] = entry

        fate = int(follow_up(slots))
        if attacking:
            if fate:
                return _FAILS
            if not frame[_CREDIT]:
                return _OPEN
        elif fate == LOSES:
            return _WINS

        # In a symmetric position the right half repeats the left.
        if second == (first & 127) << 14 | first & 127 << 7 | first >> 14 & 127:
            safe &= 15

    end = _MOVES
    for column in range(COLUMNS):
        if safe >> column & 1:
            move = column
            if choice:
                move |= int(_order(slots, grid[LANDING + column])) << 3
            place = end
            while place > _MOVES and frame[place - 1] < move:
                frame[place] = frame[place - 1]
                place -= 1
            frame[place] = move
            end += 1
    frame[_END] = end
    frame[_TRIED] = 0
    frame[_VERDICT] = _FAILS
    return 0


@micropython.viper
def _prove(slots: ptr32, table: ptr32, budget: int) -> int:
    """Examine up to `budget` positions, the grid's first, and return how many. May set RESULT."""
    frame = ptr16(int(slots) + GRID_SIZE + (slots[COUNT] << FRAME_BITS))
    for nodes in range(budget):
        verdict = int(_examine(slots, table, frame))

        # Hand the verdict up, until a position has another move to try.
        while verdict:
            if slots[COUNT] == slots[ROOT]:
                slots[RESULT] = verdict
                return nodes + 1
            slots[_COLUMN] = int(lift(slots))
            frame = ptr16(int(frame) - (1 << FRAME_BITS))
            more = _MOVES + frame[_TRIED] < frame[_END]
            if slots[COUNT] & 1 != slots[_ATTACKER]:
                if verdict == _WINS and more:
                    break
            elif verdict != _WINS:
                if verdict == _OPEN or (more and frame[_TRIED] == frame[_CREDIT]):
                    frame[_VERDICT] = _OPEN
                if more and frame[_TRIED] < frame[_CREDIT]:
                    break
                verdict = frame[_VERDICT]
            if frame[_END] > _MOVES + 1:
                known = frame[_CREDIT] if verdict == _OPEN else _UNLIMITED + (verdict >> 1)
                entry = frame[_ENTRY]
                table[entry] = slots[KEYS] | slots[_ATTACKER] << 28
                table[entry + 1] = (slots[COUNT] >> 2) << 26 | known << 21 | slots[KEYS + 1]

        # Play that move.
        column = frame[_MOVES + frame[_TRIED]] & 7
        frame[_TRIED] += 1
        credit = frame[_CREDIT]
        if (
            slots[COUNT] & 1 == slots[_ATTACKER]
            and credit < _UNLIMITED
            and frame[_END] > _MOVES + 1
        ):
            credit -= frame[_TRIED]
        drop(slots, column)
        frame = ptr16(int(frame) + (1 << FRAME_BITS))
        frame[_CREDIT] = credit
    return budget


@micropython.viper
def _start(slots: ptr32, attacker: int, credit: int):  # type: ignore[no-untyped-def]
    slots[ROOT] = slots[COUNT]
    slots[RESULT] = 0
    slots[_ATTACKER] = attacker
    ptr16(int(slots) + GRID_SIZE + (slots[COUNT] << FRAME_BITS))[_CREDIT] = credit


def winner_of(search: Search, attackers: list[int], percent: int) -> Generator[int, None, int]:
    """Which of those sides wins, or -1 for none. Raises Exhausted.

    The side to move must have no four to make. However it ends, the grid is as it was and the
    table is empty.
    """
    grid, count, credit = search.grid, search.grid.count(), 0
    state = grid.state
    search.forget()
    try:
        while attackers:
            credit = min(credit + 1, _UNLIMITED) if search.nodes < _LIMITED_NODES else _UNLIMITED
            for attacker in attackers[:]:
                _start(state, attacker, credit)
                while not state[4 * RESULT]:
                    search.nodes += _prove(state, search.table, search.allowance(percent))
                    yield 0
                if state[4 * RESULT] == _WINS:
                    return attacker
                if state[4 * RESULT] == _FAILS:
                    attackers.remove(attacker)
        return -1
    finally:
        grid.take_back_to(count)
        search.forget()


def solve(search: Search, limits: Limits) -> Generator[int, None, str]:
    """`win`, `draw` or `loss` for the side to move with best play, or `unknown`."""
    search.begin(limits, True)
    grid = search.grid
    side = grid.count() & 1
    try:
        # Alpha-beta knows a four when it sees one, and only it can stop at a depth.
        if limits.depth or grid.has_four() or any(map(grid.wins, grid.open_columns())):
            for depth in range(limits.depth & 1, limits.depth + 1, 2):
                if score := (yield from search.score(depth, -1, 1)):
                    return "win" if score > 0 else "loss"
            return "draw" if limits.depth >= CELLS - grid.count() else "unknown"
        winner = yield from winner_of(search, [side, side ^ 1], 100)
        return "draw" if winner < 0 else "win" if winner == side else "loss"
    except Exhausted:
        return "unknown"


def find_win(search: Search, use_book: bool) -> Generator[int, None, tuple[int, int] | None]:
    """Just after `begin`: (score, column) of a proven win, or None.

    It is the opening table's, or found in a share of the budget. The score tells how soon it comes
    at the latest.
    """
    grid, found = search.grid, None
    columns, count = grid.open_columns(), grid.count()
    slowest = WIN + (~count & 1)  # with this side's last disc
    if use_book:
        from modes.connect4 import book

        yield 0  # the import and the look-up are each a slice's work
        column = book.winning_column(grid.cells())
        if column is not None:
            return slowest, column
    if count < FEWEST_DISCS or any(map(grid.wins, columns)):
        return None
    safe = safe_columns(grid.state)
    try:
        share = SHARE if safe & (safe - 1) else _FORCED_SHARE
        if (yield from winner_of(search, [count & 1], share)) >= 0:
            found = slowest, grid.state[4 * _COLUMN]
            # A proof need not be the shortest, and nobody likes to be toyed with.
            search.forget(True)
            for depth in range(1, _QUICK_PLIES + 1, 2):
                for column in columns:
                    score = yield from search.score_move(column, depth, found[0], INFINITY)
                    if score > found[0]:
                        found = score, column
                if found[0] >= WIN + CELLS - count - depth - 2:
                    break
    except Exhausted:
        pass
    return found
