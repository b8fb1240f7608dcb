"""A 128-pixel OLED module with an SSD1306 or an SH1106, from their data sheets.

Its glass is read as a person would: each 8 by 8 cell is looked up among the letters of
MicroPython's font, and shows `?` if it is none of them.
"""

import framebuf

_WIDTH = 128
_CONTINUES = 0x80  # in a control byte: one byte follows, and then another control byte
_IS_DATA = 0x40

# How many bytes follow a command. The SH1106 has no addressing modes, scrolling or charge pump.
_SHARED = {0x81: 1, 0xA8: 1, 0xD3: 1, 0xD5: 1, 0xD9: 1, 0xDA: 1, 0xDB: 1}
_SSD1306 = {0x20: 1, 0x21: 2, 0x22: 2, 0x26: 6, 0x27: 6, 0x29: 5, 0x2A: 5, 0x8D: 1, 0xA3: 2}
_SH1106 = {0xAD: 1}


def _letters() -> dict[bytes, str]:
    found = {}
    for code in range(32, 127):
        cell = bytearray(8)
        framebuf.FrameBuffer(cell, 8, 8, framebuf.MONO_VLSB).text(chr(code), 0, 0, 1)
        found[bytes(cell)] = chr(code)
    return found


class Oled:
    def __init__(self, sh1106: bool, lines: int) -> None:
        self._sh1106 = sh1106
        self._lines = lines
        self._columns = 132 if sh1106 else _WIDTH
        self._lengths = _SHARED | (_SH1106 if sh1106 else _SSD1306)
        self._letters = _letters()
        self.power_on()

    def power_on(self) -> None:
        self._memory = bytearray(b"\x5a\xc3\x99" * 352)  # whatever it wakes up with
        self._page = self._column = self._start_line = 0
        self._command: list[int] = []
        # The low bit of each pair of commands, and the first argument of the others.
        self._switches = {0xA0: 0, 0xA4: 0, 0xA6: 0, 0xAE: 0, 0xC0: 0}
        self._values = {0x20: 2, 0x8D: 0x10, 0xA8: 63, 0xAD: 0x8B, 0xD3: 0, 0xDA: 0x12}

    def write(self, data: bytes) -> None:
        at = 0
        while at < len(data) - 1:
            control = data[at]
            end = at + 2 if control & _CONTINUES else len(data)
            if control & _IS_DATA:
                self._store(data[at + 1 : end])
            else:
                for byte in data[at + 1 : end]:
                    self._execute(byte)
            at = end

    def rows(self) -> list[str]:
        pages = range(self._lines // 8)
        switches, values = self._switches, self._values
        powered = values[0xAD] & 1 if self._sh1106 else values[0x8D] & 4
        if not (switches[0xAE] and powered):
            return ["" for _ in pages]
        # Such a module's glass is bonded so that both directions must be reversed.
        upright = switches[0xA0] and switches[0xC0] and not (switches[0xA4] or switches[0xA6])
        bonded = values[0xA8] == self._lines - 1 and values[0xDA] >> 4 == self._lines // 64
        if not (upright and bonded) or values[0xD3] or self._start_line or values[0x20] != 2:
            return ["?" * (_WIDTH // 8) for _ in pages]
        rows = []
        for page in pages:
            first = page * self._columns + (self._columns - _WIDTH) // 2
            cells = [bytes(self._memory[at : at + 8]) for at in range(first, first + _WIDTH, 8)]
            rows.append("".join([self._letters.get(cell, "?") for cell in cells]))
        return rows

    def _store(self, data: bytes) -> None:
        """In page addressing. At the page's end an SSD1306 goes round, and an SH1106 stops."""
        while data and self._column < self._columns:
            part = data[: self._columns - self._column]
            at = self._page * self._columns + self._column
            self._memory[at : at + len(part)] = part
            data, self._column = data[len(part) :], self._column + len(part)
            if not self._sh1106:
                self._column %= self._columns

    def _execute(self, byte: int) -> None:
        self._command.append(byte)
        code = self._command[0]
        if len(self._command) <= self._lengths.get(code, 0):
            return
        arguments, self._command = self._command[1:], []
        if arguments:
            self._values[code] = arguments[0]
        elif code < 0x10:
            self._column = self._column & 0xF0 | code
        elif code < 0x20:
            self._column = self._column & 0x0F | (code & 0x0F) << 4
        elif 0x40 <= code < 0x80:
            self._start_line = code & 0x3F
        elif code & 0xF8 == 0xB0:
            self._page = code & 7
        elif code & 0xF0 == 0xC0:
            self._switches[0xC0] = code >> 3 & 1
        elif code & 0xFE in self._switches:
            self._switches[code & 0xFE] = code & 1
