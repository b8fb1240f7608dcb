"""The order in which an ESP32's memory is filled, ahead of the boot's own passing code.

The mode's machine code comes first, while the heap has not spread into the RAM that can run it.
Then its large buffers are set aside, since nothing that large is in one piece afterwards.
"""

from base import heap, storage
from base.heap import TemporaryImports, module
from chess0x88 import STATE_SIZE
from engine.netfile import KINDS
from engine.paged import PAGED_BUFFER_BYTES
from kernels.nnue import INT8_BUFFER_BYTES, NNUE_BUFFER_BYTES
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json, Values

# To load, build and restore one. With less, the heap eats the system's share and ends fragmented.
_FOR_MACHINE = const(60 * 1024)
_FOR_PARTS = const(44 * 1024)  # to build one with sensors or a panel, once its code is loaded
# By the room that a whole network takes: that of its coarse rows, or of its rows in use.
_LESS_ROOM = {NNUE_BUFFER_BYTES: INT8_BUFFER_BYTES, KINDS["octavius"][1]: PAGED_BUFFER_BYTES}


def prepare() -> None:
    """Whatever fails here is tried again by the boot, which says why."""
    try:
        handed = storage.handed_over or {}
        name = handed.get("mode") or _stored("game").get("mode", "chess")
        with TemporaryImports(keep=True):
            module("modes." + name + ("" if name == "chess" else ".mode"))
        machine = _stored("settings").get("common", {}).get("profile", "none") != "none"
        if name != "connect4":
            heap.reserved_buffers[STATE_SIZE] = bytearray(STATE_SIZE)
        if name != "torres":
            size = NNUE_BUFFER_BYTES if name == "chess" else KINDS[name][1]
            if heap.free() - sum(heap.reserved_buffers) >= size + _FOR_MACHINE * machine:
                heap.reserved_buffers[size] = bytearray(size)
            else:
                _set_aside_less(size)
        if machine:
            with TemporaryImports(keep=True):
                from robot import robot  # noqa: F401
                from table import paths  # noqa: F401
    except Exception:
        heap.reserved_buffers.clear()


def fit_parts(values: Values) -> None:
    """Once the settings are read: sensors and a panel may need a whole network's room."""
    if any([values[key] != "none" for key in ("sensors", "display", "lights")]):
        for size in _LESS_ROOM:
            if (
                size in heap.reserved_buffers
                and heap.free() - sum(heap.reserved_buffers) < _FOR_PARTS
            ):
                del heap.reserved_buffers[size]
                _set_aside_less(size)


def _set_aside_less(size: int) -> None:
    if size in _LESS_ROOM:
        heap.collect()
        heap.reserved_buffers[_LESS_ROOM[size]] = bytearray(_LESS_ROOM[size])


def _stored(name: str) -> Json:
    record = storage.load(name)
    return record[1] if record else {}
