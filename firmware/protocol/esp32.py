"""An ESP32's console, which is its UART and, on a C3 or an S3, the chip's own USB port too.

A write runs no timer callback while it waits for the UART, or for up to 200 ms for a C3's terminal,
so the motors would stall. Polling always says that there is room.
"""

import sys
from time import ticks_diff, ticks_ms

import machine
from base import chip
from base.rx_buffer import ConsoleRxBuffer
from micropython import const

from protocol.link import Link
from protocol.tx_buffer import PACKET, TxBuffer

_UART_EMPTY_MS = const(13)  # it sends its FIFO of 128 bytes in 11.1 ms
_C3_ENDPOINT = 0x60043004  # USB_SERIAL_JTAG_EP1_CONF_REG
_C3_ENDPOINT_FREE = const(2)


class ConsoleTxBuffer(TxBuffer):
    def __init__(self) -> None:
        super().__init__()
        self._chip = chip.name()

    def send_some(self, data: bytes, start: int) -> int:
        """An S3's port cannot be asked, so it gets nothing during a move."""
        free = self._chip == "esp32"
        if self._chip == "esp32c3":
            free = bool(machine.mem32[_C3_ENDPOINT] & _C3_ENDPOINT_FREE)
        if not free or 0 <= ticks_diff(ticks_ms(), self.written_at) < _UART_EMPTY_MS:
            return 0
        packet = data[start : start + PACKET]
        sys.stdout.buffer.write(packet)
        self.written_at = ticks_ms()
        return len(packet)


def console() -> tuple[Link, TxBuffer]:
    rx_buffer, tx_buffer = ConsoleRxBuffer(), ConsoleTxBuffer()
    link = Link(sys.stdin, rx_buffer, tx_buffer)
    link.rx_buffer = rx_buffer
    return link, tx_buffer
