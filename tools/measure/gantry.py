"""Replay the emulated Pico's GPIO edges into the simulated table: a move, and 25,000 steps/s."""

import sys
from bisect import bisect
from collections.abc import Mapping
from itertools import pairwise
from math import inf
from statistics import linear_regression
from typing import Any, NamedTuple

from mcuchess.link import fields, is_closing
from mcuchess.sim.client import Report
from mcuchess.sim.trace import TracedTable
from tools.pico import BoardError, Pico
from tools.pico.emulated import Edge

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
MOST_ERROR_MM = 0.5
TARGET_RATE = 25_000
RATE_WINDOW_STEPS = 10_000
LEAST_PULSE_US = 1.9  # high and low, for a DRV8825
LEAST_SETUP_US = 0.65  # of its DIR
FASTEST_CLOCK = 200 / 125  # `cpu_mhz` may shorten a pulse by this factor
MOST_HALT_MS = 50
STEP_PINS = (2, 4)
SWITCH_PINS = (8, 9)
SWITCH_POLL_SECONDS = 0.01

# Along a rank both belts of a CoreXY run at the carriage's speed. Sensors cannot be replayed.
STEPS_PER_MM = 80
FAST = {"steps_per_mm_a": STEPS_PER_MM, "steps_per_mm_b": STEPS_PER_MM, "speed": 320}
SPRINT_MM = 300


class WiredPico:
    """The built firmware on an emulated Pico, wired to a table."""

    def __init__(self, pico: Pico, table: TracedTable) -> None:
        self.pico = pico
        self.table = table
        self.edges: list[Edge] = []

    def commission(self, profile: str, settings: Mapping[str, Any]) -> None:
        self.pico.expect("^ready")
        self.ok("set echo off")
        self.ok(f"set profile {profile}")
        for key, value in settings.items():
            self.ok(f"stage {key} {value}")
        self.ok("stage apply")
        self.table.value("sim mark")
        self.ok("home", switches=profile == "corexy")
        self.ok("placed")
        self.ok("new manual")

    def ok(self, line: str, switches: bool = False) -> None:
        """Run a command. With `switches`, the table closes the endstops as the carriage moves."""
        lines: list[str] = []
        self.pico.send(line + "\n")
        deadline = self.pico.seconds + 60
        while not any(map(is_closing, lines)) and self.pico.seconds < deadline:
            lines += self.pico.run(SWITCH_POLL_SECONDS) if switches else self.pico.expect("")
            self.replay()
            for pin in SWITCH_PINS if switches else ():
                self.pico.drive(pin, self.table.level(pin))
        if "ok" not in lines:
            raise BoardError("\n".join([f"{line!r} failed", *lines]))

    def replay(self) -> None:
        edges = self.pico.edges()
        self.edges += edges
        self.table.feed(edges, until_ns=round(self.pico.seconds * 1e9))


class Move(NamedTuple):
    board: str
    report: Report

    def met(self) -> bool:
        clean = (self.report.collisions, self.report.lost_steps, self.report.coils) == (0, 0, "off")
        return clean and self.board == AFTER_E4 and self.report.worst_mm <= MOST_ERROR_MM


class Pulses(NamedTuple):
    """One motor's, in one jog. Rate, jitter and gap are those of its middle RATE_WINDOW_STEPS."""

    steps: int
    rate: float
    jitter_us: float  # the furthest that a step lies from an even train
    gap_us: float  # the longest between two steps
    high_us: float  # the shortest, as are the next two
    low_us: float
    setup_us: float

    def met(self) -> bool:
        wide = min(self.high_us, self.low_us) >= LEAST_PULSE_US * FASTEST_CLOCK
        return wide and self.setup_us >= LEAST_SETUP_US and self.rate >= TARGET_RATE


