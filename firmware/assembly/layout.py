"""The order in which an ESP32's memory is filled, ahead of the boot's own passing code.

Machine code comes first, while the heap has not spread into the RAM that can run it. Then the
mode's large buffers are set aside, since nothing that large is in one piece afterwards.
"""

from base import heap, storage
from base.heap import Borrowed, module
from chess0x88 import STATE_SIZE
from engine.netfile import KINDS
from engine.paged import PAGED_ROOM
from kernels.neural import COARSE_ROOM, NETWORK_ROOM
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json

# To build and restore one. With less, the heap eats the system's share and ends in crumbs.
_FOR_MACHINE = const(52 * 1024)


def prepare() -> None:
    """Whatever fails here is tried again by the boot, which says why."""
    try:
        handed = storage.handed_over or {}
        name = handed.get("mode") or _stored("game").get("mode", "chess")
        with Borrowed(keep=True):
            module("modes." + name + ("" if name == "chess" else ".mode"))
        machine = _stored("settings").get("common", {}).get("profile", "none") != "none"
        if machine:
            with Borrowed(keep=True):
                from robot import robot  # noqa: F401
                from table import paths  # noqa: F401
        networks = [NETWORK_ROOM, COARSE_ROOM] if name == "chess" else list(KINDS.get(name, ())[1:])
        if name == "octavius":
            networks.append(PAGED_ROOM)
        if name != "connect4":
            heap.plots[STATE_SIZE] = bytearray(STATE_SIZE)
        for size in networks:
            if heap.free() - sum(heap.plots) >= size + _FOR_MACHINE * machine:
                heap.plots[size] = bytearray(size)
                break
    except Exception:
        heap.plots.clear()


def _stored(name: str) -> Json:
    record = storage.load(name)
    return record[1] if record else {}
