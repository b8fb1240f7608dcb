"""The serial protocol over pyserial, for a board or the simulator alike.

The board closes every line with one `ok` or `error`, in the order sent, so a queue of open
replies is all the bookkeeping that it takes. A thread reads the port; any thread may send.
"""

import contextlib
import itertools
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable

import serial

from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem

PROTOCOL = 1
MAX_LINE_BYTES = 200
QUEUE_BYTES = 256  # What the board keeps waiting before it answers `error busy`.
UNENDED_BYTES = 65_536  # Far more than the longest reply, a history of 2,000 plies.
REPL_PROMPT = ">>>"
CLOSE_SECONDS = 1.0
LEASE_SECONDS = 10  # Of silence, after which the board takes its own settings back.
LONGEST_LEASE_SECONDS = 86_400
LEASE_ENDED = "event lease off"
# What the board may say at any time, also while another line is open.
UNASKED = {"ready", "note", "alarm", "ask", "event", "move", "result"}
UNASKED |= {"info", "eval", "rule", "clock"}  # These come with a move that no line has asked for.
TRACEBACK = "Traceback (most recent call last)"
TRACEBACK_LINES = 30

Listener = Callable[[str], None]


class Refusal(Problem):
    """The board closed a command with `error <code> <text>`."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text or code)
        self.code = code
        self.text = text


class LinkLost(Problem):
    """The port has gone, or the firmware has stopped."""


def fields(text: str) -> dict[str, str]:
    """Read `key value key value …`."""
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=False))


def value_of(word: str, lines: list[str]) -> str | None:
    """The rest of the last line that starts with `word`."""
    for line in reversed(lines):
        head, _, rest = line.partition(" ")
        if head == word:
            return rest
    return None


def is_closing(line: str) -> bool:
    return line.partition(" ")[0] in ("ok", "error")


def why_at_repl(lines: Iterable[str]) -> str:
    """The error and its place, from what the board printed before the REPL's prompt."""
    _, found, rest = "\n".join(lines).rpartition(TRACEBACK)
    frames = rest.splitlines()[1:] if found else []
    places = [line.strip() for line in itertools.takewhile(lambda line: line[0] == " ", frames)]
    if len(places) == len(frames):
        return ""
    return printable(frames[len(places)].rstrip(": ") + "".join(f" ({p})" for p in places[-1:]))


class Reply:
    """The lines that have answered one command so far."""

    def __init__(
        self,
        sent: bytes,
        on_line: Listener | None = None,
        hidden: bool = False,
        private: bool = False,
    ) -> None:
        self.sent = sent
        self.on_line = on_line
        self.hidden = hidden
        self.private = private  # Of its lines, the link's listeners get only the unasked.
        self.lines: list[str] = []
        self.failure: Problem | None = None
        self.closed = threading.Event()

    def close(self, failure: Problem | None) -> None:
        self.failure = failure
        self.closed.set()

    def wait(self, timeout: float | None = None) -> list[str]:
        """Return the lines before `ok`; raise Refusal, LinkLost or TimeoutError."""
        if not self.closed.wait(timeout):
            raise TimeoutError(f"the board did not answer {self.sent.decode(errors='replace')!r}")
        if self.failure:
            raise self.failure
        return self.lines


class LineReader:
    """Cuts what a port delivers into lines. The REPL's prompt counts as one."""

    def __init__(self, port: serial.Serial) -> None:
        self._port = port
        self._unended = b""

    def read(self) -> list[str]:
        """The lines that have ended, waiting no longer than the port's timeout."""
        data = self._unended + self._port.read(self._port.in_waiting or 1)
        *ended, rest = re.sub(rb"(?m)^>>> ", b">>>\n", data).split(b"\n")
        self._unended = rest[-UNENDED_BYTES:]
        return [text for line in ended if (text := line.decode(errors="replace").rstrip())]


