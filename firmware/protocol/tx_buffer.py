"""Output to USB serial, which must never hold the machine up while it moves.

MicroPython's write waits 500 ms for a terminal that has stopped reading, and meanwhile nobody
watches the stop and the coils. So during a move only what is sure to fit is written, and the rest
is held back. Of the carriage's positions only the latest is kept.
"""

import select
import sys
from time import ticks_diff, ticks_ms

import machine
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PACKET = const(64)  # bytes, and the most that are sent in one pass of the console's loop
_MOST_HELD = const(1024)
_TIMED_OUT_MS = const(400)
# In the USB controller's RAM: the buffer control of endpoint 2 IN, which is MicroPython's serial.
_EP2_IN_CONTROL = 0x50100090
_AWAITS_HOST = const(1 << 10)  # AVAILABLE


class TxBuffer:
    """An RP2 chip's. A poll promises room for one byte, and an idle endpoint for a packet."""

    def __init__(self) -> None:
        self.moving: Callable[[], bool] = bool
        self.written_at = ticks_ms()
        self._held = self._position = b""
        self._sent = 0  # of what is held
        self._deaf = False  # the last write waited in vain
        self._byte = bytearray(1)
        self._poller = select.poll()
        self._poller.register(sys.stdout, select.POLLOUT)

    def write(self, data: bytes) -> None:
        if not self.moving():
            self.flush(data)
        elif data.startswith(b"event carriage"):
            self._position = data
        elif len(self._held) < _MOST_HELD or data.startswith((b"ok", b"error")):
            self._held, self._position = self._held + self._position + data, b""

    def service(self) -> None:
        """On every pass of the console's loop."""
        if self._sent >= len(self._held):
            self._held, self._position, self._sent = self._position, b"", 0
        if self._held and self.moving():
            self._sent += self.send_some(self._held, self._sent)
        elif self._held:
            self.flush()

    def flush(self, data: bytes = b"") -> None:
        """Write what is held and then `data`, however long that takes."""
        data = self._held[self._sent :] + self._position + data
        self._held, self._position, self._sent = b"", b"", 0
        full = not self._has_room()
        if data and not (full and self._deaf):
            began = ticks_ms() if full else self.written_at
            sys.stdout.buffer.write(data)
            self.written_at = ticks_ms()
            self._deaf = full and ticks_diff(self.written_at, began) > _TIMED_OUT_MS

    def send_some(self, data: bytes, start: int) -> int:
        """As many bytes from `start` on as need no waiting; gives their number."""
        # Each write runs the USB stack, and costs the motors a tick.
        on_rp2 = sys.platform == "rp2"
        if on_rp2 and self._has_room() and not machine.mem16[_EP2_IN_CONTROL] & _AWAITS_HOST:
            packet = data[start : start + PACKET]
            sys.stdout.buffer.write(packet)
            return len(packet)
        at = start
        while at < min(len(data), start + PACKET) and self._has_room():
            self._byte[0] = data[at]
            sys.stdout.buffer.write(self._byte)
            at += 1
        return at - start

    def _has_room(self) -> bool:
        return any(self._poller.ipoll(0))
