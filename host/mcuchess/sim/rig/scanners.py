"""The chips between the squares' switches and the board, each as its data sheet has it.

A closed switch pulls its line low, and a line that selects is active low; on one of the
`inverted_pins` it is the other way round. docs/build/profiles.md numbers the channels.
"""

from rig import i2c
from rig.bus import CELLS, bus, settled_levels
from rig.clock import SHARED, clock
from rig.contacts import open_level
from rig.hints import Callable, Spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    Closed = Callable[[int], int]  # whether the switch on a channel is closed

SETTLE_US = 100  # a line that is read sooner after a change of address shows what it showed before


def _levels(spec: Spec, pin: int) -> tuple[int | None, int]:
    """On a data line: with every selected switch open, and with one closed."""
    return open_level(spec, pin), int(pin in spec["inverted_pins"])


class Multiplexers:
    """CD74HC4067s, a diode matrix, or one behind a 74HC138 and a 74HC4051: logic with no memory."""

    def __init__(self, spec: Spec, closed: "Closed") -> None:
        address = [] if spec["sensors"] == "matrix" else list(spec["sensor_address_pins"])
        selects, data = list(spec["sensor_select_pins"]), spec["sensor_data_pins"]
        self.settle_us = SETTLE_US
        self._closed = closed
        self._lines = bytes(address + selects)
        self._address_bits = len(address)
        self._per_select = len(data) << len(address)
        self._flips = 0 if selects else 1 << len(address)  # without a select line, always enabled
        for bit, pin in enumerate(self._lines):
            self._flips |= ((pin in selects) != (pin in spec["inverted_pins"])) << bit
        self._shown = [0] * len(data)
        for line, pin in enumerate(data):
            bus.sources[pin] = self._reader(line, _levels(spec, pin))

    def _reader(self, line: int, levels: tuple[int | None, int]) -> Callable[[], int | None]:
        return lambda: levels[self._read(line)]

    def _read(self, line: int) -> int:
        levels = settled_levels(CELLS, SHARED, self._lines, len(self._lines), self.settle_us)  # type: ignore[arg-type]
        if levels >= 0:
            levels ^= self._flips
            selected = levels >> self._address_bits
            channel = levels ^ (selected ^ line) << self._address_bits
            shown = 0
            while selected:
                if selected & 1:
                    shown |= self._closed(channel)
                selected >>= 1
                channel += self._per_select
            self._shown[line] = shown
        return self._shown[line]


class ShiftRegisters:
    """74HC165s and 74HC595s on one clock, whose rising edge shifts them all.

    A 74HC165 follows its inputs while SH/LD is low, and shows input H first. A 74HC595 takes SER
    in at QA, and copies what it holds to its outputs as RCLK rises. Both power up with anything.
    """

    def __init__(self, spec: Spec, closed: "Closed") -> None:
        data = spec["sensor_data_pins"]
        self.settle_us = SETTLE_US
        self._closed = closed
        self._load = spec["sensor_load_pin"]
        self._serial = spec["sensor_select_pins"][0] if spec["sensors"] == "74hc595" else None
        self._columns = len(data) if self._load is None else 64 if self._serial is None else 8
        self._active = int(self._serial in spec["inverted_pins"])
        self._held = [row % 2 for row in range(64 // self._columns)]
        self._rows = self._rows_before = [0] if self._serial is None else self._selected()
        self._latched_at = 0
        self._waiting = [1, 0] * (self._columns // 2)  # closed or not, in the order of output

        bus.follow(spec["sensor_clock_pin"], self._clocked)
        if self._serial is not None:
            bus.follow(spec["sensor_latch_pin"], self._latched)
        if self._load is not None:
            bus.follow(self._load, lambda level: self._take())
            on = _levels(spec, data[0])[1]
            bus.sources[data[0]] = lambda: on if self._output() else 1 - on
        else:
            for column, pin in enumerate(data):
                bus.sources[pin] = self._reader(column, _levels(spec, pin))

    def _reader(self, column: int, levels: tuple[int | None, int]) -> Callable[[], int | None]:
        return lambda: levels[self._column(column)]

    def _selected(self) -> list[int]:
        return [row for row, level in enumerate(self._held) if level == self._active]

    def _column(self, column: int) -> int:
        settled = clock.now() - self._latched_at >= self.settle_us
        shown = 0
        for row in self._rows if settled else self._rows_before:
            shown |= self._closed(row * self._columns + column)
        return shown

    def _take(self) -> None:
        chips = range(0, self._columns, 8)
        self._waiting = [self._column(first + at) for first in chips for at in range(7, -1, -1)]

    def _output(self) -> int:
        if not bus.level(self._load):
            self._take()
        return self._waiting[0]

    def _clocked(self, level: int) -> None:
        if level and self._serial is not None:
            self._held = [bus.level(self._serial)] + self._held[:-1]
        if level and self._load is not None and bus.level(self._load):
            self._waiting = self._waiting[1:] + [0]

    def _latched(self, level: int) -> None:
        if level:
            self._rows_before, self._rows = self._rows, self._selected()
            self._latched_at = clock.now()


# An MCP23017's registers for port A with IOCON.BANK = 0, as after power-up. Port B's follow each.
_IODIR, _IPOL, _GPPU, _GPIO, _OLAT, _REGISTERS = 0x00, 0x02, 0x0C, 0x12, 0x14, 0x16


class Expander:
    """An MCP23017, with a switch to ground on each pin from channel `first` on.

    With no `first`, a matrix joins rows on port A to columns on port B.
    """

    def __init__(self, closed: "Closed", first: int | None) -> None:
        self._closed = closed
        self._first = first
        self.power_up()

    def power_up(self) -> None:
        self._registers = bytearray(b"\xff\xff" + bytes(_REGISTERS - 2))
        self._pointer = 0

    def write(self, data: bytes) -> None:
        self._pointer = data[0] if data else self._pointer
        for value in data[1:]:
            register = self._next()
            self._registers[_OLAT | register & 1 if register & ~1 == _GPIO else register] = value

    def read(self, count: int) -> bytes:
        registers = [self._next() for _ in range(count)]
        return bytes(
            self._port(at & 1) if at & ~1 == _GPIO else self._registers[at] for at in registers
        )

    def _next(self) -> int:
        register = self._pointer % _REGISTERS
        self._pointer = register + 1
        return register

    def _port(self, port: int) -> int:
        """An input that is neither pulled up nor driven floats, and here reads low."""
        registers = self._registers
        inputs, levels = registers[_IODIR + port], registers[_GPPU + port]
        low_rows = ~registers[_IODIR] & ~registers[_OLAT]
        for bit in range(8):
            if self._first is not None:
                channels = [self._first + 8 * port + bit]
            else:
                channels = [8 * row + bit for row in range(8) if port and low_rows >> row & 1]
            if any(self._closed(channel) for channel in channels):
                levels &= ~(1 << bit)
        return (levels ^ registers[_IPOL + port]) & inputs | registers[_OLAT + port] & ~inputs


def connect(spec: Spec, closed: "Closed") -> Multiplexers | ShiftRegisters | None:
    """Gives the chips that need time to settle."""
    if spec["sensors"] == "mcp23017":
        addresses = spec["sensor_expanders"]
        for index, address in enumerate(addresses):
            i2c.devices[address] = Expander(closed, 16 * index if len(addresses) > 1 else None)
    elif spec["sensors"].startswith("74"):
        return ShiftRegisters(spec, closed)
    elif spec["sensors"] != "none":
        return Multiplexers(spec, closed)
    return None