class Link(contextlib.AbstractContextManager["Link"]):
    """An open port whose other end has answered the handshake, with its echo off."""

    def __init__(self, port: serial.Serial, banner: str, greeting: Iterable[str] = ()) -> None:
        self.banner = banner  # `mcuchess <version> protocol <number> …`
        self.greeting = list(greeting)  # The notes and alarms that came with the handshake.
        self.simulated = False
        self.left = False  # The board is to finish what it has been sent, unattended.
        self.listeners: list[Listener] = []  # Called with every line, on the reading thread.
        self.on_lost: Callable[[], None] | None = None
        self.lost: LinkLost | None = None
        self._port = port
        self._open: deque[Reply] = deque()
        self._changed = threading.Condition()
        self._closing = False
        self._leased = False
        self._sent_at = time.monotonic()
        self._latest: deque[str] = deque(maxlen=TRACEBACK_LINES)
        self._reader = threading.Thread(target=self._read, name="link", daemon=True)
        self._reader.start()

    @property
    def name(self) -> str:
        return "simulator" if self.simulated else str(self._port.port)

    def command(self, text: str, on_line: Listener | None = None) -> list[str]:
        """Send a line and return its reply, without the closing line."""
        return self.send(text, on_line).wait()

    def query(self, text: str) -> str:
        """The rest of the reply line that starts with the command's last word: `get level`."""
        return value_of(text.split()[-1], self.command(text)) or ""

    def send(self, text: str, on_line: Listener | None = None) -> Reply:
        """Send one line without waiting. Text that would not arrive as one line is refused."""
        text = " ".join(text.split())
        if not text or not text.isprintable():
            raise Refusal("syntax", "a command is one line of printable text")
        if len(text.encode()) > MAX_LINE_BYTES:
            raise Refusal("limit", f"a line is at most {MAX_LINE_BYTES} bytes")
        return self.send_bytes(text.encode(), on_line)

    def send_bytes(self, line: bytes, on_line: Listener | None = None) -> Reply:
        """Send a line as it is. An empty one only makes room for one more closing line."""
        return self._submit(Reply(line, on_line))

    def send_control(self, key: bytes) -> None:
        """Send Ctrl-C or Ctrl-D, which is no line and gets no closing."""
        with self._changed, contextlib.suppress(OSError):
            self._port.write(key)

    def wait_for_room(self, line: bytes) -> None:
        """Block until the board's queue can take `line`."""
        with self._changed:
            self._changed.wait_for(lambda: not self._open or len(line) < self.room)

    @property
    def room(self) -> int:
        """The bytes that the board's queue can still take."""
        with self._changed:
            return QUEUE_BYTES - sum(len(reply.sent) + 1 for reply in self._open)

    def drain(self, timeout: float | None = None) -> None:
        """Block until everything sent has been closed."""
        with self._changed:
            self._changed.wait_for(lambda: not self._open, timeout)

    def lease(self, wait: bool = True) -> None:
        """Have `sides manual` and `use` last only as long as this link."""
        # A simulated board ends with its program, and its clock may run at any speed.
        self._leased = True
        reply = self.send(f"lease {LONGEST_LEASE_SECONDS if self.simulated else LEASE_SECONDS}")
        if wait:
            reply.wait()

    def leave(self, lines: Iterable[str] = ()) -> None:
        """Send last lines. `close` will not stop the board, and no other line may follow."""
        with self._changed:
            for line in lines:
                self.send(line)
            self.left = True

    def close(self) -> None:
        """Leave the board as a serial terminal expects to find it, and release the port."""
        self.on_lost = None
        self.listeners = []
        with self._changed:
            left, self.left = self.left, False
            stop = self._open and not (self.simulated or left)
            last_lines = {
                "stop": stop,
                "lease off": self._leased,
                "set echo on": not self.simulated,
            }
            self._leased = False
            self.leave(line for line, due in last_lines.items() if due)
        if not self.simulated:
            self.drain(CLOSE_SECONDS / 4 if left else CLOSE_SECONDS)
        self._closing = True
        self._reader.join()
        close_port(self._port)

    def __exit__(self, *details: object) -> None:
        self.close()

    def _submit(self, reply: Reply) -> Reply:
        with self._changed:
            if self.lost or self.left:
                reply.close(self.lost or LinkLost(f"the link to {self.name} is being closed"))
                return reply
            self._open.append(reply)
            self._sent_at = time.monotonic()
            try:
                self._port.write(reply.sent + b"\n")
            except OSError:
                self._closing = True  # The reading thread reports the loss.
        return reply

    def _read(self) -> None:
        reader = LineReader(self._port)
        lost = LinkLost(
            f"the link to {self.name} was lost",
            "Check the cable. The board keeps the game, so nothing is lost.",
        )
        try:
            with contextlib.suppress(OSError):
                while not self._closing:
                    for line in reader.read():
                        self._take(line)
                    self._renew_lease()
        except LinkLost as cause:
            lost = cause
        finally:
            with self._changed:
                self.lost = lost
                self._fail_open_replies(lost)
            if self.on_lost:
                self.on_lost()

    def _renew_lease(self) -> None:
        due = self._leased and time.monotonic() - self._sent_at > LEASE_SECONDS / 4
        if due and not (self._open or self.simulated):
            self._submit(Reply(b"lease", hidden=True))

    def _take(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        self._latest.append(line)
        with self._changed:
            if line == REPL_PROMPT:
                cause = why_at_repl(list(self._latest)[:-1])
                fault = "the firmware has left for the REPL" + (cause and f": {cause}")
                if not self.simulated:  # The simulator goes on answering its own lines.
                    raise LinkLost(fault, "Reset the board.")
                self._fail_open_replies(Refusal("repl", fault))
            elif line == LEASE_ENDED and self._leased:  # It has switched the echo on, too.
                self._submit(Reply(b"set echo off", hidden=True))
            elif word == "ready":
                self._fail_open_replies(Refusal("restarted", "the board has restarted"))
                self._submit(Reply(b"set echo off", hidden=True))
            reply = self._open[0] if self._open else None
            hidden = reply is not None and reply.hidden
            private = reply is not None and reply.private and word not in UNASKED
            if hidden and any(line.encode() == waiting.sent for waiting in self._open):
                return  # An echo.
        if not (private or (hidden and is_closing(line))):
            for listener in tuple(self.listeners):
                listener(line)
        if reply is None:
            return
        if is_closing(line):
            code, _, text = rest.partition(" ")
            with self._changed:
                self._open.popleft().close(Refusal(code, text) if word == "error" else None)
                self._changed.notify_all()
        else:
            reply.lines.append(line)
            if reply.on_line:
                reply.on_line(line)

    def _fail_open_replies(self, failure: Problem) -> None:
        while self._open:
            self._open.popleft().close(failure)
        self._changed.notify_all()


class PrivateLink(Link):
    """Another's link, for a dialogue whose replies its listeners are not to hear."""

    def __init__(self, link: Link) -> None:
        self._shared = link
        self._port, self.banner, self.simulated = link._port, link.banner, link.simulated
        self.greeting, self.listeners = link.greeting, link.listeners

    def send_bytes(self, line: bytes, on_line: Listener | None = None) -> Reply:
        return self._shared._submit(Reply(line, on_line, private=True))

    def lease(self, wait: bool = True) -> None:
        self._shared.lease(wait)


Connect = Callable[[], contextlib.AbstractContextManager[Link]]


def close_port(port: serial.Serial) -> None:
    """Drop RTS before DTR: the other order resets an ESP32 through its auto-reset circuit."""
    with contextlib.suppress(OSError):
        port.rts = False
        port.dtr = False
    with contextlib.suppress(OSError):
        port.close()
