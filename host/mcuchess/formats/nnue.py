"""The engine's network file, from and to integers. firmware/kernels/nnue.py has their meaning.

Its shape is the features, the hidden units and the output buckets. Version 2 goes on with the
number of input buckets, and the phases at or below which the second and each later one plays.
Each input bucket is a whole network, with feature weights of 8 bits. Version 1 is one network,
with 16.
"""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, SupportsIndex

from mcuchess.formats.netfile import NetworkFile
from mcuchess.problems import Problem

FEATURES = 768
OUTPUT_BUCKETS = 8
MAX_INPUT_BUCKETS = 4
FULL_PHASE = 24  # knights + bishops + 2 x rooks + 4 x queens, of both sides at the start
ROW_STEP = 4  # version 2's feature weights are multiples of this

_BYTE_ZERO = 128
_LANE_ZERO = 0x4000
_LANE_ONE = 255
_OUTPUT_BIAS = 512
_CONSTANT_BIAS = 32 * _OUTPUT_BIAS
_MAX_PIECES = 32
_NO_PAWN = (*range(16), *range(112, 128))  # the features of the end ranks

Row = list[int]
_Numbers = Iterable[SupportsIndex]


@dataclass(frozen=True)
class Weights:
    """One network. In an accumulator 255 is a unit's full activation."""

    rows: list[Row]  # [feature][unit]
    biases: Row  # [unit]
    outputs: list[Row]  # [output bucket][the mover's units, then the other side's]
    constants: Row  # [output bucket], in centipawns

    @classmethod
    def of(
        cls,
        rows: Iterable[_Numbers],
        biases: _Numbers,
        outputs: Iterable[_Numbers],
        constants: _Numbers,
    ) -> Self:
        """From arrays of integers."""
        return cls([*map(_row, rows)], _row(biases), [*map(_row, outputs)], _row(constants))


def _row(numbers: _Numbers) -> Row:
    return [number.__index__() for number in numbers]


def pack(networks: Sequence[Weights], phases: _Numbers = ()) -> NetworkFile:
    """A version 2 file. The opening's network comes first, and `phases` has one number fewer."""
    hidden = len(networks[0].biases)
    shape = (FEATURES, hidden, OUTPUT_BUCKETS, len(networks), *_row(phases))
    if len(shape) != 3 + len(networks):
        raise Problem("each network but the first needs a phase")
    for network in networks:
        _check(network, hidden)
    file = NetworkFile("engine", shape, b"".join(map(_packed, networks)), 2)
    phases_of(file)
    return file


def _check(network: Weights, hidden: int) -> None:
    """Refuse weights that the file cannot hold, or that could overflow on the board."""
    sizes = [*map(len, [*network.rows, network.biases, *network.outputs, network.constants])]
    if sizes != [hidden] * (FEATURES + 1) + [2 * hidden] * OUTPUT_BUCKETS + [OUTPUT_BUCKETS]:
        raise Problem("the network's arrays do not have the engine's shape")
    if any(any(network.rows[feature]) for feature in _NO_PAWN):
        raise Problem("a pawn on an end rank must have no weight")
    for bias, column in zip(network.biases, zip(*network.rows, strict=True), strict=True):
        if any(weight % ROW_STEP for weight in column):
            raise Problem(f"a feature's weight is no multiple of {ROW_STEP}")
        if _MAX_PIECES * max(map(abs, column)) + abs(bias) >= _LANE_ZERO:
            raise Problem("a unit's weights could overflow its accumulator")
    for row, constant in zip(network.outputs, network.constants, strict=True):
        if min(row) < -_OUTPUT_BIAS or max(row) >= 1 << 15 or abs(constant) > _CONSTANT_BIAS:
            raise Problem("an output's weight or constant is out of range")
        if (sum(map(abs, row)) + abs(sum(row))) // 2 * _LANE_ONE**2 >= 1 << 31:
            raise Problem("an output's weights could overflow its sum")


