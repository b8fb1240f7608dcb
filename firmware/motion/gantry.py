"""The gantry in board millimetres: travel, grip, limits and alarms. It knows no squares or pieces.

Its tasks are generators that yield the ms for which they have nothing to do. However one of them
ends early, by a refusal, an exception or being closed, the coils go off.
"""

from time import ticks_add, ticks_diff, ticks_ms

from base.errors import Locked, Refused
from base.events import ALARM, CAUSE_REMAINS, COOLING, POSITION_UNKNOWN
from hardware.filtered import refresh
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Report, Task
    from hardware.pins import Line
    from hardware.signals import Signals
    from hardware.tmc2209 import Tmc2209s
    from magnet import Cooling, Grip

    from motion.carriage import Carriage
    from motion.kinematics import Bounds, Point
    from motion.survey import Survey

    # The endstops for homing; those that stop a move; emergency stop; supply; drivers that answer.
    Guards = tuple[list[Line], list[Line], Line | None, Line | None, Tmc2209s | None]
    # The travel; where the carriage rests; the ms at rest after which the motors are released, and
    # the mm after which the endstops are checked, each 0 for never.
    Limits = tuple[Bounds, Point, int, int]

_PARKED_MS = const(5000)
_ESTOP_PRESSED = "the emergency stop is pressed; release it, then send resume"
_SWITCH_HIT = "a switch closed during a move: steps were lost, or it is faulty"


def cooling_reporter(report: Report) -> Cooling:
    """For a grip. It is made here, since a function keeps its whole module in the heap."""
    return lambda name, seconds: report(
        "note heat the %s is hot: pausing %.0f s to cool it" % (name, seconds), COOLING
    )


