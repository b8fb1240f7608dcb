"""Gives each board its variant of the engine's network: those with more RAM get the wide one.

A build has one network, as data/engine.net, and kernels that are made for its width.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from mcuchess.formats import netfile, nnue
from mcuchess.problems import Problem
from mcuchess.toolchain.sources import BuildError, contents

WIDE_BOARDS = ("pico2", "pico2_w", "esp32s3")
WIDE_ARCHITECTURES = ("armv7emsp", "xtensawin", "x64", "wasm32")  # the last two, for matches
WIDE_UNITS = 64
NETWORK = "data/engine.net"
WIDE_NETWORK = f"data/{netfile.WIDE}.net"

_KERNELS = "kernels/nnue.py"
_UNITS = re.compile(rb"(?m)^HIDDEN_UNITS = const\((\d+)\)")


def for_board(files: Mapping[str, bytes], board: str) -> dict[str, bytes]:
    """The firmware's files as that board gets them.

    An engine.net in an older format than the wide network's is a user's own, from before there
    were two, and plays on every board.
    """
    chosen = {name: data for name, data in files.items() if name != WIDE_NETWORK}
    if NETWORK not in files:
        return chosen
    version = _checked(files, NETWORK, units(files)).version
    wide = board in WIDE_BOARDS and WIDE_NETWORK in files
    if wide and _checked(files, WIDE_NETWORK, WIDE_UNITS).version <= version:
        return with_wide_kernels(chosen) | {NETWORK: files[WIDE_NETWORK]}
    return chosen


def with_wide_kernels(files: Mapping[str, bytes]) -> dict[str, bytes]:
    line = b"HIDDEN_UNITS = const(%d)" % WIDE_UNITS
    return {**files, _KERNELS: _UNITS.sub(line, files[_KERNELS])}


def units(files: Mapping[str, bytes]) -> int:
    """The hidden units that this source's kernels are for."""
    return int(_UNITS.findall(files[_KERNELS])[0])


def _checked(files: Mapping[str, bytes], name: str, hidden: int) -> netfile.NetworkFile:
    """A board would pass over a file that it cannot use, and play with the tables."""
    try:
        file = netfile.parse(files[name])
        if file.kind != "engine":
            raise Problem(f"it is a network for {file.kind}")
        nnue.phases_of(file)
        if file.shape[1] != hidden:
            raise Problem(f"it has {file.shape[1]} hidden units, and must have {hidden}")
    except Problem as error:
        raise BuildError(f"the firmware's {name} cannot be used: {error}") from error
    return file


def fit(folder: Path, board: str) -> None:
    """Rewrite a copy of the firmware's source, so that a PC plays as that board does."""
    files = for_board(contents(folder), board)
    for name in (_KERNELS, NETWORK):
        (folder / name).write_bytes(files[name])
    (folder / WIDE_NETWORK).unlink(missing_ok=True)
