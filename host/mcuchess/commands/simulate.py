"""Offer the simulated board to other programs, such as a chess app, on a serial port.

It prints `port PATH`, and takes the simulator's `sim` lines on standard input until that ends.
"""

import argparse
import contextlib
import os
import sys
from collections.abc import Iterator
from typing import BinaryIO

from mcuchess.commands.connect import add_simulator_arguments, simulator_of
from mcuchess.link import MAX_LINE_BYTES, is_closing
from mcuchess.problems import Problem
from mcuchess.screen.stdin import StdinReader
from mcuchess.sim.simulator import Simulator

DEFAULT_PROFILE = "corexy"  # An app must be told of a hand's moves, so the table has sensors.
NOT_OURS = (
    "error syntax only `sim` lines are taken here, as `sim help` lists; the rest go to the port"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_simulator_arguments(parser, DEFAULT_PROFILE)


def run(args: argparse.Namespace) -> int:
    source = StdinReader()
    source.listen()
    with simulator_of(args, DEFAULT_PROFILE, served=True) as simulator:
        for line in filter(None, [simulator.notice, *simulator.greeting]):
            print(line, file=sys.stderr)
        print("port", simulator.port)
        with open(os.open(simulator.control_port, os.O_RDWR | os.O_NOCTTY), "r+b", 0) as control:
            for typed in source:
                for line in _replies(typed, control, simulator):
                    print(line)
    return 0


def _replies(typed: bytes, control: BinaryIO, simulator: Simulator) -> Iterator[str]:
    words = typed.decode("utf-8-sig", errors="replace").split()
    if not words:
        return
    request = " ".join(words)
    if words[0].lower() != "sim" or not request.isprintable():
        yield NOT_OURS
        return
    control.write(request.encode()[: MAX_LINE_BYTES + 1] + b"\n")
    with contextlib.suppress(OSError):
        for reply in control:
            yield (line := reply.decode(errors="replace").rstrip())
            if is_closing(line):
                return
    raise Problem("the simulator has stopped", simulator.errors().strip())
