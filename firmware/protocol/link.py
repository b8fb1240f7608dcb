"""One serial link: bytes become lines, with echo and backspace, and wait their turn."""

from base.errors import Refused
from base.rx_buffer import LOST
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol

    from base.rx_buffer import RxBuffer, Uart

    class Source(Protocol):
        def read(self, __count: int) -> bytes | bytearray | tuple[int] | None: ...

    class Sink(Protocol):
        def write(self, __data: bytes) -> int | None: ...

    class Diversion(Protocol):
        """Another protocol, which has the link for a time; see chesslink/port.py."""

        stale: bool

        def receive(self, __byte: int) -> bytes | None: ...


_LINE_BYTES = const(200)
_QUEUE_BYTES = const(256)
_CTRL_C = const(3)
_BACKSPACE = const(8)
_TAB = const(9)
_LF = const(10)
_CR = const(13)
_SPACE = const(32)
_DELETE = const(127)

# Lines that will be refused wait in the queue too, since closings keep the order of sending.
# They start with CR, which no real line holds: alone for one too long, with a count for `busy`.
_REFUSED = b"\r"
_GAP = b"\xf8"  # in a line that may have lost bytes; no UTF-8 text has it


class Link:
    def __init__(
        self, pollable: object, source: Source, sink: Sink, uart: Uart | None = None
    ) -> None:
        self.pollable = pollable
        self.source = source
        self._sink = sink
        self.uart = uart
        self.rx_buffer: RxBuffer | None = uart  # its source, if that keeps input of its own
        self.echo = True
        self.leases = False  # it took the latest lease
        self.watching = False
        self.typed = b""  # the line so far, up to its limit
        self.excess = 0  # its bytes beyond the limit
        self.waiting = b""  # whole lines, each ended by LF
        self.dropped = 0  # lines after those, which found the queue full
        self.stops = 0  # how many of the waiting lines are `stop`
        self.diverted: Diversion | None = None
        self._previous = 0
        self._examined = b""

    def write(self, data: bytes) -> None:
        """A UART takes what its buffer holds, and always drains; USB that nobody reads does not."""
        while data:
            sent = self._sink.write(data)
            data = data[sent or 0 :] if self.uart else b""

    def say(self, line: str, more: Iterable[str] = ()) -> None:
        """Send a line; the words of `more` are added one by one, as a history may be 10 KB."""
        if self.diverted:
            self.diverted.stale = True
            return
        # A reply starts at the margin even if someone is typing; their text is shown again.
        typed = self.typed if self.echo else b""
        data = (b"\r\n" if typed else b"") + line.encode()
        for word in more:
            data += b" " + word.encode()
            if len(data) > _LINE_BYTES:
                self.write(data)
                data = b""
        self.write(data + b"\r\n" + typed)

    def receive(self, byte: int) -> bytes | None:
        """Take one byte, and give the line that it ends, if any."""
        if self.diverted:
            return self.diverted.receive(byte)
        previous, self._previous = self._previous, byte
        line = None
        shown = b""
        if byte == _CR or byte == _LF:
            line = _REFUSED if self.excess else self.typed.strip()
            self.typed, self.excess = b"", 0
            if byte == _CR or previous != _CR:
                shown = b"\r\n"
        elif byte == _BACKSPACE or byte == _DELETE:
            if self.excess:
                self.excess -= 1
            elif self.typed:
                end = len(self.typed) - 1
                while end and self.typed[end] & 0xC0 == 0x80:  # the rest of a UTF-8 character
                    end -= 1
                self.typed = self.typed[:end]
                shown = b"\b \b"
        elif byte == _CTRL_C and all(_SPACE <= seen < _DELETE for seen in self.typed):
            raise KeyboardInterrupt  # from a UART; amid noise it is just more noise
        elif len(self.typed) == _LINE_BYTES:
            self.excess += 1
        elif byte == LOST:
            self.typed += _GAP
        else:
            # A control byte is kept as one that no UTF-8 text has, so the line will be refused.
            shown = bytes((_SPACE if byte == _TAB else byte if _SPACE <= byte < 0xF8 else 0xFF,))
            self.typed += shown
        if self.echo:
            self.write(shown)
        return line

    def hailed(self) -> bool:
        """Whether the unfinished line has grown, and may be a ChessLink command."""
        if self.typed is self._examined:
            return False
        typed = self._examined = self.typed
        return len(typed) > 2 and (typed == typed.upper() or max(typed) > 127)

    def push(self, line: bytes) -> None:
        stop = first_word(line) == b"stop"
        if len(self.waiting) + len(line) >= _QUEUE_BYTES and not (stop and not self.stops):
            self.dropped += 1
            return
        if self.dropped:
            self.waiting += _REFUSED + str(self.dropped).encode() + b"\n"
            self.dropped = 0
        self.waiting += line + b"\n"
        self.stops += stop

    def pop(self) -> str:
        """The next line as plain text, or Refused. Call only if `waiting or dropped`."""
        if self.waiting:
            line, self.waiting = self.waiting.split(b"\n", 1)
            if line == _REFUSED:
                raise Refused("limit", "a line may have %d bytes at most" % _LINE_BYTES)
            if line[0] != _CR:
                self.stops -= first_word(line) == b"stop"
                if _GAP not in line:
                    return _text(line)
            elif line != b"\r1":
                self.waiting = _REFUSED + str(int(line[1:]) - 1).encode() + b"\n" + self.waiting
        else:
            self.dropped -= 1
        raise Refused("busy", "more than %d bytes were waiting; send it again" % _QUEUE_BYTES)


def first_word(line: bytes) -> bytes:
    return line.split(b" ", 1)[0].lower()


def _text(line: bytes) -> str:
    if max(line) < _DELETE:
        return line.decode()
    from protocol import typography

    return typography.plain(line)
