"""An ESP32 in its ROM's boot loader, through esptool."""

import contextlib
import enum
from collections.abc import Iterator
from typing import Any

from mcuchess.board.images import Image, boards_with, unknown
from mcuchess.problems import Problem
from mcuchess.toolchain.account import FLASH_BUDGET

ENTER_LOADER = "Hold BOOT while you plug the ESP32 in, and flash again."
_BAUD = 460_800
_CONNECT_ATTEMPTS = 3
_BLOCK_BYTES = 4096
_MB = 1024 * 1024


class NoLoader(Problem):
    """Nothing on the port answers as an ESP32's ROM does."""


class Contents(enum.Enum):
    """What a flash holds, as far as it matters to its owner."""

    NOTHING = enum.auto()
    FILES = enum.auto()  # a filesystem where the image will look for one
    OTHER = enum.auto()


class Loader:
    def __init__(self, tool: Any, rom: Any) -> None:
        self.chip = str(rom.CHIP_NAME).lower().replace("-", "")
        if not boards_with(self.chip):
            raise unknown(self.chip)
        self._tool = tool
        self.esp = tool.run_stub(rom)
        self.esp.change_baud(_BAUD)
        tool.attach_flash(self.esp)

    def inspect(self, image: Image) -> Contents:
        """Refuses a flash that is too small for the image and the firmware."""
        size = str(self._tool.detect_flash_size(self.esp))
        if size.endswith("MB") and int(size[:-2]) * _MB < image.files_at + FLASH_BUDGET:
            raise Problem(
                f"this board's {size} of flash are too few for {image.name} and the firmware",
                "Nothing was changed. Use a board with 4 MB or more.",
            )
        # littlefs keeps its name in one of its first two blocks.
        if b"littlefs" in (self._read(image.files_at + at)[8:] for at in (0, _BLOCK_BYTES)):
            return Contents.FILES
        return Contents.OTHER if self._read(image.address).strip(b"\xff") else Contents.NOTHING

    def write(self, image: Image, erase_all: bool) -> None:
        """MicroPython formats only an erased flash: it takes anything else for damage."""
        self._tool.log.set_verbosity("auto")  # for its progress bar
        self._tool.write_flash(self.esp, [(image.address, image.data)], erase_all=erase_all)

    def _read(self, address: int) -> bytes:
        return bytes(self._tool.read_flash(self.esp, address, 16, no_progress=True))


@contextlib.contextmanager
def attach(port: str) -> Iterator[Loader]:
    """Reset the chip into its loader, and afterwards into whatever its flash then holds."""
    from esptool import FatalError
    from esptool import cmds as tool

    tool.log.set_verbosity("silent")
    try:
        rom = tool.detect_chip(port, connect_attempts=_CONNECT_ATTEMPTS)
    except (FatalError, OSError) as error:
        raise NoLoader(f"no ESP32 boot loader answers on {port}", ENTER_LOADER) from error
    with rom:
        esp = rom
        try:
            loader = Loader(tool, rom)
            esp = loader.esp
            yield loader
        except (FatalError, OSError, StopIteration) as error:  # the last is esptool's silence
            raise Problem(
                f"writing MicroPython stopped: {str(error) or 'the board does not answer'}",
                "Check the cable and flash again: the boot loader is in ROM, and is never lost.",
            ) from error
        finally:
            with contextlib.suppress(FatalError, OSError, StopIteration):
                _leave(tool, esp)


def _leave(tool: Any, esp: Any) -> None:
    """A reset through the chip's own USB does not read BOOT again, but the watchdog's does."""
    if not esp.uses_usb_jtag_serial():
        tool.reset_chip(esp)
        return
    if forced := getattr(esp, "RTC_CNTL_FORCE_DOWNLOAD_BOOT_MASK", 0):  # by an S3's last program
        esp.write_reg(esp.RTC_CNTL_OPTION1_REG, 0, forced)
    tool.reset_chip(esp, "watchdog-reset")
