"""Puts stand-ins where the firmware's imports find them: pins, time, flash and standard I/O."""

import builtins
import gc
import io
import os
import select
import sys
import time

from rig import machine
from rig.clock import WRAP, clock
from rig.hints import Any, Callable

TYPE_CHECKING = False
if TYPE_CHECKING:  # a script that needs only pins and time does without these
    from rig.pace import Pace
    from rig.router import Router

_HALF = (WRAP + 1) // 2
_ERASE_US = 45_000  # for a block of flash
_PROGRAM_US = 1000


class StandIn:
    """A module with some of its names replaced."""

    def __init__(self, original: object, **replacements: object) -> None:
        self._original = original
        for name, value in replacements.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        return getattr(self._original, name)


def replace_module(name: str, module: object) -> None:
    sys.modules[name] = module  # type: ignore[assignment]


def install(sleep_us: Callable[[int], None] = clock.sleep) -> None:
    """From now on `import machine` and `import time` give simulated pins and time."""
    read = clock.read
    replace_module("machine", machine)
    replace_module(
        "time",
        StandIn(
            time,
            ticks_us=lambda: read() & WRAP,
            ticks_ms=lambda: read() // 1000 & WRAP,
            ticks_add=lambda ticks, delta: (ticks + delta) & WRAP,
            ticks_diff=lambda later, earlier: ((later - earlier + _HALF) & WRAP) - _HALF,
            sleep_us=lambda us: clock.sleep(us if us > 0 else 0),
            sleep_ms=lambda ms: sleep_us(ms * 1000 if ms > 0 else 0),
            sleep=lambda seconds: sleep_us(max(0, int(seconds * 1e6))),
        ),
    )


class Console:
    """Standard input and output at once, and their `buffer`s."""

    def __init__(self, router: "Router") -> None:
        self.buffer = self
        self._router = router

    def any(self) -> int:
        return len(self._router.stdin)

    def read(self, count: int = 1) -> bytes:
        data = self._router.stdin[:count]
        self._router.stdin = self._router.stdin[count:]
        return data

    def readinto(self, buffer: bytearray) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: str | bytes) -> int:
        self._router.write(data.encode() if isinstance(data, str) else bytes(data))
        return len(data)

    def print(self, *values: object, sep: str = " ", end: str = "\n", file: Any = None) -> None:
        (file or self).write(sep.join(str(value) for value in values) + end)

    def print_exception(self, error: BaseException, file: Any = None) -> None:
        text = io.StringIO()
        sys.print_exception(error, text)
        (file or self).write(text.getvalue())


class Poll:
    """Watches consoles and UARTs. A poll with a timeout is what "waiting for input" means."""

    def __init__(self, pace: "Pace") -> None:
        self._pace = pace
        self._streams: list[Any] = []
        self._writes = False

    def register(self, stream: object, events: int = select.POLLIN) -> None:
        self.unregister(stream)
        self._streams.append(stream)
        self._writes = events == select.POLLOUT  # and the terminal always has room

    def unregister(self, stream: object) -> None:
        self._streams = [other for other in self._streams if other is not stream]

    def poll(self, timeout_ms: int = -1) -> list[tuple[Any, int]] | tuple[()]:
        if self._writes:
            return [(stream, select.POLLOUT) for stream in self._streams]
        self._pace.poll_wires()
        ready = self._ready()
        if timeout_ms and not ready:
            self._pace.await_input(timeout_ms, self._ready)
            return self._ready()
        return ready

    ipoll = poll

    def _ready(self) -> list[tuple[Any, int]] | tuple[()]:
        for stream in self._streams:
            if stream.any():
                return [(one, select.POLLIN) for one in self._streams if one.any()]
        return ()


def _slow_flash(pace: "Pace") -> None:
    """Writing takes time, so power can fail halfway through; and a dead board writes nothing."""
    real_open = builtins.open

    def flash_open(path: str, mode: str = "r", *more: Any, **options: Any) -> Any:
        writing = "r" not in mode or "+" in mode
        if writing:
            pace.sleep(_PROGRAM_US)
            real_open(path, mode).close()  # a cut during the erase leaves it empty
            pace.sleep(_ERASE_US)
        return real_open(path, mode, *more, **options)

    def slowed(operation: Callable[..., None]) -> Callable[..., None]:
        def slowly(*paths: str) -> None:
            pace.sleep(_PROGRAM_US)
            operation(*paths)

        return slowly

    setattr(builtins, "open", flash_open)  # noqa: B010
    changes = {name: slowed(getattr(os, name)) for name in ("rename", "remove", "mkdir")}
    replace_module("os", StandIn(os, **changes))


def as_chip(system: object, name: str) -> object:
    """`sys` as a board with this chip has it."""
    if name == "pc":
        return system
    implementation = StandIn(sys.implementation, _machine="Simulated board with " + name.upper())
    platform = "esp32" if name.startswith("esp32") else sys.platform
    return StandIn(system, implementation=implementation, platform=platform)


def install_board(router: "Router", pace: "Pace") -> Console:
    """All of a board: pins and time, and also its flash and its USB serial port."""
    install(pace.sleep)
    _slow_flash(pace)
    console = Console(router)
    setattr(builtins, "print", console.print)  # noqa: B010
    replace_module("select", StandIn(select, poll=lambda: Poll(pace)))
    # The firmware collects often, to pack a small heap; a PC's makes that slow and pointless.
    idle = StandIn(gc, collect=lambda: None, disable=lambda: None, threshold=lambda _: None)
    replace_module("gc", idle)
    system = StandIn(sys, stdin=console, stdout=console, print_exception=console.print_exception)
    replace_module("sys", as_chip(system, machine.Chip.name))
    return console
