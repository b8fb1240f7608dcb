"""Where the carriage is, in absolute steps, and how it gets somewhere else.

Every target is worked out afresh from the home point and only then rounded, so rounding and
backlash never add up, however many moves are made.
"""

from time import ticks_diff, ticks_ms

from base.heap import collect, make_room
from micropython import const

from motion.trajectory import plan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from base.types import Task
    from hardware.tmc2209 import Tmc2209s
    from steppers import Steppers

    from motion.kinematics import Frame, Point
    from motion.trajectory import Dynamics

_REPORTS_PER_RUN = const(10)


class Carriage:
    """Both motors and their belts; it checks no limit and knows no grip."""

    def __init__(self, frame: Frame, dynamics: Dynamics, motors: Steppers, wiring: int) -> None:
        self.frame = frame
        self.dynamics = dynamics
        self.motors = motors
        self.drivers: Tmc2209s | None = None  # if they are set up over a UART
        self.wiring = wiring  # a checksum of all that gives the motors' steps their meaning
        self.sides = [0, 0]  # the way that each motor last turned
        self.odometer_mm = 0.0
        self._reports = self._report_ms = 0
        self._reported_at = ticks_ms()
        self.lose()

    def lose(self) -> None:
        """It stands wherever the motors have stopped, and has no home point."""
        self.aim: Sequence[float] = self.belts()  # where the belts should be, unrounded
        self.touches: list[list[int]] | None = None  # its poses at home_x and at home_y
        self.zero: Point | None = None  # the belts' steps at home

    def pose(self) -> list[int]:
        """Both motors' steps, then their sides: a record that holds whatever the backlash is."""
        return self.motors.counts() + self.sides

    def belts(self) -> Point:
        return self.frame.belts(self.pose())

    def board_point(self, steps: Sequence[float]) -> Point:
        """The point of the board at these steps of the belts; the home point must be known."""
        assert self.zero
        frame = self.frame
        x, y = frame.millimetres((steps[0] - self.zero[0], steps[1] - self.zero[1]))
        return frame.to_board(x + frame.home[0], y + frame.home[1])

    def steps_at(self, x: float, y: float) -> Point:
        """The belts' steps at a point of the board; the home point must be known."""
        assert self.zero
        x, y = self.frame.to_machine(x, y)
        a, b = self.frame.steps(x - self.frame.home[0], y - self.frame.home[1])
        return a + self.zero[0], b + self.zero[1]

    def run(
        self,
        targets: list[Point],
        speed: float,
        until: Callable[[], bool] | None = None,
        free: bool = False,
    ) -> Task:
        """Take the belts through `targets`. With `until` and one target, brake when it is true.

        `free`: at travel speed, if the machine has one.
        """
        motors = self.motors
        wait_ms = motors.energise()
        yield from self.drivers.tune(wait_ms) if self.drivers and wait_ms else (wait_ms,)
        started_mm = self.odometer_mm
        moves = self._moves(targets)
        if not moves:
            return
        yield 0
        try:
            segments = plan(moves, speed, self.frame, self.dynamics, free)
        except MemoryError:  # a winding path takes over 1 KB in one piece
            make_room()
            segments = plan(moves, speed, self.frame, self.dynamics, free)
        speed = (free and self.dynamics.travel[0]) or speed
        self._reports = _REPORTS_PER_RUN
        self._report_ms = int((self.odometer_mm - started_mm) / speed * 1000 / _REPORTS_PER_RUN)
        yield 0
        collect()  # now, because a collection under way would stall the motors
        yield 0
        motors.start(segments)
        while motors.running():
            if until and until():
                motors.brake()
            yield 2 if until else 10
        motors.stop()
        if until:
            self.aim = self.belts()

    def may_report(self) -> bool:
        """Whether a line about the position may be made now.

        Each leaves garbage, so a run allows only a few, spread over its length: more could start
        a collection under the moving carriage.
        """
        if self.motors.running():
            since = ticks_diff(ticks_ms(), self._reported_at)
            if not self._reports or 0 <= since < self._report_ms:
                return False
            self._reports -= 1
            self._reported_at = ticks_ms()
        return True

    def _moves(self, targets: list[Point]) -> list[tuple[int, int]]:
        """Whole steps from target to target, taking up the backlash of a motor that turns round."""
        moves = []
        counts = self.motors.counts()
        for target in targets:
            move = [0, 0]
            for motor in (0, 1):
                way = target[motor] - self.aim[motor]
                side = self.sides[motor] if abs(way) < 0.01 else 1 if way > 0 else -1
                steps = round(target[motor] + side * self.frame.slack[motor]) - counts[motor]
                if steps * side > 0:
                    move[motor] = steps
                    counts[motor] += steps
                    self.sides[motor] = side
            self.aim = target
            if move[0] or move[1]:
                moves.append((move[0], move[1]))
                dx, dy = self.frame.millimetres(move)
                self.odometer_mm += (dx * dx + dy * dy) ** 0.5
        return moves
