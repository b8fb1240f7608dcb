"""A simulated board for scripts and tests: lines in, lines out, with no thread between."""

import contextlib
import os
import select
from pathlib import Path
from typing import Any, NamedTuple, Self

from mcuchess.link import fields, is_closing
from mcuchess.sim.simulator import Simulator


class Report(NamedTuple):
    """The reply to `sim report`."""

    collisions: int
    lost_steps: int
    worst_mm: float
    seconds: float
    coils: str  # "on" or "off"

    @classmethod
    def parse(cls, text: str) -> Self:
        said = fields(text)
        counts = int(said["collisions"]), int(said["lost_steps"])
        return cls(*counts, float(said["worst_mm"]), float(said["seconds"]), said["coils"])


class BoardError(Exception):
    """The board refused a line that had to succeed, fell silent, or stopped."""


class SimBoard:
    """Takes the arguments of `Simulator`, but by default has `fast` on and `inline` off.

    Echo is off, and is switched off again after each boot. `greeting` holds the lines of the
    latest boot, from its banner on.
    """

    def __init__(
        self, profile: str | Path | None = None, timeout: float = 300, **options: Any
    ) -> None:
        self.simulator = Simulator(profile, **{"fast": True, "inline": False, **options})
        self.timeout = timeout
        self.greeting: list[str] = []
        self._unread = b""

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as cleanup:
            cleanup.enter_context(self.simulator)
            self._port = os.open(self.simulator.port, os.O_RDWR | os.O_NOCTTY)
            cleanup.callback(os.close, self._port)
            self.await_boot()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def await_boot(self) -> list[str]:
        banner = self.read_until("ready ")[-1]
        self.write(b"set echo off\n")
        self.greeting = [banner, *(line for line in self.reply()[:-1] if line != "set echo off")]
        return self.greeting

    def write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._port, data) :]

    def read_line(self) -> str:
        while b"\n" not in self._unread:
            if not select.select([self._port], [], [], self.timeout)[0]:
                raise BoardError(f"no line within {self.timeout} s")
            data = b""
            with contextlib.suppress(OSError):
                data = os.read(self._port, 65536)
            if not data:
                raise BoardError(f"the simulator has stopped\n{self.simulator.errors()}")
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace").rstrip("\r")

    def read_until(self, prefix: str) -> list[str]:
        """The lines up to and including the first that starts with `prefix`."""
        lines = [self.read_line()]
        while not lines[-1].startswith(prefix):
            lines.append(self.read_line())
        return lines

    def reply(self) -> list[str]:
        """The lines up to and including the next closing line."""
        lines = [self.read_line()]
        while not is_closing(lines[-1]):
            if self._unread.startswith(b">>> ") and not lines[-1]:
                self._unread = self._unread.removeprefix(b">>> ")
                raise BoardError("\n".join(["the firmware has left to the REPL", *lines]))
            lines.append(self.read_line())
        return lines

    def send(self, line: str) -> list[str]:
        """All the lines of the reply, the closing one last. After `error power`, it has booted."""
        self.write(line.encode() + b"\n")
        lines = self.reply()
        if lines[-1].startswith("error power"):
            self.await_boot()
        return lines

    def ok(self, line: str) -> list[str]:
        """The lines before `ok`; anything else raises."""
        *lines, closing = self.send(line)
        if closing != "ok":
            raise BoardError("\n".join([f"{line!r} was refused", *lines, closing]))
        return lines

    def value(self, line: str) -> str:
        """What follows the reply's own name: `value("fen")`, `value("get level")`."""
        name = line if line.startswith("sim ") else line.removeprefix("get ").split()[0]
        for answer in reversed(self.ok(line)):
            if answer == name or answer.startswith(name + " "):
                return answer[len(name) + 1 :]
        raise BoardError(f"the reply to {line!r} has no line that starts with {name!r}")

    def report(self) -> Report:
        return Report.parse(self.value("sim report"))
