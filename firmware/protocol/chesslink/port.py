"""A serial link while it is a ChessLink: answers each command, and keeps the app's lights."""

import sys
from time import ticks_diff, ticks_ms

from micropython import const

from protocol.chesslink.frames import (
    DARK,
    LIGHTS,
    MOST_DATA,
    READ,
    RESET,
    STATUS,
    VERSION,
    WRITE,
    Decoder,
    encode,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from protocol.link import Link

# The E2ROM's option bytes, and the values of _REPORTS that are not "on any change"
_SERIAL = const(0)
_SCAN_TIME = const(1)
_REPORTS = const(2)
_REPORT_TIME = const(3)
_EVERY_SCAN = const(0)
_NEVER = const(1)
_TIMED = const(2)
_DEFAULTS = b"\0\x14\0\0\x0f"
_SHORTEST_SCAN = const(15)

_LINE_BYTES = const(200)
_TEXT_BYTES = const(16)  # are set aside for a line; an app's commands never need more
_LIKE_A_MOVE = const(5)  # bytes: RA1E1 begins as a command does, but nothing longer of ours
_MOST_UNSENT = const(400)  # a write waits once the UART's buffer of 512 is full
_CTRL_C = const(3)
_LF = const(10)
_CR = const(13)


class Port:
    """`baud` is a UART's, and 0 for USB."""

    def __init__(self, link: Link, baud: int) -> None:
        self.link = link
        self.stale = True  # the board has had news since the last `show`
        self.turned = False
        self.squares = self.told = b""  # a1 first: what the table shows, and the app last heard
        self.lights = bytearray(MOST_DATA)  # as `Decoder.data`
        self.lit_for = b""  # what the app had heard when it sent them; empty once they are read
        self.changed_at = ticks_ms()  # when `told` or `lights` last did
        self._told_at = self._sent_at = self.changed_at
        self._baud, self._unsent = baud, 0
        self._decoder = Decoder()
        self._registers = bytearray(_DEFAULTS)  # and those after them, once an app names one
        self._status = b""  # `squares`, encoded
        self._text, self._size = bytearray(_TEXT_BYTES), 0  # what may be a line of ours
        self._byte = bytearray(1)
        self._stream: Any = link.uart.port if link.uart else sys.stdin.buffer
        self._source, link.source, link.diverted = link.source, self, self

    def close(self) -> None:
        """The link speaks lines again, from the margin."""
        link = self.link
        if link.diverted:
            link.source, link.diverted = self._source, None
            link.write(b"\r\n")

    def read(self, count: int) -> bytes | bytearray | tuple[int] | None:
        """As the link's own source, but with no allocation for each byte."""
        waiting = self.link.rx_buffer
        if waiting and waiting.holds():
            return waiting.read(1)
        return self._byte if self._stream.readinto(self._byte) else self._source.read(1)

    def receive(self, byte: int) -> bytes | None:
        """Take one byte. A line of our own protocol closes the port, and is given back."""
        decoder = self._decoder
        if decoder.length > _LIKE_A_MOVE or (decoder.length and decoder.eighth_bit):
            self._size = 0  # so that `halt` is heard after half a command
        letter = decoder.feed(byte)
        if letter:
            self._size = 0
            self._answer(letter)
        elif byte == _CTRL_C and not self._size:
            raise KeyboardInterrupt
        elif byte == _CR or byte == _LF:
            size, self._size = self._size, 0
            line = bytes(self._text[:size]).strip()
            if line and size < _LINE_BYTES and min(line) >= ord(" ") and max(line) <= ord("~"):
                self.close()
                return line
        elif self._size < _LINE_BYTES:
            if self._size == len(self._text):
                self._text.append(0)
            self._text[self._size] = min(byte, 255)
            self._size += 1
        return None

    def show(self, squares: bytes, turned: bool) -> None:
        if squares != self.squares or turned != self.turned:
            self.squares, self.turned, self._status = squares, turned, b""

    def service(self) -> None:
        """Send the status if an automatic report is due."""
        registers = self._registers
        reports = registers[_REPORTS] & 7
        ms = 4 * registers[_REPORT_TIME] if reports == _TIMED else 0
        ms = max(ms, 2 * registers[_SCAN_TIME])
        if reports == _EVERY_SCAN or reports == _TIMED:
            due = not 0 <= ticks_diff(ticks_ms(), self._told_at) < ms
        else:
            due = reports != _NEVER and self.told is not self.squares
        if due and not self._backlog():
            self._answer(STATUS)

    def _answer(self, letter: int) -> None:
        decoder, registers = self._decoder, self._registers
        data = decoder.data
        if (letter == READ or letter == WRITE) and data[0] >= len(registers):
            registers.extend(bytes(data[0] + 1 - len(registers)))
        if letter == WRITE:
            registers[data[0]] = data[1]
            decoder.checked = not registers[_SERIAL] & 1
            if registers[_SCAN_TIME] < _SHORTEST_SCAN:
                registers[_SCAN_TIME] = _DEFAULTS[_SCAN_TIME]
        elif letter == LIGHTS and data != self.lights:
            self.lights, decoder.data = data, self.lights
            self.lit_for, self.changed_at = self.told or self.squares, ticks_ms()
        elif letter == LIGHTS and self.lit_for:
            self.lit_for = self.told or self.squares
        elif letter == DARK or letter == RESET:
            self.lights, self.lit_for = bytearray(MOST_DATA), b""
        if letter == RESET or self._backlog() > _MOST_UNSENT:
            return
        if letter == STATUS:
            reply = self._tell()
        else:
            text = chr(letter).lower() + ("0103" if letter == VERSION else "")
            if letter == READ or letter == WRITE:
                text += "%02X%02X" % (data[0], registers[data[0]])
            reply = encode(text.encode(), decoder.parity)
        self._unsent += len(reply)
        self.link.write(reply)

    def _tell(self) -> bytes:
        """The squares from a8 to h1, as the board was built."""
        squares, parity = self.squares, self._decoder.parity
        if not self._status or parity != (max(self._status) > 127):
            flip = 7 if self.turned else 56
            self._status = encode(b"s" + bytes(squares[at ^ flip] for at in range(64)), parity)
        self._told_at = ticks_ms()
        if self.told is not squares:
            self.told, self.changed_at = squares, self._told_at
        return self._status

    def _backlog(self) -> int:
        """The bytes that a UART has yet to send."""
        now = ticks_ms()
        ms, self._sent_at = min(abs(ticks_diff(now, self._sent_at)), 1000), now
        self._unsent = self._baud and max(0, self._unsent - ms * self._baud // 10_000)
        return self._unsent