def _interleaved(row: Sequence[int]) -> Row:
    """With the middle two of each four swapped, which is its own inverse."""
    return [row[at + unit] for at in range(0, len(row), 4) for unit in (0, 2, 1, 3)]


def _packed(network: Weights) -> bytes:
    rows = [weight // ROW_STEP + _BYTE_ZERO for row in network.rows for weight in row]
    tail = [bias + _LANE_ZERO for bias in network.biases]
    for row, constant in zip(network.outputs, network.constants, strict=True):
        tail += [*(weight + _OUTPUT_BIAS for weight in row), constant + _CONSTANT_BIAS, 0]
    return bytes(_interleaved(rows)) + struct.pack(f"<{len(tail)}H", *tail)


def phases_of(file: NetworkFile) -> tuple[int, ...]:
    """The phases at which the input buckets change, once the shape is found to fit the weights."""
    features, hidden, outputs, count, *rest = (*file.shape, 0)
    count = count if file.version > 1 else 1
    phases = tuple(rest[: count - 1])
    size = FEATURES * hidden * (1 if file.version > 1 else 2) + 2 * _tail_numbers(hidden)
    if (features, outputs, hidden % 4) != (FEATURES, OUTPUT_BUCKETS, 0) or hidden <= 0:
        raise Problem("the file does not have the shape of the engine's network")
    if not 0 < count <= MAX_INPUT_BUCKETS or len(file.weights) != count * size:
        raise Problem(f"the file must hold 1 to {MAX_INPUT_BUCKETS} whole networks")
    if any(high <= low for high, low in pairwise((FULL_PHASE, *phases, -1))):
        raise Problem(f"the phases must descend, between {FULL_PHASE - 1} and 0")
    return phases


def _tail_numbers(hidden: int) -> int:
    return hidden + OUTPUT_BUCKETS * (2 * hidden + 2)


def unpack(file: NetworkFile) -> list[Weights]:
    """The networks in a file of either version."""
    hidden, size = file.shape[1], len(file.weights) // (len(phases_of(file)) + 1)
    starts = range(0, len(file.weights), size)
    return [_unpacked(file.weights[at : at + size], hidden, file.version) for at in starts]


def _unpacked(data: bytes, hidden: int, version: int) -> Weights:
    count = _tail_numbers(hidden)
    head, tail = data[: -2 * count], struct.unpack(f"<{count}H", data[-2 * count :])
    if version > 1:
        flat = [(byte - _BYTE_ZERO) * ROW_STEP for byte in _interleaved(head)]
    else:  # a word is the sum of its two lanes, so a negative low one has borrowed from the high
        pairs = struct.iter_unpack("<hh", head)
        flat = [weight for low, high in pairs for weight in (low, high + (low < 0))]
    buckets = [tail[at : at + 2 * hidden + 1] for at in range(hidden, count, 2 * hidden + 2)]
    return Weights(
        [flat[at : at + hidden] for at in range(0, len(flat), hidden)],
        [bias - _LANE_ZERO for bias in tail[:hidden]],
        [[weight - _OUTPUT_BIAS for weight in bucket[:-1]] for bucket in buckets],
        [bucket[-1] - _CONSTANT_BIAS for bucket in buckets],
    )


def size_rows(file: NetworkFile) -> dict[str, str]:
    """What `mcuchess network show` says of the engine's network."""
    phases = phases_of(file)
    rows = {"layers": f"({FEATURES} -> {file.shape[1]}) x 2 -> 1, {OUTPUT_BUCKETS} output buckets"}
    if phases:
        for number, (high, low) in enumerate(pairwise((FULL_PHASE, *phases, -1)), 1):
            rows[f"network {number}"] = f"from phase {high} down to {low + 1}"
        rows["phase"] = "knights + bishops + 2 x rooks + 4 x queens, of both sides"
    return rows
