"""Puts a gantry together from checked settings. Each part gets its few figures, and no more."""

from binascii import crc32
from math import exp

from base import chip, storage
from base.heap import Borrowed
from hardware import drivers
from hardware.filtered import begin
from hardware.signals import Signals
from hardware.wiring import buttons, contacts, filtered, inputs, optional, outputs
from magnet import Coil, Grip
from steppers import Steppers

from motion import checks, handover, speeds
from motion.carriage import Carriage
from motion.gantry import Gantry, cooling_reporter
from motion.geometry import bounds_of, frame_of, is_inside, mark_of
from motion.trajectory import Dynamics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json, Report, Values
    from hardware.pins import Line
    from magnet import Cooling

# The rows that each kind of driver goes round, with its first line in bit 0.
_SEQUENCES = {
    "stepdir": b"\x00",
    "phase": b"\x03\x02\x00\x01",
    "four_full": b"\x03\x06\x0c\x09",
    "four_half": b"\x01\x03\x02\x06\x04\x0c\x08\x09",
}
_WIRING = "kinematics driver motor_a_pins motor_b_pins motor_a_reverse motor_b_reverse microsteps"


def build(values: Values, report: Report, saved: Json = None) -> Gantry:
    """`saved` is the `handover.state` of the gantry that this one replaces."""
    grip = grip_of(values, cooling_reporter(report))
    frame = frame_of(values)
    described = [values[key] for key in _WIRING.split()] + [len(values["switch_x_pin"])]
    wiring = crc32(str(described + [span > 0 for span in frame.span]).encode()) >> 2
    releasing = drivers.releasing_pins(values)
    if saved and releasing and not values["enable_pin"]:
        saved = dict(saved, wiring=None)  # in SLEEP the drivers have forgotten their phase
    motors = motors_of(values, handover.counts(saved, wiring))
    begin(motors.running)
    signals = Signals(
        optional(buttons(values, "button_pin", motors.running)),
        optional(outputs(values["buzzer_pin"])),
        optional(outputs(values["lamp_pin"])),
    )
    carriage = Carriage(frame, dynamics_of(values), motors, wiring)
    carriage.drivers = drivers.on_uart(values, motors.running)

    switches = filtered(contacts(values["switch_x_pin"] + values["switch_y_pin"]))
    outside = [switch for axis, switch in zip("xy", switches) if not is_inside(values, axis)]
    guards = (
        switches,
        outside + filtered(contacts(values["limit_pins"])),
        optional(filtered(contacts(values["estop_pin"]))),
        optional(filtered(inputs(values["supply_pin"]))),
        carriage.drivers,
    )
    idle_ms = 1000 * values["idle_seconds"] if releasing or _drives_windings(values) else 0
    limits = bounds_of(values), mark_of(values), idle_ms, 1000 * values["rehome_metres"]

    gantry = Gantry(carriage, grip, signals, guards, limits, report)
    if saved:
        handover.take_over(gantry, saved)
    _record_off_levels(values, grip)
    return gantry


def motors_of(values: Values, counts: list[int]) -> Steppers:
    pins = values["motor_a_pins"], values["motor_b_pins"]
    enable = drivers.set_up(values)
    timing = values["tick_hz"], speeds.edge_us(chip.wired_as())
    return Steppers(pins, enable, _SEQUENCES[values["driver"]], timing, counts)


def dynamics_of(values: Values) -> Dynamics:
    keys = "speed", "home_speed", "jump_speed", "travel_speed", "travel_acceleration"
    figures = tuple(0 if values[key] == "auto" else values[key] for key in keys)
    top_rate = speeds.top_rate(values, chip.wired_as())
    return Dynamics(figures, values["acceleration"], values["tick_hz"], top_rate)


def grip_of(values: Values, cooling: Cooling) -> Grip:
    """Only a machine that has a servo or a lift holds its code."""
    settle, travel = values["magnet_seconds"], values["lift_seconds"]
    if values["grip"] == "servo":
        with Borrowed(keep=True):
            from motion.servo import ServoGrip

        angles = values["servo_free_deg"], values["servo_grip_deg"]
        return ServoGrip(outputs(values["servo_pin"])[0], angles, travel + settle, cooling)
    hold = values["magnet_hold"] / 100
    pull = (1 - hold) * min(settle, values["coil_seconds"])
    magnet = _coil(values, "magnet", "magnet", hold, pull)
    if values["grip"] == "magnet":
        return Grip([magnet], settle, cooling)
    with Borrowed(keep=True):
        from motion.lift import LiftGrip

    hold = values["lift_hold"] / 100
    solenoid = _coil(values, "solenoid", "lift", hold, 2 * travel)
    return LiftGrip([magnet, solenoid], settle, cooling, travel)


def _coil(values: Values, name: str, part: str, hold: float, pull_seconds: float) -> Coil:
    """`hold` is its duty once it has pulled in."""
    deadline, lag = values["coil_seconds"], values["heat_seconds"]
    rating = values[part + "_rating"] / 100
    ceiling = min(rating, hold - (hold - rating) * exp(deadline / lag)) - pull_seconds / lag
    coil = Coil(name, _coil_line(values, part + "_pin"), int(deadline * 1000), lag, ceiling, hold)
    coil.hz = values["pwm_hz"]
    return coil


def _coil_line(values: Values, key: str) -> Line:
    if not _coils_in_doubt(values):
        return outputs(values[key])[0]
    with Borrowed(keep=True):
        from hardware.pulled import PulledLine

    return PulledLine(*values[key][0])


def _coils_in_doubt(values: Values) -> bool:
    return checks.DOUBT in checks.of(values.get("profile", ""))


def _drives_windings(values: Values) -> bool:
    return len(values["motor_a_pins"]) == 4


def _record_off_levels(values: Values, grip: Grip) -> None:
    """Tell boot.py which lines switch a current, and their off levels."""
    coils = [] if _coils_in_doubt(values) else grip.coils
    pins = [(coil.line.number, coil.line.inverted) for coil in coils]
    pins += drivers.releasing_pins(values) + values["buzzer_pin"]
    if _drives_windings(values):
        pins += values["motor_a_pins"] + values["motor_b_pins"]
    levels = [[number, int(inverted)] for number, inverted in pins]
    record = storage.load("pins")
    if not record or record[1] != levels:
        storage.save("pins", 1, levels)
