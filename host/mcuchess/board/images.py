"""MicroPython images: which one a board gets, and what a file really is."""

import re
import struct
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from mcuchess import paths
from mcuchess.board import download
from mcuchess.problems import Problem

OLDEST_MICROPYTHON = (1, 25)
OLDEST_RELEASE = ".".join(map(str, OLDEST_MICROPYTHON))
SITE = "https://micropython.org/resources/firmware"
PAGES = "https://micropython.org/download"


class Official(NamedTuple):
    title: str
    chip: str
    file: str
    sha256: str

    @property
    def page(self) -> str:
        return f"{PAGES}/{self.file.split('-')[0]}/"


# Where an emulator can boot a board's image, this is the release that was run.
BOARDS = {
    "pico": Official(
        "Pico",
        "rp2040",
        "RPI_PICO-20250415-v1.25.0.uf2",
        "e0c40eacf1afc550a6add74888c48bb981b28788a6d75a62a0e2444e997b9864",
    ),
    "pico_w": Official(
        "Pico W",
        "rp2040",
        "RPI_PICO_W-20260406-v1.28.0.uf2",
        "a0210c9c8a085391cb66f530c298a5a4fb804a9d072289254c24df5fdf210f7a",
    ),
    "pico2": Official(
        "Pico 2",
        "rp2350",
        "RPI_PICO2-20260406-v1.28.0.uf2",
        "e65ad62ae886a4f56da8ef2c07904fe504b92de69e5ae6489acf881bcf30b6ae",
    ),
    "pico2_w": Official(
        "Pico 2 W",
        "rp2350",
        "RPI_PICO2_W-20250911-v1.26.1.uf2",
        "ac3f6cc13ebeb07d1e7d27f3d3d61d8ff47bef3d636d41722087a5e72f809647",
    ),
    "esp32": Official(
        "ESP32",
        "esp32",
        "ESP32_GENERIC-20250911-v1.26.1.bin",
        "6b5272b6edd15fc4d1627ec559a27a5d5a7b86e5ea7f8013941eb10c877edd4e",
    ),
    "esp32s3": Official(
        "ESP32-S3",
        "esp32s3",
        "ESP32_GENERIC_S3-20250911-v1.26.1.bin",
        "d6c48687f684cc7c002a0a4acd258f881c4b391f3ef121726a3b7cd285dcdbbc",
    ),
    "esp32c3": Official(
        "ESP32-C3",
        "esp32c3",
        "ESP32_GENERIC_C3-20260406-v1.28.0.bin",
        "c749c22b6fe00cb8211a3b227ed6c0ce9babb518fd8f5a661f7496eb878fa895",
    ),
}

# A UF2 block: two magic words, flags, address, size, number, count, family, data, a last magic.
_UF2_BLOCK = struct.Struct("<8s6I476s4s")
_UF2_START, _UF2_END = b"UF2\nWQ]\x9e", b"0o\xb1\n"
_UF2_FAMILIES = {0xE48BFF56: "rp2040", 0xE48BFF59: "rp2350", 0xE48BFF5A: "rp2350"}

_ESP_MAGIC = b"\xe9"
_ESP_CHIPS = {0: ("esp32", 0x1000), 5: ("esp32c3", 0), 9: ("esp32s3", 0)}  # and where they boot
_PARTITIONS_AT, _PARTITIONS_BYTES = 0x8000, 0xC00
_PARTITION = struct.Struct("<2sBBII16sI")  # magic, type, subtype, address, size, name, flags
_APPLICATION = 0


class Image(NamedTuple):
    name: str
    data: bytes
    chip: str
    release: str
    address: int = 0  # on an ESP32: where in the flash it goes
    files_at: int = 0  # and where it keeps its filesystem

    def check_chip(self, chip: str) -> None:
        if chip != self.chip:
            pages = " or ".join(BOARDS[board].page for board in boards_with(chip))
            raise Problem(
                f"{self.name} is for the {self.chip.upper()}, and this board has an {chip.upper()}",
                f"Nothing was changed. Leave out --image, or take one from {pages}",
            )


def boards_with(chip: str) -> list[str]:
    return [board for board in BOARDS if BOARDS[board].chip == chip]