class Sprint(NamedTuple):
    jogs: list[list[Pulses]]  # out, then back with a terminal watching
    lost_steps: int
    error_mm: float
    halt_ms: float  # from sending `halt` at full speed to the last step

    def met(self) -> bool:
        even = all(pulses.met() for jog in self.jogs for pulses in jog)
        # Only the jog back has to take up the backlash in both belts.
        back = SPRINT_MM * STEPS_PER_MM + round(0.3 * STEPS_PER_MM)
        counted = all(pulses.steps == back for pulses in self.jogs[1])
        on_target = not self.lost_steps and self.error_mm < 1 / STEPS_PER_MM
        return even and counted and on_target and self.halt_ms <= MOST_HALT_MS


def move(profile: str) -> Move:
    """e2e4, with a terminal watching. The table's sensors are too quick for a replay."""
    with Pico(trace=True) as pico, TracedTable(profile) as table:
        wired = WiredPico(pico, table)
        wired.commission(profile, {"sensors": "none"})
        wired.ok("watch on")
        wired.ok("e2e4")
        return Move(table.value("sim board"), table.report())


def sprint() -> Sprint:
    """Along a rank and back, and out again into a `halt`."""
    with Pico(trace=True) as pico, TracedTable("corexy", {"steps_per_mm": STEPS_PER_MM}) as table:
        wired = WiredPico(pico, table)
        wired.commission("corexy", FAST | {"sensors": "none"})
        # Homing ends on a whole or a half step. From a half, the jogs' ends could round either way.
        wired.ok(f"jog {5 + 0.25 / STEPS_PER_MM:.4f} 0")
        start, jogs, errors = _carriage(table), [], []
        for distance, expected in ((SPRINT_MM, SPRINT_MM), (-SPRINT_MM, 0)):
            wired.edges.clear()
            wired.ok(f"jog {distance} 0")
            jogs.append([pulses(wired.edges, pin) for pin in STEP_PINS])
            errors.append(abs(_carriage(table) - start - expected))
            wired.ok("watch on")
        lost_steps = table.report().lost_steps

        pico.send(f"jog {SPRINT_MM} 0\n")
        pico.run(5, until_edges=STEP_PINS[:1], count=SPRINT_MM * STEPS_PER_MM)
        sent_ns = pico.seconds * 1e9
        pico.send("halt\n")
        pico.run(0.2)
        last_ns = max(edge.ns for edge in pico.edges() if edge.pin in STEP_PINS)
        return Sprint(jogs, lost_steps, max(errors), (last_ns - sent_ns) / 1e6)


def _carriage(table: TracedTable) -> complex:
    seen = fields(table.value("sim carriage"))
    return complex(float(seen["x"]), float(seen["y"]))


def pulses(edges: list[Edge], pin: int) -> Pulses:
    """DIR is on the pin after STEP."""
    changes = [edge.ns / 1000 for edge in edges if edge.pin == pin]
    widths = [later - earlier for earlier, later in pairwise(changes)]
    rises = changes[::2]
    turns = [edge.ns / 1000 for edge in edges if edge.pin == pin + 1]
    setup = min((rises[bisect(rises, turn)] - turn for turn in turns), default=inf)

    middle = rises[(len(rises) - RATE_WINDOW_STEPS) // 2 :][: RATE_WINDOW_STEPS + 1]
    period, first = linear_regression(range(len(middle)), middle)
    jitter = max(abs(us - first - index * period) for index, us in enumerate(middle))
    gap = max(later - earlier for earlier, later in pairwise(middle))
    rate = RATE_WINDOW_STEPS * 1e6 / (middle[-1] - middle[0])
    return Pulses(len(rises), rate, jitter, gap, min(widths[::2]), min(widths[1::2]), setup)


def main() -> int:
    met = True
    for profile in ("cornell", "corexy"):
        moved = move(profile)
        met &= moved.met()
        print(f"{profile} e2e4: {moved.board} {moved.report}", flush=True)
    fast = sprint()
    for name, jog in zip(("out", "back, watched"), fast.jogs):
        for motor, train in zip("AB", jog):
            figures = " ".join(f"{key} {value:.1f}" for key, value in train._asdict().items())
            print(f"{name}, motor {motor}: {figures}")
    print(f"{fast.lost_steps} lost, {fast.error_mm:.3f} mm off; halt in {fast.halt_ms:.1f} ms")
    return 0 if met and fast.met() else 1


if __name__ == "__main__":
    sys.exit(main())
