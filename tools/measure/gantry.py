"""Replay the emulated Pico's GPIO edges into the simulated table: a move, and 5,000 steps/s."""

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from mcuchess.link import fields, is_closing
from mcuchess.sim.client import Report
from mcuchess.sim.trace import TracedTable
from tools.pico import BoardError, Pico
from tools.pico.board import Edge

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
MOST_ERROR_MM = 0.5
TARGET_RATE = 5000
RATE_WINDOW_STEPS = 2500
STEP_PINS = (2, 4)
SWITCH_PINS = (8, 9)
SWITCH_LOOK_SECONDS = 0.01

# Cartesian, so that a diagonal turns both motors at full speed: 130 mm/s each.
FAST_TABLE = {"kinematics": "cartesian", "switches": False, "steps_per_mm": 40}
FAST_SETTINGS = {
    "kinematics": "cartesian",
    "sensors": "none",
    "switch_x_pin": "none",
    "switch_y_pin": "none",
    "home_x": -20,
    "home_y": -20,
    "steps_per_mm_a": 40,
    "steps_per_mm_b": 40,
    "speed": 184,
    "acceleration": 1200,
    "tick_hz": 12000,
}


class Bench:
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
        self.ok("home", switches=profile == "corexy" and "home_x" not in settings)
        self.ok("placed")
        self.ok("new manual")

    def ok(self, line: str, switches: bool = False) -> None:
        """Run a command. With `switches`, the table closes the endstops as the carriage moves."""
        lines: list[str] = []
        self.pico.send(line + "\n")
        deadline = self.pico.seconds + 60
        while not any(map(is_closing, lines)) and self.pico.seconds < deadline:
            lines += self.pico.run(SWITCH_LOOK_SECONDS) if switches else self.pico.expect("")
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


class Sprint(NamedTuple):
    rates: list[float]  # each motor's best over RATE_WINDOW_STEPS, in steps/s
    lost_steps: int
    error_mm: float

    def met(self) -> bool:
        return min(self.rates) >= TARGET_RATE and not self.lost_steps and self.error_mm < 0.05


def move(profile: str) -> Move:
    """e2e4, with a terminal watching. The table's sensors are too quick for a replay."""
    with Pico(trace=True) as pico, TracedTable(profile) as table:
        bench = Bench(pico, table)
        bench.commission(profile, {"sensors": "none"})
        bench.ok("watch on")
        bench.ok("e2e4")
        return Move(table.value("sim board"), table.report())


def sprint() -> Sprint:
    """Along a diagonal and back."""
    with Pico(trace=True) as pico, TracedTable("corexy", table=FAST_TABLE) as table:
        bench = Bench(pico, table)
        bench.commission("corexy", FAST_SETTINGS)
        errors = []
        for distance, expected in ((120, 100), (-120, -20)):
            bench.ok(f"jog {distance} {distance}")
            seen = fields(table.value("sim carriage"))
            errors += [abs(float(seen[axis]) - expected) for axis in "xy"]
        rates = [_best_rate(bench.edges, pin) for pin in STEP_PINS]
        return Sprint(rates, table.report().lost_steps, max(errors))


def _best_rate(edges: list[Edge], pin: int) -> float:
    times = [edge.ns for edge in edges if edge.pin == pin and edge.level]
    spans = [last - first for first, last in zip(times, times[RATE_WINDOW_STEPS:])]
    return RATE_WINDOW_STEPS * 1e9 / min(spans)


def main() -> int:
    met = True
    for profile in ("cornell", "corexy"):
        moved = move(profile)
        met &= moved.met()
        print(f"{profile} e2e4: {moved.board} {moved.report}", flush=True)
    fast = sprint()
    rates = " and ".join(f"{rate:.0f}" for rate in fast.rates)
    print(f"{rates} steps/s: {fast.lost_steps} lost, {fast.error_mm:.3f} mm from the target")
    return 0 if met and fast.met() else 1


if __name__ == "__main__":
    sys.exit(main())
