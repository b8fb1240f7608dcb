"""A Pico in its boot loader, which is a drive that takes a UF2 file."""

import contextlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from mcuchess.board.hotplug import poll
from mcuchess.board.images import Image
from mcuchess.problems import Problem, describe
from mcuchess.progress import progress

ENTER_LOADER = "Hold BOOTSEL while you plug the Pico in, and flash again."
MOUNT_SECONDS = 60.0  # for the PC to mount a drive, or to notice that it has gone
_INFO = "INFO_UF2.TXT"
_BOARD_IDS = {b"RPI-RP2": "rp2040", b"RP2350": "rp2350"}
_FAT = re.compile("fat|msdos|lifs", re.IGNORECASE)  # as Linux, Windows and macOS name it
_CHUNK_BYTES = 32 * 1024


class Drive(NamedTuple):
    folder: Path
    chip: str


def drive_at(folder: Path) -> Drive | None:
    with contextlib.suppress(OSError):
        found = re.search(rb"Board-ID: (\S+)", (folder / _INFO).read_bytes())
        if found and found[1] in _BOARD_IDS:
            return Drive(folder, _BOARD_IDS[found[1]])
    return None


def drives() -> list[Drive]:
    import psutil

    # macOS 13 gives a FAT volume a URL for a device, and psutil then takes it for no real disk.
    volumes = psutil.disk_partitions(all=True)
    mounts = [one.mountpoint for one in volumes if _FAT.search(one.fstype)]
    return [drive for mount in mounts if (drive := drive_at(Path(mount)))]


def write(drive: Drive, image: Image) -> None:
    """Returns once the drive has gone, which it does as the last block arrives."""
    left = len(image.data)
    try:
        with (
            (drive.folder / "micropython.uf2").open("wb") as file,
            progress("Writing MicroPython", left, "bytes") as advance,
        ):
            for start in range(0, len(image.data), _CHUNK_BYTES):
                written = file.write(image.data[start : start + _CHUNK_BYTES])
                left -= written
                file.flush()
                os.fsync(file.fileno())  # else the bar would show the PC's cache
                advance(written)
    except OSError as error:
        if left:  # otherwise the board has rebooted on the last block
            raise Problem(
                f"writing MicroPython stopped: {describe(error)}", ENTER_LOADER
            ) from error
    if not poll(lambda: not drive_at(drive.folder), MOUNT_SECONDS):
        raise Problem(f"the board at {drive.folder} did not take {image.name}", ENTER_LOADER)
