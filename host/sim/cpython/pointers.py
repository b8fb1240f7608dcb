"""Viper's casts. A pointer is a memoryview of unsigned items, so loads cost no more than indexing.

As under unix MicroPython on x64, every load zero-extends and `uint` has 64 bits.
"""

import functools
from typing import Any, Literal


class ViperError(Exception):
    """Viper code did what a board would get wrong, or would not survive."""


@functools.total_ordering
class Address:
    """What `int(pointer)` gives: a place in a buffer, which can be moved and cast again."""

    def __init__(self, view: memoryview, offset: int = 0) -> None:
        self.view = view
        self.offset = offset

    def __add__(self, distance: int) -> "Address":
        return Address(self.view, self.offset + int(distance))

    __radd__ = __add__

    def __sub__(self, other: "int | Address") -> "int | Address":
        return self.offset - other.offset if isinstance(other, Address) else self + -other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Address) and self.offset == other.offset

    def __lt__(self, other: "Address") -> bool:
        return self.offset < other.offset


def _cast(source: Any, code: Literal["B", "H", "I"], width: int) -> memoryview:
    if type(source) is Address:
        view = source.view.cast("B")
        if not 0 <= source.offset <= len(view):
            raise ViperError(f"offset {source.offset} lies outside a buffer of {len(view)} bytes")
        if source.offset % width:
            raise ViperError(f"offset {source.offset} is not aligned to {width} bytes")
        view = view[source.offset :]
    else:
        view = memoryview(source.encode() if type(source) is str else source)
        if view.format == code:
            return view
        view = view.cast("B") if view.nbytes else memoryview(b"")
    whole = view[: len(view) - len(view) % width]
    return whole.cast(code) if whole else whole


def ptr8(source: Any) -> memoryview:
    return _cast(source, "B", 1)


def ptr16(source: Any) -> memoryview:
    return _cast(source, "H", 2)


def ptr32(source: Any) -> memoryview:
    return _cast(source, "I", 4)


def uinteger(value: Any) -> Any:
    return value if type(value) is Address else int(value) & 0xFFFF_FFFF_FFFF_FFFF
