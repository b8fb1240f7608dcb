"""From a profile to the table that it describes, built just as the profile says.

The table takes dimensions and wiring from the profile. What its motors, coils and chips can do
stays its own, so a profile that asks too much of them loses steps and pieces.
"""

import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.sim import profile_check
from mcuchess.sim.blueprint import BLUEPRINTS, Blueprint, altered, blueprint

Values = Mapping[str, Any]

_SAME = ("square_mm", "piece_mm", "sensors", "sensor_expanders", "display", "lights")
_ANALOG = ("sensor_analog", "sensor_volts", "sensor_divider", "sensor_colours")
_SAME_ON_GANTRY = "kinematics driver driver_chip sense_ohms motor_ma grip lag_mm drop_edge"
_FIT = ("origin_x", "scale_x", "skew_x", "origin_y", "scale_y", "skew_y")

# Pin keys, which have the same names in a profile and in a blueprint.
_USUALLY_HIGH = (
    "motor_a_pins motor_b_pins servo_pin supply_pin buzzer_pin lamp_pin sensor_address_pins "
    "sensor_clock_pin sensor_load_pin sensor_latch_pin i2c_sda_pin i2c_scl_pin lights_pins "
    "microstep_a_pins microstep_b_pins sleep_pins reset_pins tmc_tx_pin tmc_rx_pin"
)
_USUALLY_LOW = (
    "enable_pin switch_x_pin switch_y_pin estop_pin button_pin sensor_select_pins "
    "sensor_data_pins enable_b_pin limit_pins "
    "button_up_pin button_down_pin button_select_pin button_back_pin encoder_pins"
)
_COILS = "magnet_pin lift_pin"
_ESP32_INPUTS = range(34, 40)
_NOMINAL_THRESHOLD = 0.045  # of the sensors' supply: nearly half of what a piece gives


class Description(NamedTuple):
    name: str  # of its profile, on the board
    spec: dict[str, Any]  # its table's complete blueprint
    file: bytes | None = None  # its profile, unless the firmware has that already


def is_file(profile: str | Path) -> bool:
    return isinstance(profile, Path) or bool(re.search(r"[./\\]", profile))


def describe(
    profile: str | Path,
    chip: str | None = None,
    changes: Values | None = None,
    runtime: str | None = None,
) -> Description:
    """`profile` is a shipped one's name, or a file. Raises ValueError for unsound `changes`."""
    changes = changes or {}
    board = chip or profile_check.CHIPS[0]
    chip = profile_check.chip_named(board)
    # A PC has a Pico's pins.
    on_chip = {"chip": "pc" if chip == profile_check.CHIPS[0] else chip}
    if is_file(profile):
        path = Path(profile)
    elif on_chip["chip"] == "pc" or profile == "none" or profile not in BLUEPRINTS:
        return Description(str(profile), blueprint(str(profile), {**on_chip, **changes}))
    else:
        path = FIRMWARE / "profiles" / f"{profile}.conf"

    found = profile_check.check(path, board, runtime)
    if found.faults:
        listed = "\n".join(fault.format(path) for fault in found.faults)
        raise Problem(f"a board with the {chip} would refuse this profile:", listed)
    described = _spec(found.values) | _pins(found.values, found.wired, chip)
    spec = altered(Blueprint(), {**described, **on_chip, **changes})
    name = re.sub(r"[^a-z0-9_]+", "-", path.stem.lower())[:24].strip("-")
    return Description("own" if name in ("", "none") else name, spec, found.data)


def nominal_levels(spec: Values) -> list[str]:
    """The lines that teach a board what its table's analog sensors read, by their data sheet."""
    if not spec["sensor_analog"] or spec["sensors"] == "none":
        return []
    low, high = (0.14, 3.15) if spec["chip"].startswith("esp32") else (0, 3.3)
    supply, per_volt = spec["sensor_volts"] * spec["sensor_divider"], 4095 / (high - low)
    threshold = _NOMINAL_THRESHOLD * supply * per_volt * (-1 if spec["sensor_flipped"] else 1)
    eight = "/".join([f"{(supply / 2 - low) * per_volt:.0f},{threshold:.0f}"] * 8)
    return [f"calibrate learn {first} {eight}" for first in range(0, 64, 8)]


