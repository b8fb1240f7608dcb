"""How fast the carriage may travel: faster and faster until it loses steps, less a margin.

Each check follows one stroke across the middle of the board, so that even a motor that stalls
outright leaves the carriage far from the frame.
"""

import math
import re
from typing import NamedTuple

from mcuchess.calibration.machine import Machine
from mcuchess.calibration.squares import ensure_homed, find_home, show_magnet
from mcuchess.problems import Problem

# Both motors turn at full speed along these lines.
_STROKES = {"cartesian": ("b2", "g7"), "corexy": ("b4", "g4")}
_KEYS = ("speed", "acceleration", "travel_speed", "travel_acceleration")
_STROKE_SQUARES = 5
_RAMPS = 0.8  # the most of a stroke that may go to speeding up and slowing down
_RISE = 1.25  # of the speed from one try to the next; the acceleration rises by its square
_FASTEST = 600.0, 5000.0
_LIMITS = {"speed": 1000, "acceleration": 20_000}  # of the settings
_MARGINS = 0.75, 0.6  # of the last speed and acceleration that lost no step
_MOST_SLOWINGS = 3


class _Pace(NamedTuple):
    """Of each belt, in mm and seconds."""

    speed: float
    acceleration: float

    def times(self, rise: float) -> "_Pace":
        return _Pace(self.speed * rise, min(self.acceleration * rise**2, _FASTEST[1]))

    def less_margin(self) -> "_Pace":
        return _Pace(self.speed * _MARGINS[0], self.acceleration * _MARGINS[1])


def speeds(machine: Machine) -> bool:
    builder = machine.builder
    machine.clear_board()
    faster = builder.confirm(
        "faster",
        "The carriage will cross the board to check for lost steps. Shall it also go faster and "
        "faster, to find what this machine can do? A motor will then stall, which only sounds bad.",
    )
    ensure_homed(machine)
    before = {key: machine.get(key) for key in _KEYS}
    present = _present(machine)
    present = present._replace(speed=_set(machine, present))
    if not _keeps_steps(machine, present):
        _adopt(machine, _slower(machine, present).less_margin())
    elif faster and (pace := _faster(machine, present)):
        _adopt(machine, pace)
    else:
        machine.set_temporary(before)
        why = "The board cannot step much faster" if faster else "No step was lost"
        builder.say(f"{why}, so the speeds stay as they are.")
    return True


def _present(machine: Machine) -> _Pace:
    """The most that travel in any direction now asks of a belt."""
    speed, acceleration = (
        machine.number(key) * machine.belt_ratio
        if machine.get(f"travel_{key}").lower() == "auto"
        else machine.number(f"travel_{key}")
        for key in ("speed", "acceleration")
    )
    return _Pace(speed, acceleration)


def _reached(machine: Machine, pace: _Pace) -> _Pace:
    """Only the speed that a stroke is long enough for is put to the test."""
    ramps = _RAMPS * _STROKE_SQUARES * machine.number("square_mm")
    return pace._replace(speed=min(pace.speed, math.sqrt(pace.acceleration * ramps)))


def _faster(machine: Machine, present: _Pace) -> _Pace | None:
    good = _reached(machine, present)
    while (pace := _reached(machine, good.times(_RISE))).speed <= _FASTEST[0]:
        most = _set(machine, pace)
        if most < good.speed * 1.02:
            break
        if not _keeps_steps(machine, pace := pace._replace(speed=most)):
            return good.less_margin()
        good = pace
    # The board cannot step faster, and the motors' own limit lies somewhere beyond.
    safe = good.less_margin()
    return safe if safe.speed > present.speed else None


def _slower(machine: Machine, pace: _Pace) -> _Pace:
    for _ in range(_MOST_SLOWINGS):
        pace = pace.times(1 / _RISE**2)
        _set(machine, pace)
        if _keeps_steps(machine, pace):
            return pace
    raise Problem(
        f"the carriage loses steps even at {pace.speed:.0f} mm/s",
        "Check the belts, the pulleys' screws, the drivers' current, and that it slides freely.",
    )


def _adopt(machine: Machine, pace: _Pace) -> None:
    _set(machine, pace)
    if not _keeps_steps(machine, pace):
        raise Problem(
            f"the carriage has lost steps at {pace.speed:.0f} mm/s, though not when it went faster",
            "Check the belts, the pulleys' screws, and whether the drivers overheat.",
        )
    machine.builder.say(
        f"Keeping travel_speed {pace.speed:.0f} and travel_acceleration {pace.acceleration:.0f}."
    )


def _set(machine: Machine, pace: _Pace) -> float:
    """No other move may ask more of a belt. Gives the speed that the board can step."""
    changes = {}
    for key, most in pace._asdict().items():
        changes[f"travel_{key}"] = min(max(10, round(most)), _LIMITS[key])
        if machine.number(key) * machine.belt_ratio > most + 1:
            changes[key] = max(10, math.floor(most / machine.belt_ratio))
    short = re.search(r"travel_speed reaches (\d+)", "\n".join(machine.set_temporary(changes)))
    return float(short[1]) if short else pace.speed


def _keeps_steps(machine: Machine, pace: _Pace) -> bool:
    """Whether the speeds in force lose no step, either way. Leaves the position known."""
    machine.builder.say(f"Trying {pace.speed:.0f} mm/s and {pace.acceleration:.0f} mm/s².")
    ends = _STROKES[machine.get("kinematics")]
    for start, end in (ends, ends[::-1]):
        machine.command(f"calibrate travel {start} {end}")
        if not _arrived(machine, end):
            machine.builder.say("It has lost steps.")
            if not machine.has_switches:
                find_home(machine)
            return False
    return True


def _arrived(machine: Machine, square: str) -> bool:
    if machine.has_switches:
        return not any(line.startswith("note lost_steps") for line in machine.command("home"))
    text = f"Is the magnet within 1 mm of the centre of {square}?"
    while (
        answer := machine.builder.choose("centred", text, square, y="yes", n="no", g="grip")
    ) == "g":
        show_magnet(machine)
    return answer == "y"
