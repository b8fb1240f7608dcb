"""An HD44780 character LCD behind a PCF8574, wired as the common backpack is:

    P7 P6 P5 P4   P3          P2   P1    P0
    D7 D6 D5 D4   backlight   E    R/W   RS

At 100 kHz each byte on the bus outlasts the 37 us that an instruction takes.
"""

from time import sleep_ms

from micropython import const

from hardware.display import Display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from machine import SoftI2C

_ADDRESSES = b"\x27\x3f"  # of a PCF8574 and of a PCF8574A, with no jumper closed
_INSTRUCTION = const(0x08)  # the backlight, and RS low
_LETTER = const(0x09)
_ENABLE = const(0x04)

_PIECE = const(14)  # bytes in a transfer: 1.4 ms, for which a soft interrupt has to wait
_POWER_UP_MS = const(40)
_RESET_MS = const(5)
_RESET = b"\x30\x30\x30\x20"  # eight bits three times, whatever it was doing, and then four
_SET_UP = b"\x28\x06\x0c\x02"  # two lines; write rightward; on, with no cursor; no shift
_SET_ADDRESS = const(0x80)


class Lcd(Display):
    def __init__(self, bus: SoftI2C, address: bytes, columns: int, rows: int) -> None:
        super().__init__(bus, address or _ADDRESSES, columns, rows)

    def start(self) -> None:
        self.send(bytes((_INSTRUCTION,)))  # the PCF8574 starts with every line high
        sleep_ms(_POWER_UP_MS)
        for nibble in _RESET:
            self.send(bytes((nibble | _INSTRUCTION | _ENABLE, nibble | _INSTRUCTION)))
            sleep_ms(_RESET_MS)
        self._transfer(_SET_UP, _INSTRUCTION)
        sleep_ms(_RESET_MS)

    def write(self, row: int, text: str) -> None:
        # Rows 3 and 4 are the far halves of the controller's two lines.
        address = 0x40 * (row & 1) + self.columns * (row >> 1)
        self._transfer(bytes((_SET_ADDRESS | address,)), _INSTRUCTION)
        self._transfer(text.encode(), _LETTER)

    def _transfer(self, data: bytes, kind: int) -> None:
        """RS settles first. Each nibble is then taken as E falls."""
        levels = bytearray((kind,))
        for byte in data:
            high, low = byte & 0xF0 | kind, byte << 4 & 0xF0 | kind
            levels.extend(bytes((high | _ENABLE, high, low | _ENABLE, low)))
        for at in range(0, len(levels), _PIECE):
            self.send(levels[at : at + _PIECE])