def _spec(values: Values) -> dict[str, Any]:
    spec = {key: values[key] for key in _SAME + _ANALOG}
    spec["sensor_map"] = "".join(
        "abcdefgh"[at % 8] + str(at // 8 + 1) for at in values["sensor_map"]
    )
    spec |= {"display_address": sum(values["display_address"]), "lights_map": _lights(values)}
    if values["gantry"]:
        return spec | _gantry(values)
    return spec | {"wired": False, "grip": "magnet", "parking_left": [], "parking_right": []}


def _lights(values: Values) -> str:
    """Where each LED is."""
    order, size = values["lights_map"], 9 if values["lights"] == "ws2812_corners" else 8
    if isinstance(order, str):
        ranks = [[f"{file}{rank + 1}" for file in "abcdefghi"[:size]] for rank in range(size)]
        ways = itertools.cycle((1, -1) if order == "snake" else (1,))
        names = [name for rank in ranks for name in rank[:: next(ways)]]
    else:
        names = [f"{'abcdefghi'[at % 9]}{at // 9 + 1}" if at < 81 else "--" for at in order]
    count = len(names) if values["lights_count"] == "auto" else values["lights_count"]
    return "".join((names + ["--"] * count)[:count])


def _gantry(values: Values) -> dict[str, Any]:
    grip_us, free_us = (500 + values[f"servo_{key}_deg"] * 2000 / 180 for key in ("grip", "free"))
    near_us = min(200, abs(grip_us - free_us) / 2)
    return {key: values[key] for key in _SAME_ON_GANTRY.split()} | {
        "spare_queens": values["spare_queens"] != "off",
        "steps_per_mm": values["steps_per_mm_a"],
        "steps_per_mm_b": values["steps_per_mm_b"],
        "backlash_mm": values["backlash_a_mm"],
        "backlash_b_mm": values["backlash_b_mm"],
        "reverse_a": values["motor_a_reverse"],
        "reverse_b": values["motor_b_reverse"],
        "travel": [values[key] for key in ("x_min", "y_min", "x_max", "y_max")],
        "home": [values["home_x"], values["home_y"]],
        "fit": [values[key] for key in _FIT],
        "short": values["short_mm"] > 0,
        "switches": bool(values["switch_x_pin"]),
        "servo_grip_us": [grip_us - near_us, grip_us + near_us],
        "corner_switch": values["switch_inside"] == "corner",
        "microsteps": int(values["microsteps"]),
        "tmc_addresses": [values["tmc_address_a"], values["tmc_address_b"]],
        **{
            key: [hundredths / 100 for hundredths in values[key]]
            for key in ("parking_left", "parking_right", "drop_bin")
        },
    }


def _pins(values: Values, wired: list[str], chip: str) -> dict[str, Any]:
    """Only the lines that the machine uses are wired, each with the resistor that it needs."""
    spec: dict[str, Any] = {"inverted_pins": [], "sunk_pins": [], "pulled_up_pins": []}
    for key in f"{_USUALLY_HIGH} {_USUALLY_LOW} {_COILS}".split():
        pins = values[key] if key in wired else []
        numbers = [number for number, _ in pins]
        spec[key] = numbers if key.endswith("s") else numbers[0] if numbers else None
        for number, low in pins:
            if low != (key in _USUALLY_LOW.split()):
                spec["sunk_pins" if key in _COILS.split() else "inverted_pins"].append(number)
            pulled_down = not low and key in ("supply_pin", "sensor_data_pins")
            if chip == "esp32" and number in _ESP32_INPUTS and not pulled_down:
                spec["pulled_up_pins"].append(number)
    if "lcd_pins" in wired:
        spec["lcd_pins"] = [number for number, _ in values["lcd_pins"]]
    return spec
