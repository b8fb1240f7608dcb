"""Keeps the heap from fragmenting while a machine's settings are changed.

The collector moves nothing, and the transposition table needs the heap's one large hole. Reading
the settings takes much memory for a moment, and the parts that are then built take a little for
good. So the small holes below the large one are reserved while the settings are read, and released
for the parts: an allocation takes the lowest hole that fits.
"""

import gc
import sys
from array import array

from micropython import const

from base import heap
from base.errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NEEDED_BYTES = 2 * heap.FOR_SCHEMAS  # the small holes, all the schemas, and their values
_LARGE_WORDS = const(3000)  # only the large hole has room for so many
_MOST_MODULES = const(40)  # that are loaded at once
_MOST_BLOCKS = const(150)  # of one size
_READING_THRESHOLD_BYTES = const(20 * 1024)  # between collections
_BUILDING_THRESHOLD_BYTES = const(4096)  # more garbage than this would fill the small holes

_reserved: Any = None  # a chain of tuples, since a tuple is one block and `id` is its address


def reserve_low() -> bool:
    """Take back the table, and reserve the small holes. False if the heap has no room for that."""
    global _reserved
    _grow_module_table()
    heap.make_room()
    if heap.free() < _NEEDED_BYTES:
        return False
    gc.threshold(-1)
    try:
        large_hole = id((None,) * _LARGE_WORDS)
        for words in (254, 62, 14, 6, 2):  # with its header, each fills whole 16-byte blocks
            link = [None] * words
            for _ in range(_MOST_BLOCKS):
                link[0] = _reserved
                _reserved = tuple(link)
                if id(_reserved) > large_hole:
                    break
    except MemoryError:
        _reserved = None
    gc.collect()
    gc.threshold(_READING_THRESHOLD_BYTES)
    return low_reserved()


def _grow_module_table() -> None:
    """A dict never shrinks, so this one must not grow later, into the large hole."""
    modules: dict[Any, Any] = sys.modules
    fillers = range(len(modules) - _MOST_MODULES, 0)
    for number in fillers:
        modules[number] = None
    for number in fillers:
        del modules[number]


def low_reserved() -> bool:
    return _reserved is not None


def release_low(values: dict[str, Any]) -> None:
    """Free the small holes, and bring down into them those of these values that may be kept."""
    global _reserved
    if _reserved:
        _reserved = None
        gc.collect()
        for key, value in values.items():
            values[key] = reallocate(value)
        gc.threshold(_BUILDING_THRESHOLD_BYTES)


def reallocate(value: Any) -> Any:
    """A copy, which lies as low in the heap as there is room."""
    kind = type(value)
    if kind is float:
        return value * 1
    if kind is str:
        return "%s" % value  # `encode` and `decode` would share its bytes
    if kind is Refused:
        return Refused(*[reallocate(field) for field in value.args])
    return value[:] if kind is bytes or kind is array else value
