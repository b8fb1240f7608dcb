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
def _accumulators_of(state: ptr32, weights: ptr8) -> int:
    """The address of White's accumulator at this ply. Black's is _STACK_BYTES further on."""
    stack = int(weights) + NNUE_BYTES
    if state[ACCUMULATORS]:  # unlikely
        stack = int(state) + state[ACCUMULATORS]
    return stack + (_STACK_BYTES - _ROW) - state[PLY] * _ROW


@micropython.viper
def _flip(state: ptr32, side: int) -> int:
    """What turns a feature into that side's view of it: colour and rank, then file."""
    return side * 15 | (int(king_of(state, side)) >> 2 & 1) * 7


@micropython.viper
def _row(weights: ptr8, feature_index: int, flip: int) -> int:
    return int(weights) + (feature_index ^ flip) * _ROW


@micropython.viper
def _int8_pair(row: ptr32, word: int) -> int:
    return (row[word >> 1] >> ((word & 1) << 3) & _EVEN_BYTES) - _TWO_ZEROS


@micropython.viper  # noinline
def _add_rows(accumulator: ptr32, before: ptr32, weights: ptr8, first: int, second: int, sign: int):  # type: ignore[no-untyped-def]
    """Add a row of 16 or 8 bits, and add or subtract another. The features are already flipped."""
    if not first & NNUE_INT8:
        row = ptr32(int(weights) + first * _ROW)
        other = ptr32(int(weights) + second * _ROW)
        for word in range(_WORDS):
            accumulator[word] = before[word] + row[word] + other[word] * sign
        return
    row = ptr32(int(weights) + first * INT8_ROW + _INT8_START)
    other = ptr32(int(weights) + second * INT8_ROW + _INT8_START)
    for word in range(_WORDS):
        change = int(_int8_pair(row, word)) + int(_int8_pair(other, word)) * sign
        accumulator[word] = before[word] + (change << INT8_SHIFT)


