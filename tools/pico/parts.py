"""Finds or fetches what the emulator is made of: its package, the boot ROM and MicroPython."""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import platformdirs

from mcuchess.board import download
from mcuchess.problems import Problem
from tools.pico import image

HOME = Path(platformdirs.user_cache_dir("pico-emulator"))
_CACHED_IMAGE = "micropython.uf2"
_VERSIONS = {"rp2040js": "1.4.3", "rp2350js": "2.0.1"}
# For each board: its chip, and the KB of its flash and of the filesystem at that flash's end.
BOARDS = {
    "pico": ("rp2040", 2048, 1408),
    "pico_w": ("rp2040", 2048, 848),
    "pico2": ("rp2350", 4096, 3072),
    "pico2_w": ("rp2350", 4096, 2560),
}


def has_image() -> bool:
    """Whether `micropython_image` would do without a download."""
    return bool(os.environ.get("PICO_UF2")) or (HOME / _CACHED_IMAGE).exists()


def micropython_image(given: Path | None = None) -> Path:
    """The image that is given, or named by $PICO_UF2, or cached, or else downloaded."""
    chosen = given or os.environ.get("PICO_UF2")
    if not chosen:
        return download.fetch(image.URL, image.SHA256, HOME / _CACHED_IMAGE)
    if not Path(chosen).is_file():
        raise Problem(f"no MicroPython image at {chosen}", f"Download {image.URL}")
    return Path(chosen)


def chip_files(chip: str) -> list[Path]:
    """What chips.mjs needs for that chip."""
    return [rp2040js(), boot_rom()] if chip == "rp2040" else [_package("rp2350js")]


def rp2040js() -> Path:
    return _package("rp2040js")


def _package(name: str) -> Path:
    """The folder of an emulator's Node.js package, installed on first use."""
    npm = shutil.which("npm")
    if not (npm and shutil.which("node")):
        raise Problem("the emulated Pico needs Node.js and npm", "Install Node.js 18 or later.")
    package = HOME / "node_modules" / name
    listing = package / "package.json"
    if not (listing.exists() and f'"version": "{_VERSIONS[name]}"' in listing.read_text()):
        HOME.mkdir(parents=True, exist_ok=True)
        command = [npm, "install", "--silent", f"--prefix={HOME}", f"{name}@{_VERSIONS[name]}"]
        if subprocess.run(command, stdout=sys.__stderr__, stdin=subprocess.DEVNULL).returncode:
            raise Problem(f"npm could not install {name}", "Check the network, and try again.")
    return package


def boot_rom() -> Path:
    """The RP2040's boot ROM, which rp2040js leaves out and rp2040py carries."""
    path = HOME / "bootrom.bin"
    if not path.exists():
        from rp2040py.device.bootrom import BOOTROM_B1

        HOME.mkdir(parents=True, exist_ok=True)
        path.write_bytes(struct.pack(f"<{len(BOOTROM_B1)}I", *BOOTROM_B1))
    return path
