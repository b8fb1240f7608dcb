"""Settings of the frame, the grip and the pins. They exist only when there is a profile."""

from math import exp

from motion.geometry import MOST_INSIDE_MM, is_inside

from config.pins import PIN, PINS
from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from base.types import Values

_MM = (-2000.0, 2000.0)

SETTINGS = (
    ("gantry", "on", "on|off", "off for a board on which a person moves every piece"),
    ("kinematics", "cartesian", "cartesian|corexy", "how two motors move the carriage"),
    ("driver", "stepdir", "stepdir|phase|four_full|four_half", "the motor drivers' inputs"),
    ("grip", "magnet", "magnet|lift|servo", "what takes hold of a piece"),
    ("steps_per_mm_a", "10", (0.5, 1000.0), "motor A's steps for a mm of belt"),
    ("steps_per_mm_b", "10", (0.5, 1000.0), "motor B's steps for a mm of belt"),
    ("motor_a_reverse", "off", "on|off", "turn motor A the other way"),
    ("motor_b_reverse", "off", "on|off", "turn motor B the other way"),
    ("backlash_a_mm", "0", (0.0, 3.0), "play between motor A and the carriage"),
    ("backlash_b_mm", "0", (0.0, 3.0), "play between motor B and the carriage"),
    ("speed", "80", (1.0, 1000.0), "top speed, mm/s"),
    ("acceleration", "400", (10.0, 20000.0), "mm/s gained in a second"),
    ("travel_speed", "auto", (1.0, 1000.0, "auto"), "each belt's mm/s while nothing is dragged"),
    ("travel_acceleration", "auto", (10.0, 20000.0, "auto"), "and its mm/s gained in a second"),
    ("jump_speed", "20", (1.0, 200.0), "mm/s that a motor takes up at once"),
    ("tick_hz", "10000", (500, 20000), "the timer; twice the top step rate, unless stepdir"),
    ("idle_seconds", "300", (0, 86400), "release the motors after this; 0 never"),
    ("x_min", "-130", _MM, "soft limit, mm from a1's centre"),
    ("x_max", "410", _MM, "soft limit"),
    ("y_min", "-30", _MM, "soft limit"),
    ("y_max", "310", _MM, "soft limit"),
    ("home_x", "-20", _MM, "where the mark is, or the x switch closes"),
    ("home_y", "-20", _MM, "where the mark is, or the y switch closes"),
    ("switch_inside", "none", "none|x|y|both|corner", "endstops that close within the limits"),
    ("home_speed", "50", (1.0, 200.0), "mm/s while the position is unknown"),
    ("rehome_metres", "30", (0, 10000), "check the switches after this travel; 0 never"),
    ("origin_x", "0", (-200.0, 200.0), "calibration: a1's true place, mm"),
    ("origin_y", "0", (-200.0, 200.0), "calibration: a1's true place, mm"),
    ("scale_x", "1", (0.8, 1.25), "calibration: x travel for a mm of x"),
    ("scale_y", "1", (0.8, 1.25), "calibration: y travel for a mm of y"),
    ("skew_x", "0", (-0.1, 0.1), "calibration: x travel for a mm of y"),
    ("skew_y", "0", (-0.1, 0.1), "calibration: y travel for a mm of x"),
    ("magnet_seconds", "0.15", (0.0, 3.0), "wait for a piece to be held or let go"),
    ("magnet_hold", "100", (5, 100), "the magnet's power after that wait, %"),
    ("lift_seconds", "0.2", (0.02, 3.0), "for the solenoid or servo to rise or fall"),
    ("lift_hold", "40", (5, 100), "the solenoid's holding power, %"),
    ("servo_grip_deg", "90", (0.0, 180.0), "the servo's angle that holds a piece"),
    ("servo_free_deg", "0", (0.0, 180.0), "and the angle that lets it go"),
    ("pwm_hz", "1000", (50, 25000), "of the magnet's and the solenoid's holding power"),
    ("coil_seconds", "30", (1.0, 300.0), "the longest that a coil stays on"),
    ("magnet_rating", "50", (5, 100), "the magnet's rated duty, %"),
    ("lift_rating", "50", (5, 100), "the solenoid's rated duty, %"),
    ("heat_seconds", "120", (10.0, 3600.0), "the coils' thermal time constant"),
    ("motor_a_pins", "none", PINS, "STEP and DIR, two phases, or four lines"),
    ("motor_b_pins", "none", PINS, "the same for motor B"),
    ("enable_pin", "none", PIN, "powers both motor drivers"),
    ("enable_b_pin", "none", PIN, "motor B's own; enable_pin is then motor A's"),
    ("magnet_pin", "none", PIN, "the electromagnet"),
    ("lift_pin", "none", PIN, "the solenoid"),
    ("servo_pin", "none", PIN, "the servo's signal"),
    ("switch_x_pin", "none", PIN, "the endstop beyond x_min or x_max"),
    ("switch_y_pin", "none", PIN, "the endstop beyond y_min or y_max"),
    ("limit_pins", "none", PINS, "endstops at the other ends, which only stop a move"),
    ("estop_pin", "none", PIN, "active while the emergency stop is pressed"),
    ("supply_pin", "none", PIN, "active while the motors have power"),
    ("button_pin", "none", PIN, "answers requests without a PC"),
    ("buzzer_pin", "none", PIN, "an active buzzer"),
    ("lamp_pin", "none", PIN, "a lamp"),
)


def faults(values: Values) -> Iterator[Fault]:
    if not values["gantry"]:
        return
    for axis in "xy":
        low, high, home = values[axis + "_min"], values[axis + "_max"], values["home_" + axis]
        if high - low < 50:
            yield Fault(axis + "_max", "{0}_max must be at least 50 mm above {0}_min".format(axis))
            continue
        beyond = max(low - home, home - high)
        if not values["switch_x_pin"]:
            if beyond > 0:
                yield Fault(
                    "home_" + axis, "without switches, home_%s must be within the limits" % axis
                )
        elif is_inside(values, axis):
            if not -MOST_INSIDE_MM <= beyond <= 100:
                yield Fault(
                    "home_" + axis,
                    "home_{0} must be at most {1} mm inside {0}_min or {0}_max, "
                    "and 100 outside".format(axis, MOST_INSIDE_MM),
                )
        elif not 1 <= beyond <= 100:
            where = ("above %s_max" if 2 * home > low + high else "below %s_min") % axis
            if -MOST_INSIDE_MM <= beyond < 1:
                where += "; if the carriage meets that switch in play, set switch_inside"
            yield Fault("home_" + axis, "home_%s must be 1 to 100 mm %s" % (axis, where))

    # From cold, each coil must be able to run to its deadline well within its rating.
    warmed = 1 - exp(-values["coil_seconds"] / values["heat_seconds"])
    pulls = 2 * values["lift_seconds"] / values["heat_seconds"]
    for part, needed, used in (
        ("magnet", 100 * warmed, values["grip"] != "servo"),
        ("lift", values["lift_hold"] * warmed + 100 * pulls, values["grip"] == "lift"),
    ):
        if used and needed > 0.9 * values[part + "_rating"]:
            yield Fault(
                part + "_rating",
                "%s_rating is too low for coil_seconds: shorten coil_seconds" % part,
            )
