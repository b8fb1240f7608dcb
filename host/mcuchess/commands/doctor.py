"""Check this computer, its ports and the board, and say how to mend what is wrong.

Nothing moves, and no setting changes. The exit status is 1 if a check fails.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Iterable

from serial.tools import list_ports

from mcuchess.board import ports
from mcuchess.board.discovery import probe
from mcuchess.commands import benchmark
from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.link import Link
from mcuchess.problems import Problem
from mcuchess.session import checkup, speech
from mcuchess.session.checkup import Finding

FULL_SCREEN = os.terminal_size((80, 24))


class Report:
    def __init__(self) -> None:
        self.failed = False

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.failed |= finding.verdict == checkup.FAILED
            text = str(Problem(finding.text, finding.remedy)).replace("\n", "\n      ")
            print(f"{finding.verdict:6}{text}")

    def ok(self, text: str) -> None:
        self.add([Finding(checkup.OK, text)])

    def note(self, text: str, remedy: str = "") -> None:
        self.add([Finding(checkup.NOTE, text, remedy)])

    def fail(self, problem: Problem) -> None:
        self.add([Finding(checkup.FAILED, problem.fault, problem.remedy)])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_link_arguments(parser)
    parser.add_argument(
        "--measure", action="store_true", help="also time the board, for a bug report"
    )


def run(args: argparse.Namespace) -> int:
    report = Report()
    report.add(checkup.of_software())
    _check_terminal(report)
    report.add(checkup.of_games_folder())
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
    report.add(checkup.of_board(link))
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
