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

from engine import netfile

_NNUE_SHAPE = (FEATURES, HIDDEN_UNITS, OUTPUT_BUCKETS)
_PSQT_SHAPE = (FEATURES, 0, 0)


def _check(name: str, shape: tuple[int, ...], size: int, weights: bytearray | None) -> None:
    found, length, _ = netfile.read(netfile.shipped_path(name), "engine", weights)
    if found[: len(shape)] != shape or length != size:
        raise Refused("network", "data/%s.net does not fit this firmware: flash again" % name)


def _read(name: str, shape: tuple[int, ...], size: int, buffer_bytes: int) -> bytearray:
    heap.collect()
    weights = heap.block(buffer_bytes)
    _check(name, shape, size, weights)
    return weights


def nnue() -> bytearray:
    return _read("engine", _NNUE_SHAPE, NNUE_BYTES, NNUE_BUFFER_BYTES)


def nnue_int8() -> bytearray:
    """The network's file, with each row quantised to 8 bits as it is read."""
    heap.collect()
    weights = heap.block(INT8_BUFFER_BYTES)
    _check("engine", _NNUE_SHAPE, NNUE_BYTES, None)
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
    return weights


def load(want_network: bool) -> tuple[bytearray, int]:
    """The weights, and which evaluator they are: the best that is sound and leaves room."""
    choices = (nnue, NNUE, NNUE_BUFFER_BYTES), (nnue_int8, NNUE_INT8, INT8_BUFFER_BYTES)
    # A reserved buffer of the 8-bit size means that the boot found no room for more.
    for read, evaluator, needed in (
        choices[INT8_BUFFER_BYTES in heap.reserved_buffers :] if want_network else ()
    ):
        if heap.free() >= needed + RESERVE // 2:
            try:
                return read(), evaluator
            except (MemoryError, Refused):
                pass
    heap.reserved_buffers.clear()
    return _read("tables", _PSQT_SHAPE, PSQT_BYTES, PSQT_BUFFER_BYTES), PSQT


def material() -> bytearray:
    """Piece-square tables that count nothing but material."""
    weights = bytearray(pack("<H", WEIGHT_BIAS) * (PSQT_BUFFER_BYTES // 2))
    for feature in range(16, (KING - 1) << 7):  # the first rank's pawns stand for "none"
        value = PIECE_VALUES[(feature >> 7) + 1]
        value = WEIGHT_BIAS + (-value if feature & BLACK_BIT else value)
        pack_into("<H", weights, 2 * feature, value)
        pack_into("<H", weights, 2 * (ENDGAME + feature), value)
    return weights
