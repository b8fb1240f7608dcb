"""Puts MicroPython on a board: a blank one, one with another program, or one with an older one."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rich.prompt import Confirm, Prompt

from mcuchess.board import backup, bootsel, esprom, images, remote
from mcuchess.board.esprom import Contents
from mcuchess.board.hotplug import PortTracker, poll
from mcuchess.board.images import BOARDS, Image
from mcuchess.board.install import REMEDY, board_of
from mcuchess.problems import Problem


class DryRun(Exception):
    """A dry run ends here: nothing more can be known without a change."""


@dataclass
class Installer:
    """What the person has asked for. Each way in gives the port on which MicroPython answers."""

    port: str | None
    drive: Path | None
    board: str | None
    image: Image | None
    agreed: bool
    dry_run: bool

    def on_drive(self, drive: bootsel.Drive) -> str:
        print(f"{drive.folder}: an {drive.chip.upper()} in its boot loader")
        image = self._image_for(drive.chip)
        self._agree(
            image,
            "This erases the program on the board. Files stay only if that was MicroPython for "
            "this same board.",
        )
        return self._write_drive(drive, image, PortTracker(self.port))

    def on_esp32(self, tracker: PortTracker) -> str:
        with contextlib.ExitStack() as stack:
            loader = tracker.retry(
                lambda port: stack.enter_context(esprom.attach(port)), esprom.NoLoader
            )
            print(f"{tracker.port}: an {loader.chip.upper()} in its boot loader")
            image = self._image_for(loader.chip)
            contents = loader.inspect(image)
            loss = {
                Contents.NOTHING: "",
                Contents.FILES: "This erases the program on the board. Its files stay.",
                Contents.OTHER: "This erases the whole flash: its program, and all that it stored.",
            }
            self._agree(image, loss[contents])
            loader.write(image, erase_all=contents != Contents.FILES)
        return self._await_port(tracker)

    def prepare_upgrade(self, board: remote.Remote, tracker: PortTracker) -> Callable[[], str]:
        """Save a running board's files. Call the result once the board is let go."""
        name = board_of(board.identity)
        image = self._image_for(BOARDS[name].chip if name in BOARDS else name, name)
        self._agree(
            image,
            f"This erases MicroPython {board.identity.release}. The board's files are copied to "
            "this computer first, and put back.",
        )
        self.image, self.agreed = image, True
        if folder := backup.save(board):
            print(f"Saved the board's own files in {folder}")
        if image.chip.startswith("esp32"):
            return lambda: self.on_esp32(tracker)
        others = bootsel.drives()
        board.enter_boot_loader()
        return lambda: self._write_drive(self._await_drive(others), image, tracker)

    def _image_for(self, chip: str, running: str | None = None) -> Image:
        if not (fitting := images.boards_with(chip)):
            raise images.unknown(chip)
        if self.board and self.board not in fitting:
            fault = f"this is no {BOARDS[self.board].title}: it has an {chip.upper()}"
            raise Problem(fault, f"Nothing was changed. Say --board {' or '.join(fitting)}.")
        if self.image:
            self.image.check_chip(chip)
            return self.image
        name = self.board or running or (fitting[0] if len(fitting) == 1 else _ask_which(fitting))
        if self.dry_run:
            print(f"Would install {BOARDS[name].file} from micropython.org, and then the firmware.")
            raise DryRun
        return images.official(name)

    def _agree(self, image: Image, loss: str) -> None:
        verb = "Would install" if self.dry_run else "About to install"
        print(f"{verb} MicroPython {image.release} from {image.name}.")
        print(loss or "The flash is empty, so nothing is erased.")
        if self.dry_run:
            raise DryRun
        if loss and not (self.agreed or (sys.stdin.isatty() and Confirm.ask("Go on?"))):
            raise Problem("nothing was changed", "To go on without being asked, add --yes.")

    def _write_drive(self, drive: bootsel.Drive, image: Image, tracker: PortTracker) -> str:
        bootsel.write(drive, image)
        return self._await_port(tracker)

    def _await_drive(self, others: list[bootsel.Drive]) -> bootsel.Drive:
        def look() -> bootsel.Drive | None:
            if self.drive:
                return bootsel.drive_at(self.drive)
            return next((one for one in bootsel.drives() if one not in others), None)

        if drive := poll(look, bootsel.MOUNT_SECONDS):
            return drive
        remedy = "Mount the drive RPI-RP2 or RP2350, and flash again; nothing is lost."
        raise Problem("the board's drive did not appear", remedy)

    def _await_port(self, tracker: PortTracker) -> str:
        def look() -> str | None:
            for port in tracker.names():
                with contextlib.suppress(Problem, OSError), remote.attach(port):
                    return port
            return None

        print("Waiting for MicroPython to start...")
        if port := poll(look, bootsel.MOUNT_SECONDS):
            return port
        remedy = f"Reset the board or plug it in again, and flash again. Failing that:\n{REMEDY}"
        raise Problem("MicroPython was written, but does not answer", remedy)


def _ask_which(boards: list[str]) -> str:
    if not sys.stdin.isatty():
        choices = " or ".join(f"--board {name}" for name in boards)
        raise Problem("a boot loader cannot tell whether its board has a radio", f"Say {choices}.")
    return Prompt.ask("Which board is it? A W has a metal can beside its aerial", choices=boards)
