"""The NNUE's forward and backward pass over labelled positions, in one loop that Numba compiles.

A position touches only 64 rows, and PyTorch spends several times as long on finding them.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from mcuchess.training.mailbox import NO_RESULT

Floats = NDArray[np.float32]
Records = NDArray[np.void]

RECORDS = np.dtype([("squares", "u1", 32), ("score", "<i2"), ("result", "u1"), ("white", "u1")])
OTHER_PERSPECTIVE = 0x78  # swaps the colours and turns the ranks over
CENTIPAWNS = 400  # for a model's output of 1
SIGMOID_SCALE = 260  # centipawns that multiply the odds of winning by e
LANES = 32  # a row's width is a multiple of this

_MIRROR = 0x07
_QUEEN_FEATURES = 4 << 7  # the first; only the kings' come after them
_KING_FEATURES = 5 << 7
_BLACK = 8
# By a square's code in a record.
_PIECE_FEATURES = np.array([0, *(kind << 7 | side for side in (0, _BLACK) for kind in range(6))])
_PHASES = np.array([0, *(0, 1, 1, 2, 4, 0) * 2])


@intrinsic
def _add_lanes(_: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    """`target[at : at + LANES] += source[start : start + LANES]`, which Numba would not unroll."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES).as_pointer()
        places = []
        for array in (0, 2):
            data = context.make_array(signature.args[array])(context, builder, values[array]).data
            places.append(builder.bitcast(builder.gep(data, [values[array + 1]]), vector))
        total = builder.fadd(*(builder.load(place, align=4) for place in places))
        builder.store(total, places[0], align=4)

    return types.void(target, at, source, start), generate


@njit(cache=True, inline="always")
def _list_features(record: Any, features: NDArray[np.int64]) -> int:
    """Give their number. The side to move is White."""
    flip = 0 if record.white else OTHER_PERSPECTIVE
    count = 0
    for index in range(64):
        code = record.squares[index >> 1] >> (~index & 1) * 4 & 15
        square = index ^ 56
        features[count] = (_PIECE_FEATURES[code] | square + (square & 56)) ^ flip
        count += code != 0
    return count


@njit(cache=True)
def features_of(records: Records) -> NDArray[np.int64]:
    """[position, 33], filled up with 0s."""
    features = np.zeros((len(records), 33), np.int64)
    for number in range(len(records)):
        features[number, _list_features(records[number], features[number])] = 0
    return features


@njit(cache=True)
def phases_of(records: Records) -> NDArray[np.uint8]:
    """Knights + bishops + 2 x rooks + 4 x queens."""
    phases = np.zeros(len(records), np.uint8)
    for number in range(len(records)):
        for pair in records[number].squares:
            phases[number] += _PHASES[pair >> 4] + _PHASES[pair & 15]
    return phases


@njit(cache=True, inline="always")
def _chance(centipawns: float) -> float:
    return float(1 / (1 + np.exp(-centipawns / SIGMOID_SCALE)))


@njit(cache=True, fastmath=True, error_model="numpy")
def backpropagate(
    records: Records,
    weights: tuple[Floats, Floats, Floats, Floats],
    gradients: tuple[Floats, Floats, Floats, Floats],
    scores: Floats,
    result_share: float,
    sparsity_penalty: float,
) -> float:
    """Fill in the scores, add to the gradients, and give the sum of the losses.

    The weights are rows, biases, outputs and constants. A loss is the squared error in winning
    chances, so that errors in a decided game matter little.
    """
    rows, biases, outputs, constants = weights
    row_gradients, bias_gradients, output_gradients, constant_gradients = gradients
    width = len(biases)
    features, flips = np.zeros(33, np.int64), np.zeros(2, np.int64)
    hidden, slopes = np.zeros(2 * width, np.float32), np.zeros(2 * width, np.float32)
    zero, one, penalty = np.float32(0), np.float32(1), np.float32(sparsity_penalty / (2 * width))
    total = 0.0
    for number in range(len(records)):
        record = records[number]
        count, queens = _list_features(record, features), 0
        for feature in features[:count]:
            queens |= _QUEEN_FEATURES <= feature < _KING_FEATURES
            if feature >= _KING_FEATURES:
                side = feature >> 3 & 1
                flips[side] = (feature >> 2 & 1) * _MIRROR | side * OTHER_PERSPECTIVE
        bucket = 2 * (count - 1 >> 3) + queens

        hidden[:] = 0
        for lane in range(0, width, LANES):
            for side in range(2):
                _add_lanes(hidden, side * width + lane, biases, lane)
            for index in range(count):
                for side in range(2):
                    row = (features[index] ^ flips[side]) * width
                    _add_lanes(hidden, side * width + lane, rows, row + lane)
        output = constants[bucket]
        for unit in range(2 * width):
            hidden[unit] = min(max(hidden[unit], zero), one)
            output += hidden[unit] * hidden[unit] * outputs[bucket, unit]
        scores[number] = score = output * CENTIPAWNS

        chance, target = _chance(score), _chance(record.score)
        if record.result != NO_RESULT:
            target += result_share * (record.result / 2 - target)
        total += (chance - target) ** 2
        steepness = chance * (1 - chance) * CENTIPAWNS / SIGMOID_SCALE
        output_slope = np.float32(2 * (chance - target) * steepness)

        constant_gradients[bucket] += output_slope
        for unit in range(2 * width):
            value = hidden[unit]
            output_gradients[bucket, unit] += output_slope * value * value
            through = (output_slope + output_slope) * value * outputs[bucket, unit] + penalty
            slopes[unit] = through if (value > zero) & (value < one) else zero
        for lane in range(0, width, LANES):
            for side in range(2):
                _add_lanes(bias_gradients, lane, slopes, side * width + lane)
            for index in range(count):
                for side in range(2):
                    row = (features[index] ^ flips[side]) * width
                    _add_lanes(row_gradients, row + lane, slopes, side * width + lane)
    return total
