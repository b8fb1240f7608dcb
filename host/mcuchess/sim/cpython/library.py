"""The built-ins and library functions that MicroPython has and CPython lacks."""

import builtins
import gc
import os
import select
import stat
import sys
import time
import traceback
import types
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, TextIO

from mcuchess.sim.cpython import checking, pointers

_TICKS_PERIOD = 1 << 30
_FREE_HEAP = 8 << 20  # CPython has no heap of its own to measure; the unix port has about this


def _same(value: Any) -> Any:
    return value


def _nothing(*_: object) -> int:
    return 0


def _ticks_diff(later: int, earlier: int) -> int:
    return (later - earlier + _TICKS_PERIOD // 2) % _TICKS_PERIOD - _TICKS_PERIOD // 2


def _print_exception(error: BaseException, file: TextIO | None = None) -> None:
    traceback.print_exception(error, file=file or sys.stdout)


def _ilistdir(folder: str = ".") -> Iterator[tuple[str, int, int, int]]:
    for name in os.listdir(folder or "."):
        facts = os.stat(os.path.join(folder, name))
        yield name, stat.S_IFMT(facts.st_mode), 0, facts.st_size


class _Poll:
    """`select.poll` by way of `select.select`, since macOS cannot be relied on to poll a tty."""

    def __init__(self) -> None:
        self._events: dict[Any, int] = {}

    def register(self, stream: Any, events: int = select.POLLIN) -> None:
        self._events[stream] = events

    def unregister(self, stream: Any) -> None:
        self._events.pop(stream, None)

    def poll(self, timeout_ms: int = -1) -> list[tuple[Any, int]]:
        readable, writable, _ = select.select(
            [stream for stream, events in self._events.items() if events & select.POLLIN],
            [stream for stream, events in self._events.items() if events & select.POLLOUT],
            [],
            None if timeout_ms < 0 else timeout_ms / 1000,
        )
        ready = [(stream, select.POLLIN) for stream in readable]
        return ready + [(stream, select.POLLOUT) for stream in writable]

    ipoll = poll


class _DeflateIO:
    """Enough of `deflate.DeflateIO` to read a zlib stream."""

    def __init__(self, stream: BinaryIO, _format: int) -> None:
        self._packed, self._inflater = stream.read(), zlib.decompressobj()

    def read(self, count: int) -> bytes:
        if self._inflater.eof:
            return b""
        try:
            data = self._inflater.decompress(self._packed, count)
        except zlib.error as error:
            raise OSError(error) from error
        self._packed = self._inflater.unconsumed_tail
        if len(data) < count and not self._inflater.eof:
            raise EOFError
        return data


class _FrameBuffer:
    """Enough of `framebuf` for one row of text. With no font, a letter's columns are its code."""

    def __init__(self, pixels: bytearray, _width: int, _height: int, _format: int) -> None:
        self._pixels = pixels

    def text(self, text: str, x: int, _y: int, _colour: int) -> None:
        columns = bytes(ord(letter) - ord(" ") for letter in text for _ in range(8))
        self._pixels[x : x + len(columns)] = columns[: len(self._pixels) - x]


def install(checked: bool) -> None:
    micropython = sys.modules["micropython"] = types.ModuleType("micropython")
    vars(micropython).update(
        const=_same,
        native=_same,
        viper=_same,
        heap_lock=_nothing,
        heap_unlock=_nothing,
        kbd_intr=_nothing,
        alloc_emergency_exception_buf=_nothing,
        schedule=lambda function, argument: function(argument),
    )
    viper = checking if checked else pointers
    vars(builtins).update(
        __viper__=viper,
        micropython=micropython,
        const=_same,
        ptr8=pointers.address,
        ptr16=pointers.address,
        ptr32=pointers.address,
        uint=viper.uinteger,
    )
    vars(time).update(
        ticks_ms=lambda: time.monotonic_ns() // 1_000_000 % _TICKS_PERIOD,
        ticks_us=lambda: time.monotonic_ns() // 1_000 % _TICKS_PERIOD,
        ticks_add=lambda ticks, delta: (ticks + delta) % _TICKS_PERIOD,
        ticks_diff=_ticks_diff,
        sleep_ms=lambda ms: time.sleep(max(ms, 0) / 1e3),
        sleep_us=lambda us: time.sleep(max(us, 0) / 1e6),
    )
    vars(gc).update(mem_free=lambda: _FREE_HEAP, mem_alloc=_nothing, threshold=_nothing)
    vars(os).update(ilistdir=_ilistdir)
    vars(select).update(poll=_Poll)
    deflate = sys.modules["deflate"] = types.ModuleType("deflate")
    vars(deflate).update(DeflateIO=_DeflateIO, ZLIB=2)
    framebuf = sys.modules["framebuf"] = types.ModuleType("framebuf")
    vars(framebuf).update(FrameBuffer=_FrameBuffer, MONO_VLSB=0)
    vars(sys).update(print_exception=_print_exception)
