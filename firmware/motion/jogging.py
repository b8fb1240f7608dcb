"""The carriage at a person's word: jogs, blind moves, trial runs, and the mark."""

from base.errors import Refused
from micropython import const

from motion.geometry import set_home
from motion.homing import steps_beyond

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task

    from motion.gantry import Gantry
    from motion.kinematics import Point

_RUN_UP_MM = const(4)  # more than any backlash


def home(gantry: Gantry) -> Task:
    """Clear any alarm; then find the switches, or take the carriage to be on its mark."""
    gantry.clear()
    if gantry.switches:
        yield from gantry.rehome()
    else:
        carriage = gantry.carriage
        yield from gantry.guard(carriage.run([], 0))  # which powers the motors
        carriage.aim = carriage.belts()
        set_home(carriage, [carriage.pose()] * 2)
        gantry.set_homed()


def jog(gantry: Gantry, dx: float, dy: float) -> Task:
    """Move by board millimetres. Without switches this is the way back to the mark."""
    carriage = gantry.carriage
    if gantry.position or gantry.switches:
        gantry.check()
        if not gantry.position:
            yield from gantry.rehome()
        # From where it should be, not from the nearest step, so that small jogs add up.
        x, y = carriage.board_point(carriage.aim)
        yield from arrive(gantry, x + dx, y + dy)
        return
    left, near, right, far = gantry.bounds
    if abs(dx) > right - left or abs(dy) > far - near:
        raise Refused("range", "the travel is only %.0f by %.0f mm" % (right - left, far - near))
    (x, y), (x0, y0) = carriage.frame.to_machine(dx, dy), carriage.frame.to_machine(0, 0)
    yield from move_blind(gantry, steps_beyond(carriage, x - x0, y - y0))


def arrive(gantry: Gantry, x: float, y: float) -> Task:
    """Go to a point and rest there.

    During calibration both motors always arrive turning the same way, so that backlash which has
    not been measured yet cannot hide in what the person sees.
    """
    if side := gantry.survey.side if gantry.survey else 0:
        yield from gantry.travel([(x - 2 * side * _RUN_UP_MM, y - side * _RUN_UP_MM), (x, y)])
    yield from gantry.travel([(x, y)])  # a person is watching: not at travel speed
    yield from gantry.rest((x, y))


def stroke(gantry: Gantry, start: Point, end: Point) -> Task:
    """One way only at travel speed, since the way back could lose the same steps and hide them."""
    yield from gantry.prepare()
    yield from gantry.travel([start])
    yield from gantry.rest(end)


def carry(gantry: Gantry, start: Point, end: Point, lag: float) -> Task:
    """Take a piece along a straight line, as in play; the game and the table know nothing of it."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    drags = gantry.grip.drags
    beyond = lag / (dx * dx + dy * dy) ** 0.5 if drags and (dx or dy) else 0
    yield from gantry.prepare()
    yield from gantry.travel([start], True)
    yield from gantry.pick()
    yield from gantry.travel([(end[0] + dx * beyond, end[1] + dy * beyond)], not drags)
    yield from gantry.release()
    yield from gantry.grip.settle()
    yield from gantry.rest()


def move_blind(gantry: Gantry, target: Point) -> Task:
    """Take the belts to `target` with no soft limits, and rest there."""
    check_unlocked(gantry)
    carriage = gantry.carriage
    yield from gantry.guard(gantry.grip.clear())
    yield from gantry.guard(carriage.run([target], carriage.dynamics.home_speed))
    yield from gantry.guard(gantry.grip.rest())


def check_unlocked(gantry: Gantry) -> None:
    """Refuse while motion is locked, except that after `halt` the way to the mark stays open."""
    if gantry.alarm and (gantry.switches or gantry.alarm != "halted"):
        gantry.check()


def position_line(gantry: Gantry) -> str:
    """The reply that says where a move has ended."""
    point = gantry.position
    return "position " + ("%.2f %.2f" % point if point else "unknown").replace("-0.00", "0.00")
