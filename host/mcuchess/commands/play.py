"""Play against the board or the simulator: full screen, or in lines with --plain or a pipe."""

import argparse
import contextlib

from mcuchess.commands.launch import add_play_arguments, make_session, seconds, show
from mcuchess.problems import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_play_arguments(parser)
    engine = parser.add_argument_group("another engine")
    engine.add_argument(
        "--engine", metavar="PROGRAM", help="let this UCI engine play through the robot"
    )
    engine.add_argument(
        "--engine-time",
        metavar="SECONDS",
        type=seconds,
        default=1.0,
        help="its time for a move when there is no clock (default: 1)",
    )
    engine.add_argument(
        "--engine-option",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set one of its options; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    with contextlib.ExitStack() as stack:
        opponent = None
        if args.engine is not None:
            from mcuchess.session.opponent import Opponent

            opponent = Opponent(args.engine, args.engine_option, args.engine_time)
            stack.callback(opponent.close)
        elif args.engine_option:
            raise Problem("--engine-option needs --engine")
        show(args, make_session(args, opponent))
    return 0
