"""What each board is put through: the engine's counts, a game in every mode, and its pins."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mcuchess.link import fields, value_of
from mcuchess.sim.client import Report, SimBoard
from mcuchess.sim.trace import TracedTable
from tools.chips.boards import Board
from tools.measure.memory import UNWIRED
from tools.pico import BoardError

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
COUNTING = [
    "set eval tables",
    "bench",
    "unset eval",
    "bench",
    f"setup {KIWIPETE}",
    "perft 3",
    "new",
]
# Nothing is wired to an emulator's inputs, and QEMU's read low, which is "pressed".
NO_INPUTS = UNWIRED | {"estop_pin": "none", "button_pin": "none"}
# The first moves of a short game. This order spares the gantry from clearing the table.
OPENINGS = {
    "chess": ["f3", "e5", "g4"],
    "octavius": ["f3", "e5", "g4"],
    "connect4": ["4", "4", "3", "3"],
    "torres": ["setup 8/8/8/8/8/3K4/7R/5k2 b - -"],
}
# A pawn's move, a knight's between two pawns, and a capture.
MOVES = ["e2e4", "g8f6", "a2a3", "f6e4"]
AFTER_MOVES = "rnbqkb1r/pppppppp/8/8/4n3/P7/1PPP1PPP/RNBQKBNR"
_TICK_HZ, _PACED_STEPS = 5000, 3000  # of the 3,200 in two squares
EVEN_PACE = NO_INPUTS | {"steps_per_mm_a": "40", "steps_per_mm_b": "40"}
EVEN_PACE |= {"tick_hz": str(_TICK_HZ), "speed": "62.5", "jump_speed": "62.5"}
_PACE_PINS = "motor_a_pins", "magnet_pin"
_TIMEOUT_SECONDS = 600


def ok(board: Board, line: str) -> list[str]:
    *lines, closing = board.command(line, _TIMEOUT_SECONDS)
    if closing != "ok" or any(one.startswith(("ready ", "alarm ")) for one in lines):
        raise BoardError("\n".join([f"{line!r} failed", *lines, closing]))
    return lines


def boot(board: Board) -> dict[str, str]:
    """The fields of its banner."""
    banner = board.expect("^ready|^>>>|Error|panic", _TIMEOUT_SECONDS)
    if not banner[-1].startswith("ready"):
        raise BoardError("\n".join(banner))
    ok(board, "set echo off")
    return fields(banner[-1].removeprefix("ready "))


def counts(board: Board | SimBoard) -> list[int]:
    """`bench` with the tables and with the network, and a perft."""
    say = board.ok if isinstance(board, SimBoard) else lambda line: ok(board, line)
    said = "\n".join(line for command in COUNTING for line in say(command))
    return [int(count) for count in re.findall(r"(?m)^(?:bench nodes|perft) (\d+)", said)]


def numbers(board: Board, command: str) -> dict[str, int]:
    """The fields of `memory`, `bench` or `timing`."""
    said = fields(value_of(command, ok(board, command)) or "")
    return {name: int(value) for name, value in said.items()}


class Game(NamedTuple):
    mode: str
    plies: int
    result: str


def games(board: Board, whole: bool) -> Iterator[Game]:
    """In `whole` games the board plays every move."""
    for line in "use nodes 300", "use seed 1":
        ok(board, line)
    for mode, opening in OPENINGS.items():
        said = board.command(f"mode {mode}", _TIMEOUT_SECONDS)
        if said[-1] != "ok":
            yield Game(mode, 0, said[-1])
            continue
        if value_of("ask", said):
            ok(board, "placed")
        for line in "sides manual", *([] if whole else opening):
            said += _with_help(board, line)
        while not (result := value_of("result", said)):
            said += _with_help(board, "go")
        yield Game(mode, sum(line.startswith("move ") for line in said), result)


def _with_help(board: Board, line: str) -> list[str]:
    said = ok(board, line)
    return said + (_with_help(board, "placed") if value_of("ask", said) else [])


class Travel(NamedTuple):
    board: str
    report: Report

    def met(self) -> bool:
        clean = (self.report.collisions, self.report.lost_steps, self.report.coils) == (0, 0, "off")
        return clean and self.board == AFTER_MOVES


def travel(board: Board, chip: str) -> Travel:
    """`corexy` at its own speed, with a terminal watching; the table sees only the pins."""
    mark = [float(NO_INPUTS[key]) for key in ("home_x", "home_y")]
    with TracedTable("corexy", {"switches": False, "home": mark}, chip=chip) as table:
        table.feed(board.edges())
        table.value("sim mark")
        for line in "home", "placed", "new manual", "watch on", *MOVES:
            ok(board, line)
            if edges := board.edges():
                table.feed(edges, until_ns=edges[-1].ns + 1000)
        return Travel(table.value("sim board"), table.report())


def tick_gap_us(board: Board) -> float:
    """The longest that the motors wait in a watched move, which bounds the timer's longest gap.

    The piece goes at one speed, a step on every second tick, so this is never under two ticks.
    """
    for line in "home", "placed", "new manual", "watch on":
        ok(board, line)
    step, magnet = (int(ok(board, f"get {key}")[-1].split()[1]) for key in _PACE_PINS)
    board.edges()
    ok(board, "e2e4\nstatus")  # a line that is typed ahead is read under way
    board.expect("^ok")
    rises = [edge for edge in board.edges() if edge.level]
    gripped = next(edge.ns for edge in rises if edge.pin == magnet)
    times = [edge.ns for edge in rises if edge.pin == step and edge.ns > gripped][:_PACED_STEPS]
    return max(later - earlier for earlier, later in pairwise(times)) / 1000
