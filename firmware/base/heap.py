"""The heap's one owner: what stays loaded, when garbage is collected, and who gives way.

Every command runs inside `TemporaryImports()`, so a module that it imports is forgotten when the
command closes, and the collector takes its code back. Modules with viper in them must be kept: an
ESP32 never frees native code.

RESERVE bytes stay free for that code. The mode may use the rest as caches: its transposition table
and its network. When more is needed the table goes first, and then the network.
"""

import gc
import sys

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    class CacheOwner(Protocol):
        def claim(self) -> None:
            """Take what the heap can spare, unless it is taken already."""

        def release(self, network_too: bool) -> None:
            """Give back the hash table until the next `claim`."""


RESERVE = const(24 * 1024)
FOR_FIRST_COMMAND = const(14 * 1024)  # at boot, beside the code that is dropped after it
FOR_SCHEMA = const(12 * 1024)  # to read one group of a machine's settings
FOR_SCHEMAS = const(28 * 1024)  # to check them all, and build the machine anew
FOR_ROBOT = const(72 * 1024)  # for that, and the machine's code
TABLE_STEP = const(2048)

_FRAGMENTS = const(12 * 1024)  # of a small heap's free bytes, in blocks too small to count on
_HEADROOM = const(6144)  # of the reserve, in one block: the rest is mostly fragments
_LEAST_HEADROOM = const(2560)  # opening a file takes over 1 KB in one block
_GC_THRESHOLD_BYTES = const(6144)
_TIGHT_THRESHOLD_BYTES = const(1536)

_last_table = 0  # its size
_kept: set[str] = set()
_cache_owner: CacheOwner | None = None
free_correction: Callable[[bool], int] | None = None  # to `gc.mem_free`; see regions.py
reserved_buffers: dict[int, bytearray] = {}  # by size: set aside at boot for `block`
least_table = bytearray()  # set aside at boot, and kept while `table` finds no larger block
small = False  # an ESP32 with a machine: every command is loaded with frequent collections
fragmented = False  # the network has had to give way, and what was built then may lie in its place


def keep(name: str) -> None:
    """Leave this module, and the packages above it, loaded until the next reset."""
    _kept.add(name)
    if __debug__ and "." in name:  # a build has no packages, and numbers for names
        keep(name.rpartition(".")[0])


def module(name: str) -> Any:
    """Import a module whose dotted name is known only at run time."""
    __import__(name)
    return sys.modules[name]


class TemporaryImports:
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
            if __debug__:
                package, _, child = name.rpartition(".")
                if hasattr(sys.modules.get(package), child):
                    delattr(sys.modules[package], child)


def collect_often(on: bool) -> None:
    """While on, garbage is collected often, so that what stays settles at the heap's low end.

    The collector moves nothing. Left alone, it lets long-lived objects scatter over the whole
    heap, and then 90 KB can be free with no block large enough for a 50 KB network.
    """
    gc.threshold((_TIGHT_THRESHOLD_BYTES if small else _GC_THRESHOLD_BYTES) if on else -1)


def collect() -> None:
    """Collect garbage now. It stalls soft timers, so never while the motors run."""
    gc.collect()


def free(for_table: bool = False) -> int:
    """The bytes that are free after a collection."""
    gc.collect()
    return gc.mem_free() + (free_correction(for_table) if free_correction else 0)


def used() -> int:
    return gc.mem_alloc()


def block(size: int) -> bytearray:
    """Zero bytes for a board's state or a network."""
    return reserved_buffers.pop(size, None) or bytearray(size)


def room_for_table() -> int:
    """The most bytes that a new hash table may take."""
    return max(0, free(True) - RESERVE) + len(least_table)


def table(size: int) -> bytearray:
    """`size` zero bytes, or as near to it in steps of 2 KB as fragmentation allows."""
    global _last_table, least_table
    if size < len(least_table):
        least_table = bytearray()
    gc.collect()
    gc.disable()  # or each try that fails would cost another
    spare = _HEADROOM
    try:
        while size > len(least_table):
            headroom: list[None] = []
            try:
                headroom = [None] * (min(spare, size) // 4)
                larger, least_table, _last_table = bytearray(size), bytearray(), size
                return larger
            except MemoryError:
                # What has settled in the headroom meanwhile would have been there anyway.
                again = spare == _HEADROOM and 0 <= _last_table - size < _HEADROOM
                size, spare = (size, _LEAST_HEADROOM) if again else (size - TABLE_STEP, _HEADROOM)
            finally:
                headroom.clear()  # which frees it at once
    finally:
        gc.enable()
    return least_table


def set_cache_owner(owner: CacheOwner) -> None:
    global _cache_owner
    _cache_owner = owner


def make_room(wanted: int = 0) -> None:
    """Take back the hash table, and the network too if fewer than `wanted` bytes are then free."""
    global fragmented, least_table
    if _cache_owner:
        _cache_owner.release(False)
        short = wanted > 0 and free() - _FRAGMENTS * small < wanted
        if short or not wanted:
            least_table = bytearray()
        if short:
            fragmented = True
            _cache_owner.release(True)


def refill_caches() -> None:
    """A command is over and its code is dropped, so the mode may have what is spare."""
    if _cache_owner:
        _cache_owner.claim()
