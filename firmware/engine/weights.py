"""Loads an evaluation's weights. Needed only when the evaluation changes."""

from struct import pack, pack_into, unpack

from base import heap
from base.errors import Refused
from base.heap import RESERVE
from chess0x88 import BLACK_BIT, FEATURES, KING
from kernels.exchange import PIECE_VALUES
from kernels.neural import (
    COARSE_ROOM,
    COARSE_ROW,
    COARSE_SAVING,
    COARSE_SHIFT,
    COARSE_ZERO,
    HIDDEN_UNITS,
    NETWORK_BYTES,
    NETWORK_ROOM,
    OUTPUT_LAYERS,
)
from kernels.node import COARSE, NETWORK, TABLES
from kernels.tables import ENDING, TABLE_BYTES, TABLE_ROOM, WEIGHT_BIAS

from engine import netfile

_NETWORK_SHAPE = (FEATURES, HIDDEN_UNITS, OUTPUT_LAYERS)
_TABLES_SHAPE = (FEATURES, 0, 0)


def _check(name: str, shape: tuple[int, ...], size: int, weights: bytearray | None) -> None:
    found, length = netfile.read(netfile.shipped_path(name), "engine", weights)
    if found[: len(shape)] != shape or length != size:
        raise Refused("network", "data/%s.net does not fit this firmware: flash again" % name)


def _read(name: str, shape: tuple[int, ...], size: int, room: int) -> bytearray:
    heap.collect()
    weights = heap.block(room)
    _check(name, shape, size, weights)
    return weights


def whole() -> bytearray:
    return _read("engine", _NETWORK_SHAPE, NETWORK_BYTES, NETWORK_ROOM)


def coarse() -> bytearray:
    """The network's file, with each row narrowed as it is read."""
    heap.collect()
    weights = heap.block(COARSE_ROOM)
    _check("engine", _NETWORK_SHAPE, NETWORK_BYTES, None)
    with open(netfile.shipped_path("engine"), "rb") as file:
        file.seek(netfile.HEADER_BYTES)
        for feature in range(FEATURES):
            # Ties go up in half of the rows and down in the others, or the sums would drift.
            lift = (COARSE_ZERO << COARSE_SHIFT) + 1 + (feature & 1)
            row = unpack("<%dh" % HIDDEN_UNITS, file.read(2 * HIDDEN_UNITS))
            for unit in range(0, HIDDEN_UNITS, 2):
                low, at = row[unit], feature * COARSE_ROW + (unit & ~3) + (unit >> 1 & 1)
                weights[at] = (low + lift) >> COARSE_SHIFT
                weights[at + 2] = (row[unit + 1] + (low < 0) + lift) >> COARSE_SHIFT  # low borrowed
        file.readinto(memoryview(weights)[COARSE_SAVING : NETWORK_BYTES - COARSE_SAVING])
    return weights


def load(want_network: bool) -> tuple[bytearray, int]:
    """The weights, and which evaluation they are: the best that is sound and leaves room."""
    choices = (whole, NETWORK, NETWORK_ROOM), (coarse, COARSE, COARSE_ROOM)
    # A plot of the coarse size means that the boot found no room for more.
    for read, evaluation, room in choices[COARSE_ROOM in heap.plots :] if want_network else ():
        if heap.free() >= room + RESERVE // 2:
            try:
                return read(), evaluation
            except (MemoryError, Refused):
                pass
    heap.plots.clear()
    return _read("tables", _TABLES_SHAPE, TABLE_BYTES, TABLE_ROOM), TABLES


def material() -> bytearray:
    """Tables that count nothing but material."""
    weights = bytearray(pack("<H", WEIGHT_BIAS) * (TABLE_ROOM // 2))
    for feature in range(16, (KING - 1) << 7):  # the first rank's pawns stand for "none"
        value = PIECE_VALUES[(feature >> 7) + 1]
        value = WEIGHT_BIAS + (-value if feature & BLACK_BIT else value)
        pack_into("<H", weights, 2 * feature, value)
        pack_into("<H", weights, 2 * (ENDING + feature), value)
    return weights
