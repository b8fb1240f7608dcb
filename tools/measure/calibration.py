"""Calibrate simulated tables that are 2% off scale and 1° skewed, then visit every square."""

import argparse
import math
import random
import sys
from collections.abc import Mapping
from typing import Any

from mcuchess.calibration.squares import VISITS
from mcuchess.link import fields
from mcuchess.sim.client import SimBoard

MOST_ERROR_MM = 0.5
SQUARE_MM = 40
EYE_MM = 0.1  # the person jogs in multiples of this, and cannot see less
MOST_JOGS = 5


def carriage(board: SimBoard) -> tuple[float, float]:
    seen = fields(board.value("sim carriage"))
    return float(seen["x"]), float(seen["y"])


def centre(square: str) -> tuple[float, float]:
    return SQUARE_MM * "abcdefgh".index(square[0]), SQUARE_MM * (int(square[1]) - 1)


def correction(seen: tuple[float, float], wanted: tuple[float, float]) -> str:
    """The jog that a person would ask for, or "" when the carriage looks right."""
    errors = [to - at for at, to in zip(seen, wanted, strict=True)]
    if max(map(abs, errors)) <= EYE_MM:
        return ""
    return " ".join(f"{round(error / EYE_MM) * EYE_MM:.1f}" for error in errors)


def calibrate(board: SimBoard) -> dict[str, str]:
    """The wizard's steps, as plain serial commands; returns what the board solved."""
    for visit in VISITS:
        square = visit.split()[0]
        board.ok(f"calibrate square {visit}")
        for _ in range(MOST_JOGS):
            if jog := correction(carriage(board), centre(square)):
                board.ok(f"jog {jog}")
        board.ok(f"calibrate point {square}")
    return fields(board.ok("calibrate solve")[-1].removeprefix("calibration "))


def worst_error(board: SimBoard, chance: random.Random, count: int = 64) -> float:
    """Over the corners and then other squares, visited in any order by plain jogs."""
    corners = ["a1", "h1", "a8", "h8"]
    others = [file + rank for file in "abcdefgh" for rank in "12345678"]
    squares = corners + chance.sample(sorted(set(others) - set(corners)), count - len(corners))
    chance.shuffle(squares)
    board.ok("calibrate square a1")
    board.ok("calibrate cancel")
    worst, (x, y) = 0.0, centre("a1")
    for square in squares:
        to_x, to_y = centre(square)
        board.ok(f"jog {to_x - x} {to_y - y}")
        x, y = to_x, to_y
        worst = max(worst, math.dist(carriage(board), (x, y)))
    return worst


def crooked(profile: str, table: Mapping[str, Any]) -> SimBoard:
    """A machine that does not know its table's faults, not even the backlash."""
    return SimBoard(profile, table=table, settings={"backlash_a_mm": 0, "backlash_b_mm": 0})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=4, help="for each profile")
    tables = parser.parse_args().tables
    chance = random.Random(1)
    met = True
    for profile in ("cornell", "corexy"):
        before, after = [], []
        for number in range(tables):
            table = {
                "scale": (1.02, 0.98)[number % 2],
                "skew_deg": (1, -1)[number // 2 % 2],
                "origin_x": chance.uniform(-3, 3),
                "origin_y": chance.uniform(-3, 3),
            }
            with crooked(profile, table) as board:
                before.append(worst_error(board, chance, 4))
                calibrate(board)
                if profile == "corexy":
                    board.ok("home")
                after.append(worst_error(board, chance))
        print(f"{profile}: worst square {max(before):.2f} mm before, {max(after):.2f} mm after")
        met &= max(after) <= MOST_ERROR_MM
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
