"""A ChessLink's messages: a letter, hex digits and their XOR, with no line ending.

The line is 7 bits with odd parity, so the parity arrives as the eighth bit. Over USB an app may
also leave it out, and is then answered without it.
"""

from micropython import const

LIGHTS = const(76)  # L
READ = const(82)  # R
STATUS = const(83)  # S
RESET = const(84)  # T
VERSION = const(86)  # V
WRITE = const(87)  # W
DARK = const(88)  # X

MOST_DATA = const(83)  # bytes: the lights' slot time, 81 patterns and the checksum

_DIGITS = {LIGHTS: 164, READ: 2, STATUS: 0, RESET: 0, VERSION: 0, WRITE: 4, DARK: 0}
_ODD_NIBBLES = const(0x6996)  # bit N is set if N has an odd number of ones


class Decoder:
    """It allocates nothing, since an app goes on talking while the motors run."""

    def __init__(self) -> None:
        self.data = bytearray(MOST_DATA)  # the last command's pairs of digits
        self.checked = True  # commands end with their checksum
        self.parity = False  # the last command had it
        self.length = 0  # of the command that the last byte was part of
        self.eighth_bit = False  # some byte of that has it
        self._letter = self._sum = 0
        self._odd = True  # every byte of it

    def feed(self, byte: int) -> int:
        """Gives the letter of the command that this byte completes, or else 0."""
        char = byte & 127
        if char in _DIGITS:  # no letter of a command is a hex digit
            self._letter, self._sum, self.length = char, 0, 0
            self._odd, self.eighth_bit = True, False
        elif self._letter and (48 <= char <= 57 or 65 <= char <= 70):
            at = (self.length - 1) >> 1
            self.data[at] = self.data[at] << 4 & 255 | char - (48 if char < 65 else 55)
        else:
            self._letter = self.length = 0
            return 0
        letter, digits = self._letter, _DIGITS[self._letter]
        if self.length <= digits:
            self._sum ^= char
        self._odd = self._odd and _is_odd(byte)
        self.eighth_bit = self.eighth_bit or byte > 127
        self.length += 1
        if self.length <= digits + 2 * self.checked:
            return 0
        self._letter = 0
        if self.checked and self.data[digits >> 1] != self._sum:
            return 0
        if self.eighth_bit and not self._odd:
            return 0
        self.parity = self.eighth_bit or (self.parity and self._odd)
        return letter


def encode(text: bytes, parity: bool) -> bytes:
    check = 0
    for char in text:
        check ^= char
    text += ("%02X" % check).encode()
    return bytes(char if _is_odd(char) else char | 128 for char in text) if parity else text


def _is_odd(byte: int) -> bool:
    return _ODD_NIBBLES >> ((byte ^ byte >> 4) & 15) & 1 == 1
