"""Keeps the transposition table's block whole while a machine's settings are changed.

The collector moves nothing, and the table needs the heap's one large hole. Reading the settings
takes much memory for a moment, and the parts that are then built take a little for good. So the
small holes below the large one are plugged while the settings are read. They are then opened for
the parts, and what is left of the large hole is plugged in its turn.
"""

import gc
import sys
from array import array

from micropython import const

from base import heap
from base.errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_BRING_CODE = ("profile", "gantry", "sensors", "display", "lights")
_LEAST_BLOCK = const(32 * 1024)  # the schemas of the gantry and the table, and their values
_FOR_CODE = const(44 * 1024)  # a whole robot's, and some of its builders'
_MOST_MODULES = const(48)  # that are loaded at once

_low: Any = None  # the plugs of the small holes
_high: Any = None  # and of the large one
_grows = False


def reserve_low(profile: str, keys: Iterable[str]) -> int:
    """Take back the table, and plug the small holes. Gives the large one's size, or else 0.

    If these keys may bring code that stays, the large hole is left open for that. A first machine
    needs so much of it that only the hole's low end is set aside.
    """
    global _low, _grows
    grows, first = any([key in _BRING_CODE for key in keys]), profile == "none"
    if first and not grows:
        return 0
    heap.make_room()
    if sys.platform != "rp2":  # an ESP32 would answer a full heap by taking the system's share
        return 0
    _grow_module_table()
    gc.threshold(-1)
    free, _grows = heap.free() & -heap.TABLE_STEP, grows
    if first:
        if free >= _FOR_CODE + heap.FOR_ROBOT:
            _low = bytearray(_FOR_CODE)
        return _LEAST_BLOCK * low_reserved()
    block = heap.table(free)
    if len(block) >= _LEAST_BLOCK:
        _low = _plugs(None)
    return len(block) * low_reserved()


def _grow_module_table() -> None:
    """A dict never shrinks, so this one must not grow later, into the large hole."""
    modules: dict[Any, Any] = sys.modules
    fillers = range(len(modules) - _MOST_MODULES, 0)
    for number in fillers:
        modules[number] = None
    for number in fillers:
        del modules[number]


def _plugs(chain: Any) -> Any:
    """Fill every hole, with a chain of tuples that ends in `chain`. It makes no garbage."""
    errors: list[Any] = [None] * 6
    chain, none = (chain, errors), (None,)
    gc.disable()  # or each size would end in a collection
    for at in range(6):
        try:
            while True:  # 4,096 bytes with its header, then 1,024, 256, 64, 16 and none
                chain = chain, none * max(0, (1024 >> 2 * at) - 2)
        except MemoryError as error:
            errors[at] = error
    gc.enable()
    return chain


def keep_compact(block: int) -> None:
    """Collect before the large hole is full, or what is read would lie all over it."""
    if block:
        gc.threshold(block // 3)


def low_reserved() -> bool:
    return _low is not None


def release_low(values: dict[str, Any], restores: bool = False) -> None:
    """Open the small holes, and bring down into them those of these values that may be kept.

    A caller that `restores` the robot will load more code into them.
    """
    global _low, _high
    if _low is None:
        return
    if values and not _grows:
        gc.collect()
        _high = _plugs(list(values.values()))  # which would leave holes
    _low = None
    gc.collect()
    for key, value in values.items():
        values[key] = reallocate(value)
    if _high:  # a few bytes of the large hole come free again, so the small ones must never fill
        gc.threshold(gc.mem_free() * (2 - restores) // 3)
    else:
        heap.collect_often(True)


def end() -> None:
    global _low, _high
    _low = _high = None
    gc.threshold(-1)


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
