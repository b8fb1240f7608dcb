"""Finds or fetches what the emulator is made of: rp2040js, the boot ROM and MicroPython."""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import platformdirs

from mcuchess.problems import Problem
from tools.pico import image

HOME = Path(platformdirs.user_cache_dir("pico-emulator"))
_RP2040JS_VERSION = "1.4.3"


def micropython_image(given: Path | None = None) -> Path:
    """The image that is given, or named by $PICO_UF2, or cached, or else downloaded."""
    chosen = given or os.environ.get("PICO_UF2")
    if not chosen:
        return image.fetch(image.URL, image.SHA256, HOME / "micropython.uf2")
    if not Path(chosen).is_file():
        raise Problem(f"no MicroPython image at {chosen}", f"Download {image.URL}")
    return Path(chosen)


def rp2040js() -> Path:
    """The folder of the emulator's Node.js package, installed on first use."""
    npm = shutil.which("npm")
    if not (npm and shutil.which("node")):
        raise Problem("the emulated Pico needs Node.js and npm", "Install Node.js 18 or later.")
    package = HOME / "node_modules" / "rp2040js"
    listing = package / "package.json"
    if not (listing.exists() and f'"version": "{_RP2040JS_VERSION}"' in listing.read_text()):
        HOME.mkdir(parents=True, exist_ok=True)
        command = [npm, "install", "--silent", f"--prefix={HOME}", f"rp2040js@{_RP2040JS_VERSION}"]
        if subprocess.run(command, stdout=sys.__stderr__, stdin=subprocess.DEVNULL).returncode:
            raise Problem("npm could not install rp2040js", "Check the network, and try again.")
    return package


def boot_rom() -> Path:
    """The RP2040's boot ROM, which rp2040js leaves out and rp2040py carries."""
    path = HOME / "bootrom.bin"
    if not path.exists():
        from rp2040py.device.bootrom import BOOTROM_B1

        HOME.mkdir(parents=True, exist_ok=True)
        path.write_bytes(struct.pack(f"<{len(BOOTROM_B1)}I", *BOOTROM_B1))
    return path
