"""From `--port` or `--sim` to a Link."""

import argparse
import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from mcuchess.board.discovery import find_board, open_link
from mcuchess.formats.textfile import printable
from mcuchess.link import Link, LinkLost
from mcuchess.problems import Problem

if TYPE_CHECKING:
    from mcuchess.sim.simulator import Simulator

DEFAULT_PROFILE = "cornell"
SIMULATOR_HANDSHAKE_SECONDS = 120.0
FAST_FORWARD_SECONDS = 3.0


def add_link_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("board or simulator")
    where = group.add_mutually_exclusive_group()
    where.add_argument("--port", help="the board's serial port (default: find it)")
    where.add_argument("--sim", action="store_true", help="use the simulated board")
    add_simulator_arguments(group, DEFAULT_PROFILE, "with --sim: ")


def add_simulator_arguments(
    group: argparse._ActionsContainer, profile: str, when: str = ""
) -> None:
    others = ", ".join(name for name in ("cornell", "corexy", "none") if name != profile)
    group.add_argument(
        "--profile",
        metavar="NAME",
        help=f"{when}{profile} (the default), {others}, or your own FILE.conf",
    )
    group.add_argument("--chip", help=f"{when}rp2040 (the default), rp2350, esp32, ...")
    group.add_argument(
        "--state", metavar="DIR", type=Path, help=f"{when}keep flash and table between runs"
    )
    group.add_argument("--fast", action="store_true", help=f"{when}run on virtual time")


def add_miswire_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--miswire",
        type=int,
        metavar="SEED",
        help="with --sim: a table whose wiring and sizes differ from the profile's",
    )


@contextlib.contextmanager
def connect(
    args: argparse.Namespace,
    profile: str = DEFAULT_PROFILE,
    tell: Callable[[str], None] = lambda notice: print(notice, file=sys.stderr),
    greet: bool = True,
    timeout: float | None = None,
) -> Iterator[Link]:
    """Open the link that the arguments ask for.

    `profile` is the simulator's default. `tell` gets what the simulator has to say about itself,
    and with `greet` the board's notes and alarms; without it the caller shows `link.greeting`.
    """
    with _simulated(args, profile, tell) if args.sim else _real(args, timeout) as link:
        for line in link.greeting if greet else ():
            tell(printable(line))
        yield link


def _real(args: argparse.Namespace, timeout: float | None) -> Link:
    for option in ("profile", "chip", "state", "fast", "miswire"):
        if (given := getattr(args, option, None)) is not None and given is not False:
            raise Problem(f"--{option} is for the simulator", "Add --sim, or leave it out.")
    return find_board(args.port, timeout)


def simulator_of(args: argparse.Namespace, profile: str, served: bool = False) -> "Simulator":
    """The one that the arguments describe, not yet started; `profile` is its default."""
    from mcuchess.sim.simulator import Simulator
    from mcuchess.sim.state import stored_profile

    chip = getattr(args, "chip", None)
    if chip and not args.profile and stored_profile(args.state):
        raise Problem(f"{args.state} keeps a board with its chip", "Add --profile, or drop --chip.")
    wanted = args.profile or (None if stored_profile(args.state) else profile)
    miswire = getattr(args, "miswire", None)
    return Simulator(
        wanted, state=args.state, fast=args.fast, chip=chip, miswire=miswire, served=served
    )


@contextlib.contextmanager
def _simulated(
    args: argparse.Namespace, profile: str, tell: Callable[[str], None]
) -> Iterator[Link]:
    with simulator_of(args, profile) as simulator:
        if simulator.notice:
            tell(simulator.notice)
        with open_link(simulator.port, SIMULATOR_HANDSHAKE_SECONDS) as link:
            link.simulated = True
            link.greeting = list(dict.fromkeys(simulator.greeting + link.greeting))
            try:
                yield link
            except LinkLost as lost:
                raise LinkLost("the simulator has stopped", simulator.errors().strip()) from lost
            if link.left and args.state:  # A real board would go on alone; this one ends here.
                simulator.fast_forward()
                link.drain(FAST_FORWARD_SECONDS)