class Gantry:
    def __init__(
        self,
        carriage: Carriage,
        grip: Grip,
        signals: Signals,
        guards: Guards,
        limits: Limits,
        report: Report,
    ) -> None:
        self.carriage = carriage
        self.grip = grip
        self.signals = signals
        self.switches, self.stops, self.estop, self.supply, self.drivers = guards
        self.limit(limits)
        self.report = report
        self.alarm: str | None = None  # its code
        self.must_park = False  # its motors are due to be released, and wait for `park`
        self.survey: Survey | None = None  # a calibration under way
        self._homed = self._watch_switches = False
        self._tasks = 0

    def limit(self, limits: Limits) -> None:
        self.bounds, self.mark, self._idle_ms, self._rehome_mm = limits
        self._busy_at = ticks_ms()

    @property
    def position(self) -> Point | None:
        """None while it is unknown."""
        return self.carriage.board_point(self.carriage.belts()) if self._homed else None

    @property
    def moving(self) -> bool:
        """Whether a motor runs or a coil is on: no time to write flash or collect garbage."""
        for coil in self.grip.coils:
            if coil.duty:
                return True
        return self.carriage.motors.running()

    # What happens to the position

    def set_homed(self) -> None:
        """The carriage has its home point, and its motors have held it ever since."""
        assert self.carriage.zero and self.carriage.motors.energised
        self._homed = True

    def _disable_motors(self) -> None:
        """The motors are off. The home point is kept, so that homing can tell of any drift."""
        self.carriage.motors.release()
        self._homed = self.must_park = False

    def _hard_stop(self) -> None:
        self._disable_motors()
        self.carriage.lose()

    # Alarms

    def service(self) -> None:
        """Watch deadlines and inputs on every pass of the main loop; raises an alarm's Locked.

        While all is well it allocates nothing, so that no collection can fall in mid-travel.
        """
        motors = self.carriage.motors
        if motors.running():
            refresh()
        now = ticks_ms()
        self.signals.service()
        if overdue := self.grip.overdue():
            raise self.trip("deadline", "the %s was on for longer than coil_seconds" % overdue)

        fault = self._input_fault()
        code = "estop" if fault == _ESTOP_PRESSED else "supply"
        if fault and self.alarm != code:
            self._hard_stop()
            raise self.trip(code, fault)

        if motors.running():
            self._busy_at = now
            if self._watch_switches:
                self._check_limits()
        elif self._tasks or self.grip.holding or not motors.energised:
            self._busy_at = now
        elif 0 < self._idle_ms < ticks_diff(now, self._busy_at):
            self._release_idle()

    def _check_limits(self) -> None:
        for stop in self.stops:
            if stop.on():
                raise self.trip("limit")

    def _release_idle(self) -> None:
        """Without switches the next `home` takes the carriage to be on its mark, so it must be."""
        if self._homed and not self.switches:
            carriage = self.carriage
            a, b = carriage.steps_at(*self.mark)
            if abs(a - carriage.aim[0]) + abs(b - carriage.aim[1]) > 0.5:
                self._busy_at, self.must_park = ticks_ms(), not (self.alarm or self.survey)
                return
            self.report(
                "note idle the motors are released; send home when the carriage is on its mark"
            )
        self._disable_motors()

    def _input_fault(self) -> str:
        if self.estop and self.estop.on():
            return _ESTOP_PRESSED
        if self.supply and not self.supply.on():
            return "the motor supply is off; switch it on, then send resume"
        return self.drivers.fault() if self.drivers else ""

    def trip(self, code: str, cause: str = _SWITCH_HIT) -> Locked:
        """Stop, lock motion and announce the alarm; returns the error for the caller to raise."""
        self._abort()
        self.alarm = code
        self.signals.beep(3, 300)
        self.report("alarm %s %s" % (code, cause), ALARM, cause)
        return Locked("locked", "%s: %s" % (code, cause), ALARM)

    def halt(self) -> None:
        self.grip.off()
        self._hard_stop()
        self.alarm = self.alarm or "halted"

    def close(self) -> None:
        """Leave every output off, and the watchdog harmless."""
        self.grip.close()
        self._disable_motors()
        self.signals.close()

    def _abort(self) -> None:
        self.grip.off()
        if self.carriage.motors.running():
            self._hard_stop()
        self.carriage.aim = self.carriage.belts()

    def clear(self) -> None:
        """Clear the alarm, unless its cause is still there."""
        if fault := self._input_fault():
            raise Locked("locked", fault, CAUSE_REMAINS)
        self.alarm = None

    def check(self) -> None:
        """Refuse unless a move could start now."""
        lost = not (self._homed or self.switches)
        if self.alarm and not (lost and self.alarm == "halted"):
            raise Locked(
                "locked", "motion is locked (%s); send resume when it is safe" % self.alarm, ALARM
            )
        if lost:
            raise Locked(
                "locked",
                "the carriage's position is unknown; jog it to its mark, then send home",
                POSITION_UNKNOWN,
            )

    # Tasks

    def guard(self, task: Task) -> Task:
        """Run a task, and switch the coils off if it ends early."""
        self._tasks += 1
        self.must_park = False
        try:
            yield from task
        except BaseException:
            self._abort()
            raise
        finally:
            self._tasks -= 1
            self._watch_switches = False

    def prepare(self) -> Task:
        """Before a job: home if the position is unknown, or is due for a check."""
        self.check()
        if 0 < self._rehome_mm < self.carriage.odometer_mm or not self._homed:
            yield from self.rehome()

    def rehome(self) -> Task:
        """Home again if there are switches, which measures and mends lost steps."""
        if self.switches and not self.grip.holding:
            from motion.homing import Homing, SwitchFault

            self._homed = False
            homing = Homing(self.carriage, self.switches, self.stops)
            try:
                yield from self.guard(homing.run(self.grip, self.mark, self.report))
            except SwitchFault as fault:
                raise self.trip(*fault.args)
            self.set_homed()

    def travel(self, points: list[Point], free: bool = False) -> Task:
        """Go through the points and stop only at the last; if `free`, at travel speed."""
        return self.guard(self._travel(points, free))

    def _travel(self, points: list[Point], free: bool) -> Task:
        self.check()
        left, near, right, far = self.bounds
        for x, y in points:
            if not (left - 0.01 <= x <= right + 0.01 and near - 0.01 <= y <= far + 0.01):
                raise Refused(
                    "range",
                    "(%.1f, %.1f) is outside the travel: x %.0f to %.0f, y %.0f to %.0f mm"
                    % (x, y, left, right, near, far),
                )
        if not self._homed:
            yield from self.rehome()
        carriage = self.carriage
        targets = [carriage.steps_at(x, y) for x, y in points]
        aim = carriage.aim
        if any([abs(a - aim[0]) + abs(b - aim[1]) > 0.01 for a, b in targets]):
            yield from self.grip.clear()
            self._watch_switches = True
            yield from carriage.run(targets, carriage.dynamics.speed, None, free)

    def pick(self) -> Task:
        self.check()
        return self.guard(self.grip.pick())

    def release(self) -> Task:
        return self.guard(self.grip.release())

    def cool(self) -> Task:
        return self.guard(self.grip.cool())

    def rest(self, point: Point | None = None) -> Task:
        """End a job with every coil off. A lift comes down, so it first flies to a clear spot."""
        if point or not self.grip.drags:
            yield from self.travel([point or self.mark], True)
        yield from self.guard(self.grip.rest())

    def park(self) -> Task:
        """Go to the mark. The motors are released there, unless a job follows at once."""
        self.must_park = False
        yield from self.rest(self.mark)
        self._busy_at = ticks_add(ticks_ms(), min(0, _PARKED_MS - self._idle_ms))
