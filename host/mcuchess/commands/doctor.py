"""Check this computer, its ports and the board, and say how to mend what is wrong.

Nothing moves, and no setting changes. The exit status is 1 if a check fails.
"""

import argparse
import contextlib
import os
import platform
import shutil
import sys
import tempfile
from importlib import metadata

from serial.tools import list_ports

from mcuchess.board import ports
from mcuchess.board.discovery import probe
from mcuchess.calibration.machine import driver_lines, passed_steps
from mcuchess.commands import benchmark
from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.link import Link, Refusal, fields, value_of
from mcuchess.problems import Problem, describe
from mcuchess.session import speech
from mcuchess.session.archive import games_folder
from mcuchess.sim.runtimes import RuntimeUnavailable, find_micropython

TOOLS = ("chess", "pyserial", "textual", "mpremote", "mpy-cross")
FULL_SCREEN = os.terminal_size((80, 24))


class Report:
    def __init__(self) -> None:
        self.failed = False

    def ok(self, text: str) -> None:
        print(f"ok    {text}")

    def note(self, text: str, remedy: str = "") -> None:
        self._print("note", Problem(text, remedy))

    def fail(self, problem: Problem) -> None:
        self.failed = True
        self._print("FAIL", problem)

    def _print(self, verdict: str, problem: Problem) -> None:
        print(f"{verdict}  " + str(problem).replace("\n", "\n      "))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_link_arguments(parser)
    parser.add_argument(
        "--measure", action="store_true", help="also time the board, for a bug report"
    )


def run(args: argparse.Namespace) -> int:
    report = Report()
    _check_software(report)
    _check_terminal(report)
    _check_games_folder(report)
    try:
        if not args.sim:
            _list_ports(report)
        if args.sim or args.port or args.profile or args.chip or args.state or args.fast:
            with connect(args, greet=False) as link:
                _check_board(report, link, args.measure)
        else:
            _check_every_port(report, args.measure)
    except Problem as problem:
        report.fail(problem)
    return int(report.failed)


def _check_software(report: Report) -> None:
    report.ok(f"mcuchess {metadata.version('mcuchess')} on Python {platform.python_version()}")
    try:
        report.ok(", ".join(f"{tool} {metadata.version(tool)}" for tool in TOOLS))
    except metadata.PackageNotFoundError as error:
        report.fail(Problem(f"{error.name} is missing", "Install mcuchess again."))
    try:
        if micropython := find_micropython(install=False):
            report.ok(f"the simulator runs on {micropython}")
        else:
            report.note(
                "no unix MicroPython with viper is installed",
                "The simulator fetches one, or else runs more slowly under CPython.",
            )
    except RuntimeUnavailable as error:
        report.fail(Problem(str(error)))


def _check_terminal(report: Report) -> None:
    size = shutil.get_terminal_size()
    if size.columns < FULL_SCREEN.columns or size.lines < FULL_SCREEN.lines:
        report.note(
            f"this terminal is {size.columns}x{size.lines}", "Make it 80x24, or play with --plain."
        )
    if "utf" not in (sys.stdout.encoding or "").lower():
        report.note("this terminal is not set to UTF-8", "Set it so, or play with --plain.")
    if program := speech.find_program():
        report.ok(f"speech by {program}")
    else:
        report.note("no speech program, so check and mate are not spoken", "Install espeak-ng.")


def _check_games_folder(report: Report) -> None:
    folder = games_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        remedy = "Make it writable, or name another folder in MCUCHESS_DATA."
        report.fail(Problem(f"games cannot be saved: {describe(error)}", remedy))
    else:
        report.ok(f"games are saved in {folder}")


def _list_ports(report: Report) -> None:
    known = ports.candidates()
    for port in sorted(list_ports.comports()):
        if port.device in known:
            report.ok(f"{port.device}: {known[port.device]}")
        elif port.vid is not None:
            report.note(
                f"{port.device}: {port.description} is no known board, so it is left alone",
                f"If it is yours, add --port {port.device}",
            )


def _check_every_port(report: Report, measure: bool) -> None:
    outcomes = probe(list(ports.candidates()))
    if not outcomes:
        raise ports.no_board()
    boards = [name for name, outcome in outcomes.items() if isinstance(outcome, Link)]
    for outcome in outcomes.values():
        if isinstance(outcome, Link):
            with outcome:
                _check_board(report, outcome, measure)
        elif boards:
            report.note(outcome.fault, outcome.remedy)
        else:
            report.fail(outcome)
    if len(boards) > 1:
        report.fail(ports.several_boards(boards))


def _check_board(report: Report, link: Link, measure: bool) -> None:
    told = fields(link.banner)
    report.ok(f"{link.name}: {link.banner}")
    if told["mcuchess"] != metadata.version("mcuchess"):
        report.note("the firmware is of another version", "`mcuchess flash` brings it level.")
    if told.get("profile") == "none":
        report.note("its profile is none: it plays, but moves nothing", "See `mcuchess calibrate`.")
    with contextlib.suppress(Refusal):  # under profile none
        for line in link.command("calibrate wiring"):
            if line.startswith("wiring "):
                report.note(line.removeprefix("wiring "), "See docs/build/machine.md.")
    _check_calibration(report, link)
    for line in driver_lines(link):
        if "not answering" in line:
            report.fail(Problem(line, "Check the motor supply, the UART wire and the address."))
        else:
            report.ok(line)
    lines = link.command("state")
    for line in link.greeting:
        if line.startswith("note ") and line.replace("note", "chore", 1) not in lines:
            report.note(line.removeprefix("note "))
    if alarm := value_of("alarm", lines):
        report.fail(
            Problem(f"alarm: {alarm}", "Put it right, then type `resume` in `mcuchess play`.")
        )
    if ask := value_of("ask", lines):
        report.note(f"the board asks: {ask.partition(' ')[2]}", "Answer in `mcuchess play`.")
    if measure:
        _measure_board(report, link)


def _measure_board(report: Report, link: Link) -> None:
    figures = benchmark.measure(link)
    print(f"\n{benchmark.table(figures)}\n")
    if link.simulated:
        report.note("these are the simulator's figures, which say nothing of a real board")
        return
    for figure in figures:
        if not figure.within:
            fault = f"{figure.name}: {figure.measured}, where {figure.assumed} is assumed"
            report.fail(Problem(fault, "Please report it, with all the lines above."))


def _check_calibration(report: Report, link: Link) -> None:
    passed = passed_steps(link)
    if left := [step for step in passed if not passed[step]]:
        how = "has never been calibrated" if len(left) == len(passed) else "is partly calibrated"
        report.note(
            f"this machine {how}; not tried yet: {', '.join(left)}",
            f"Run `mcuchess calibrate {' '.join(left)}`.",
        )
    elif passed:
        report.ok("every step of the calibration has passed")
