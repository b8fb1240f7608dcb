"""What is worked out once for a machine: its frame, its travel on the board, and its zero."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values

    from motion.carriage import Carriage
    from motion.kinematics import Bounds, Frame, Point

MOST_INSIDE_MM = const(15)  # how far within the limits an endstop may close
_REST_MM = const(5)  # from such an endstop to where the carriage rests


def frame_of(values: Values) -> Frame:
    """From a machine's checked settings."""
    a, b = values["steps_per_mm_a"], values["steps_per_mm_b"]
    home_x, home_y = values["home_x"], values["home_y"]
    fit_x = values["origin_x"], values["scale_x"], values["skew_x"]
    fit_y = values["origin_y"], values["scale_y"], values["skew_y"]
    from motion.kinematics import Frame  # at the top, it would overflow a Pico's stack in `set`

    return Frame(
        values["kinematics"] == "corexy",
        (-a if values["motor_a_reverse"] else a, -b if values["motor_b_reverse"] else b),
        (values["backlash_a_mm"] * a / 2, values["backlash_b_mm"] * b / 2),
        (home_x, home_y),
        (span(values, "x"), span(values, "y")),
        fit_x + fit_y,
    )


def span(values: Values, axis: str) -> float:
    """From home to the far limit; negative if that lies below it."""
    home: float = values["home_" + axis]
    low, high = values[axis + "_min"] - home, values[axis + "_max"] - home
    return float(high if high >= -low else low)


def is_inside(values: Values, axis: str) -> bool:
    """Whether this axis's endstop closes within the limits."""
    return values["switch_inside"] in (axis, "both", "corner" * (axis == "y"))


def mark_of(values: Values) -> Point:
    """Where the carriage rests after homing: as near to home as it can be, off the endstops."""
    frame, (left, near, right, far) = frame_of(values), bounds_of(values)
    point = list(frame.home)
    for index, axis in enumerate("xy"):
        if values["switch_x_pin"] and is_inside(values, axis):
            point[index] += _REST_MM if frame.span[index] > 0 else -_REST_MM
    x, y = frame.to_board(point[0], point[1])
    return min(max(x, left), right), min(max(y, near), far)


def bounds_of(values: Values) -> Bounds:
    """The largest upright rectangle of the board inside the machine's travel."""
    frame = frame_of(values)
    corners = [
        frame.to_board(values[x], values[y]) for x in ("x_min", "x_max") for y in ("y_min", "y_max")
    ]
    xs, ys = sorted(x for x, _ in corners), sorted(y for _, y in corners)
    return xs[1], ys[1], xs[2], ys[2]


def zero(frame: Frame, touches: list[list[int]]) -> Point:
    """The belts' steps at the home point, from a pose at its x and a pose at its y."""
    x, y = (frame.millimetres(frame.belts(touches[axis]))[axis] for axis in (0, 1))
    return frame.steps(x, y)


def set_home(carriage: Carriage, touches: list[list[int]]) -> Point:
    """Take the poses in which the carriage was at home_x and at home_y; gives its new zero."""
    carriage.touches = touches
    carriage.zero = found = zero(carriage.frame, touches)
    return found
