"""The lights, from their data sheets: a chain of WS2812Bs, or plain LEDs on a MAX7219 or 74HC595s.

Each gives `colours`: red, green and blue for every LED, in the order of its wiring.
"""

from rig.bus import bus
from rig.clock import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    Colour = tuple[int, int, int]

PERSISTENCE_US = 20_000  # an LED that is lit less often is seen to flicker

_HIGH_NS = (400, 800)  # for a 0 and for a 1
_TOLERANCE_NS = 150
_SHORTEST_LOW_NS = 300
_LATCH_NS = 280_000
_LONGEST_LOW_NS = 50_000  # an earlier WS2812B latches after this


def _bit(high_ns: int) -> int | None:
    for bit in (0, 1):
        if abs(high_ns - _HIGH_NS[bit]) <= _TOLERANCE_NS:
            return bit
    return None


class Ws2812:
    """A frame with a pulse that the data sheet does not allow leaves every LED white."""

    def __init__(self, count: int) -> None:
        self._count = count
        self.power_on()

    def power_on(self) -> None:
        self._bytes = bytearray(3 * self._count)
        self._bits = 0  # since the last latch
        self._rose_at = self._fell_at = -_LATCH_NS
        self._corrupt = False

    def edge(self, ns: int, level: int) -> None:
        if level:
            self._rise(ns)
            return
        bit, self._fell_at = _bit(ns - self._rose_at), ns
        at, mask = self._bits >> 3, 0x80 >> (self._bits & 7)
        self._bits += 1
        if bit is None:
            self._corrupt = True
        elif at < len(self._bytes):
            self._bytes[at] = self._bytes[at] & ~mask | mask * bit

    def stream(self, ns: int, timing: tuple[int, ...], data: bytes) -> None:
        """The pulses of `machine.bitstream`: the same as their edges, without the work."""
        self._rise(ns)
        if (_bit(timing[0]), _bit(timing[2])) != (0, 1) or min(
            timing[1], timing[3]
        ) < _SHORTEST_LOW_NS:
            self._corrupt = True
        at = self._bits >> 3
        part = data[: max(0, len(self._bytes) - at)]
        self._bytes[at : at + len(part)] = part
        self._bits += 8 * len(data)
        self._fell_at = ns + 8 * len(data) * (timing[0] + timing[1])

    def colours(self) -> "list[Colour]":
        data = b"\xff" * len(self._bytes) if self._corrupt else self._bytes
        return [(data[at + 1], data[at], data[at + 2]) for at in range(0, len(data), 3)]

    def _rise(self, ns: int) -> None:
        low_ns, self._rose_at = ns - self._fell_at, ns
        if low_ns >= _LATCH_NS:
            self._bits, self._corrupt = 0, False
        elif not _SHORTEST_LOW_NS <= low_ns < _LONGEST_LOW_NS:
            self._corrupt = True


class Max7219:
    """Red LEDs; number 8 * digit + bit is on that digit, and on the segment of that data bit."""

    def __init__(self, pins: list[int]) -> None:
        """DIN, CLK and LOAD."""
        self._data = pins[0]
        self._levels = [0.0, 0.0]
        bus.watch(pins[1], lambda level, _hz: self._changed(0, level))
        bus.watch(pins[2], lambda level, _hz: self._changed(1, level))
        self.power_on()

    def power_on(self) -> None:
        self._registers = bytearray(16)
        self._word = 0

    def colours(self) -> "list[Colour]":
        registers = self._registers
        if registers[0xF] & 1:
            return [(255 * 31 // 32, 0, 0)] * 64
        red = 255 * (2 * (registers[0xA] & 15) + 1) // 32 * (registers[0xC] & 1)
        digits = [
            # With code B the segments would draw a numeral, which is nonsense here.
            0 if digit > registers[0xB] & 7 else 0x7E if registers[9] >> digit & 1 else segments
            for digit, segments in enumerate(registers[1:9])
        ]
        return [(red * (digits[at >> 3] >> (at & 7) & 1), 0, 0) for at in range(64)]

    def _changed(self, line: int, level: float) -> None:
        rose, self._levels[line] = level > self._levels[line], level
        if rose and line:
            self._registers[self._word >> 8 & 15] = self._word & 0xFF
        elif rose:
            self._word = self._word << 1 & 0xFFFF | bus.level(self._data)


class ShiftedLeds:
    """Red LEDs on 74HC595s, which shift as SRCLK rises and set their outputs as RCLK does.

    In a matrix the first has the anodes' rows, and the second the cathodes' columns. The eye sees
    all that has been lit within its persistence.
    """

    def __init__(self, pins: list[int], count: int, matrix: bool) -> None:
        """SER, SRCLK and RCLK."""
        self.matrix = matrix
        self._data = pins[0]
        self._held = bytearray(2 if matrix else (count + 7) // 8)  # the nearest first; QA is bit 0
        bus.follow(pins[1], self._clocked)
        bus.follow(pins[2], self._latched)
        bus.spi[pins[1], pins[0]] = self._shift_in
        self.power_on()

    def power_on(self) -> None:
        self._held[:] = self._outputs = b"\x5a" * len(self._held)
        self._ended_at: dict[bytes, int] = {}

    def colours(self) -> "list[Colour]":
        rows = bytearray(self._outputs)
        if self.matrix:
            since, rows = clock.now() - PERSISTENCE_US, bytearray(8)
            seen = [outputs for outputs, ended in self._ended_at.items() if ended > since]
            for anodes, cathodes in seen + [self._outputs]:
                for row in range(8):
                    rows[row] |= (anodes >> row & 1) * (0xFF ^ cathodes)
        return [(255 * (row >> bit & 1), 0, 0) for row in rows for bit in range(8)]

    def _shift_in(self, data: bytes) -> None:
        """Eight clocks for each byte. The heap may be locked."""
        held = self._held
        for byte in data:
            for at in range(len(held) - 1, 0, -1):
                held[at] = held[at - 1]
            held[0] = byte

    def _clocked(self, level: int) -> None:
        carry = bus.level(self._data)
        for at, byte in enumerate(self._held if level else b""):
            self._held[at], carry = byte << 1 & 0xFF | carry, byte >> 7

    def _latched(self, level: int) -> None:
        if level:
            if self.matrix:
                self._ended_at[self._outputs] = clock.now()
            self._outputs = bytes(self._held)
