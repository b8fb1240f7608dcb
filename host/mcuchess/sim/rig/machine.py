"""Stands in for MicroPython's `machine`, with the traps that the real one has."""

import micropython
from rig.adc import Converter
from rig.bus import CELLS, PINS, bus, write
from rig.clock import NEVER, SHARED, WRAP, clock
from rig.hints import Callable, NoReturn
from rig.i2c import SoftI2C  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rig.wire import Wire

PWRON_RESET = 1
WDT_RESET = 3
SOFT_RESET = 5  # an RP2 chip never gives it

mem32 = {0x4005800C: 0, 0x400D800C: 0}  # the RP2040's and the RP2350's WATCHDOG SCRATCH0
mem32[0x60043004] = 2  # a C3's USB endpoint, which the terminal always empties at once
mem32[0x3FF5A00C] = 0  # an ESP32's eFuses, which set no limit to its clock


class Reset(BaseException):
    """Ends the firmware's run at once: whatever it does on the way out has no effect."""


class Chip:
    """What the board knows of itself, and keeps through a soft reset."""

    name = "pc"
    hz = 125_000_000
    reset_cause = PWRON_RESET
    uart_wire: "Wire | None" = None
    handlers: dict[int, Callable[[], None]] = {}  # of the pins' interrupts
    # By pin, what hears a `bitstream`: its start in ns, its timing and its bytes.
    streams: dict[int, Callable[[int, tuple[int, ...], bytes], None]] = {}

    @staticmethod
    def interrupt(pin: int) -> None:
        """The outside has changed this input."""
        if pin in Chip.handlers:
            Chip.handlers[pin]()

    @staticmethod
    def die(cause: int) -> NoReturn:
        bus.release_all()
        bus.flush()
        bus.connected = False
        clock.dead = Reset()
        Chip.reset_cause = cause
        if cause == PWRON_RESET:
            mem32.update({0x4005800C: 0, 0x400D800C: 0})
        raise clock.dead

    @staticmethod
    def revive() -> None:
        """Start after `die`, with no pin driven and no timer running."""
        bus.release_all()
        bus.flush()
        bus.connected = True
        clock.dead = None
        clock.timers.clear()
        Chip.handlers.clear()
        clock.watchdog_at = NEVER
        clock.booted_at = clock.now()
        Chip.hz = 125_000_000


clock.on_watchdog = lambda: Chip.die(WDT_RESET)


class Pin:
    IN = 0
    OUT = 1
    PULL_UP = 1
    PULL_DOWN = 2

    def __init__(
        self, id: int, mode: int | None = None, pull: int | None = None, *, value: int | None = None
    ) -> None:
        if not 0 <= id < PINS:
            raise ValueError("invalid pin")
        self.number = id
        self.init(mode, pull, value=value)

    def init(
        self, mode: int | None = None, pull: int | None = None, *, value: int | None = None
    ) -> None:
        if Chip.name == "esp32" and self.number >= 34:
            if mode == Pin.OUT:
                raise ValueError("pin can only be input")
            if pull:  # ESP-IDF logs this on the console, and the pin floats
                print("E (0) gpio: GPIO number error (input-only pad has no internal PU)")
                pull = None
        if mode is not None:
            bus.pulls[self.number] = pull == Pin.PULL_UP
            bus.configure(self.number, mode == Pin.OUT, value)

    @micropython.native
    def value(self, level: int | None = None) -> int | None:
        if level is None:
            return bus.read(self.number)
        if write(CELLS, SHARED, self.number, level):  # type: ignore[arg-type]
            bus.notify(self.number)
        return None

    __call__ = value

    def irq(self, handler: "Callable[[Pin], None] | None", **hard: bool) -> None:
        """On both edges."""
        if hard and Chip.name.startswith("esp32"):
            raise TypeError("extra keyword arguments given")
        Chip.handlers.pop(self.number, None)
        if handler:
            Chip.handlers[self.number] = lambda: handler(self)

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)


class ADC(Converter):
    def __init__(self, pin: Pin, *, atten: int | None = None) -> None:
        super().__init__(Chip.name, pin, atten)


class SoftSPI:
    """Mode 0, highest bit first. A chip hears whole bytes: the same as their edges, but quicker."""

    def __init__(self, baudrate: int, *, sck: Pin, mosi: Pin, miso: Pin) -> None:
        sck.init(Pin.OUT, value=0)
        mosi.init(Pin.OUT)
        miso.init(Pin.IN)
        self._byte_us = 8_000_000 // baudrate
        self._listener = bus.spi.get((sck.number, mosi.number))

    def write(self, data: bytes) -> None:
        if self._listener and not clock.dead:
            self._listener(data)
        SHARED[0] = (SHARED[0] + len(data) * self._byte_us) & WRAP


