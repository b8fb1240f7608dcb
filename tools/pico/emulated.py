"""Lines to and from an emulated board, whichever emulator runs it."""

import re
from abc import ABC, abstractmethod
from typing import NamedTuple

_LINKS = ("usb", "uart0", "uart1")
_CLOSING = r"^(ok|error)\b"


class BoardError(Exception):
    """The board raised, faulted, or did not answer in time."""


class Edge(NamedTuple):
    ns: int
    pin: int
    level: int


class EmulatedBoard(ABC):
    def __init__(self) -> None:
        self._ns = 0
        self._unread = {link: bytearray() for link in _LINKS}
        self._at_raw_prompt = False

    @abstractmethod
    def send(self, data: str | bytes, link: str = "usb") -> None: ...

    @abstractmethod
    def _listen(self, deadline: float) -> None:
        """Add to `_unread` and to `_ns`, until the board has printed or that second has come."""

    @property
    def seconds(self) -> float:
        """The time since the first power-up."""
        return self._ns / 1e9

    def read(self, link: str = "usb") -> bytes:
        """Take all that the board has sent so far, without running it."""
        return self._take(link, len(self._unread[link]))

    def lines(self, link: str = "usb") -> list[str]:
        """Take the whole lines that the board has sent so far, without running it."""
        return _lines(self._take(link, self._unread[link].rfind(b"\n") + 1))

    def expect(self, pattern: str, seconds: float = 30, link: str = "usb") -> list[str]:
        """Run until a line matches the regular expression; returns the lines up to and with it."""
        deadline = self.seconds + seconds
        lines: list[str] = []
        while not (lines and re.search(pattern, lines[-1])):
            try:
                lines += _lines(self._read_through(b"\n", deadline, link))
            except BoardError as error:
                raise BoardError(
                    "\n".join([f"awaiting {pattern!r}:", *lines, str(error)])
                ) from None
        return lines

    def command(self, line: str, seconds: float = 60, link: str = "usb") -> list[str]:
        """Send a line of the protocol; returns its replies and closing line, without the echo."""
        self.send(line + "\n", link)
        lines = self.expect(_CLOSING, seconds, link)
        if line in lines:
            lines.remove(line)
        return lines

    def execute(self, code: str, seconds: float = 60) -> str:
        """Interrupt the board and run code at its raw REPL; returns what the code printed."""
        deadline = self.seconds + seconds
        if not self._at_raw_prompt:
            self.send("\x03")
            self._read_through(b">>> ", deadline)
            self.send("\x01")
            self._read_through(b"raw REPL; CTRL-B to exit\r\n>", deadline)
            self._at_raw_prompt = True
        self.send(code + "\n\x04")
        self._read_through(b"OK", deadline)
        printed, traceback = (
            self._read_through(b"\x04", deadline)[:-1].decode(errors="replace").replace("\r", "")
            for _ in range(2)
        )
        self._read_through(b">", deadline)
        if traceback:
            raise BoardError(printed + traceback)
        return printed

    def _read_through(self, marker: bytes, deadline: float, link: str = "usb") -> bytes:
        unread = self._unread[link]
        while marker not in unread:
            if self._ns >= round(deadline * 1e9):
                tail = unread[-2000:].decode(errors="replace")
                raise BoardError(f"{tail}\ntimed out at {self.seconds:.3f} s")
            self._listen(deadline)
        return self._take(link, unread.index(marker) + len(marker))

    def _take(self, link: str, count: int) -> bytes:
        data = bytes(self._unread[link][:count])
        del self._unread[link][:count]
        return data


def encode(data: str | bytes) -> bytes:
    return data.encode() if isinstance(data, str) else data


def _lines(data: bytes) -> list[str]:
    return [line.decode(errors="replace").rstrip("\r") for line in data.split(b"\n")[:-1]]
