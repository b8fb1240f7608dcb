"""How each simulated table is built. These figures are the table's own, never the firmware's."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

CHOICES = {
    "chip": ("pc", "rp2350", "esp32", "esp32s2", "esp32s3", "esp32c3", "esp32c6"),
    "kinematics": ("cartesian", "corexy"),
    "driver": ("phase", "four_full", "four_half", "stepdir"),
    "driver_chip": ("a4988", "drv8825", "tmc2208", "tmc2209"),
    "drop_edge": ("none", "left", "right", "near", "far"),
    "grip": ("lift", "magnet", "servo"),
    "sensors": ("none", "mux", "matrix", "addressed", "74hc165", "74hc595", "mcp23017"),
    "display": ("none", "ssd1306", "ssd1306_32", "sh1106", "lcd16x2", "lcd20x4"),
    "lights": ("none", "ws2812", "ws2812_corners", "max7219", "74hc595", "74hc595_matrix"),
}
_POSITIVE = ("square_mm", "piece_mm", "steps_per_mm", "max_speed", "scale", "microsteps")
# Lists of numbers, and the lengths that each may have.
_LISTS = {
    "travel": (0, 4),
    "home": (0, 2),
    "fit": (6,),
    "servo_grip_us": (2,),
    "parking_left": range(0, 49, 2),
    "parking_right": range(0, 49, 2),
    "drop_bin": range(0, 17, 2),
    "sensor_expanders": (1, 4),
    "tmc_addresses": (2,),
}


def _columns(*files: float) -> tuple[float, ...]:
    return tuple(number for file in files for rank in range(8) for number in (file, rank))


@dataclasses.dataclass(frozen=True)
class Blueprint:
    """Lengths are millimetres from the centre of a1. The defaults describe `cornell`."""

    wired: bool = True  # false for a board that stands beside a table with no machine
    chip: str = "pc"  # what the board takes itself for; the pins below stay as they are given
    square_mm: float = 40
    piece_mm: float = 18
    # Files and ranks in turn, in squares from a1.
    parking_left: tuple[float, ...] = _columns(-1.5, -2.5)
    parking_right: tuple[float, ...] = _columns(8.5, 9.5)
    drop_bin: tuple[float, ...] = ()
    drop_edge: str = "none"
    spare_queens: bool = True

    kinematics: str = "cartesian"
    driver: str = "phase"
    steps_per_mm: float = 5.013
    backlash_mm: float = 0.3  # play between each motor and its belt
    steps_per_mm_b: float | None = None  # these two: for motor B, if it differs
    backlash_b_mm: float | None = None
    reverse_a: bool = False
    reverse_b: bool = False
    max_speed: float = 400  # mm/s of belt that a motor can follow
    max_jump: float = 120  # mm/s that it can gain within 20 ms
    min_pulse_us: int = 2  # of STEP, high and low
    microsteps: int = 1  # that `steps_per_mm` counts on
    driver_chip: str = "a4988"
    tmc_addresses: tuple[int, int] = (0, 1)
    sense_ohms: float = 0.11
    motor_ma: float = 600  # that the motors are made for

    # How the frame lies over the board.
    scale: float = 1
    skew_deg: float = 0
    origin_x: float = 0
    origin_y: float = 0
    fit: tuple[float, ...] = (0, 1, 0, 0, 1, 0)  # on top of those: what a calibration would find
    # Along the frame. Left empty, they suit the usual parking, with home beyond a1.
    travel: tuple[float, ...] = ()  # least x and y, most x and y; the frame is a little further out
    home: tuple[float, ...] = ()  # the mark, or where the endstops close
    short: bool = False  # the travel ends before the outer squares' centres

    grip: str = "lift"
    coil_rating: float = 0  # the duty on the coils' labels, %; 0 if they have none
    lag_mm: float = 0  # how far a dragged piece trails the magnet
    servo_grip_us: tuple[float, float] = (1300, 1700)  # the pulses that raise the magnet
    switches: bool = False
    corner_switch: bool = False  # the carriage meets the y endstop only while on the x endstop
    sensors: str = "none"
    sensor_map: str = ""  # the square of each channel, as in "a1b1c1"; empty for that order
    sensor_expanders: tuple[int, ...] = (0x20, 0x21, 0x22, 0x23)
    sensor_analog: bool = False
    sensor_volts: float = 3.3
    sensor_divider: float = 1
    sensor_colours: bool = False  # Black's magnets face the other way
    sensor_flipped: bool = False  # the sensors lie on their backs, so a piece lowers the level
    display: str = "none"
    display_address: int = 0  # 0 is the usual one
    lights: str = "none"
    lights_map: str = ""  # the square or corner of each LED, as in "a1b1--"

    # None: the usual pins for the parts chosen above.
    motor_a_pins: tuple[int, ...] | None = None
    motor_b_pins: tuple[int, ...] | None = None
    sensor_select_pins: tuple[int, ...] | None = None
    sensor_data_pins: tuple[int, ...] | None = None
    sensor_address_pins: tuple[int, ...] = (10, 11, 12, 13)
    # None, or empty: not wired.
    microstep_a_pins: tuple[int, ...] = ()
    microstep_b_pins: tuple[int, ...] = ()
    sleep_pins: tuple[int, ...] = ()
    reset_pins: tuple[int, ...] = ()
    limit_pins: tuple[int, ...] = ()  # at the far ends of x and y; one line may serve both
    tmc_tx_pin: int | None = None
    tmc_rx_pin: int | None = None
    sensor_clock_pin: int | None = None
    sensor_load_pin: int | None = None
    sensor_latch_pin: int | None = None
    i2c_sda_pin: int | None = None
    i2c_scl_pin: int | None = None
    button_up_pin: int | None = None
    button_down_pin: int | None = None
    button_select_pin: int | None = None
    button_back_pin: int | None = None
    encoder_pins: tuple[int, ...] = ()
    lcd_pins: tuple[int, ...] = ()
    lights_pins: tuple[int, ...] = ()
    enable_pin: int | None = 6
    enable_b_pin: int | None = None  # if motor B has its own
    lift_pin: int | None = 6
    magnet_pin: int | None = 7
    servo_pin: int | None = 27
    switch_x_pin: int | None = 8
    switch_y_pin: int | None = 9
    estop_pin: int | None = 19
    button_pin: int | None = 20
    buzzer_pin: int | None = 21
    lamp_pin: int | None = 22
    supply_pin: int | None = 26
    # Lines of the unusual polarity, by how they are built. Only the last keeps a coil safe.
    inverted_pins: tuple[int, ...] = ()  # for a coil, an inverting optocoupler: on in the dark
    pulled_up_pins: tuple[int, ...] = ()  # coils and inputs with a resistor to the board's 3.3 V
    sunk_pins: tuple[int, ...] = ()  # coils on while the pin draws current through an LED


BLUEPRINTS = {
    "none": Blueprint(wired=False),
    "cornell": Blueprint(),
    "corexy": Blueprint(
        kinematics="corexy",
        driver="stepdir",
        steps_per_mm=10,
        grip="magnet",
        lag_mm=1.5,
        switches=True,
        sensors="mux",
    ),
}


def _fault(key: str, value: Any) -> str | None:
    """What the value should have been, if it is not."""
    default = getattr(Blueprint, key)
    if key in CHOICES:
        return None if value in CHOICES[key] else "one of " + ", ".join(CHOICES[key])
    if key == "sensor_map":
        squares = sorted(re.findall("[a-h][1-8]", str(value)))
        whole = value == "" or (len(set(squares)) == 64 and len(value) == 128)
        return None if whole else "each square once, as in a1b1c1"
    if key == "lights_map":
        return None if re.fullmatch("([a-i][1-9]|--)*", str(value)) else "places, as in a1b1--"
    if value is None and (default is None or key.endswith("_pin")):
        return None
    if key in _LISTS:
        listed = isinstance(value, list | tuple) and len(value) in _LISTS[key]
        valid = listed and all(isinstance(one, int | float) and abs(one) < 10_000 for one in value)
        return None if valid else "a list of numbers, of the right length"
    if key.endswith(("_pin", "_pins")):
        pins = value if key.endswith("_pins") else [value]
        valid = isinstance(pins, list | tuple) and all(pin in range(64) for pin in pins)
        return None if valid else "made of pin numbers"
    if isinstance(default, bool):
        return None if isinstance(value, bool) else "true or false"
    least = (
        -1000 if key.startswith(("skew", "origin")) else 0.01 if key.startswith(_POSITIVE) else 0
    )
    in_range = isinstance(value, int | float) and least <= value <= 10_000
    return None if in_range else f"a number from {least} to 10000"


def blueprint(profile: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The complete description of a table, as the simulator's process reads it."""
    if profile not in BLUEPRINTS:
        known = ", ".join(BLUEPRINTS)
        raise ValueError(f"there is no simulated table {profile!r}: use {known} or a .conf file")
    return altered(BLUEPRINTS[profile], changes)


def altered(original: Blueprint, changes: Mapping[str, Any]) -> dict[str, Any]:
    spec = dataclasses.asdict(original)
    for key, value in changes.items():
        if key not in spec:
            raise ValueError(f"a simulated table has no {key!r}")
        if expected := _fault(key, value):
            raise ValueError(f"a table's {key} is {expected}, not {value!r}")
        spec[key] = value
    four_lines = spec["driver"].startswith("four")
    matrix = spec["sensors"] == "matrix"
    usual = {
        "motor_a_pins": (2, 3, 4, 5) if four_lines else (2, 3),
        "motor_b_pins": (8, 9, 10, 11) if four_lines else (4, 5),
        "sensor_select_pins": tuple(range(10 if matrix else 14, 18)),
        "sensor_data_pins": (18, 19, 20, 21, 22, 26, 27, 28) if matrix else (18,),
    }
    return spec | {key: pins for key, pins in usual.items() if spec[key] is None}
