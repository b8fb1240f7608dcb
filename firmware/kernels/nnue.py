"""The NNUE evaluation: (768 -> 32) x 2 -> 1, with SCReLU, horizontal mirroring and output buckets.

Each side's perspective has its own pieces as White, and its king on files a to d. Its accumulator
is updated incrementally, by up to three rows of weights a move, and is kept for each ply, two
16-bit lanes to a word. A lane holds _LANE_ZERO + sum, which training keeps within 15 bits, so rows
add as plain words. The output is the sum of weight * clamp(sum, 0, _LANE_ONE) ** 2.
"""

import micropython
from chess0x88 import (
    ADDED,
    BLACK_BIT,
    BOARD,
    CAPTURED,
    CHECKER,
    FEATURES,
    KING,
    LISTS,
    MAX_PLY,
    PAWN_LIST,
    PLY,
    QUEENS,
    REFRESH,
    REMOVED,
    ROOK,
    ROOK_SHIFT,
    SIDE,
    SPECIAL,
    SQUARE,
    feature,
    frame_of,
    king_of,
    rook_destination,
)
from micropython import const

from kernels.node import ACCUMULATORS, EVALUATOR, NNUE_INT8

HIDDEN_UNITS = const(32)
OUTPUT_BUCKETS = const(8)

