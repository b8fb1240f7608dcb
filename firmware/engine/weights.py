"""Loads an evaluator's weights. Needed only when the evaluator changes."""

from struct import pack, pack_into, unpack

from base import heap
from base.errors import Refused
from base.heap import RESERVE
from chess0x88 import BLACK_BIT, FEATURES, KING
from kernels.nnue import (
    HIDDEN_UNITS,
    INT8_BUFFER_BYTES,
    INT8_ROW,
    INT8_SAVING,
    INT8_SHIFT,
    INT8_ZERO,
    NNUE_BUFFER_BYTES,
    NNUE_BYTES,
    OUTPUT_BUCKETS,
)
from kernels.node import NNUE, NNUE_INT8, PSQT
from kernels.psqt import ENDGAME, PSQT_BUFFER_BYTES, PSQT_BYTES, WEIGHT_BIAS
from kernels.see import PIECE_VALUES
from micropython import const

from engine import buckets, netfile

_NNUE_SHAPE = (FEATURES, HIDDEN_UNITS, OUTPUT_BUCKETS)
_PSQT_SHAPE = (FEATURES, 0, 0)
_MAX_BUCKETS = const(4)
_FULL_PHASE = const(24)


def _check(name: str, shape: tuple[int, ...], size: int, weights: bytearray) -> int:
    """Read the file into or through `weights`, and return its version. `size` is version 1's."""
    found, length, version = netfile.read(netfile.shipped_path(name), "engine", weights)
    if version > 1:
        size = found[3] * buckets.BUCKET_BYTES * (0 < found[3] <= _MAX_BUCKETS)
    if found[: len(shape)] != shape or not 0 < length == size:
        raise Refused("network", "data/%s.net does not fit this firmware: flash again" % name)
    return version


def _block(size: int) -> bytearray:
    heap.collect()
    return heap.block(size)


def nnue(evaluator: int) -> tuple[bytearray, int, int]:
    """As `load`, for NNUE or NNUE_INT8. It starts with the opening's network."""
    weights = _block(NNUE_BUFFER_BYTES if evaluator == NNUE else INT8_BUFFER_BYTES)
    if _check("engine", _NNUE_SHAPE, NNUE_BYTES, weights) > 1:
        return weights, evaluator, buckets.read(weights, _FULL_PHASE)
    if evaluator == NNUE_INT8:
        _quantise(weights)
    return weights, evaluator, -1


def _quantise(weights: bytearray) -> None:
    """Read a file of version 1, whose rows have 16 bits, into 8."""
    with open(netfile.shipped_path("engine"), "rb") as file:
        file.seek(netfile.HEADER_BYTES)
        for feature in range(FEATURES):
            # Ties go up in half of the rows and down in the others, or the sums would drift.
            offset = (INT8_ZERO << INT8_SHIFT) + 1 + (feature & 1)
            row = unpack("<%dh" % HIDDEN_UNITS, file.read(2 * HIDDEN_UNITS))
            for unit in range(0, HIDDEN_UNITS, 2):
                low, at = row[unit], feature * INT8_ROW + (unit & ~3) + (unit >> 1 & 1)
                weights[at] = (low + offset) >> INT8_SHIFT
                weights[at + 2] = (row[unit + 1] + (low < 0) + offset) >> INT8_SHIFT  # low borrowed
        file.readinto(memoryview(weights)[INT8_SAVING : NNUE_BYTES - INT8_SAVING])


def load(want_network: bool) -> tuple[bytearray, int, int]:
    """The best evaluator that is sound and leaves room, as `Searcher.use_weights` takes it."""
    choices = (NNUE, NNUE_BUFFER_BYTES), (NNUE_INT8, INT8_BUFFER_BYTES)
    # A reserved buffer of the 8-bit size means that the boot found no room for more.
    for evaluator, needed in choices[INT8_BUFFER_BYTES in heap.reserved_buffers :]:
        if want_network and heap.free() >= needed + RESERVE // 2:
            try:
                return nnue(evaluator)
            except (MemoryError, Refused):
                pass
        heap.reserved_buffers.clear()  # so that the next choice can have that room
    weights = _block(PSQT_BUFFER_BYTES)
    _check("tables", _PSQT_SHAPE, PSQT_BYTES, weights)
    return weights, PSQT, -1


def material() -> bytearray:
    """Piece-square tables that count nothing but material."""
    weights = bytearray(pack("<H", WEIGHT_BIAS) * (PSQT_BUFFER_BYTES // 2))
    for feature in range(16, (KING - 1) << 7):  # the first rank's pawns stand for "none"
        value = PIECE_VALUES[(feature >> 7) + 1]
        value = WEIGHT_BIAS + (-value if feature & BLACK_BIT else value)
        pack_into("<H", weights, 2 * feature, value)
        pack_into("<H", weights, 2 * (ENDGAME + feature), value)
    return weights
