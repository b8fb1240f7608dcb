"""From `--port` or `--sim` to a Link: discovery and the handshake."""

import argparse
import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import serial

from mcuchess import ports
from mcuchess.link import PROTOCOL, REPL_PROMPT, LineReader, Link, close_port, fields, is_closing
from mcuchess.problems import Problem

DEFAULT_PROFILE = "cornell"
ASK_AGAIN_SECONDS = 1.0
NUDGE_AFTER_ASKS = 4
PATIENCE_SECONDS = 10.0  # An ESP32 that resets as its port opens needs about three.
SIMULATOR_PATIENCE_SECONDS = 120.0
# Ctrl-B leaves the raw REPL, which is mute; `stop` ends a search that another program left.
NUDGE = b"\x02\nstop\n"


def add_link_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("board or simulator")
    where = group.add_mutually_exclusive_group()
    where.add_argument("--port", help="the board's serial port (default: find it)")
    where.add_argument("--sim", action="store_true", help="use the simulated board")
    group.add_argument(
        "--profile", metavar="NAME", help="with --sim: cornell (the default), corexy or none"
    )
    group.add_argument(
        "--state", metavar="DIR", type=Path, help="with --sim: keep flash and table between runs"
    )
    group.add_argument("--fast", action="store_true", help="with --sim: run on virtual time")


@contextlib.contextmanager
def connect(
    args: argparse.Namespace,
    profile: str = DEFAULT_PROFILE,
    tell: Callable[[str], None] = lambda notice: print(notice, file=sys.stderr),
) -> Iterator[Link]:
    """Open the link that the arguments ask for.

    `profile` is the simulator's default, and `tell` gets what it has to say about itself.
    """
    if not args.sim:
        for option in ("profile", "state", "fast"):
            if getattr(args, option):
                raise Problem(f"--{option} is for the simulator", "Add --sim, or leave it out.")
        with find_board(args.port) as link:
            yield link
        return

    from mcuchess.sim.simulator import Simulator
    from mcuchess.sim.state import stored_profile

    profile = args.profile or stored_profile(args.state) or profile
    with Simulator(profile, state=args.state, fast=args.fast) as simulator:
        if simulator.notice:
            tell(simulator.notice)
        with open_link(simulator.port, SIMULATOR_PATIENCE_SECONDS) as link:
            link.simulated = True
            yield link


def find_board(port: str | None) -> Link:
    """Open `port`, or else the one candidate that answers the handshake."""
    if port:
        return open_link(port)
    outcomes = probe(list(ports.candidates()))
    links = [outcome for outcome in outcomes.values() if isinstance(outcome, Link)]
    if len(links) == 1:
        return links[0]
    for link in links:
        link.close()
    if links:
        raise ports.several_boards([link.name for link in links])
    if not outcomes:
        raise ports.no_board()
    raise Problem("\n".join(str(outcome) for outcome in outcomes.values()))


def probe(names: list[str]) -> dict[str, Link | Problem]:
    """Try every port at once, so that mute ones cost the wait only once."""

    def attempt(name: str) -> Link | Problem:
        try:
            return open_link(name)
        except Problem as problem:
            return problem

    with ThreadPoolExecutor() as pool:
        return dict(zip(names, pool.map(attempt, names), strict=True))


def open_link(name: str, patience: float | None = None) -> Link:
    port = ports.open_port(name)
    try:
        return Link(port, _handshake(port, name, patience or PATIENCE_SECONDS))
    except BaseException as error:
        close_port(port)
        if isinstance(error, OSError):
            raise Problem(f"{name} went away", "Check the cable, and try again.") from error
        raise


def _handshake(port: serial.Serial, name: str, patience: float) -> str:
    """Return the board's version fields, with its echo off and no reply outstanding."""
    reader = LineReader(port)
    banner = _await_version(port, reader, name, patience)
    protocol = fields(banner).get("protocol", "?")
    if protocol != str(PROTOCOL):
        newer = protocol.isdecimal() and int(protocol) > PROTOCOL
        raise Problem(
            f"the board on {name} speaks protocol {protocol}, and this program {PROTOCOL}",
            "Upgrade mcuchess on this computer." if newer else "Run `mcuchess flash`.",
        )
    # Any number of `version` replies may be on their way. This reply is like none of them.
    port.write(b"set echo off\nget echo\n")
    deadline = time.monotonic() + patience
    answered = False
    while time.monotonic() < deadline:
        for line in reader.read():
            if answered and is_closing(line):
                return banner
            answered = answered or line == "echo off"
            if line.startswith("ready "):
                port.write(b"\nset echo off\nget echo\n")
    raise _mute(name, [])


def _await_version(port: serial.Serial, reader: LineReader, name: str, patience: float) -> str:
    """Keep asking: a board that is still booting drops what it is sent."""
    started = time.monotonic()
    asks = 0
    heard: list[str] = []
    while (waited := time.monotonic() - started) < patience:
        if waited >= asks * ASK_AGAIN_SECONDS:
            asks += 1
            port.write((NUDGE if asks == NUDGE_AFTER_ASKS else b"\r\n") + b"version\r\n")
        for line in reader.read():
            if line.startswith("version mcuchess "):
                return line.removeprefix("version ")
            heard.append(line)
        if REPL_PROMPT in heard:
            raise Problem(
                f"the board on {name} is at the MicroPython REPL: the firmware is not running",
                "Reset the board. If it comes back to the REPL, run `mcuchess flash`.",
            )
    raise _mute(name, heard)


def _mute(name: str, heard: list[str]) -> Problem:
    if any("waiting for download" in line for line in heard):
        return Problem(
            f"the board on {name} is in its boot loader",
            "Reset it without holding BOOT, or run `mcuchess flash`.",
        )
    return Problem(
        f"no MCU Chess firmware answers on {name}",
        "If pieces are moving, let them arrive and try again. Otherwise reset the board, or "
        "run `mcuchess flash` if it is new.",
    )
