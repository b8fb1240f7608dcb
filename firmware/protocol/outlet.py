"""Output to USB serial or the console, which must never hold the machine up while it moves.

MicroPython's write waits for a terminal that has gone, or has stopped reading: 500 ms on an RP2
chip or an S3, and 200 ms on a C3, which runs no timer callback meanwhile. Nor does any ESP32 while
it waits for its console's UART. So during a move only what is sure to fit is written, and the rest
is held back. Of the carriage's positions only the latest is kept.
"""

import select
import sys
from time import ticks_diff, ticks_ms

import machine
from base import chip
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from protocol.link import Sink

_MOST_HELD = const(1024)
_PACKET = const(64)  # bytes: what a C3's USB port takes at once
_UART_EMPTY_MS = const(13)  # an ESP32's console sends its FIFO of 128 bytes in 11.1 ms
_TIMED_OUT_MS = const(400)
_C3_ENDPOINT = 0x60043004  # USB_SERIAL_JTAG_EP1_CONF_REG
_C3_ENDPOINT_FREE = const(2)


class Outlet:
    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._chip = chip.name()
        self.moving: Callable[[], bool] = bool
        self._held = self._position = b""
        self._sent = 0  # of what is held
        self._written_at = ticks_ms()
        self._deaf = False  # the last write waited in vain
        self._byte = bytearray(1)
        self._poller = None
        if sys.platform == "rp2":  # an ESP32's poll always says yes
            self._poller = select.poll()
            self._poller.register(sys.stdout, select.POLLOUT)

    def write(self, data: bytes) -> int:
        if not (self._chip.startswith("esp32") or self._poller) or not self.moving():
            self.flush()
            self._write(data)
        elif data.startswith(b"event carriage"):
            self._position = data
        elif len(self._held) - self._sent < _MOST_HELD:
            self._held = self._held[self._sent :] + self._position + data
            self._position, self._sent = b"", 0
        self.service()
        return len(data)

    def service(self) -> None:
        """On every pass of the console's loop."""
        if not self._held:
            self._held, self._position = self._position, b""
            if not self._held:
                return
        if not self.moving():
            self.flush()
        elif self._poller:
            # Its poll promises room for one byte.
            end = min(len(self._held), self._sent + _PACKET)
            while self._sent < end and self._has_room():
                self._byte[0] = self._held[self._sent]
                self._sink.write(self._byte)
                self._sent += 1
        elif self._packet_fits():
            self._write(self._held[self._sent : self._sent + _PACKET])
            self._sent += _PACKET
        if self._sent >= len(self._held):
            self._held, self._sent = b"", 0

    def flush(self) -> None:
        """Write what is held, however long that takes."""
        if self._held or self._position:
            data = self._held[self._sent :] + self._position
            self._held, self._position, self._sent = b"", b"", 0
            self._write(data)

    def _write(self, data: bytes) -> None:
        if self._deaf and not self._has_room():
            return
        began = ticks_ms()
        self._sink.write(data)
        self._written_at = ticks_ms()
        self._deaf = bool(self._poller) and ticks_diff(self._written_at, began) > _TIMED_OUT_MS

    def _has_room(self) -> bool:
        assert self._poller
        for _ in self._poller.ipoll(0):
            return True
        return False

    def _packet_fits(self) -> bool:
        """An S3 cannot be asked, so it is never written to during a move."""
        if 0 <= ticks_diff(ticks_ms(), self._written_at) < _UART_EMPTY_MS:
            return False
        if self._chip == "esp32c3":
            return bool(machine.mem32[_C3_ENDPOINT] & _C3_ENDPOINT_FREE)
        return self._chip == "esp32"
