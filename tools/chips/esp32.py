"""An ESP32 or an ESP32-C3 under a QEMU that has those machines, such as Espressif's.

Its clock counts instructions, so a loaded PC changes nothing that the board sees. Unlike the
emulated Pico it runs on between calls, and the seconds that a call may take are the PC's.
"""

import os
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from mcuchess.board.images import Image
from mcuchess.problems import Problem
from tools.chips.pins import PinLog
from tools.pico import filesystem
from tools.pico.emulated import BoardError, Edge, EmulatedBoard, encode

FLASH_BYTES = 4 * 1024 * 1024
ERASED = b"\xff"
_NS_SHIFT = 3  # 8 ns an instruction; the chips' 160 MHz would be 6.25 ns a cycle
# For each chip: QEMU's program, and the strapping pins that choose the ROM's loader.
MACHINES = {"esp32": ("qemu-system-xtensa", 0x0F), "esp32c3": ("qemu-system-riscv32", 0x02)}


def flash_with(image: Image, files: Mapping[str, bytes]) -> bytes:
    program = (ERASED * image.address + image.data).ljust(image.files_at, ERASED)
    return program + filesystem.with_files(None, files, FLASH_BYTES - image.files_at)


def start(chip: str, flash: Path, *options: str, loader: bool = False) -> subprocess.Popen[bytes]:
    """QEMU, with the chip's UART0 on its stdin and stdout."""
    name, straps = MACHINES[chip]
    if not (program := shutil.which(name)):
        raise Problem(f"no {name} on the PATH", "Install Espressif's QEMU.")
    command = [program, "-machine", chip, "-display", "none", "-monitor", "none", "-nic", "none"]
    command += ["-chardev", "stdio,id=uart,signal=off", "-serial", "chardev:uart"]
    command += ["-drive", f"file={flash},if=mtd,format=raw,cache=unsafe", *options]
    if loader:
        command += ["-global", f"driver={chip}.gpio,property=strap_mode,value={straps}"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


def counting(racing: bool) -> tuple[str, str]:
    """The options for a clock that counts instructions; `racing` skips the time spent asleep."""
    return "-icount", f"shift={_NS_SHIFT},sleep={'off' if racing else 'on'}"


class Esp32(EmulatedBoard):
    """A board with this image and these files. `trace` records GPIO edges for `edges`."""

    def __init__(self, image: Image, files: Mapping[str, bytes], trace: bool = False) -> None:
        super().__init__()
        self._scratch = tempfile.TemporaryDirectory()
        flash = Path(self._scratch.name, "flash.img")
        flash.write_bytes(flash_with(image, files))
        self._pins = PinLog(image.chip, flash.with_name("pins.log"))
        self._latest = b""  # ESP-IDF restarts after a crash, and says so
        self._began = time.monotonic_ns()
        tracing = self._pins.options if trace else ()
        self._process = start(image.chip, flash, *counting(racing=True), *tracing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._scratch, self._process:
            self._process.kill()

    def send(self, data: str | bytes, link: str = "usb") -> None:
        """The console is UART0, which a board's adapter makes its `usb`."""
        assert self._process.stdin and link == "usb"
        self._ns = time.monotonic_ns() - self._began
        self._process.stdin.write(encode(data))

    def edges(self) -> list[Edge]:
        """Take the changes of the outputs so far, timed by the board's own clock."""
        self.pause()  # even at rest, QEMU writes its log faster than it can be read
        return self._pins.edges()

    def pause(self) -> None:
        """Stand still until next listened to. A board at rest takes a whole core of the PC."""
        self._process.send_signal(signal.SIGSTOP)

    def _listen(self, deadline: float) -> None:
        assert self._process.stdout
        self._process.send_signal(signal.SIGCONT)
        if select.select([self._process.stdout], [], [], max(0, deadline - self.seconds))[0]:
            if not (data := os.read(self._process.stdout.fileno(), 65536)):
                raise BoardError("the emulator has stopped")
            self._unread["usb"] += data
            self._latest = self._latest[-2000:] + data
            if b"Rebooting..." in self._latest:
                raise BoardError(self._latest.decode(errors="replace"))
        self._ns = time.monotonic_ns() - self._began