@micropython.viper
def _refresh_accumulator(state: ptr32, accumulator: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    """Two pieces to a pass; an odd one goes with feature 0, whose row is zero."""
    lists = ptr8(int(state) + LISTS)
    before = ptr32(int(weights) + _BIASES)
    odd = 0
    for start in range(0, 4 * PAWN_LIST, PAWN_LIST):
        for index in range(start + 1, lists[start] + 1):
            square = lists[index]
            piece = int(feature(ptr8(int(state) + BOARD)[square], square))
            if odd:
                _add_rows(accumulator, before, weights, odd ^ flip, piece ^ flip, 1)
                before = accumulator
                odd = 0
            else:
                odd = piece
    if odd:
        _add_rows(accumulator, before, weights, odd ^ flip, flip, 1)


@micropython.viper  # noinline
def _apply_move(node: ptr16, accumulator: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    """The usual update, in one pass over rows of 16 bits."""
    added = ptr32(int(_row(weights, node[ADDED], flip)))
    removed = ptr32(int(_row(weights, node[REMOVED], flip)))
    if node[CAPTURED]:
        captured = ptr32(int(_row(weights, node[CAPTURED], flip)))
        for word in range(_WORDS):  # unroll
            accumulator[word] = (
                accumulator[_WORDS + word] + added[word] - removed[word] - captured[word]
            )
    else:
        for word in range(_WORDS):  # unroll
            accumulator[word] = accumulator[_WORDS + word] + added[word] - removed[word]


@micropython.viper
def _apply_move_by_rows(node: ptr16, accumulator: ptr32, weights: ptr8, flip: int):  # type: ignore[no-untyped-def]
    parent = ptr32(int(accumulator) + _ROW)
    _add_rows(accumulator, parent, weights, node[ADDED] ^ flip, node[REMOVED] ^ flip, -1)
    added = 0
    removed = node[CAPTURED]
    if node[SPECIAL]:  # castling: the rook leaves its square for the one beside the king
        added = int(rook_destination(node[ADDED])) - ((KING - ROOK) << 7)
        removed = node[SPECIAL] >> ROOK_SHIFT
    if removed:
        _add_rows(accumulator, accumulator, weights, added ^ flip, removed ^ flip, -1)


@micropython.viper
def _crossed_middle(node: ptr16) -> bool:
    """Whether a king has, which mirrors its side's perspective."""
    return node[ADDED] >> 7 == KING - 1 and (node[ADDED] ^ node[REMOVED]) & 4 != 0


@micropython.viper  # noinline
def _update_by_rows(state: ptr32, node: ptr16, accumulator: ptr32, weights: ptr8):  # type: ignore[no-untyped-def]
    """Update both accumulators after any move, and with weights of either size."""
    for side in range(0, 2 * BLACK_BIT, BLACK_BIT):
        flip = int(_flip(state, side)) | state[EVALUATOR] & NNUE_INT8
        if node[SPECIAL] & REFRESH or (node[ADDED] & BLACK_BIT == side and _crossed_middle(node)):
            _refresh_accumulator(state, accumulator, weights, flip)
        else:
            _apply_move_by_rows(node, accumulator, weights, flip)
        accumulator = ptr32(int(accumulator) + _STACK_BYTES)


@micropython.viper
def _screlu(lane: int) -> int:
    """Squared clipped ReLU, of a lane that is not below zero."""
    lane &= _LANE_ZERO - 1
    if lane > _LANE_ONE:
        lane = _LANE_ONE
    return lane * lane


@micropython.viper  # noinline
def _output_sum(accumulator: ptr32, output: ptr16) -> int:
    """Most lanes are below zero, and cost one test. The toolchain has it in SIMD as well."""
    total = values = 0
    for word in range(_WORDS):  # unroll
        lanes = accumulator[word]
        if lanes & _LANE_ZERO:
            value = int(_screlu(lanes))
            values += value
            total += value * output[2 * word]
        if lanes >> 30:
            value = int(_screlu(lanes >> 16))
            values += value
            total += value * output[2 * word + 1]
    return total - values * _OUTPUT_BIAS


@micropython.viper
def _bucket(state: ptr32, node: ptr16) -> int:
    lists = ptr8(int(state) + LISTS)
    ends = lists[0] + lists[PAWN_LIST] + lists[2 * PAWN_LIST] + lists[3 * PAWN_LIST]
    quarter = (ends - (_LIST_STARTS + 1)) >> 3  # of the piece count
    return quarter << 1 | (1 if node[QUEENS] else 0)


@micropython.viper
def nnue_evaluate(state: ptr32, weights: ptr8) -> int:
    """Update the node's accumulators from its parent's, and score it for the side to move.

    In check the score is not needed, and is 0.
    """
    node = ptr16(int(frame_of(state)))
    quantised = state[EVALUATOR] & NNUE_INT8
    if quantised:  # unlikely
        weights = ptr8(int(weights) - INT8_SAVING)
    white = int(_accumulators_of(state, weights))
    if quantised | node[SPECIAL] or _crossed_middle(node):  # unlikely
        _update_by_rows(state, node, ptr32(white), weights)
    else:
        _apply_move(node, ptr32(white), weights, int(_flip(state, 0)))
        _apply_move(node, ptr32(white + _STACK_BYTES), weights, int(_flip(state, BLACK_BIT)))
    if node[CHECKER]:  # unlikely
        return 0
    output = ptr16(int(weights) + _OUTPUTS + int(_bucket(state, node)) * _OUTPUT_SIZE)
    mover = state[SIDE] * (_STACK_BYTES // BLACK_BIT)
    total = int(_output_sum(ptr32(white + mover), output))
    output = ptr16(int(output) + _ROW)
    total += int(_output_sum(ptr32(white + _STACK_BYTES - mover), output))
    return output[HIDDEN_UNITS] - 32 * _OUTPUT_BIAS + (total >> _OUTPUT_SHIFT)


@micropython.viper
def expand_rows(weights: ptr32):  # type: ignore[no-untyped-def]
    """Turn the 8-bit rows that lie in the second half of the rows' space into 16-bit ones."""
    for word in range(INT8_SAVING // 4):
        pairs = weights[INT8_SAVING // 4 + word]
        weights[2 * word] = ((pairs & _EVEN_BYTES) - _TWO_ZEROS) << INT8_SHIFT
        weights[2 * word + 1] = ((pairs >> 8 & _EVEN_BYTES) - _TWO_ZEROS) << INT8_SHIFT