class PWM:
    def __init__(
        self, pin: Pin, *, freq: int = 1907, duty_u16: int = 0, duty_ns: int | None = None
    ) -> None:
        self._pin = pin.number
        self._hz = freq
        self._duty = duty_u16 / 65535 if duty_ns is None else duty_ns * freq / 1e9
        self._apply()

    def _apply(self) -> None:
        bus.modulate(self._pin, self._duty, self._hz)

    def freq(self, hz: int | None = None) -> int:
        if hz is not None:
            self._hz = hz
            self._apply()
        return self._hz

    def duty_u16(self, duty: int | None = None) -> int:
        if duty is not None:
            self._duty = duty / 65535
            self._apply()
        return round(self._duty * 65535)

    def duty_ns(self, ns: int | None = None) -> int:
        if ns is not None:
            self._duty = ns * self._hz / 1e9
            self._apply()
        return round(self._duty * 1e9 / self._hz)

    def deinit(self) -> None:
        """An RP2040 only halts the counter, and the pin may freeze high: here it always does."""
        if bus.pwm[self._pin]:
            bus.modulate(self._pin, 1 if self._duty else 0, 0)


class Timer:
    ONE_SHOT = 0
    PERIODIC = 1

    def __init__(self, id: int = -1) -> None:
        self.callback: Callable[[Timer], None] | None = None
        self.periodic = True
        self.period = self.due = 0

    def init(
        self,
        *,
        mode: int = PERIODIC,
        freq: float | None = None,
        period: int = 1000,
        tick_hz: int = 1000,
        callback: "Callable[[Timer], None] | None" = None,
    ) -> None:
        self.deinit()
        self.callback = callback
        self.periodic = mode == Timer.PERIODIC
        self.period = max(1, int(1_000_000 // freq) if freq else period * 1_000_000 // tick_hz)
        self.due = clock.now() + self.period
        if callback:
            clock.timers.append(self)

    def deinit(self) -> None:
        SHARED[1] = 1
        if self in clock.timers:
            clock.timers.remove(self)


class WDT:
    """Once made it cannot be stopped, and it runs on through Ctrl-C and a soft reset."""

    _timeout_us = 0

    def __init__(self, id: int = 0, timeout: int = 5000) -> None:
        WDT._timeout_us = timeout * 1000
        self.feed()

    def feed(self) -> None:
        clock.watchdog_at = clock.now() + WDT._timeout_us


class UART:
    """Unless a chip of the table's is on its pins, it is joined to the simulator's second port."""

    def __init__(self, id: int, baudrate: int = 115200, **options: Pin) -> None:
        pins = (options["tx"].number, options["rx"].number) if "tx" in options else (-1, -1)
        self.wire: Wire | None = bus.serial.get(pins, Chip.uart_wire)
        if self.wire:
            self.wire.received = b""  # it starts with an empty buffer

    def any(self) -> int:
        return len(self.wire.received) if self.wire else 0

    def read(self, count: int = 256) -> bytes | None:
        return (self.wire.take(count) or None) if self.wire else None

    def readinto(self, buffer: bytearray, count: int | None = None) -> int | None:
        data = self.read(len(buffer) if count is None else count) or b""
        buffer[: len(data)] = data
        return len(data) or None

    def write(self, data: bytes | str) -> int:
        raw = data.encode() if isinstance(data, str) else bytes(data)
        if self.wire and not clock.dead:
            self.wire.send(raw)
        return len(raw)

    def flush(self) -> None:
        """Nothing waits to be sent."""

    def deinit(self) -> None:
        self.wire = None


def bitstream(pin: Pin, encoding: int, timing: tuple[int, ...], data: bytes) -> None:
    """Interrupts are off meanwhile, so no timer ticks until it has ended."""
    if pin.number in Chip.streams and not clock.dead:
        Chip.streams[pin.number](clock.now() * 1000, timing, bytes(data))
    SHARED[0] = (SHARED[0] + 8 * len(data) * (timing[0] + timing[1]) // 1000) & WRAP


def freq(hz: int | None = None) -> int:
    if hz is not None:
        Chip.hz = hz
    return Chip.hz


def reset() -> NoReturn:
    Chip.die(WDT_RESET)  # an RP2040 resets itself through its watchdog


def soft_reset() -> NoReturn:
    if not Chip.name.startswith("rp2"):
        Chip.reset_cause = SOFT_RESET
    raise SystemExit


def reset_cause() -> int:
    return Chip.reset_cause


def level(pin: int) -> float:
    """For tests: what the board puts on a pin, from 0 to 1; with PWM, the duty."""
    modulation = bus.pwm[pin]
    return modulation[0] if modulation else bus.level(pin)


def feed(pin: int, level: int | None) -> None:
    """For tests: hold an input at a level, or with None let it go."""
    bus.fed[pin] = level
