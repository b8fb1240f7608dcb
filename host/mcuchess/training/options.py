"""Command-line flags that all trainers share. Needs no PyTorch, so `--help` works without it."""

import argparse
from collections.abc import Callable
from pathlib import Path

from mcuchess.formats.output import add_force_argument


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """An argparse type for a whole number in a range."""

    def parse(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"must be a whole number from {low} to {high}")
        return int(text)

    return parse


def add_run_options(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path(f"{kind}-training"),
        help="where the log, checkpoint, plots and network go (default: %(default)s)",
    )
    parser.add_argument("--resume", action="store_true", help="continue from the checkpoint")
    add_force_argument(parser)
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**32 - 1),
        default=1,
        help="the same seed gives the same network (default: %(default)s)",
    )
    parser.add_argument(
        "--threads", type=whole_number(1, 256), default=1, help="CPU threads (default: %(default)s)"
    )
