"""Puts a gantry together from checked settings. Each part gets its few figures, and no more."""

from binascii import crc32

from base import chip, storage
from base.heap import TemporaryImports
from hardware import drivers
from hardware.filtered import begin
from hardware.signals import Signals
from hardware.wiring import buttons, contacts, filtered, inputs, optional, outputs
from magnet import Coil, Grip
from steppers import Steppers

from motion import checks, handover, speeds
from motion.carriage import Carriage
from motion.figures import dynamics_of, limits_of, rating_of, servo_angles, time_grip
from motion.gantry import Gantry, cooling_reporter
from motion.geometry import frame_of, is_inside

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
    gantry = Gantry(carriage, grip, signals, guards, limits_of(values, motors), report)
    time_grip(gantry, values)
    if saved:
        handover.take_over(gantry, saved)
    _record_off_levels(values, grip)
    return gantry


def motors_of(values: Values, counts: list[int]) -> Steppers:
    pins = values["motor_a_pins"], values["motor_b_pins"]
    enable = drivers.set_up(values)
    timing = values["tick_hz"], speeds.edge_us(chip.wired_as())
    return Steppers(pins, enable, _SEQUENCES[values["driver"]], timing, counts)


def grip_of(values: Values, cooling: Cooling) -> Grip:
    """Only a machine that has a servo or a lift holds its code."""
    if values["grip"] == "servo":
        with TemporaryImports(keep=True):
            from motion.servo import ServoGrip  # unbudgeted

        return ServoGrip(outputs(values["servo_pin"])[0], servo_angles(values), cooling)
    magnet = Coil("magnet", _coil_line(values, "magnet_pin"), rating_of(values, "magnet"))
    if values["grip"] == "magnet":
        return Grip([magnet], cooling)
    with TemporaryImports(keep=True):
        from motion.lift import LiftGrip  # unbudgeted

    solenoid = Coil("solenoid", _coil_line(values, "lift_pin"), rating_of(values, "solenoid"))
    return LiftGrip([magnet, solenoid], cooling)


def _coil_line(values: Values, key: str) -> Line:
    if not _coils_in_doubt(values):
        return outputs(values[key])[0]
    with TemporaryImports(keep=True):
        from hardware.pulled import PulledLine  # unbudgeted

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
