"""Boots each board's build on its own MicroPython, and puts it through the trials.

counts: `bench` and `perft` against the source's. bare: a game to its end in each mode, with the
network in chess. profile: the network outlasts `set profile corexy`. games: as bare, on `corexy`.
pins: the trace of four moves, replayed into the table. gap: an ESP32's longest wait for a step.
"""

import argparse
import sys
from collections.abc import Callable

from mcuchess import paths
from mcuchess.board import images
from mcuchess.problems import Problem
from mcuchess.sim.client import SimBoard
from tools.chips import boards, trials
from tools.chips.boards import Board
from tools.measure.memory import FAST

GAP_MARGIN = 2  # an emulator has no cache misses


def counts(board: Board, chip: str, args: argparse.Namespace) -> bool:
    with SimBoard("none") as source:
        expected = trials.counts(source)
    found = trials.counts(board)
    print(f"  bench with tables, with the network, and perft: {found}; the source's: {expected}")
    return found == expected


def profile(board: Board, chip: str, args: argparse.Namespace) -> bool:
    trials.ok(board, "set profile corexy")
    print(f"  {_memory(board, 'chess')}")
    return _has_network(board)


def games(board: Board, chip: str, args: argparse.Namespace) -> bool:
    trials.ok(board, "home")
    trials.ok(board, "placed")
    return bare(board, chip, args)


def bare(board: Board, chip: str, args: argparse.Namespace) -> bool:
    met = True
    for mode, plies, result in trials.games(board, args.whole):
        print(f"  {mode}: {result} after {plies} plies; {_memory(board, mode)}")
        met &= plies > 0 and (mode != "chess" or _has_network(board))
    return met


def _has_network(board: Board) -> bool:
    """A hash table is whole kilobytes, and the network is not."""
    return trials.memory(board)["spare"] % 1024 > 0


def _memory(board: Board, mode: str) -> str:
    evaluation = ", with the network" if _has_network(board) else ", with the tables"
    return str(trials.memory(board)) + evaluation * (mode == "chess")


def pins(board: Board, chip: str, args: argparse.Namespace) -> bool:
    travel = trials.travel(board, chip)
    print(f"  {travel.board} {travel.report}")
    return travel.met()


def gap(board: Board, chip: str, args: argparse.Namespace) -> bool:
    source = (paths.FIRMWARE / "base/chip.py").read_text()
    allowed = int(source.partition("ESP32_TICK_GAP_US = const(")[2].partition(")")[0])
    found = trials.tick_gap_us(board)
    print(f"  longest wait for a step: {found:.0f} us; the speed limit allows for {allowed}")
    return found * GAP_MARGIN <= allowed


TRIALS: dict[str, Callable[[Board, str, argparse.Namespace], bool]] = {
    trial.__name__: trial for trial in (counts, bare, profile, games, pins, gap)
}
_COREXY = {"games": trials.NO_INPUTS | FAST, "pins": trials.NO_INPUTS, "gap": trials.EVEN_PACE}


def run(name: str, args: argparse.Namespace) -> bool:
    emulated, image = boards.image_for(name)
    chip, met = images.BOARDS[emulated].chip, True
    for trial in args.trial or TRIALS:
        if trial == "gap" and not chip.startswith("esp32"):
            continue
        print(f"{name}, {trial}, on {image.name}:")
        with boards.start(name, _COREXY.get(trial), trial in ("pins", "gap")) as board:
            trials.boot(board)
            if not TRIALS[trial](board, chip, args):
                print("  MISSED")
                met = False
    return met


def main() -> int:
    parser = argparse.ArgumentParser(prog="make measure-chips", description=__doc__)
    parser.add_argument("boards", nargs="*", default=list(images.BOARDS), metavar="BOARD")
    parser.add_argument("--trial", action="append", choices=TRIALS, help="(default: all)")
    parser.add_argument(
        "--whole", action="store_true", help="let the machine play each game from its start"
    )
    args = parser.parse_args()
    if unknown := set(args.boards) - set(images.BOARDS):
        parser.error(f"no board {min(unknown)}; choose from {', '.join(images.BOARDS)}")
    try:
        return 0 if all([run(name, args) for name in args.boards]) else 1  # noqa: C419 (run all)
    except Problem as problem:
        sys.exit(str(problem))


if __name__ == "__main__":
    sys.exit(main())
