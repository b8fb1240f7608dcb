"""Follows a board whose serial port comes and goes.

A chip that speaks USB itself is a new device after each reset, perhaps by another name, and a blank
ESP32-C3 or S3 resets every few seconds. What stays is the USB socket that it is plugged into.
"""

import os
import time
from collections.abc import Callable
from typing import TypeVar

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from mcuchess.board import ports
from mcuchess.problems import Problem

AWAY_SECONDS = 3.0  # The longest that a port is missing while its chip resets.
RETRY_SECONDS = 15.0  # To get in between two resets.
POLL_SECONDS = 0.1

Found = TypeVar("Found")


def poll(look: Callable[[], Found], seconds: float) -> Found:
    """What `look` gives, once that is something or the time is up."""
    deadline = time.monotonic() + seconds
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return found


def wait_for_usb(look: Callable[[], Found]) -> Found:
    """Gives a chip that is resetting the time to come back."""
    return poll(look, AWAY_SECONDS)


class PortTracker:
    """Without a `port`, it is whichever board appears next."""

    def __init__(self, port: str | None) -> None:
        self.port = port or ""
        own = ports.listed(port) if port else None
        if port and not (own or "://" in port or os.path.exists(port)):
            own = wait_for_usb(lambda: ports.listed(port))
        self.vendor = own.vid if own else None
        self._moves = not port or self.vendor in ports.NATIVE_USB
        self._socket = _socket(own) if own else ""
        self._others = set(ports.candidates()) - {own.device if own else ""}

    def names(self) -> list[str]:
        """What its port may be called now."""
        if not self._moves:
            return [self.port]
        new = set(ports.candidates()) - self._others
        return [
            one.device
            for one in list_ports.comports()
            if one.device in new and (not self._socket or _socket(one) in (self._socket, ""))
        ]

    def retry(self, attempt: Callable[[str], Found], missed: type[Problem]) -> Found:
        """Try again after `missed`, for as long as that may be because the chip has reset."""
        deadline = time.monotonic() + RETRY_SECONDS * (self.vendor == ports.ESPRESSIF)
        while True:
            if len(names := self.names()) == 1:
                self.port = names[0]
            try:
                return attempt(self.port)
            except missed:
                if time.monotonic() >= deadline:
                    raise
            time.sleep(POLL_SECONDS)


def _socket(port: ListPortInfo) -> str:
    """pyserial's location is the path through the hubs, then a colon and the interface."""
    return (port.location or "").partition(":")[0]
