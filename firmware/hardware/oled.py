"""An SSD1306 or SH1106 OLED, as rows of 16 letters in MicroPython's own 8 by 8 font.

A row of text is one page of the controller's memory, so no picture is kept in the heap.
"""

import framebuf
from micropython import const

from hardware.display import Display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from machine import SoftI2C

_WIDTH = const(128)
_PIECE = const(32)  # columns in a transfer: 1.5 ms, for which a soft interrupt has to wait
_ADDRESSES = b"\x3c\x3d"

# Commands. Off; no offset; start line 0; columns and rows the right way up; follow the memory;
# white on black.
_RESET = b"\xae\xd3\x00\x40\xa1\xc8\xa4\xa6"
_64_LINES = b"\xa8\x3f\xda\x12"  # the multiplex ratio, and how the rows are bonded
_32_LINES = b"\xa8\x1f\xda\x02"
_SSD1306_ON = b"\x20\x02\x8d\x14\xaf"  # page addressing, charge pump, on
_SH1106_ON = b"\xad\x8b\xaf"  # DC-DC converter, on
_PAGE = const(0xB0)
_COLUMN_HIGH = const(0x10)

# What follows a control byte
_COMMANDS = b"\x00"
_ONE_COMMAND = const(0x80)
_DATA = const(0x40)


class Oled(Display):
    def __init__(self, bus: SoftI2C, address: bytes, rows: int, sh1106: bool) -> None:
        super().__init__(bus, address or _ADDRESSES, _WIDTH // 8, rows)
        self._sh1106 = sh1106

    def start(self) -> None:
        lines = _64_LINES if self.rows == 8 else _32_LINES
        self.send(_COMMANDS + _RESET + lines + (_SH1106_ON if self._sh1106 else _SSD1306_ON))

    def write(self, row: int, text: str) -> None:
        pixels = bytearray(_WIDTH)
        framebuf.FrameBuffer(pixels, _WIDTH, 8, framebuf.MONO_VLSB).text(text, 0, 0, 1)
        column = 2 * self._sh1106  # its memory is 132 wide, and the glass shows the middle
        place = _ONE_COMMAND, _PAGE | row, _ONE_COMMAND, column, _ONE_COMMAND, _COLUMN_HIGH, _DATA
        self.send(bytes(place) + pixels[:_PIECE])
        for at in range(_PIECE, _WIDTH, _PIECE):
            self.send(bytes((_DATA,)) + pixels[at : at + _PIECE])
