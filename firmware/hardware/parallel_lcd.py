"""An HD44780 character LCD on six lines of the board's own, with its R/W tied to ground."""

from time import sleep_us

from micropython import const

from hardware.lcd import Lcd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardware.pins import Line

_BITS = b"\x01\x04\x10\x20\x40\x80"  # of RS, E and D4 to D7, in the bytes that Lcd sends
_ENABLE = const(0x04)
_INSTRUCTION_US = const(60)  # 37 at the usual clock, and 53 at the slowest


class ParallelLcd(Lcd):
    def __init__(self, lines: list[Line], columns: int, rows: int) -> None:
        """RS, E and D4 to D7. Nothing is read back, so it cannot be found missing."""
        super().__init__(None, b"\x00", columns, rows)  # type: ignore[arg-type]
        self._lines = lines
        self._levels = 0

    def send(self, data: bytes | bytearray) -> None:
        for levels in data:
            changed, self._levels = levels ^ self._levels, levels
            for index in (1,) if changed == _ENABLE else range(len(_BITS)):
                if changed & _BITS[index]:
                    self._lines[index].set(levels & _BITS[index] != 0)
            if not levels & _ENABLE:
                sleep_us(_INSTRUCTION_US)
