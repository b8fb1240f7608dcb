"""The board as a UCI engine, for other chess software. The gantry follows the GUI's game.

With --sim no pieces move unless --profile is given.
"""

import argparse
import contextlib
import functools
import signal
import sys

from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.problems import describe
from mcuchess.uci import control_socket
from mcuchess.uci.engine import Engine

TIMEOUT_SECONDS = 30.0  # The last game's pieces may be on their way. Cute Chess waits for 35.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_link_arguments(parser)


def run(args: argparse.Namespace) -> int:
    open_board = functools.partial(connect, args, "none", greet=False, timeout=TIMEOUT_SECONDS)
    with contextlib.ExitStack() as stack:
        engine = stack.enter_context(Engine(open_board, _say))
        on_terminate = signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # As `quit`.
        stack.callback(signal.signal, signal.SIGTERM, on_terminate)
        if engine.worker.table.has_table:
            try:
                stack.enter_context(control_socket.serve(engine.answer_tell))
            except OSError as error:
                _say(f"info string `mcuchess tell` will not work: {describe(error)}")
        for line in sys.stdin:
            if not engine.execute(line):
                break
        else:
            engine.worker.finish_search()
    return 0


def _say(line: str) -> None:
    with contextlib.suppress(OSError):  # The GUI has gone, and the input is about to end.
        sys.stdout.write(line + "\n")  # One write, as several threads speak.
