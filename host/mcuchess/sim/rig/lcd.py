"""An HD44780 character LCD on the board's own lines or behind a PCF8574, from their data sheets.

On the usual backpack P0 is RS, P1 R/W, P2 E and P3 the backlight, and P4 to P7 are D4 to D7. D0 to
D3 are left open.
"""

from rig.bus import bus
from rig.clock import clock

_RS, _READ, _ENABLE, _BACKLIGHT = 1, 2, 4, 8
_POWER_UP_US = 40_000
_RESET_US = (4100, 100)  # after the first two instructions
_HOME_US = 1520
_INSTRUCTION_US = 37
_BYTE_US = 90  # on a bus of 100 kHz, which is the PCF8574's limit; longer than other instructions
_LINE = 40  # letters in each of the controller's two lines


class Lcd:
    def __init__(self, columns: int, rows: int) -> None:
        self._columns = columns
        self._rows = rows
        self.power_on()

    def power_on(self) -> None:
        self._port = 0xFF
        self._memory = bytearray(b" " * 128)
        self._address = self._shift = self._instructions = 0
        self._step = 1
        self._eight_bits = True
        self._two_lines = self._on = self._shifts = self._to_font = False
        self._high: int | None = None  # the first half of a byte
        self._now = clock.now()
        self._busy_until = self._now + _POWER_UP_US

    def write(self, data: bytes) -> None:
        self._now = clock.now()
        for port in data:
            before, self._port = self._port, port
            self._now += _BYTE_US
            if port & ~before & _ENABLE and (port ^ before) & (_RS | _READ):
                self._port |= _READ  # they had no time to settle, so the pulse writes nothing
            elif before & ~port & _ENABLE and not before & _READ and self._now >= self._busy_until:
                self._take(before & 0xF0, before & _RS)

    def rows(self) -> list[str]:
        rows = []
        for row in range(self._rows):
            first = self._columns * (row // 2) + self._shift
            cells = [0x40 * (row % 2) + (first + at) % _LINE for at in range(self._columns)]
            lit = self._on and self._port & _BACKLIGHT and (self._two_lines or not row % 2)
            rows.append("".join([_letter(self._memory[at]) for at in cells]) if lit else "")
        return rows

    def _take(self, nibble: int, is_letter: int) -> None:
        if self._eight_bits:
            byte = nibble | 0x0F  # the open lines are pulled up
        elif self._high is None:
            self._high = nibble
            return
        else:
            byte, self._high = self._high | nibble >> 4, None
        if not is_letter:
            self._execute(byte)
        elif not self._to_font:
            self._memory[self._address] = byte
            self._advance(self._step)
            self._shift += self._step * self._shifts

    def _advance(self, step: int) -> None:
        along = (self._address // 0x40 * _LINE + self._address % 0x40 + step) % (2 * _LINE)
        self._address = along // _LINE * 0x40 + along % _LINE

    def _execute(self, code: int) -> None:
        if self._instructions < len(_RESET_US):
            self._busy_until = self._now + _RESET_US[self._instructions]
            self._instructions += 1
        if code & 0x80:
            self._address, self._to_font = code & 0x7F, False
        elif code & 0x40:
            self._to_font = True
        elif code & 0x20:
            self._eight_bits, self._two_lines = bool(code & 0x10), bool(code & 0x08)
        elif code & 0x18 == 0x18:
            self._shift += -1 if code & 4 else 1
        elif code & 0x10:
            self._advance(1 if code & 4 else -1)
        elif code & 0x08:
            self._on = bool(code & 4)
        elif code & 0x04:
            self._step, self._shifts = 1 if code & 2 else -1, bool(code & 1)
        elif code:
            self._address, self._shift, self._to_font = 0, 0, False
            self._busy_until = self._now + _HOME_US
            if code == 1:
                self._memory, self._step = bytearray(b" " * 128), 1


class ParallelLcd(Lcd):
    """With R/W tied low, and the backlight to the supply."""

    def __init__(self, columns: int, rows: int, pins: list[int]) -> None:
        """RS, E and D4 to D7."""
        self.writes = 0
        self.plugged = True
        self._pins = pins
        self._chosen = 0  # RS, as E rose
        super().__init__(columns, rows)
        bus.follow(pins[1], self._enabled)

    def _enabled(self, level: int) -> None:
        chosen, self._chosen, self._now = self._chosen, bus.level(self._pins[0]), clock.now()
        if level or chosen != self._chosen or self._now < self._busy_until or not self.plugged:
            return
        self.writes += 1
        self._take(sum(bus.level(pin) << 4 + at for at, pin in enumerate(self._pins[2:])), chosen)
        if self._high is None:
            self._busy_until = max(self._busy_until, self._now + _INSTRUCTION_US)


def _letter(code: int) -> str:
    """The usual font ROM is ASCII, but for a yen sign and two arrows."""
    return chr(code) if 32 <= code < 126 and code != ord("\\") else "?"
