"""The `mcuchess` command: it runs a subcommand, and words what goes wrong.

Only the chosen subcommand is imported, so none of them pays for Textual or PyTorch unless it
needs them.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence

from mcuchess.commands.parser import AnyOrderParser
from mcuchess.environment import secrets_withheld
from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem, describe

COMMANDS = {
    "play": "play against the board or the simulator",
    "web": "serve a page for the browser and the phone",
    "lichess": "play on Lichess, or follow a live game on the table",
    "review": "find a game's mistakes, and write them into its PGN",
    "puzzles": "solve puzzles: ours, or those of a CSV, EPD or PGN file",
    "games": "list your saved games",
    "players": "list, add, rename, export or remove players; show their progress",
    "replay": "play a PGN game on the board, or set up an EPD or FEN puzzle",
    "uci": "be a UCI engine for other chess software",
    "tell": "answer the board during a game in other chess software",
    "console": "speak the bare serial protocol",
    "simulate": "offer the simulated board to a chess app or another program, on a port",
    "settings": "list the board's settings, save them as TOML, or load them",
    "check": "list the faults of a machine's profile, and its real speed",
    "doctor": "check this computer, the ports and the board",
    "calibrate": "power a new machine up and calibrate it, step by step",
    "build": "write the files for a board",
    "flash": "put the firmware on a board",
    "train": "train a network (needs the `train` extra)",
    "network": "inspect a network file, or put it on the board",
}
INTERRUPTED = 130  # What shells report after Ctrl-C.


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    return reporting(lambda: _dispatch(words))


def uci() -> int:
    """`mcuchess-uci`, for chess programs that start an engine without arguments."""
    return main(["uci", *sys.argv[1:]])


def reporting(work: Callable[[], int]) -> int:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    try:
        with secrets_withheld():
            return work()
    except BrokenPipeError:
        # The reader has left, as `head` does. Keep the final flush from complaining too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (Problem, OSError) as error:
        lines = f"mcuchess: {describe(error)}".split("\n")  # It may quote a file.
        print(*map(printable, lines), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED


def _dispatch(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        overview = _overview()
        overview.parse_args(words)
        overview.print_help()
        return 0
    module = importlib.import_module(f"mcuchess.commands.{words[0]}")
    summary = (module.__doc__ or "").partition("\n\n")[0]
    parser = AnyOrderParser(prog=f"mcuchess {words[0]}", description=summary)
    module.add_arguments(parser)
    args = parser.parse_args(words[1:])
    _take_port_from_environment(args)
    return int(module.run(args))


def _take_port_from_environment(args: argparse.Namespace) -> None:
    """$MCUCHESS_PORT stands for `--port`, or as `sim` for `--sim`, when neither is given."""
    named = os.environ.get("MCUCHESS_PORT", "").strip()
    if not named or "port" not in args or args.port or getattr(args, "sim", False):
        return
    if named.lower() != "sim":
        args.port = named
    elif "sim" in args:
        args.sim = True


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
