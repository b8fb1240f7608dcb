"""Serial ports: which might be a board, and why one will not open."""

import errno
import os
import sys
from pathlib import Path

import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from mcuchess.problems import Problem

BAUD = 115_200
READ_SECONDS = 0.05
WRITE_SECONDS = 5.0
SILICON_LABS = 0x10C4
RASPBERRY_PI = 0x2E8A
ESPRESSIF = 0x303A
MICROPYTHON = 0xF055
NATIVE_USB = (RASPBERRY_PI, ESPRESSIF, MICROPYTHON)  # The chip itself, and no adapter.

# USB vendor and product; None stands for any product.
USB_IDS = {
    (RASPBERRY_PI, None): "Raspberry Pi",
    (ESPRESSIF, None): "Espressif",
    (MICROPYTHON, None): "MicroPython",
    (SILICON_LABS, 0xEA60): "CP210x adapter",
    (0x1A86, 0x7523): "CH340 adapter",
    (0x1A86, 0x55D3): "CH343 adapter",
    (0x1A86, 0x55D4): "CH9102 adapter",
    (0x0403, 0x6001): "FT232 adapter",
    (0x0403, 0x6010): "FT2232 adapter",
    (0x0403, 0x6015): "FT231X adapter",
}


def candidates() -> dict[str, str]:
    """The ports whose USB id could be a board's, each with what that id says."""
    found = {}
    for port in sorted(list_ports.comports()):
        kind = USB_IDS.get((port.vid or 0, port.pid)) or USB_IDS.get((port.vid or 0, None))
        if kind:
            found[port.device] = kind
    return found


def no_board() -> Problem:
    return Problem(
        "no board found",
        "Plug it in with a USB cable that carries data, or name its port with --port.\n"
        "To play without a board, add --sim.",
    )


def several_boards(ports: list[str]) -> Problem:
    return Problem(
        f"{len(ports)} boards found: {', '.join(ports)}", f"Choose one, as in --port {ports[0]}"
    )


def open_port(name: str) -> serial.Serial:
    """Open a device or a pyserial URL for this program alone."""
    try:
        port = serial.serial_for_url(
            name,
            BAUD,
            timeout=READ_SECONDS,
            write_timeout=WRITE_SECONDS,
            exclusive=True,
            do_not_open=True,
        )
        if sys.platform == "win32" and vendor(name) == SILICON_LABS:
            # This driver raises the two lines apart, and RTS without DTR resets an ESP32.
            port.dtr = port.rts = False
            port.open()
            port.dtr = True
            port.rts = True
        else:
            port.open()
    except (OSError, ValueError) as error:
        raise _explain(name, error) from error
    return port


def listed(name: str) -> ListPortInfo | None:
    """By any name of the port: Windows's long form, a link to it, or macOS's `tty.` for `cu.`."""
    forms = name.removeprefix("\\\\.\\"), os.path.realpath(name), name.replace("/tty.", "/cu.")
    names = {form.upper() for form in forms}
    return next((port for port in list_ports.comports() if port.device.upper() in names), None)


def vendor(name: str) -> int | None:
    return port.vid if (port := listed(name)) else None


def _explain(name: str, error: Exception) -> Problem:
    number = getattr(error, "errno", None)
    # Windows gives no errno here, and "access denied" there means that the port is in use.
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return Problem(
            f"{name} is busy",
            "Close the program that has it open: another mcuchess, Thonny, mpremote or a "
            "serial terminal.",
        )
    if number in (errno.EACCES, errno.EPERM):
        return Problem(
            f"no permission to open {name}",
            f"Run `sudo usermod -aG {_group_of(name)} $USER`, then log out and in again.",
        )
    if number == errno.ENOENT or "FileNotFoundError" in str(error):
        return Problem(
            f"there is no port {name}",
            "Plug the board in, or leave out --port to have it found. "
            "`mcuchess doctor` lists the ports.",
        )
    return Problem(
        f"cannot use {name} as a serial port: {error}", "`mcuchess doctor` lists the ports."
    )


def _group_of(name: str) -> str:
    if sys.platform != "win32" and os.path.exists(name):
        try:
            group = Path(name).group()
        except KeyError:
            group = "root"
        if group != "root":
            return group
    return "dialout"
