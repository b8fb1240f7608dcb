"""The motors: which is which, which way each turns, and how far a step takes the carriage.

The first move takes the drivers to make full steps, so it is short at any microstepping. A move
grows only from one that the builder has seen to be too short.
"""

import math

from mcuchess.calibration.dialogue import Question
from mcuchess.calibration.machine import Machine, driver_lines
from mcuchess.problems import Problem

MOTOR_TEST_MM = 10  # the short move, of the carriage
HEADINGS = {
    "cartesian": {"a": "toward the h-file", "b": "toward rank 8"},
    "corexy": {"a": "diagonally, as from a1 to h8", "b": "diagonally, as from a8 to h1"},
}
_FULL_STEPS_PER_MM = 5.0  # of a 200-step motor with a 20-tooth GT2 pulley
_MOST_STEPS_PER_MM = {"stepdir": 1000.0}  # the setting's limit
_MOST_WITHOUT_MICROSTEPS = 320.0
_MOST_GROWTH = 4
_LEAST_SEEN_MM = 3  # a shorter move tells neither way nor distance
_AGREES = 0.25  # a move is about right within this share of what was meant
_LONG_SQUARES = 2  # along each axis, from the middle of the board
_RULER_MM = 1.2  # a ruler's error, with some backlash
_MOST_BELT_MM = 50  # that the board takes in one command
# What a builder may have other than the profile: microstep straps, and 16 teeth against 20.
_USUAL_RATIOS = [2.0**power * pulley for power in range(-8, 9) for pulley in (1, 0.8, 1.25)]


class _MotorsSwapped(Exception):
    """A motor has moved the carriage along the other's line."""


def motors(machine: Machine) -> bool:
    builder = machine.builder
    machine.clear_board()
    machine.forget_position()
    builder.wait(
        "push",
        "With the motor supply off, push the carriage to the middle of the board. "
        "Switch the supply on.",
    )
    while silent := [line for line in driver_lines(machine.link) if "not answering" in line]:
        builder.say("\n".join(silent))
        builder.wait("mend", "Check the motor supply, the UART wire and the address.")
    machine.unlock()
    given = {motor: machine.number(f"steps_per_mm_{motor}") for motor in "ab"}
    for _ in range(2):
        try:
            found = {motor: _Motor(machine, motor, given[motor]).measure() for motor in "ab"}
            break
        except _MotorsSwapped:
            machine.swap("motor_a_pins", "motor_b_pins")
    else:
        raise Problem(
            f"neither way round do the motors move as those of a {machine.get('kinematics')} frame",
            "Check the belts, and `kinematics` in the profile.",
        )
    a, b = found.values()
    if machine.get("kinematics") == "corexy" and found != given and abs(a / b - 1) < 0.02:
        found = dict.fromkeys("ab", (a + b) / 2)  # a ruler's error between them would be a skew
    machine.set_temporary({f"steps_per_mm_{motor}": found[motor] for motor in "ab"})
    builder.say("A mm of belt takes motor A {a:.5g} steps, and motor B {b:.5g}.".format(**found))
    return True


class _Motor:
    def __init__(self, machine: Machine, name: str, given: float) -> None:
        self._machine = machine
        self._builder = machine.builder
        self._name = name
        self._given = given
        self._heading = HEADINGS[machine.get("kinematics")][name]
        self._goes_right = False

    def measure(self) -> float:
        """Its steps for a mm of belt."""
        long_mm = _LONG_SQUARES * self._machine.number("square_mm") * self._machine.belt_ratio
        while True:
            self._builder.wait(
                "start",
                f"Motor {self._name.upper()} should move the carriage {self._heading}, and back. "
                "Mark where the carriage is, and have a ruler ready.",
                self._name,
            )
            if not (per_mm := self._estimate()):
                continue
            seen = self._move(per_mm, long_mm)
            if abs(seen / long_mm - 1) <= _AGREES:
                return self._snap_to_usual(per_mm * long_mm / seen, _RULER_MM / long_mm)
            self._builder.say(f"That was meant to be about {long_mm:.0f} mm. Once more.")

    def _estimate(self) -> float | None:
        """From short moves; None if the builder must start again."""
        most = _MOST_STEPS_PER_MM.get(self._machine.get("driver"), _MOST_WITHOUT_MICROSTEPS)
        per_mm = min(self._given, _FULL_STEPS_PER_MM)
        while True:
            seen = self._move(per_mm, MOTOR_TEST_MM)
            if abs(seen / MOTOR_TEST_MM - 1) <= _AGREES:
                if self._goes_right:
                    return min(most, per_mm * MOTOR_TEST_MM / seen)
            elif seen > MOTOR_TEST_MM:
                per_mm *= MOTOR_TEST_MM / seen
            elif per_mm >= most:
                text = "Check the supply, the driver's current, enable_pin and the windings."
                self._builder.wait("mend", text, self._name)
                return None
            elif self._may_grow(seen):
                growth = MOTOR_TEST_MM / seen if seen >= _LEAST_SEEN_MM else _MOST_GROWTH
                per_mm = min(most, per_mm * growth)
            else:
                return None

    def _may_grow(self, seen: float) -> bool:
        """Not after an answer in other units, nor once a motor that was dead has been mended."""
        if seen:
            text = "The next move is longer. Was that one shorter than a finger is wide?"
            if self._builder.confirm("shorter", text, self._name):
                return True
            self._builder.say("Then give the distances in millimetres.")
            return False
        text = "The next move is longer. Is the motor's supply on, and have you changed nothing?"
        return self._builder.confirm("unchanged", text, self._name)

    def _move(self, per_mm: float, mm: float) -> float:
        """There and back; gives the mm that the builder saw, and mends the direction."""
        machine, name = self._machine, self._name
        machine.set_temporary({f"steps_per_mm_{name}": per_mm})
        self._turn(mm * self._machine.belt_ratio)
        text = "How far from the mark is it, in mm and in a straight line? 0 if it has not moved."
        seen = self._builder.number(Question("distance", text, name), 0, 1000)
        way = ""
        if seen >= _LEAST_SEEN_MM and not self._goes_right:
            ways = {"y": "that way", "o": "the opposite way", "c": "across that line"}
            text = f"It should have gone {self._heading}. Which way did it go?"
            way = self._builder.choose("heading", text, name, **ways)
        self._turn(-mm * self._machine.belt_ratio)
        if way == "c":
            raise _MotorsSwapped
        if way == "o":
            key = f"motor_{name}_reverse"
            machine.set_temporary({key: "off" if machine.get(key).lower() == "on" else "on"})
        self._goes_right |= way == "y"
        return seen

    def _turn(self, belt_mm: float) -> None:
        pieces = math.ceil(abs(belt_mm) / _MOST_BELT_MM)
        for _ in range(pieces):
            self._machine.command(f"calibrate motor {self._name} {belt_mm / pieces:.3f}")

    def _snap_to_usual(self, measured: float, error: float) -> float:
        """The exact figure that the measurement stands for, if a usual one is near enough."""
        nearest = min(_USUAL_RATIOS, key=lambda ratio: abs(self._given * ratio / measured - 1))
        usual = self._given * nearest
        return usual if abs(usual / measured - 1) <= error else measured
