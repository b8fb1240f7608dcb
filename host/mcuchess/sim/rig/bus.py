"""The wires between the board and whatever is soldered to it.

Motor lines change thousands of times a move, so their edges go into a log that the table reads in
bulk. Every other change, and every look at the table, empties that log first, which keeps order.
"""

from array import array

import micropython
from micropython import const
from rig.clock import SHARED, clock
from rig.hints import Any, Callable

PINS = const(64)
_WRAP = const(0x3FFFFFFF)  # as in the clock: viper needs its constants in its own module
_WRITE_US = const(2)  # a call of Pin.value takes longer than this on every board

# One array holds, for each pin, the level last written, when that changed and who hears of it.
_LEVEL = const(0)
_CHANGED_AT = const(_LEVEL + PINS)
_LISTENER = const(_CHANGED_AT + PINS)
_LOGGED = const(_LISTENER + PINS)  # words used in the log
_CELLS = const(_LOGGED + 1)

_NOBODY = const(0)
_LOG = const(1)
_WATCHER = const(2)

_LOG_WORDS = const(8192)  # two for each edge: its time, then pin << 1 | level
_LOG_START = const(_CELLS)

CELLS = array("i", bytes(4 * (_CELLS + _LOG_WORDS)))


@micropython.viper
def write(cells: ptr32, shared: ptr32, pin: int, level: int) -> bool:
    """Set a pin's output latch. True if `Bus.notify` must follow."""
    now = (shared[0] + _WRITE_US) & _WRAP
    shared[0] = now
    high = 1 if level else 0
    if cells[_LEVEL + pin] == high:
        return False
    cells[_LEVEL + pin] = high
    cells[_CHANGED_AT + pin] = now
    if cells[_LISTENER + pin] != _LOG:
        return cells[_LISTENER + pin] == _WATCHER
    used = cells[_LOGGED]
    cells[_LOG_START + used] = now
    cells[_LOG_START + used + 1] = pin << 1 | high
    cells[_LOGGED] = used + 2
    return used + 2 == _LOG_WORDS


@micropython.viper
def settled_levels(cells: ptr32, shared: ptr32, pins: ptr8, count: int, settle_us: int) -> int:
    """The latches of `pins` as bits, the first lowest; -1 if one changed within `settle_us`."""
    bits = 0
    for index in range(count):
        pin = pins[index]
        if (shared[0] - cells[_CHANGED_AT + pin]) & _WRAP < settle_us:
            return -1
        bits |= cells[_LEVEL + pin] << index
    return bits


def _with_heap(action: Callable[[int], None], pin: int) -> None:
    """The table may allocate even where the firmware may not."""
    micropython.heap_lock()
    depth = micropython.heap_unlock()
    for _ in range(depth):
        micropython.heap_unlock()
    try:
        action(pin)
    finally:
        for _ in range(depth):
            micropython.heap_lock()


