"""`mcuchess train connect4-book`: the opening table. The firmware's reader has the format."""

import argparse
import json
import struct
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mcuchess.formats.output import add_force_argument, check_output
from mcuchess.formats.textfile import write_bytes
from mcuchess.problems import Problem
from mcuchess.progress import track
from mcuchess.training.connect4.bitboards import CENTRE_FIRST
from mcuchess.training.options import whole_number

MAGIC = b"MCU4"
VERSION = 1
CHECKPOINT_VERSION = 1
NODES = 20_000
# The empty grid, and for the second player each losing way to leave a race up the centre.
STARTS = ("", "4444441", "44441", "44442", "44443", "441", "442", "443")

_BLOCK_DATA_BYTES = 252
_CHECKPOINT_SECONDS = 10

Choices = dict[str, int | None]


def _entry(moves: str, column: int) -> int:
    """Of the position or its mirror image, whichever is smaller."""
    entries = []
    for order, played in ((CENTRE_FIRST, column), ([6 - n for n in CENTRE_FIRST], 6 - column)):
        stacks = (
            "".join("12"[ply % 2] for ply, digit in enumerate(moves) if int(digit) == n + 1)
            for n in order
        )
        entries.append(int("1" + "0".join(stacks), 3) * 7 + played)
    return min(entries)


def _leb128(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _leb128(number >> 7)


def encode(columns: Mapping[str, int]) -> bytes:
    """The file for winning columns, from 0, by position as `setup` takes it."""
    blocks: list[bytes] = []
    last = 0
    for entry in sorted(_entry(moves, column) for moves, column in columns.items()):
        step = _leb128(entry - last)
        if blocks and len(blocks[-1] + step) <= _BLOCK_DATA_BYTES:
            blocks[-1] += step
        else:
            blocks.append(_leb128(entry))
        last = entry
    padded = [block.ljust(_BLOCK_DATA_BYTES, b"\0") for block in blocks]
    header = struct.pack("<4sHH", MAGIC, VERSION, len(blocks))
    return header + b"".join(block + struct.pack("<I", zlib.crc32(block)) for block in padded)


def add_parser(trainers: Any) -> None:
    about = "Connect Four's opening table, by solving the game"
    parser = trainers.add_parser("connect4-book", help=about, description=f"Make {about}.")
    parser.add_argument(
        "--output", type=Path, default="connect4.bin", help="(default: %(default)s)"
    )
    parser.add_argument(
        "--nodes",
        type=whole_number(1000, 10**7),
        default=NODES,
        help="leave out what the board's solver proves in so many (default: %(default)s)",
    )
    parser.add_argument("--resume", action="store_true", help="continue from OUTPUT.checkpoint")
    add_force_argument(parser)
    parser.set_defaults(train=train)


def _read_checkpoint(path: Path, nodes: int) -> Choices:
    if not path.exists():
        raise Problem(f"there is no run to resume in {path}")
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] != CHECKPOINT_VERSION:
            raise Problem(f"{path} was made by another version of mcuchess")
        if saved["nodes"] != nodes:
            raise Problem(f"cannot resume: nodes was {saved['nodes']} and is now {nodes}")
        if saved["crc"] != _checksum(saved["choices"]):
            raise ValueError
    except (ValueError, KeyError, TypeError) as error:
        raise Problem(f"{path} is damaged", "Start again with --force.") from error
    return dict(saved["choices"])


def _write_checkpoint(path: Path, nodes: int, choices: Choices) -> None:
    saved = {"version": CHECKPOINT_VERSION, "nodes": nodes, "crc": _checksum(choices)}
    write_bytes(path, json.dumps(saved | {"choices": choices}).encode())


def _checksum(choices: Choices) -> int:
    """The board would announce a changed column as a proven win."""
    return zlib.crc32(json.dumps(choices).encode())


def train(arguments: argparse.Namespace) -> None:
    output, nodes = arguments.output, arguments.nodes
    check_output(output, "an opening table", lambda data: data.startswith(MAGIC), arguments.force)
    checkpoint = output.with_name(output.name + ".checkpoint")
    if checkpoint.exists() and not (arguments.resume or arguments.force):
        raise Problem(
            f"{checkpoint} holds an earlier run",
            "Continue it with --resume, or start again with --force.",
        )
    choices = _read_checkpoint(checkpoint, nodes) if arguments.resume else {}

    from mcuchess.training.connect4 import strategy

    print("Solving Connect Four. This takes a few minutes.", flush=True)
    saved_at = time.monotonic()
    try:
        for _ in track(strategy.extend(choices, STARTS, nodes), "solving", None, "positions"):
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                _write_checkpoint(checkpoint, nodes, choices)
                saved_at = time.monotonic()
    finally:
        _write_checkpoint(checkpoint, nodes, choices)

    columns = {moves: column for moves, column in choices.items() if column is not None}
    write_bytes(output, table := encode(columns))
    checkpoint.unlink()
    second = sum(len(moves) % 2 for moves in columns)
    print(
        f"wrote {len(table):,} bytes to {output}: {len(columns) - second:,} positions for the "
        f"first player and {second:,} for the second, of up to {max(map(len, columns))} discs"
    )