# The weights: a row for each feature; a row of biases; then two output buckets for each
# quarter of the piece count, without queens and with. A bucket is the mover's weights, the other
# side's, and a bias. The rows of features that no pawn can have are zero.
_ROW = const(2 * HIDDEN_UNITS)  # bytes
_WORDS = const(_ROW // 4)
_BIASES = const(FEATURES * _ROW)
_OUTPUTS = const(_BIASES + _ROW)
_OUTPUT_SIZE = const(2 * _ROW + 4)
NNUE_BYTES = const(_OUTPUTS + OUTPUT_BUCKETS * _OUTPUT_SIZE)
# After the weights in memory, the NNUE accumulator stack: White's at each ply, the last ply first,
# then Black's. A parent's then lies just above its child's, where one Thumb register reaches both.
_STACK_BYTES = const(MAX_PLY * _ROW)
NNUE_STACK_BYTES = const(2 * _STACK_BYTES)
NNUE_BUFFER_BYTES = const(NNUE_BYTES + NNUE_STACK_BYTES)

# The feature weights are quantised to 8 bits for a heap that cannot hold 16. A word then has one
# word of the 16-bit row in its even bytes and the next in its odd ones. The buffer lacks the first
# half of the rows' space.
INT8_SHIFT = const(2)  # training keeps the weights small enough for that
INT8_ZERO = const(128)
_EVEN_BYTES = const(0x00FF00FF)
_TWO_ZEROS = const(INT8_ZERO * 0x10001)
INT8_ROW = const(_ROW // 2)
INT8_SAVING = const(FEATURES * INT8_ROW)
_INT8_START = const(INT8_SAVING - NNUE_INT8 * INT8_ROW)  # for features that carry that bit
INT8_BUFFER_BYTES = const(NNUE_BUFFER_BYTES - INT8_SAVING)

_LIST_STARTS = const(6 * PAWN_LIST)  # added up
_LANE_ZERO = const(0x4000)
_LANE_ONE = const(255)
_OUTPUT_BIAS = const(512)  # added to each output weight, and 32 times to the bucket's bias
_OUTPUT_SHIFT = const(14)


@micropython.viper
def _accumulator_of(state: ptr32, weights: ptr8, side: int) -> int:
    """The address of that side's accumulator at this ply."""
    stack = int(state) + state[ACCUMULATORS] if state[ACCUMULATORS] else int(weights) + NNUE_BYTES
    first = stack + (_STACK_BYTES - _ROW) + side * (_STACK_BYTES // BLACK_BIT)
    return first - state[PLY] * _ROW


@micropython.viper
def _row(weights: ptr8, feature_index: int, flip: int) -> int:
    return int(weights) + (feature_index ^ flip) * _ROW


@micropython.viper
def _add_row(accumulator: ptr32, before: ptr32, weights: ptr8, feature_index: int, sign: int):  # type: ignore[no-untyped-def]
    """Add or subtract the row, of 16 or 8 bits, of a feature as the perspective sees it."""
    if not feature_index & NNUE_INT8:
        row = ptr32(int(weights) + feature_index * _ROW)
        for word in range(_WORDS):
            accumulator[word] = before[word] + row[word] * sign
        return
    row = ptr32(int(weights) + feature_index * INT8_ROW + _INT8_START)
    for word in range(_WORDS):
        pair = row[word >> 1] >> ((word & 1) << 3) & _EVEN_BYTES
        accumulator[word] = before[word] + ((pair - _TWO_ZEROS) << INT8_SHIFT) * sign


@micropython.viper
def _refresh_accumulator(state: ptr32, accumulator: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    lists = ptr8(int(state) + LISTS)
    before = ptr32(int(weights) + _BIASES)
    for start in range(0, 4 * PAWN_LIST, PAWN_LIST):
        for index in range(start + 1, lists[start] + 1):
            square = lists[index]
            feature_index = int(feature(ptr8(int(state) + BOARD)[square], square))
            _add_row(accumulator, before, weights, feature_index ^ flip, 1)
            before = accumulator


@micropython.viper
def _apply_move(node: ptr16, accumulator: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    if flip & NNUE_INT8:
        before = ptr32(int(accumulator) + _ROW)
        sign = 1
        for field in range(ADDED, CAPTURED + 1):
            _add_row(accumulator, before, weights, node[field] ^ flip, sign)
            before = accumulator
            sign = -1
        return
    added = ptr32(int(_row(weights, node[ADDED], flip)))
    removed = ptr32(int(_row(weights, node[REMOVED], flip)))
    if node[CAPTURED]:
        captured = ptr32(int(_row(weights, node[CAPTURED], flip)))
        for word in range(_WORDS):
            accumulator[word] = (
                accumulator[_WORDS + word] + added[word] - removed[word] - captured[word]
            )
    else:
        for word in range(_WORDS):
            accumulator[word] = accumulator[_WORDS + word] + added[word] - removed[word]


@micropython.viper
def _apply_castling_rook(node: ptr16, accumulator: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    """After castling, the rook leaves its square for the one beside the king."""
    rook = node[SPECIAL] >> ROOK_SHIFT
    for sign in range(-1, 2, 2):
        _add_row(accumulator, accumulator, weights, rook ^ flip, sign)
        rook = int(rook_destination(node[ADDED])) - ((KING - ROOK) << 7)


@micropython.viper
def _crossed_middle(node: ptr16, side: int) -> bool:
    """Whether that side's king has, which mirrors its perspective."""
    added = node[ADDED]
    return (added ^ node[REMOVED]) & 4 != 0 and added & ~SQUARE == (KING - 1) << 7 | side


@micropython.viper
def _update_accumulator(state: ptr32, node: ptr16, weights: ptr8, side: int):  # type: ignore[no-untyped-def]
    accumulator = ptr32(int(_accumulator_of(state, weights, side)))
    flip = side * 15 | (int(king_of(state, side)) >> 2 & 1) * 7  # colour and rank, then file
    flip |= state[EVALUATOR] & NNUE_INT8
    if node[SPECIAL] & REFRESH or _crossed_middle(node, side):
        _refresh_accumulator(state, accumulator, weights, flip)
    else:
        _apply_move(node, accumulator, weights, flip)
        if node[SPECIAL]:
            _apply_castling_rook(node, accumulator, weights, flip)


@micropython.viper
def _screlu(lane: int) -> int:
    """Squared clipped ReLU, of a lane that is not below zero."""
    lane &= _LANE_ZERO - 1
    if lane > _LANE_ONE:
        lane = _LANE_ONE
    return lane * lane


@micropython.viper
def _output_sum(accumulator: int, output: int) -> int:
    """Most lanes are below zero, and cost one test. The toolchain has it in SSE2 as well."""
    total = values = 0
    at = _ROW
    while at:
        at -= 4
        lanes = ptr32(accumulator + at)[0]
        if lanes & _LANE_ZERO:
            value = int(_screlu(lanes))
            values += value
            total += value * ptr16(output + at)[0]
        if lanes >> 30:
            value = int(_screlu(lanes >> 16))
            values += value
            total += value * ptr16(output + at)[1]
    return total - values * _OUTPUT_BIAS


@micropython.viper
def nnue_evaluate(state: ptr32, weights: ptr8) -> int:
    """Update the node's accumulators from its parent's, and score it for the side to move.

    In check the score is not needed, and is 0.
    """
    node = ptr16(int(frame_of(state)))
    if state[EVALUATOR] == NNUE_INT8:
        weights = ptr8(int(weights) - INT8_SAVING)
    for side in range(0, 2 * BLACK_BIT, BLACK_BIT):
        _update_accumulator(state, node, weights, side)
    if node[CHECKER]:
        return 0
    lists = ptr8(int(state) + LISTS)
    ends = lists[0] + lists[PAWN_LIST] + lists[2 * PAWN_LIST] + lists[3 * PAWN_LIST]
    quarter = (ends - (_LIST_STARTS + 1)) >> 3  # of the piece count
    bucket = quarter << 1 | (1 if node[QUEENS] else 0)
    output = int(weights) + _OUTPUTS + bucket * _OUTPUT_SIZE
    total = 0
    for side in range(0, 2 * BLACK_BIT, BLACK_BIT):  # the side to move first
        accumulator = int(_accumulator_of(state, weights, state[SIDE] ^ side))
        total += int(_output_sum(accumulator, output))
        output += _ROW
    return ptr16(output)[0] - 32 * _OUTPUT_BIAS + (total >> _OUTPUT_SHIFT)


@micropython.viper
def expand_rows(weights: ptr32):  # type: ignore[no-untyped-def]
    """Turn the 8-bit rows that lie in the second half of the rows' space into 16-bit ones."""
    for word in range(INT8_SAVING // 4):
        pairs = weights[INT8_SAVING // 4 + word]
        weights[2 * word] = ((pairs & _EVEN_BYTES) - _TWO_ZEROS) << INT8_SHIFT
        weights[2 * word + 1] = ((pairs >> 8 & _EVEN_BYTES) - _TWO_ZEROS) << INT8_SHIFT
