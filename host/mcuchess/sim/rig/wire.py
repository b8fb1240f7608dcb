"""The board's end of a serial line, and the lifeline to the program that started the simulator."""

import select

from rig.clock import clock
from rig.hints import Any

_CHUNK = 4096
_UNREAD_MS = 100


class Shutdown(BaseException):
    """The program that started the simulator has gone."""


class Wire:
    """One end of a pty that does not block. `lossy` drops what nobody reads, as a UART does."""

    def __init__(self, descriptor: int, lossy: bool = False) -> None:
        self.file: Any = open(descriptor, "r+b", buffering=0)  # noqa: SIM115
        self.received = b""
        self._lossy = lossy
        self._writable = select.poll()
        self._writable.register(self.file, select.POLLOUT)

    def receive(self) -> None:
        if len(self.received) < _CHUNK:
            self.received += self.file.read(_CHUNK) or b""

    def take(self, count: int) -> bytes:
        data = self.received[:count]
        self.received = self.received[count:]
        return data

    def send(self, data: bytes) -> None:
        """Waits for a slow reader: under virtual time the board could outrun any."""
        while True:
            data = data[self.file.write(data) or 0 :]
            if not data or self._lossy:
                return
            if not self._writable.poll(_UNREAD_MS) and _parent_has_gone():
                raise Shutdown
            clock.skip_computing()


_stdin = open(0, "rb", buffering=0)  # noqa: SIM115 (a byte asks for virtual time)
_lifeline = select.poll()
_lifeline.register(_stdin, select.POLLIN)


def _parent_has_gone() -> bool:
    if not _lifeline.poll(0):
        return False
    Wires.fast_forward = bool(_stdin.read(1))
    return not Wires.fast_forward


class Wires:
    fast_forward = False

    def __init__(self, *wires: Wire) -> None:
        self._wires = wires
        self._poll = select.poll()
        self._poll.register(_stdin, select.POLLIN)
        for wire in wires:
            self._poll.register(wire.file, select.POLLIN)

    def receive(self, timeout_ms: int) -> None:
        """Take in what has arrived, waiting up to `timeout_ms` for it; -1 is for ever."""
        if self._poll.poll(timeout_ms):
            if _parent_has_gone():
                raise Shutdown
            for wire in self._wires:
                wire.receive()
