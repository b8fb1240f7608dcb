"""A gantry's figures, from the group `hardware`: all that can change while its pins stay driven."""

from math import exp

from base import chip

from motion import speeds
from motion.geometry import bounds_of, frame_of, mark_of, set_home
from motion.trajectory import Dynamics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values
    from magnet import Rating
    from steppers import Steppers

    from motion.gantry import Gantry, Limits


def dynamics_of(values: Values) -> Dynamics:
    keys = "speed", "home_speed", "jump_speed", "travel_speed", "travel_acceleration"
    figures = tuple(0 if values[key] == "auto" else values[key] for key in keys)
    top_rate = speeds.top_rate(values, chip.wired_as())
    return Dynamics(figures, values["acceleration"], values["tick_hz"], top_rate)


def limits_of(values: Values, motors: Steppers) -> Limits:
    idle_ms = 1000 * values["idle_seconds"] if motors.can_release() else 0
    return bounds_of(values), mark_of(values), idle_ms, 1000 * values["rehome_metres"]


def rating_of(values: Values, coil: str) -> Rating:
    part = "magnet" if coil == "magnet" else "lift"
    deadline, lag = values["coil_seconds"], values["heat_seconds"]
    rating, hold = values[part + "_rating"] / 100, values[part + "_hold"] / 100
    pull_seconds = 2 * values["lift_seconds"]
    if part == "magnet":
        pull_seconds = (1 - hold) * min(values["magnet_seconds"], deadline)
    ceiling = min(rating, hold - (hold - rating) * exp(deadline / lag)) - pull_seconds / lag
    return int(deadline * 1000), lag, ceiling, hold, values["pwm_hz"]


def time_grip(gantry: Gantry, values: Values) -> None:
    grip = gantry.grip
    grip.seconds = values["magnet_seconds"]
    if values["grip"] == "lift":
        grip.travel = values["lift_seconds"]
    elif values["grip"] == "servo":
        grip.seconds += values["lift_seconds"]


def servo_angles(values: Values) -> tuple[float, float]:
    return values["servo_free_deg"], values["servo_grip_deg"]


def retune(gantry: Gantry, values: Values) -> None:
    """At rest. The motors hold on, and the carriage keeps its position."""
    carriage, grip = gantry.carriage, gantry.grip
    carriage.frame, carriage.dynamics = frame_of(values), dynamics_of(values)
    carriage.motors.tick_hz = values["tick_hz"]
    carriage.aim = carriage.belts()
    if carriage.touches:
        set_home(carriage, carriage.touches)
    gantry.limit(limits_of(values, carriage.motors))
    gantry.survey = None
    time_grip(gantry, values)
    for coil in grip.coils:
        coil.heat_now()  # by the old time constant
        coil.rate(rating_of(values, coil.name))
    if values["grip"] == "servo":
        grip.angles = servo_angles(values)  # type: ignore[attr-defined]
        grip.off()
