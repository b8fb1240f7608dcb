"""Runs a subcommand's module, and turns what goes wrong into a message and an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Callable
from types import ModuleType

from mcuchess.commands.parser import AnyOrderParser
from mcuchess.environment import secrets_withheld
from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem, describe

INTERRUPTED = 130  # What shells report after Ctrl-C.


def run_command(name: str, module: ModuleType, words: list[str]) -> int:
    summary = (module.__doc__ or "").partition("\n\n")[0]
    parser = AnyOrderParser(prog=f"mcuchess {name}", description=summary)
    module.add_arguments(parser)
    args = parser.parse_args(words)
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
