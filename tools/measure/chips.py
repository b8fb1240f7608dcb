"""Boots each board's build on its own MicroPython, and puts it through the trials.

counts: `bench` and `perft` against the source's. bare: a game to its end in each mode, with the
network in chess. profile: the network outlasts `set profile corexy`. games: as bare, on `corexy`.
margin: the same with 4 KB of the heap taken away. speed: `bench` on `corexy`, against the plain
build's with no machine. timing: what `doctor --measure` asks. pins: the trace of four moves,
replayed into the table. gap: an ESP32's longest wait for a step.
"""

import argparse
import sys
from collections.abc import Callable

from mcuchess import paths
from mcuchess.board import images
from mcuchess.link import fields
from mcuchess.problems import Problem
from tools.chips import boards, trials
from tools.chips.boards import Board
from tools.chips.esp32 import Esp32
from tools.measure.memory import FAST

GAP_MARGIN = 2  # QEMU has no cache misses
HEAP_MARGIN = 4096
NETWORK_BYTES = 49_000
STACK_ROOM_BYTES = 2176
LEAST_SPEEDUP = 3


def counts(board: Board, name: str, args: argparse.Namespace) -> bool:
    with boards.simulated(name) as source:
        expected = trials.counts(source)
    found = trials.counts(board)
    print(f"  bench with tables, with the network, and perft: {found}; the source's: {expected}")
    return found == expected


def speed(board: Board, name: str, args: argparse.Namespace) -> bool:
    with boards.simulated(name) as source:
        nodes = int(fields(source.value("bench"))["nodes"])
    compiled = trials.numbers(board, "bench")
    print(f"  compiled: {compiled}; {_memory(board, 'chess')}")
    if isinstance(board, Esp32):
        board.pause()
    with boards.start(name, plain=True) as other:
        trials.boot(other)
        plain = trials.numbers(other, "bench")
    speedup = compiled["nps"] / plain["nps"]
    print(f"  plain: {plain}; {speedup:.2f} times; the source's nodes: {nodes}")
    return compiled["nodes"] == plain["nodes"] == nodes and speedup >= LEAST_SPEEDUP


def timing(board: Board, name: str, args: argparse.Namespace) -> bool:
    found = trials.numbers(board, "timing")
    print(f"  {found}")
    return 0 < found["gap_us"] <= found["allowed_us"]


def profile(board: Board, name: str, args: argparse.Namespace) -> bool:
    trials.ok(board, "set profile corexy")
    print(f"  {_memory(board, 'chess')}")
    return _has_network(board, whole=False)  # its sensors leave a classic ESP32 the 8-bit one


def games(board: Board, name: str, args: argparse.Namespace) -> bool:
    trials.ok(board, "home")
    trials.ok(board, "placed")
    return bare(board, name, args)


def bare(board: Board, name: str, args: argparse.Namespace) -> bool:
    met = True
    for mode, plies, result in trials.games(board, args.whole):
        print(f"  {mode}: {result} after {plies} plies; {_memory(board, mode)}")
        met &= plies > 0 and (mode != "chess" or _has_network(board))
    return met


def _has_network(board: Board, whole: bool = True) -> bool:
    """A hash table is whole kilobytes, and neither the network nor the second core's stack is."""
    spare = trials.numbers(board, "memory")["spare"]
    return spare > NETWORK_BYTES * whole and spare % 1024 not in (0, STACK_ROOM_BYTES % 1024)


def _memory(board: Board, mode: str) -> str:
    lesser = "8-bit network" if _has_network(board, whole=False) else "tables"
    evaluation = ", with the " + ("network" if _has_network(board) else lesser)
    return str(trials.numbers(board, "memory")) + evaluation * (mode == "chess")


def pins(board: Board, name: str, args: argparse.Namespace) -> bool:
    travel = trials.travel(board, _chip(name))
    print(f"  {travel.board} {travel.report}")
    return travel.met()


def gap(board: Board, name: str, args: argparse.Namespace) -> bool:
    source = (paths.FIRMWARE / "base/chip.py").read_text()
    allowed = int(source.partition("ESP32_TICK_GAP_US = const(")[2].partition(")")[0])
    found = trials.tick_gap_us(board)
    print(f"  longest wait for a step: {found:.0f} us; the speed limit allows for {allowed}")
    return found * GAP_MARGIN <= allowed


TRIALS: dict[str, Callable[[Board, str, argparse.Namespace], bool]] = {
    trial.__name__: trial for trial in (counts, speed, timing, bare, profile, games, pins, gap)
} | {"margin": games}
_COREXY = {"games": trials.NO_INPUTS | FAST, "pins": trials.NO_INPUTS, "gap": trials.EVEN_PACE}
_COREXY |= dict.fromkeys(("speed", "timing"), trials.NO_INPUTS)
_COREXY["margin"] = _COREXY["games"]


def _chip(name: str) -> str:
    return images.BOARDS[boards.image_for(name)[0]].chip


def run(name: str, args: argparse.Namespace) -> bool:
    image, met = boards.image_for(name)[1], True
    for trial in args.trial or TRIALS:
        if trial == "gap" and not _chip(name).startswith("esp32"):
            continue
        print(f"{name}, {trial}, on {image.name}:")
        ballast = HEAP_MARGIN if trial == "margin" else 0
        traced = trial in ("pins", "gap")
        with boards.start(name, _COREXY.get(trial), traced, ballast=ballast) as board:
            trials.boot(board)
            if not TRIALS[trial](board, name, args):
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