class Bus:
    def __init__(self) -> None:
        self.outputs = bytearray(PINS)  # 1 where the pin drives its latch
        self.pwm: list[tuple[float, float] | None] = [None] * PINS  # duty from 0 to 1, and Hz
        self.pulls = bytearray(PINS)
        self.connected = True  # false while a board without power runs its last lines
        self._call = self._call_watcher  # bound once: the heap may be locked when it is needed
        self._empty = self._empty_log
        self.unwire()

    def unwire(self) -> None:
        """Take everything off the pins."""
        self.rest_levels = bytearray(PINS)  # what the resistors hold an undriven line at
        self.sources: list[Callable[[], int | None] | None] = [None] * PINS
        self.fed: list[int | None] = [None] * PINS
        self.glitch: Callable[[int], bool] | None = None  # whether noise flips an input just now
        self.watchers: dict[int, Callable[[float, float], None]] = {}
        self.serial: dict[tuple[int, int], Any] = {}  # what hangs on a UART, by its TX and RX pins
        self.analog: dict[int, Callable[[], float]] = {}  # the volts on a pin
        self.spi: dict[tuple[int, int], Callable[[bytes], None]] = {}  # by its clock and data pins
        self.followed: set[int] = set()  # the watched pins that carry logic, and never PWM
        self._log_pins: list[int] = []
        self._log_reader: Callable[[memoryview], None] = lambda edges: None
        CELLS[_LOGGED] = 0
        self.release_all()

    def log(self, pins: list[int], reader: Callable[[memoryview], None]) -> None:
        """Have `reader` called with the edges of these pins."""
        self._log_pins = pins
        self._log_reader = reader

    def watch(self, pin: int, watcher: Callable[[float, float], None]) -> None:
        """Have `watcher(duty, hz)` called whenever this pin changes; a steady level has 0 Hz."""
        self.watchers[pin] = watcher

    def follow(self, pin: int, edge: Callable[[int], None]) -> None:
        """Have `edge(level)` called at each edge of a logic line."""
        last = [self.level(pin)]

        def changed(level: float, hz: float) -> None:
            if level != last[0]:
                last[0] = int(level)
                edge(last[0])

        self.followed.add(pin)
        self.watch(pin, changed)

    def level(self, pin: int) -> int:
        """What is on a line that only the board drives."""
        return CELLS[_LEVEL + pin] if self.outputs[pin] else self.rest_levels[pin]

    def read(self, pin: int) -> int:
        if self.outputs[pin]:
            return CELLS[_LEVEL + pin]
        level = self.fed_level(pin)
        level = self.pulls[pin] if level is None else level
        return 1 - level if self.glitch and self.glitch(pin) else level

    def fed_level(self, pin: int) -> int | None:
        """What the outside puts on a pin; None if it leaves it open."""
        level = self.fed[pin]
        source = self.sources[pin]
        return source() if level is None and source else level

    def configure(self, pin: int, output: bool, level: int | None = None) -> None:
        """Make a pin a plain output or an input, which also takes it from its PWM."""
        before = self.level(pin)
        CELLS[_LISTENER + pin] = _NOBODY
        if level is not None:
            write(CELLS, SHARED, pin, level)  # type: ignore[arg-type]
        self.outputs[pin] = output
        self.pwm[pin] = None
        if pin in self._log_pins:
            latch = CELLS[_LEVEL + pin]
            after = self.level(pin)
            CELLS[_LISTENER + pin] = _LOG
            CELLS[_LEVEL + pin] = before
            if write(CELLS, SHARED, pin, after):  # type: ignore[arg-type]
                self.flush()
            CELLS[_LEVEL + pin] = latch
            CELLS[_LISTENER + pin] = _LOG if output else _NOBODY
        elif pin in self.watchers:
            CELLS[_LISTENER + pin] = _WATCHER if output else _NOBODY
            self.notify(pin)

    def modulate(self, pin: int, duty: float, hz: float) -> None:
        """Give a pin to its PWM; writes to its latch then change nothing."""
        CELLS[_LISTENER + pin] = _NOBODY
        self.pwm[pin] = (duty, hz)
        self.notify(pin)

    def release_all(self) -> None:
        """As after a reset: every pin floats."""
        for pin in range(PINS):
            if self.outputs[pin] or self.pwm[pin]:
                self.configure(pin, False)
            CELLS[_LEVEL + pin] = self.pulls[pin] = 0

    def notify(self, pin: int) -> None:
        self.flush()
        if pin in self.watchers and self.connected:
            _with_heap(self._call, pin)

    def flush(self) -> None:
        """Bring the table up to date with the motor lines."""
        if CELLS[_LOGGED]:
            _with_heap(self._empty, 0)

    def _call_watcher(self, pin: int) -> None:
        duty, hz = self.pwm[pin] or (self.level(pin), 0)
        self.watchers[pin](duty, hz)

    def _empty_log(self, _: int) -> None:
        used = CELLS[_LOGGED]
        CELLS[_LOGGED] = 0
        if self.connected:
            self._log_reader(memoryview(CELLS)[_LOG_START : _LOG_START + used])
        if not clock.firing:
            clock.skip_computing()


bus = Bus()