def unknown(chip: str) -> Problem:
    return Problem(
        f"mcuchess cannot install MicroPython on an {chip.upper()}",
        f"Use a Pico, an ESP32, an ESP32-S3 or an ESP32-C3, or install it yourself from {PAGES}/",
    )


def official(board: str) -> Image:
    """From the cache, or else from micropython.org."""
    _, _, file, sha256 = BOARDS[board]
    return read(download.fetch(f"{SITE}/{file}", sha256, paths.cache_dir() / "images" / file))


def read(path: Path) -> Image:
    """Refuses anything but a whole image of a MicroPython that can run the firmware."""
    with path.open("rb") as file:
        data = file.read(download.MOST_BYTES + 1)
    try:
        if len(data) > download.MOST_BYTES:
            raise ValueError("is too large for a MicroPython image")
        if data.startswith(_UF2_START):
            chip, program = _unpack_uf2(data)
            return Image(path.name, data, chip, _release(program))
        if data.startswith(_ESP_MAGIC):
            chip, address, files_at = _inspect_esp(data)
            return Image(path.name, data, chip, _release(data), address, files_at)
        raise ValueError("is neither a Pico's .uf2 image nor an ESP32's .bin image")
    except ValueError as error:
        remedy = f"Nothing was changed. Leave out --image, or take an image from {PAGES}/"
        raise Problem(f"{path.name} {error}", remedy) from error


def _release(program: bytes) -> str:
    found = re.search(rb"MicroPython v(\d+\.\d+[\d.]*)", program)
    if not found:
        raise ValueError("holds no MicroPython")
    release = found[1].decode()
    if tuple(map(int, release.split(".")[:2])) < OLDEST_MICROPYTHON:
        raise ValueError(f"holds MicroPython {release}, and {OLDEST_RELEASE} or later is needed")
    return release


def _unpack_uf2(data: bytes) -> tuple[str, bytes]:
    """The chip, and the program. A Pico that is sent too few blocks waits for ever."""
    if len(data) % _UF2_BLOCK.size:
        raise ValueError("is cut short")
    chips, pieces, counts = Counter[str](), {}, set()
    for start, _, _, size, number, count, family, payload, end in _UF2_BLOCK.iter_unpack(data):
        if (start, end) != (_UF2_START, _UF2_END):
            raise ValueError("is damaged")
        if family in _UF2_FAMILIES:
            chips[_UF2_FAMILIES[family]] += 1
            pieces[number] = payload[:size]
            counts.add(count)
    if len(chips) != 1:
        raise ValueError("is not for one of the chips RP2040 and RP2350")
    if counts != {len(pieces)}:
        raise ValueError("is cut short")
    return next(iter(chips)), b"".join(pieces.values())


def _inspect_esp(data: bytes) -> tuple[str, int, int]:
    """The chip, the image's address and the filesystem's."""
    from esptool import FatalError
    from esptool.bin_image import LoadFirmwareImage

    chip, address = _ESP_CHIPS.get(int.from_bytes(data[12:14], "little"), ("", 0))
    if not chip:
        raise ValueError("is not for one of the chips ESP32, ESP32-S3 and ESP32-C3")
    table = data[_PARTITIONS_AT - address :][:_PARTITIONS_BYTES].ljust(_PARTITIONS_BYTES, b"\xff")
    partitions = [row[1:] for row in _PARTITION.iter_unpack(table) if row[0] == b"\xaaP"]
    programs = [start for kind, _, start, *_ in partitions if kind == _APPLICATION]
    if not programs:
        raise ValueError("has no partition table: it is cut short, or an .app-bin file")
    for start in address, programs[0]:
        try:
            program = LoadFirmwareImage(chip, data[start - address :])
        except (FatalError, RuntimeError, struct.error, TypeError) as error:
            raise ValueError("is cut short or damaged") from error
        if program.append_digest and program.stored_digest != program.calc_digest:
            raise ValueError("is damaged: it fails its own checksum")
    # With no partition of that name, MicroPython takes what lies beyond the last.
    named = [start for _, _, start, _, name, _ in partitions if name.rstrip(b"\0") == b"vfs"]
    ends = [start + size for _, _, start, size, *_ in partitions]
    return chip, address, named[0] if named else max(ends)
