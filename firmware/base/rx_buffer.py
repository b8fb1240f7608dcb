"""Input from a wire with no flow control, where bytes are lost if nobody takes them in time.

Up to `room` unread bytes are kept. When more have come, the port may have lost some, so the line
at the gap is marked, as is each that was seen beyond it. A marked line gets `error busy`.
"""

import select
import sys

import machine
from micropython import const

from base import chip, storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json

LOST = const(256)  # is read in place of a byte, where input may be missing

_UART_ROOM = const(640)
_UART_BUFFER = const(768)  # an ESP32's is full once it has no room for a whole FIFO of 128
_OUTPUT_BUFFER = const(512)
_CONSOLE_ROOM = const(259)  # MicroPython's `stdin_ringbuf` on an ESP32
_MOST_DISCARDED = const(1024)  # at one go, so that a flood cannot hold the console up
# For UART 0 and 1: the data register, and the DMA request that is raised when it has a byte.
_RECEIVERS = {
    "rp2040": ((0x40034000, 21), (0x40038000, 23)),
    "rp2350": ((0x40070000, 29), (0x40078000, 31)),
}


class RxBuffer:
    def __init__(self, room: int) -> None:
        self._buffer = bytearray(room)
        self._next = self._end = 0
        self._marks = 0  # bytes still to follow the buffer's: LOST, then LF and LOST by turns

    def holds(self) -> bool:
        """Whether there is input that polling the port would not show."""
        return self._next < self._end or self._marks > 0

    def read(self, count: int) -> bytes | tuple[int] | None:
        """One byte, or LOST."""
        if not self.holds() and not self._fill():
            return self._nothing()
        if self._next < self._end:
            self._next += 1
            return bytes((self._buffer[self._next - 1],))
        self._marks -= 1
        return b"\n" if self._marks % 2 else (LOST,)

    def _fill(self) -> bool:
        """Take all that the port has."""
        if not self._marks:
            kept = self._buffer[self._next : self._end]
            self._buffer[: len(kept)] = kept
            self._next, self._end = 0, len(kept)
            data = self._take(len(self._buffer) - self._end)
            self._buffer[self._end : self._end + len(data)] = data
            self._end += len(data)
        self._check_room()
        return self.holds()

    def _check_room(self) -> None:
        if self._marks or self._end == len(self._buffer):
            beyond = self._take(_MOST_DISCARDED)
            lines = beyond.count(b"\n") or beyond.count(b"\r")
            self._marks = (self._marks or 1) + 2 * lines

    def _take(self, most: int) -> bytes:
        raise NotImplementedError

    def _nothing(self) -> bytes | None:
        return None


class ConsoleRxBuffer(RxBuffer):
    """An ESP32's console. Its interrupt runs during a flash write, but its buffer is small."""

    def __init__(self) -> None:
        super().__init__(_CONSOLE_ROOM)
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)

    def _take(self, most: int) -> bytes:
        data = bytearray()
        while len(data) < most and self._poller.poll(0):
            byte = sys.stdin.buffer.read(1)
            if not byte:
                break
            data += byte
        return bytes(data)

    def _nothing(self) -> bytes | None:
        return b""  # it was polled as ready, so it has ended


class Uart(RxBuffer):
    """The second link. It is also the guard of every flash write, for as long as it is open.

    An RP2 chip erases for 45 ms or more with its interrupts off, and its UART's FIFO holds 32
    bytes. So while flash is written, a DMA channel empties the FIFO. An ESP32 needs no such help.
    """

    def __init__(self, unit: int, baud: int, tx: int, rx: int) -> None:
        super().__init__(_UART_ROOM)
        pin = machine.Pin
        self.port = machine.UART(
            unit, baudrate=baud, tx=pin(tx), rx=pin(rx), txbuf=_OUTPUT_BUFFER, rxbuf=_UART_BUFFER
        )
        self.write, self.flush = self.port.write, self.port.flush
        self._dma: Json = None
        self._register = self._control = 0
        self._start = 0  # the address at which the channel began; 0 while it is idle
        if sys.platform == "rp2":
            from rp2 import DMA

            self._dma = DMA()
            self._register, request = _RECEIVERS[chip.name()][unit]
            self._control = self._dma.pack_ctrl(size=0, inc_read=False, treq_sel=request)
            storage.guard = self

    def any(self) -> bool:
        return self.holds() or self.port.any() > 0

    def deinit(self) -> None:
        if self._dma:
            storage.guard = storage.Unguarded()
            self._dma.close()
        self.port.deinit()

    def __enter__(self) -> None:
        self._fill()
        if self._marks:
            return
        # No byte may pass into MicroPython's own buffer between the last look and the start.
        while True:
            rest = memoryview(self._buffer)[self._end :]
            self._dma.config(read=self._register, write=rest, count=len(rest), ctrl=self._control)
            interrupts = machine.disable_irq()
            if not self.port.any():
                self._start = self._dma.write
                self._dma.active(True)
            machine.enable_irq(interrupts)
            if self._start or (self._fill() and self._marks):
                return

    def __exit__(self, *exception: object) -> None:
        if self._start:
            self._dma.active(False)
            self._end += self._dma.write - self._start
            self._start = 0
        self._check_room()

    def _take(self, most: int) -> bytes:
        count = min(most, self.port.any())
        return (count and self.port.read(count)) or b""
