"""Viper's pointers. As in viper each is an integer address, so any arithmetic on it works.

A buffer gets a region of a made-up address space when it is first cast:

    address = region << 23 | (guard + offset)

A cast gives the address, a memoryview of the whole buffer in items of the pointer's width, and the
index in it that the address stands for. As under unix MicroPython, loads zero-extend.
"""

from collections import OrderedDict
from typing import Any, Literal

_REGION_BITS = 23
_REGIONS = 128  # so that an address has 30 bits
_OFFSET_MASK = (1 << _REGION_BITS) - 1
_GUARD = 1 << 20  # a pointer may aim this far before its buffer


class ViperError(Exception):
    """Viper code did what a board would get wrong, or would not survive."""


# By the buffer's id, least recently cast first. Holding the buffer keeps its id from being reused.
_known: OrderedDict[int, tuple[int, object]] = OrderedDict()
_bytes: dict[int, memoryview] = {}
_halves: dict[int, memoryview] = {}
_words: dict[int, memoryview] = {}


def _items(view: memoryview, code: Literal["H", "I"], width: int) -> memoryview:
    whole = view[: len(view) - len(view) % width]
    return whole.cast(code) if whole else whole


def address(source: Any) -> int:
    """What a cast to any pointer type makes of a buffer, or of an address."""
    if isinstance(source, int):
        return source
    if entry := _known.get(id(source)):
        _known.move_to_end(id(source))
        return entry[0]
    view = memoryview(source.encode() if isinstance(source, str) else source)
    view = view.cast("B") if view.nbytes else memoryview(b"")
    if len(view) > _OFFSET_MASK - _GUARD:
        raise ViperError(f"a buffer of {len(view)} bytes is too large for the CPython runtime")
    region = len(_known) + 1
    if region == _REGIONS:
        region = _known.popitem(last=False)[1][0] >> _REGION_BITS
    _bytes[region] = view
    _halves[region] = _items(view, "H", 2)
    _words[region] = _items(view, "I", 4)
    start = region << _REGION_BITS | _GUARD
    _known[id(source)] = (start, source)
    return start


def _caster(views: dict[int, memoryview], shift: int) -> Any:
    def cast(source: Any) -> tuple[int, memoryview, int]:
        at = source if type(source) is int else address(source)
        view = views.get(at >> _REGION_BITS)
        if view is None:
            raise ViperError(f"address {at:#x} is in no buffer")
        offset = (at & _OFFSET_MASK) - _GUARD
        if offset >> shift << shift != offset:
            raise ViperError(f"offset {offset} is not aligned to {1 << shift} bytes")
        return at, view, offset >> shift

    return cast


ptr8 = _caster(_bytes, 0)
ptr16 = _caster(_halves, 1)
ptr32 = _caster(_words, 2)


def uinteger(value: Any) -> int:
    return int(value) & 0xFFFF_FFFF_FFFF_FFFF
