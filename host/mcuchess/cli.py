"""The `mcuchess` command.

Only the chosen subcommand is imported, so none of them pays for Textual or PyTorch unless it
needs them.
"""

import argparse
import importlib
import sys
from collections.abc import Sequence

from mcuchess.commands import running

COMMANDS = {
    "play": "play against the board or the simulator",
    "lichess": "play on Lichess, or follow a live game on the table",
    "review": "find a game's mistakes, and write them into its PGN",
    "puzzles": "solve puzzles: ours, or those of a CSV, EPD or PGN file",
    "games": "list your saved games",
    "replay": "play a PGN game on the board, or set up an EPD or FEN puzzle",
    "uci": "be a UCI engine for other chess software",
    "tell": "answer the board during a game in other chess software",
    "console": "speak the bare serial protocol",
    "settings": "list the board's settings, save them as TOML, or load them",
    "check": "list the faults of a machine's profile, and its real speed",
    "doctor": "check this computer, the ports and the board",
    "calibrate": "power a new machine up and calibrate it, step by step",
    "build": "write the files for a board",
    "flash": "put the firmware on a board",
    "train": "train a network (needs the `train` extra)",
    "network": "inspect a network file, or put it on the board",
}
INTERRUPTED = running.INTERRUPTED


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    return running.reporting(lambda: _dispatch(words))


def uci() -> int:
    """`mcuchess-uci`, for chess programs that start an engine without arguments."""
    return main(["uci", *sys.argv[1:]])


def _dispatch(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        overview = _overview()
        overview.parse_args(words)
        overview.print_help()
        return 0
    module = importlib.import_module(f"mcuchess.commands.{words[0]}")
    return running.run_command(words[0], module, words[1:])


def _overview() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="mcuchess",
        description="A chess robot on a microcontroller.",
        epilog="No board yet? Try: mcuchess play --sim",
    )
    parser.add_argument("--version", action="version", version=f"mcuchess {version('mcuchess')}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
