"""The neural evaluation: 768 features, 32 hidden units from each side's view, one output.

Each view has its own pieces as White and is mirrored so that its king is on files a to d. Its
hidden sums change by three rows of weights a move, and are kept for each ply, two 16-bit
lanes to a word. A lane holds _LANE_ZERO + sum, which training keeps within 15 bits, so rows
add as plain words. The output is the sum of weight * clamp(sum, 0, _LANE_ONE) ** 2.
"""

import micropython
from chess0x88 import (
    ADDED,
    AFRESH,
    BLACK_BIT,
    BOARD,
    CHECKER,
    FEATURES,
    KING,
    LISTS,
    MAX_PLY,
    PAWN_LIST,
    PLY,
    QUEENS,
    REMOVED,
    RESCAN,
    ROOK,
    ROOK_SHIFT,
    SIDE,
    SQUARE,
    TAKEN,
    feature,
    frame_of,
    king_of,
    rook_landing,
)
from micropython import const

from kernels.node import COARSE, EVALUATION

HIDDEN_UNITS = const(32)
OUTPUT_LAYERS = const(8)

# The weights: a row for each feature; a row of starting sums; then two output layers for each
# quarter of the piece count, without queens and with. A layer is the mover's weights, the other
# side's, and a constant. The rows of features that no pawn can have are zero.
_ROW = const(2 * HIDDEN_UNITS)  # bytes
_WORDS = const(_ROW // 4)
_START = const(FEATURES * _ROW)
_OUTPUTS = const(_START + _ROW)
_OUTPUT_SIZE = const(2 * _ROW + 4)
NETWORK_BYTES = const(_OUTPUTS + OUTPUT_LAYERS * _OUTPUT_SIZE)
# After the weights in memory: White's view at each ply, the last ply first, then Black's. The
# parent's sums then lie just above the child's, where one Thumb register reaches both.
_VIEW_SUMS = const(MAX_PLY * _ROW)
NETWORK_ROOM = const(NETWORK_BYTES + 2 * _VIEW_SUMS)

# Coarse rows are for a heap that cannot hold the whole ones. A weight is then a byte, and a word
# has one word of the whole row in its even bytes and the next in its odd ones. The buffer lacks the
# first half of the rows' room.
COARSE_SHIFT = const(2)  # training keeps the weights small enough for that
COARSE_ZERO = const(128)
_EVEN_BYTES = const(0x00FF00FF)
_TWO_ZEROS = const(COARSE_ZERO * 0x10001)
COARSE_ROW = const(_ROW // 2)
COARSE_SAVING = const(FEATURES * COARSE_ROW)
_COARSE_START = const(COARSE_SAVING - COARSE * COARSE_ROW)  # for features that carry that bit
COARSE_ROOM = const(NETWORK_ROOM - COARSE_SAVING)

_LIST_STARTS = const(6 * PAWN_LIST)  # added up
_LANE_ZERO = const(0x4000)
_LANE_ONE = const(255)
_OUTPUT_BIAS = const(512)  # added to each output weight, and 32 times to the constant
_OUTPUT_SHIFT = const(14)


@micropython.viper
def _sums_of(state: ptr32, weights: ptr8, side: int) -> int:
    """The address of that side's view at this ply."""
    first = int(weights) + (NETWORK_BYTES + _VIEW_SUMS - _ROW) + side * (_VIEW_SUMS // BLACK_BIT)
    return first - state[PLY] * _ROW


@micropython.viper
def _row(weights: ptr8, standing: int, flip: int) -> int:
    return int(weights) + (standing ^ flip) * _ROW


@micropython.viper
def _add_row(sums: ptr32, before: ptr32, weights: ptr8, seen: int, sign: int):  # type: ignore[no-untyped-def]
    """Add or subtract the row, whole or coarse, of a feature as a view sees it."""
    if not seen & COARSE:
        row = ptr32(int(weights) + seen * _ROW)
        for word in range(_WORDS):
            sums[word] = before[word] + row[word] * sign
        return
    row = ptr32(int(weights) + seen * COARSE_ROW + _COARSE_START)
    for word in range(_WORDS):
        pair = row[word >> 1] >> ((word & 1) << 3) & _EVEN_BYTES
        sums[word] = before[word] + ((pair - _TWO_ZEROS) << COARSE_SHIFT) * sign


@micropython.viper
def _sum_afresh(state: ptr32, sums: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    lists = ptr8(int(state) + LISTS)
    before = ptr32(int(weights) + _START)
    for start in range(0, 4 * PAWN_LIST, PAWN_LIST):
        for index in range(start + 1, lists[start] + 1):
            square = lists[index]
            standing = int(feature(ptr8(int(state) + BOARD)[square], square))
            _add_row(sums, before, weights, standing ^ flip, 1)
            before = sums


@micropython.viper
def _follow_move(node: ptr16, sums: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    if flip & COARSE:
        before = ptr32(int(sums) + _ROW)
        sign = 1
        for field in range(ADDED, TAKEN + 1):
            _add_row(sums, before, weights, node[field] ^ flip, sign)
            before = sums
            sign = -1
        return
    added = ptr32(int(_row(weights, node[ADDED], flip)))
    removed = ptr32(int(_row(weights, node[REMOVED], flip)))
    if node[TAKEN]:
        taken = ptr32(int(_row(weights, node[TAKEN], flip)))
        for word in range(_WORDS):
            sums[word] = sums[_WORDS + word] + added[word] - removed[word] - taken[word]
    else:
        for word in range(_WORDS):
            sums[word] = sums[_WORDS + word] + added[word] - removed[word]


@micropython.viper
def _follow_rook(node: ptr16, sums: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    """After castling, the rook leaves its square for the one beside the king."""
    rook = node[RESCAN] >> ROOK_SHIFT
    for sign in range(-1, 2, 2):
        _add_row(sums, sums, weights, rook ^ flip, sign)
        rook = int(rook_landing(node[ADDED])) - ((KING - ROOK) << 7)


@micropython.viper
def _crossed_middle(node: ptr16, side: int) -> bool:
    """Whether that side's king has, which mirrors its view."""
    added = node[ADDED]
    return (added ^ node[REMOVED]) & 4 != 0 and added & ~SQUARE == (KING - 1) << 7 | side


@micropython.viper
def _update_view(state: ptr32, node: ptr16, weights: ptr8, side: int):  # type: ignore[no-untyped-def]
    sums = ptr32(int(_sums_of(state, weights, side)))
    flip = side * 15 | (int(king_of(state, side)) >> 2 & 1) * 7  # colour and rank, then file
    flip |= state[EVALUATION] & COARSE
    if node[RESCAN] & AFRESH or _crossed_middle(node, side):
        _sum_afresh(state, sums, weights, flip)
    else:
        _follow_move(node, sums, weights, flip)
        if node[RESCAN]:
            _follow_rook(node, sums, weights, flip)


@micropython.viper
def _value_of(lane: int) -> int:
    """For a lane that is not below zero."""
    lane &= _LANE_ZERO - 1
    if lane > _LANE_ONE:
        lane = _LANE_ONE
    return lane * lane


@micropython.viper
def _weigh_view(sums: int, output: int) -> int:
    """Most lanes are below zero, and cost one test."""
    total = values = 0
    at = _ROW
    while at:
        at -= 4
        lanes = ptr32(sums + at)[0]
        if lanes & _LANE_ZERO:
            value = int(_value_of(lanes))
            values += value
            total += value * ptr16(output + at)[0]
        if lanes >> 30:
            value = int(_value_of(lanes >> 16))
            values += value
            total += value * ptr16(output + at)[1]
    return total - values * _OUTPUT_BIAS


@micropython.viper
def network_score(state: ptr32, weights: ptr8) -> int:
    """Bring the node's sums up to date from its parent's, and score it for the side to move.

    In check the score is not needed, and is 0.
    """
    node = ptr16(int(frame_of(state)))
    if state[EVALUATION] == COARSE:
        weights = ptr8(int(weights) - COARSE_SAVING)
    for side in range(0, 2 * BLACK_BIT, BLACK_BIT):
        _update_view(state, node, weights, side)
    if node[CHECKER]:
        return 0
    lists = ptr8(int(state) + LISTS)
    ends = lists[0] + lists[PAWN_LIST] + lists[2 * PAWN_LIST] + lists[3 * PAWN_LIST]
    quarter = (ends - (_LIST_STARTS + 1)) >> 3  # of the piece count
    layer = quarter << 1 | (1 if node[QUEENS] else 0)
    output = int(weights) + _OUTPUTS + layer * _OUTPUT_SIZE
    total = 0
    for side in range(0, 2 * BLACK_BIT, BLACK_BIT):  # the mover's view first
        sums = int(_sums_of(state, weights, state[SIDE] ^ side))
        total += int(_weigh_view(sums, output))
        output += _ROW
    return ptr16(output)[0] - 32 * _OUTPUT_BIAS + (total >> _OUTPUT_SHIFT)
