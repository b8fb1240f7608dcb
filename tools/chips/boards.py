"""Starts any board from the images that the user has downloaded."""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mcuchess.board import images
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.sim.client import SimBoard
from mcuchess.toolchain import build, sources, variants
from tools.chips.esp32 import Esp32
from tools.pico import Pico, parts

Board = Pico | Esp32

# A board's build runs on its relative's image if its own is not there. No S3 can be emulated.
_RELATIVES = {"pico2": "pico2_w", "pico2_w": "pico2"}
_NOT_EMULATED = {"esp32s3": "esp32"}


def image_for(board: str) -> tuple[str, Path]:
    """The board that will be emulated, and its newest image in the folder $MCUCHESS_IMAGES."""
    board = _NOT_EMULATED.get(board, board)
    folder = os.environ.get("MCUCHESS_IMAGES")
    for name in (board, _RELATIVES.get(board, board)) if folder else ():
        pattern = images.BOARDS[name].file.split("-")[0] + "-2*"
        if found := sorted(Path(folder or "").glob(pattern)):
            return name, found[-1]
    if board == "pico":
        return board, parts.micropython_image()
    raise Problem(
        f"no MicroPython image for {board}",
        f"Download one from {images.BOARDS[board].page}, and name its folder in $MCUCHESS_IMAGES.",
    )


def start(
    board: str,
    corexy: Mapping[str, str] | None = None,
    trace: bool = False,
    *,
    plain: bool = False,
    ballast: int = 0,
) -> Board:
    """With that board's build, and if settings are given for it, with `corexy` as its profile.

    `ballast` is so many bytes of heap that are taken before the firmware starts.
    """
    emulated, image = image_for(board)
    folder = build.build(board, plain=plain)
    files = {} if corexy is None else _stored_settings(corexy)
    if ballast:
        taking = f"_ballast = bytearray({ballast})\n".encode()
        files["main.py"] = taking + (folder / "main.py").read_bytes()
    if emulated in parts.BOARDS:
        return Pico(folder, files=files, uf2=image, board=emulated, trace=trace)
    return Esp32(images.read(image), sources.contents(folder) | files, trace)


@contextmanager
def simulated(board: str) -> Iterator[SimBoard]:
    """The source in the simulator, with no machine, and with the network that this board gets."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(shutil.copytree(FIRMWARE, Path(scratch, "firmware")))
        variants.fit(source, board)
        with SimBoard("none", firmware=source) as simulator:
            yield simulator


def _stored_settings(corexy: Mapping[str, str]) -> dict[str, bytes]:
    """As base/storage.py writes them; an emulator takes seconds over each `set`."""
    record = [1, {"common": {"profile": "corexy"}, "profiles": {"corexy": dict(corexy)}}]
    text = json.dumps(record).encode() + b"\n"
    return {"saved/settings.a": b"MCUC %08x\n" % zlib.crc32(text) + text}
