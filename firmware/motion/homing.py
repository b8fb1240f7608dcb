"""Homing: finds where the carriage is by its endstops, with a fast approach and a slow one."""

from math import sqrt

from hardware.filtered import VOTE_US
from magnet import pause
from micropython import const

from motion.geometry import MOST_INSIDE_MM, set_home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Report, Task
    from hardware.pins import Line
    from magnet import Grip

    from motion.carriage import Carriage
    from motion.kinematics import Point

_OVERRUN_MM = const(2)  # how far the fast pass may brake past a switch
_ESCAPE_MM = const(10)  # a switch that is closed after backing off this far is stuck
_CLEARANCE_MM = const(2)  # between a switch and the start of the slow pass
_TOUCH_SPEED = const(5)  # mm/s
_NOTICE_SECONDS = VOTE_US / 1e6 + 0.002  # from a switch closing until the carriage brakes
_DRIFT_MM = 0.5  # more than this is reported as lost steps


def steps_beyond(carriage: Carriage, dx: float, dy: float) -> Point:
    """The belts' steps this many machine millimetres from where the carriage is."""
    a, b = carriage.frame.steps(dx, dy)
    return a + carriage.aim[0], b + carriage.aim[1]


def _any_on(lines: list[Line]) -> bool:
    for line in lines:  # a generator would allocate while the motors run
        if line.on():
            return True
    return False


class SwitchFault(Exception):
    """Its arguments are an alarm's code and its cause, unless that is a switch hit on the way."""


class Homing:
    def __init__(self, carriage: Carriage, switches: list[Line], stops: list[Line]) -> None:
        """`stops` are the switches that lie outside the travel, at either end."""
        self._stops = stops
        self._carriage = carriage
        self._switches = switches

    def run(self, grip: Grip, mark: Point, report: Report) -> Task:
        """Touch the x switch, then the y switch, rest on the mark, and report any drift."""
        carriage = self._carriage
        expected = carriage.zero
        carriage.zero = carriage.touches = None
        yield from grip.clear()
        # A y switch within the travel may stand in the corner, and be met only from the x switch.
        in_corner = self._switches[1] not in self._stops
        touches = []
        for axis in (0, 1):
            yield from self._home_axis(axis)
            touches.append(carriage.pose())
            if axis or not in_corner:
                yield from self._back_off(axis)
        if in_corner:
            yield from self._back_off(0)
        found = set_home(carriage, touches)
        yield from carriage.run([carriage.steps_at(*mark)], carriage.dynamics.home_speed)
        yield from grip.rest()  # a lift has used up much of its deadline
        carriage.odometer_mm = 0

        if expected:
            a, b = found[0] - expected[0], found[1] - expected[1]
            dx, dy = carriage.frame.millimetres((a, b))
            drift = sqrt(dx * dx + dy * dy)
            if drift > _DRIFT_MM:
                report(
                    "note lost_steps %.0f %.0f the carriage was %.1f mm out; check the belts, or "
                    "lower speed and acceleration" % (abs(a), abs(b), drift)
                )

    def _home_axis(self, axis: int) -> Task:
        """Seek the switch fast, back off, and stop just where it closes."""
        dynamics, switch = self._carriage.dynamics, self._switches[axis]
        reach = 1.1 * abs(self._carriage.frame.span[axis])
        late = dynamics.acceleration * _NOTICE_SECONDS
        fast = sqrt(late * late + 2 * dynamics.acceleration * _OVERRUN_MM) - late
        fast = min(dynamics.home_speed, fast)
        slow = min(_TOUCH_SPEED, dynamics.jump_speed / 2, fast)

        for distance, speed in ((reach, fast), (_ESCAPE_MM, slow)):
            if switch.on():
                yield from self._back_off(axis)
            yield from self._creep(axis, -distance, speed, True)
            if not switch.on():
                raise SwitchFault(
                    "switch_missing",
                    "the %s switch did not close within %.0f mm; check its wiring and "
                    "the motors' directions" % ("xy"[axis], distance),
                )

    def _back_off(self, axis: int) -> Task:
        """Back away until the switch opens, and a little more."""
        dynamics = self._carriage.dynamics
        speed = min(dynamics.jump_speed, dynamics.home_speed)
        escape = _ESCAPE_MM + MOST_INSIDE_MM * (self._switches[axis] not in self._stops)
        yield from self._creep(axis, escape, speed, False)
        if self._switches[axis].on():
            raise SwitchFault(
                "switch_stuck",
                "the %s switch is still closed after backing off %d mm; check its wiring and "
                "polarity" % ("xy"[axis], escape),
            )
        yield from self._carriage.run([self._along(axis, _CLEARANCE_MM)], speed)

    def _creep(self, axis: int, distance: float, speed: float, closed: bool) -> Task:
        """Move along one axis, at most `distance`, until its switch is as `closed` says."""
        switch = self._switches[axis]
        target = self._along(axis, distance)
        far = [stop for stop in self._stops if stop not in self._switches and not stop.on()]
        yield from self._carriage.run(
            [target], speed, lambda: switch.on() == closed or _any_on(far)
        )
        if _any_on(far):
            raise SwitchFault("limit")
        yield from pause(0.02)  # for the contacts to stop bouncing

    def _along(self, axis: int, distance: float) -> Point:
        """A positive distance leads away from the switch."""
        if self._carriage.frame.span[axis] < 0:
            distance = -distance
        return steps_beyond(self._carriage, 0 if axis else distance, distance if axis else 0)
