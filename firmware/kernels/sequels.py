"""Learns which quiet moves are good after which move of the opponent's.

The cells follow the corrections in the hash table's room. Each last move has a run of them, a
signed byte for each feature, that starts somewhere in the first LEARNING; so the runs overlap.
"""

import micropython
from chess0x88 import ADDED, BOARD, MOVES, feature, move_from, move_to
from micropython import const

from kernels.corrections import CORRECTIONS_BYTES
from kernels.hashtable import PAIR_BYTES
from kernels.node import CURSOR, LEARNING, LIMIT, PAIRS

_SCATTER = const(40503)  # 2 ** 16 over the golden ratio
NEUTRAL = const(128)
_ORDER_SHIFT = const(6)  # gives a cell the range of a history count


@micropython.viper
def sequels_of(state: ptr32, node: ptr16, table: ptr16) -> int:
    """The address of the run for the move that led to the node."""
    start = (node[ADDED] * _SCATTER >> 3 & 0x1FFF) * state[LEARNING] >> 13
    return int(table) + state[PAIRS] * PAIR_BYTES + CORRECTIONS_BYTES + start


@micropython.viper
def merit(cells: ptr8, added: int) -> int:
    """From 0 to 255."""
    return cells[added] ^ NEUTRAL


@micropython.viper
def reorder(state: ptr32, node: ptr16, cells: ptr8):  # type: ignore[no-untyped-def]
    """Give the quiet moves just listed the mean of their history and their merit."""
    for index in range(node[CURSOR], node[LIMIT]):
        listed = ptr16(int(state) + MOVES + (index << 2))
        piece = ptr8(int(state) + BOARD)[int(move_from(listed[0]))]
        added = int(feature(piece, int(move_to(listed[0]))))
        listed[1] = listed[1] + (int(merit(cells, added)) << _ORDER_SHIFT) >> 1
