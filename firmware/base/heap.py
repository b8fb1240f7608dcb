"""The heap's one owner: what stays loaded, when garbage is collected, and who gives way.

Every command runs inside `Borrowed()`, so a module that it imports, at the top of its group or
inside a function, is forgotten when the command closes and the collector takes its code back.
Modules with viper in them must be kept: an ESP32 never frees native code.

RESERVE bytes stay free for that code. The rest is lent to one tenant, the player, for its hash
table and network. When more is needed the table goes first, and then the network.
"""

import gc
import sys
from array import array

from micropython import const

from base.errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    class Tenant(Protocol):
        def claim(self) -> None:
            """Take what the heap can spare, unless it is taken already."""

        def release(self, network_too: bool) -> None:
            """Give back the hash table until the next `claim`."""


RESERVE = const(24 * 1024)
FOR_FIRST_COMMAND = const(14 * 1024)  # at boot, beside the code that is dropped after it
FOR_SCHEMA = const(12 * 1024)  # to read one group of a machine's settings
FOR_SCHEMAS = const(28 * 1024)  # to check them all, and build the machine anew
FOR_ROBOT = const(72 * 1024)  # for that, and the machine's code

_ELBOW_ROOM = const(6144)
_TABLE_STEP = const(2048)
_PACKING_BYTES = const(6144)
_LOOSE_PACKING_BYTES = const(20 * 1024)
_FENCE_PIECE_BYTES = const(1000)
_FENCE_PIECES = const(12)
_FOR_FENCE = const(2 * FOR_SCHEMAS)  # for them, all of a machine's schemas at once, and its values

_fenced: list[bytes] = []
_largest_table = 0  # when the heap's pieces last set a limit
_kept: set[str] = set()
_tenant: Tenant | None = None
correction: Callable[[bool], int] | None = None  # to `gc.mem_free`; see pieces.py
plots: dict[int, bytearray] = {}  # by size: set aside at boot for `block`
crowded = False  # the network has had to give way, and what was built then may lie in its place


def keep(name: str) -> None:
    """Leave this module, and the packages above it, loaded until the next reset."""
    while name:
        _kept.add(name)
        name = name.rpartition(".")[0]


def module(name: str) -> Any:
    """Import a module whose dotted name is known only at run time."""
    __import__(name)
    return sys.modules[name]


class Borrowed:
    """Drops every module first imported inside the block; with `keep`, only if the block fails."""

    def __init__(self, keep: bool = False) -> None:
        self._keep = keep

    def __enter__(self) -> None:
        self._before = list(sys.modules)

    def __exit__(self, *exception: object) -> None:
        if len(sys.modules) == len(self._before):
            return
        for name in list(sys.modules):
            if name in self._before or name in _kept:
                continue
            if self._keep and not exception[0]:
                keep(name)
                continue
            del sys.modules[name]
            package, _, child = name.rpartition(".")
            if hasattr(sys.modules.get(package), child):
                delattr(sys.modules[package], child)


def pack(tightly: bool) -> None:
    """While on, garbage is collected often, so that what stays settles at the heap's low end.

    The collector moves nothing. Left alone, it lets long-lived objects scatter over the whole
    heap, and then 90 KB can be free with no piece large enough for a 50 KB network.
    """
    gc.threshold(_PACKING_BYTES if tightly else -1)


def collect() -> None:
    """Collect garbage now. It stalls soft timers, so never while the motors run."""
    gc.collect()


def free(for_table: bool = False) -> int:
    """The bytes that are free after a collection."""
    gc.collect()
    return gc.mem_free() + (correction(for_table) if correction else 0)


def used() -> int:
    return gc.mem_alloc()


def block(size: int) -> bytearray:
    """Zero bytes for a board's state or a network."""
    return plots.pop(size, None) or bytearray(size)


def room_for_table() -> int:
    """The most bytes that a new hash table may take."""
    return max(0, free(True) - RESERVE)


def table(size: int) -> bytearray:
    """`size` zero bytes, or as near to it in steps of 2 KB as the heap's pieces allow."""
    global _largest_table
    gc.collect()
    # Each try that fails costs a collection, so one try tells whether the last limit still holds.
    if 0 < _largest_table < size:
        try:
            bytearray(_largest_table + _TABLE_STEP)
        except MemoryError:
            size = _largest_table
    # What is left free is mostly crumbs, and opening a file takes over 1 KB in one piece.
    elbow_room = None
    while size > 0:
        try:
            elbow_room = elbow_room or bytearray(min(_ELBOW_ROOM, size))
            return bytearray(size)
        except MemoryError:
            _largest_table = size = size - _TABLE_STEP
    return bytearray()


def lend_to(tenant: Tenant) -> None:
    global _tenant
    _tenant = tenant


def make_room(wanted: int = 0) -> None:
    """Take back the hash table, and the network too if fewer than `wanted` bytes are then free."""
    global crowded
    if _tenant:
        _tenant.release(False)
        if free() < wanted:
            crowded = True
            _tenant.release(True)


def fence() -> bool:
    """Take back the hash table, and hold the lowest free pieces for what is to stay.

    What only passes then goes above them, and needs less packing. So nothing is left where it would
    cut the table's piece short. Gives False, having fenced nothing, if the heap has no room for it.
    """
    if _tenant:
        _tenant.release(False)
    try:
        if free() >= _FOR_FENCE:
            for _ in range(_FENCE_PIECES):
                _fenced.append(bytes(_FENCE_PIECE_BYTES))
            gc.threshold(_LOOSE_PACKING_BYTES)
    except MemoryError:
        _fenced.clear()
    return fenced()


def fenced() -> bool:
    return bool(_fenced)


def open_fence(values: dict[str, Any]) -> None:
    """Free its pieces, and bring down into them those of these values that may be kept."""
    if _fenced:
        _fenced.clear()
        gc.collect()
        pack(True)
        for key, value in values.items():
            values[key] = afresh(value)


def afresh(value: Any) -> Any:
    """A copy, which lies as low in the heap as there is room."""
    kind = type(value)
    if kind is float:
        return value * 1
    if kind is str:
        return value.encode().decode()
    if kind is Refused:
        return Refused(*[afresh(field) for field in value.args])
    return value[:] if kind is bytes or kind is array else value


def settle() -> None:
    """A command is over and its code is dropped, so the tenant may have what is spare."""
    _fenced.clear()
    if _tenant:
        _tenant.claim()
