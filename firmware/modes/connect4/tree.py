"""A best-first search that the network guides: PUCT, with proofs and implicit minimax backups.

Each visit goes down to a new position, playing forced moves on the way, and the network's
Q-values there are the first guesses for its moves. A value runs from 0 to _WON, for the side that
has just moved; both ends are proofs. The nodes borrow the transposition table's memory.
"""

import struct

import micropython
from micropython import const

from modes.connect4.grid import CELLS, COLUMNS, COUNT, drop, lift, safe_columns
from modes.connect4.planes import Q_ONE, draw
from modes.connect4.search import Exhausted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from engine.layered import Network

    from modes.connect4.search import Search

_VISIT_NODES = const(128)  # a Pico searches this many nodes in the time of one visit
_SLICE_VISITS = const(5)  # their nodes must fit in one of the search's slices
_SHARE = const(90)  # percent of a move's budget, at which the tree stops
_FEWEST_VISITS = const(16)  # a smaller tree knows less than the alpha-beta search before it

_WON = const(4096)
_EXPLORATION = const(300)  # a move's bonus is this * sqrt(its position's visits) / (1 + its own)
_DOUBT = const(1000)  # the final choice takes this / (1 + a move's visits) from its value

# The memory starts with 16-bit slots: by count, the offset of the node on the way down; and then
_USED = const(CELLS + 1)  # the bytes of nodes after the root.
_ROOT = const(96)

# A node has four fields of 16 bits,
_VALUE = const(0)
_VISITS = const(1)
_CHILD = const(2)  # the offset of its newest child, or 0
_SIBLING = const(3)
# and then bytes.
_GUESSES = const(8)  # by column: value >> 4 of a move that is safe and has no node yet, else 0
_COLUMN = const(15)  # the move that led here
_NODE_BYTES = const(16)


@micropython.viper
def _descend(slots: ptr32, tree: ptr16) -> int:
    """Play down to a new position that offers a choice, or to the game's end, which gives 0.

    The side to move cannot make four at the root, and only safe moves are played.
    """
    at = _ROOT
    while True:
        tree[slots[COUNT]] = at
        node = ptr16(int(tree) + at)
        guesses = ptr8(int(node) + _GUESSES)
        node[_VISITS] += 1
        if node[_VISITS] == 1 or slots[COUNT] == CELLS:
            safe = int(safe_columns(slots))
            for column in range(COLUMNS):
                guesses[column] = safe >> column & 1
            if not safe or safe & (safe - 1):
                return safe

        # The move with the highest value and bonus, be it a guess or a child that is not lost.
        root = 1
        while root * root < node[_VISITS]:
            root += 1
        bonus = _EXPLORATION * root
        best = 0
        chosen = 0
        for column in range(COLUMNS):
            if guesses[column] and (guesses[column] << 4) + bonus > best:
                best = (guesses[column] << 4) + bonus
                chosen = column
        at = 0
        link = node[_CHILD]
        while link:
            child = ptr16(int(tree) + link)
            worth = child[_VALUE] + bonus // (1 + child[_VISITS])
            if child[_VALUE] and worth > best:
                best = worth
                at = link
            link = child[_SIBLING]

        if not at:
            guesses[chosen] = 0
            tree[_USED] += _NODE_BYTES
            at = _ROOT + tree[_USED]
            ptr8(tree)[at + _COLUMN] = chosen
            ptr16(int(tree) + at)[_SIBLING] = node[_CHILD]
            node[_CHILD] = at
        drop(slots, ptr8(tree)[at + _COLUMN])


@micropython.viper
def _ascend(slots: ptr32, tree: ptr16, outputs: ptr16, first: int) -> int:
    """Take the new position's guesses from `outputs`, and go back up; give the root's value."""
    guesses = ptr8(int(tree) + tree[slots[COUNT]] + _GUESSES)
    for column in range(COLUMNS):
        if guesses[column]:
            guess = ((outputs[first + column] ^ 0x8000) - 0x8000 + Q_ONE) >> 5
            guesses[column] = 1 if guess < 1 else 255 if guess > 255 else guess

    while True:
        node = ptr16(int(tree) + tree[slots[COUNT]])
        guesses = ptr8(int(node) + _GUESSES)
        best = _WON >> 1 if slots[COUNT] == CELLS else 0
        for column in range(COLUMNS):
            if guesses[column] << 4 > best:
                best = guesses[column] << 4
        total = 0
        visits = 0
        link = node[_CHILD]
        while link:
            child = ptr16(int(tree) + link)
            if child[_VALUE]:
                total += child[_VALUE] * child[_VISITS]
                visits += child[_VISITS]
            if child[_VALUE] > best:
                best = child[_VALUE]
            link = child[_SIBLING]

        # The best move's value is sharp and the mean is steady, so take half of each.
        if visits and best < _WON:
            best = (best + total // visits) >> 1
        node[_VALUE] = _WON - best
        if tree[slots[COUNT]] == _ROOT:
            return best
        lift(slots)


def grow(search: Search, network: Network, most: int) -> Generator[int, None, dict[int, int]]:
    """Make up to `most` visits, and give the safe columns' values, in 1000ths of a Q-value.

    Gives none if the tree stayed too small. It leaves rubbish in the transposition table.
    """
    state, tree = search.grid.state, search.table
    room = len(tree) - _ROOT - CELLS * _NODE_BYTES  # one visit may add a node for every cell
    visits = used = first = 0
    search.forget()
    try:
        while visits < most and used < room:
            if visits % _SLICE_VISITS == 0:
                yield 0
                search.allowance(_SHARE)
                search.spend(_SLICE_VISITS * _VISIT_NODES)
            visits += 1
            if _descend(state, tree):
                first = draw(state, network.inputs, network.sizes[-1])
                network.feed()
            if not 0 < _ascend(state, tree, network.nodes, first) < _WON:
                visits = _FEWEST_VISITS  # a proof is enough
                break
            used = tree[2 * _USED] | tree[2 * _USED + 1] << 8
    except Exhausted:
        pass
    if visits < _FEWEST_VISITS:
        return {}

    root = struct.unpack_from("<4H7B", tree, _ROOT)
    values = {column: (guess << 4) - _DOUBT for column, guess in enumerate(root[4:]) if guess}
    link = root[_CHILD]
    while link:
        column = tree[link + _COLUMN]
        value, visits, _, link = struct.unpack_from("<4H", tree, link)
        values[column] = value if value == _WON else value - _DOUBT // (1 + visits)
    return {column: value * 2000 // _WON - 1000 for column, value in values.items()}
