"""A board that is offered to another program: its port carries any protocol, untouched.

The `sim` lines then come on a wire of their own.
"""

import time

from rig.clock import clock
from rig.hints import Callable
from rig.pace import Pace
from rig.router import Router
from rig.table import Table
from rig.wire import Wire, Wires

_UNREAD_MS = 500  # as long as MicroPython waits for a terminal that has stopped reading
_MOST_UNREAD = 4096  # by the firmware; the rest waits in the pty
_LONGEST_LINE = 1024
_ANSWER_MS = 1000  # of the PC's time, in which a program that has just spoken may speak again


class Port(Wire):
    """Programs come and go, so what nobody reads is dropped after one wait."""

    _deaf = False

    def send(self, data: bytes) -> None:
        while data := data[self.file.write(data) or 0 :]:
            self._deaf = self._deaf or not self._writable.poll(_UNREAD_MS)
            clock.skip_computing()
            if self._deaf:
                return
        self._deaf = False


class ServedRouter(Router):
    def __init__(self, control: Wire, port: Wire, table: Table) -> None:
        super().__init__(control, table)
        self.heard_at = time.ticks_ms()
        self._port = port
        self._unended = b""

    def listen(self) -> None:
        super().listen()
        port = self._port
        interrupt = port.received.find(b"\x03")
        if interrupt >= 0:
            port.take(interrupt + 1)
            raise KeyboardInterrupt
        if port.received and self.withheld is None and len(self.stdin) < _MOST_UNREAD:
            self.stdin += port.take(len(port.received))
            self.heard_at = time.ticks_ms()

    def write(self, data: bytes) -> None:
        if self.withheld is not None or clock.dead:
            super().write(data)
            return
        self._port.send(data)
        *ended, rest = (self._unended + data).split(b"\n")
        self._unended = rest[:_LONGEST_LINE]
        for line in ended:
            self._overhear(line.rstrip(b"\r"))

    def release(self, heard: list[bytes]) -> None:
        ours = [line for line in heard if line.startswith(b"error power")]
        self._port.send(b"".join(line + b"\r\n" for line in heard if line not in ours))
        super().release(ours)


class ServedPace(Pace):
    """The other program keeps the PC's time, so even a fast board waits for it at that pace."""

    def __init__(self, router: ServedRouter, wires: Wires) -> None:
        super().__init__(router, wires)
        self._served = router

    def await_input(self, timeout_ms: int, ready: Callable[[], object]) -> None:
        if not self.fast:
            super().await_input(timeout_ms, ready)
        elif self._may_hurry():
            super().await_input(timeout_ms, lambda: ready() or not self._may_hurry())
        else:
            self.slow_down()
            self._ahead_us = 0  # the last wait has made up for it
            try:
                super().await_input(timeout_ms, ready)
            finally:
                self.fast = True

    def _may_hurry(self) -> bool:
        """While the board boots, or a `sim` line runs and the program has fallen silent."""
        router = self._served
        talking = 0 <= time.ticks_diff(time.ticks_ms(), router.heard_at) < _ANSWER_MS
        return router.withheld is not None or (router.tasks > 0 and not talking)
