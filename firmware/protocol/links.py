"""USB serial and the UART together: which one is heard next, and which ones get a line."""

import select
import sys

from base.heap import TemporaryImports
from micropython import const

from protocol.link import Link, first_word
from protocol.tx_buffer import TxBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, BinaryIO, Protocol

    from base.errors import Refused
    from play.robot import Choices, Earlier

    class Panel(Protocol):
        """The board's own display, keys and lights."""

        def on_event(self, event: int, details: tuple[Any, ...]) -> None:
            """For each line that is reported, and when a command closes. It draws nothing."""

        def service(self, busy: bool) -> bool:
            """On every pass of the console's loop; gives whether `poll` has more to do."""

        def poll(self, choices: Choices, start: bytes, earlier: Earlier) -> str | None:
            """In place of the robot's, whose commands it passes on among its own."""

        def close(self) -> None: ...

    class App(Protocol):
        """A chess app that has the board; see console/app.py."""

        def poll(self) -> str | None: ...


_FOR_EVERYONE = ("ready", "note", "alarm", "ask", "event", "move", "result")
_BYTES_PER_READ = const(64)  # so that a flood of input cannot starve the running task


class Links:
    def __init__(self) -> None:
        self.poller = select.poll()
        self.poller.register(sys.stdin, select.POLLIN)
        if sys.platform == "esp32":
            with TemporaryImports(keep=True):
                from protocol import esp32  # unbudgeted

            console, self.tx_buffer = esp32.console()
        else:
            self.tx_buffer = TxBuffer()
            console = Link(sys.stdin, sys.stdin.buffer, self.tx_buffer)
        self.all = [console]  # then the UART's
        self.sender: Link | None = None  # of the running command
        self.ended = False  # standard input has, which on a board it never does
        self.booting = False
        self.boot_notes: list[str] = []  # the boot's notes, when nobody may have been listening
        self.panel: Panel | None = None
        self.app: App | None = None
        self.stop_requested = False  # by the panel, as by a `stop`
        self.uploads: list[tuple[str, int, BinaryIO]] = []  # the one under way: kind, size, file
        self._turn = 0

    def stopping(self) -> bool:
        """Whether a `stop` waits behind the running command."""
        return self.all[0].stops + self.all[-1].stops + self.stop_requested > 0

    def watching(self) -> bool:
        """Whether some link wants the events that only a picture needs."""
        return self.all[0].watching or self.all[-1].watching

    def report(self, line: str, event: int = 0, *details: object) -> None:
        """Send a reply to the link that asked, or an unasked line to all."""
        if self.panel:
            self.panel.on_event(event, details)
        if self.booting and line.startswith("note"):
            self.boot_notes.append(line)
        if self.sender and line.partition(" ")[0] not in _FOR_EVERYONE:
            self.sender.say(line)
            return
        live = line.startswith("event carriage") or line.startswith("event progress")
        for link in self.all:
            if link.watching or not live:
                link.say(line)

    def reply(self, line: str, more: Iterable[str] = ()) -> None:
        """Tell only the link that asked. The words of `more` are added as they come."""
        if self.sender:
            self.sender.say(line, more)

    def next_sender(self) -> Link | None:
        """A link on which a line waits, now the sender; they take turns."""
        for _ in self.all:
            self._turn = (self._turn + 1) % len(self.all)
            link = self.all[self._turn]
            if link.waiting or link.dropped:
                self.sender = link
                return link
        return None

    def close(self, error: Refused | None) -> None:
        """Give the sender's command its closing line."""
        if self.panel:
            self.panel.on_event(0, ())
        if self.sender:
            self.sender.say("error %s" % error if error else "ok")
            self.tx_buffer.flush()  # a coil may still be on, but no motor runs
            self.sender = None

    def read(self, wait_ms: int, one_line: bool) -> Link | None:
        """Queue what has arrived, but end at a `halt` and give the link that sent it."""
        self.tx_buffer.service()
        for link in self.all:
            if link.rx_buffer and link.rx_buffer.holds():
                return self._receive(one_line)
        return self._receive(one_line) if any(self.poller.ipoll(wait_ms)) else None

    def _receive(self, one_line: bool) -> Link | None:
        sender: Link | None = None
        for _ in range(_BYTES_PER_READ):
            last, sender = sender, None  # they take turns, so that no flood holds a `halt` back
            for link in self.all:
                if link.rx_buffer and link.rx_buffer.holds() and (not sender or sender is last):
                    sender = link
            for event in self.poller.ipoll(0):
                for link in self.all:
                    if link.pollable is event[0] and (not sender or sender is last):
                        sender = link
            if not sender:
                break
            data = sender.source.read(1)
            if data == b"" and sender is self.all[0]:
                self.poller.unregister(sender.pollable)
                self.ended, data = True, b"\n"
            line = sender.receive(data[0]) if data else None
            if line:
                if first_word(line) == b"halt":
                    return sender
                sender.push(line)
                if one_line:
                    break
        return None
