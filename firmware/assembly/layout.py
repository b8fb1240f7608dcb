"""The order in which an ESP32's memory is filled, ahead of the boot's own passing code.

The mode's machine code comes first, while the heap has not spread into the RAM that can run it.
Then its large buffers are set aside, since nothing that large is in one piece afterwards.
"""

from base import heap, storage
from base.heap import TemporaryImports, module
from chess0x88 import STATE_SIZE
from engine.netfile import KINDS
from engine.paged import PAGED_BUFFER_BYTES
from kernels.nnue import HIDDEN_UNITS, INT8_BUFFER_BYTES, NNUE_BUFFER_BYTES
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json, Values

# To load, build and restore one. With less, the heap eats the system's share and ends fragmented.
_FOR_MACHINE = const(60 * 1024)
_FOR_PARTS = const(44 * 1024)  # to build one with sensors or a panel, once its code is loaded
_FOR_OCTAVIUS = const(28 * 1024)  # more, for its other buffers, which must each be contiguous
# More, beside the wide network's 16-bit rows: they are only faster, and need not starve the table.
_FOR_WIDE = const((HIDDEN_UNITS // 32 - 1) * 80 * 1024)
_FOR_COMMANDS = const(26 * 1024)  # and for the mode's bytecode, less the boot's own
_SMALL_HEAP = const(176 * 1024)  # free before anything is set aside
_LEAST_TABLE = const(8 * 1024)  # building a machine leaves no free block this large
_KERNEL_HOMES = {
    "chess": "chess0x88",
    "torres": "chess0x88",
    "octavius": "chess0x88 kernels.dense modes.octavius.image modes.octavius.tactics",
    "connect4": "modes.connect4.grid modes.connect4.planes kernels.dense",
}
# By the room that a whole network takes: that of its int8 weights, or of its rows in use.
_LESS_ROOM = {NNUE_BUFFER_BYTES: INT8_BUFFER_BYTES, KINDS["octavius"][1]: PAGED_BUFFER_BYTES}


def prepare() -> None:
    """Whatever fails here is tried again by the boot, which says why."""
    try:
        handed = storage.handed_over or {}
        name = handed.get("mode") or _stored("game").get("mode", "chess")
        with TemporaryImports(keep=True):
            _load_machine_code(name)
        machine = _stored("settings").get("common", {}).get("profile", "none") != "none"
        heap.small = machine and heap.free() < _SMALL_HEAP
        heap.collect_often(True)
        if name != "connect4":
            heap.reserved_buffers[STATE_SIZE] = bytearray(STATE_SIZE)
        if name != "torres":
            size = NNUE_BUFFER_BYTES if name == "chess" else KINDS[name][1]
            beside = _FOR_MACHINE + _FOR_OCTAVIUS * (name == "octavius") if machine else 0
            if _unreserved() >= size + beside + _FOR_WIDE * (name == "chess"):
                heap.reserved_buffers[size] = bytearray(size)
            else:
                set_aside_less(size)
        if machine and name == "chess":
            heap.least_table = bytearray(_LEAST_TABLE)
        # Only the machine code: the rest must wait until the settings' schemas have gone. Without a
        # machine too, since by a first `set profile` the heap has taken all executable RAM.
        with TemporaryImports(keep=True):
            import steppers  # noqa: F401
            from table import paths  # noqa: F401
    except Exception:
        heap.reserved_buffers.clear()


def _load_machine_code(mode: str) -> None:
    """The mode's bytecode can wait, and then fills the holes that building a machine has left."""
    try:
        for home in _KERNEL_HOMES[mode].split():
            module(home + "_code")
    except ImportError:  # in the plain build, machine code and bytecode share their modules
        module("modes." + mode + ("" if mode == "chess" else ".mode"))


def fit_parts(values: Values) -> None:
    """Once the settings are read: sensors and a panel may need a whole network's room."""
    if any([values[key] != "none" for key in ("sensors", "display", "lights")]):
        with TemporaryImports(keep=True):
            from robot import robot  # noqa: F401
        for size in _LESS_ROOM:
            if size in heap.reserved_buffers and _unreserved() < _FOR_PARTS:
                del heap.reserved_buffers[size]
                set_aside_less(size)


def make_way_for_commands() -> None:
    """Once a machine is built. Raises MemoryError if a whole network's room is needed for them."""
    if (
        any([size in heap.reserved_buffers for size in _LESS_ROOM])
        and _unreserved() < _FOR_COMMANDS
    ):
        raise MemoryError


def _unreserved() -> int:
    return heap.free() - sum(heap.reserved_buffers)


def set_aside_less(size: int) -> None:
    if size in _LESS_ROOM:
        heap.collect()
        heap.reserved_buffers[_LESS_ROOM[size]] = bytearray(_LESS_ROOM[size])


def _stored(name: str) -> Json:
    record = storage.load(name)
    return record[1] if record else {}
