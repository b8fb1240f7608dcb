"""Where each of a machine's pins is wired to, for the manual's diagrams and for the page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

BOARDS = {"rp2040": "Pico", "esp32": "ESP32", "esp32s3": "ESP32-S3", "esp32c3": "ESP32-C3"}

Pins = Mapping[str, Sequence[tuple[int, bool]]]  # by key: each GPIO, and whether it is inverted

_MOTOR_DRIVERS = {  # what the module is, and its inputs
    "stepdir": ("A4988, DRV8825, TMC2209", ["STEP", "DIR"]),
    "phase": ("2 × (4N35, UC3770)", ["phase 1", "phase 2"]),
    "four_full": ("ULN2003, L298N", ["IN1", "IN2", "IN3", "IN4"]),
    "four_half": ("ULN2003, L298N", ["IN1", "IN2", "IN3", "IN4"]),
}
_SINGLES = {  # the module and its terminal
    "enable_pin": ("Both motor drivers", "ENABLE"),
    "magnet_pin": ("Magnet's coil driver", "IN"),
    "lift_pin": ("Solenoid's coil driver", "IN"),
    "servo_pin": ("Servo", "signal"),
    "buzzer_pin": ("Active buzzer module", "IN"),
    "supply_pin": ("Motor supply's divider", "OUT"),
    "lamp_pin": ("Lamp", "LED"),
    "switch_x_pin": ("x endstop", "switch"),
    "switch_y_pin": ("y endstop", "switch"),
    "estop_pin": ("Emergency stop", "switch"),
    "button_pin": ("Button", "switch"),
    "enable_b_pin": ("Motor B's driver", "ENABLE"),
    "tmc_tx_pin": ("Both TMC2209s", "PDN_UART, through 1k"),
    "tmc_rx_pin": ("Both TMC2209s", "PDN_UART"),
    "i2c_sda_pin": ("I2C bus", "SDA"),
    "i2c_scl_pin": ("I2C bus", "SCL"),
    "button_up_pin": ("Menu: up", "switch"),
    "button_down_pin": ("Menu: down", "switch"),
    "button_select_pin": ("Menu: OK", "switch"),
    "button_back_pin": ("Menu: back", "switch"),
}
_LOADS = {
    "motor_a_pins": "motor A",
    "motor_b_pins": "motor B",
    "magnet_pin": "electromagnet, with a flyback diode",
    "lift_pin": "solenoid, with a flyback diode",
}
_NEEDS = {  # what a module must have, beside the lines from the board
    "A4988, DRV8825, TMC2209": (
        "100 µF on VMOT; RESET tied to SLEEP;\nmicrostep straps; current limit set"
    ),
    "2 × (4N35, UC3770)": "100 µF on VM; I0 and I1 low",
}
_SEVERAL = {  # the module, and a terminal for each line
    "microstep_a_pins": ("Motor drivers' modes", ["MS1", "MS2", "MS3"]),
    "microstep_b_pins": ("Motor drivers' modes", ["MS1 of B", "MS2 of B", "MS3 of B"]),
    "sleep_pins": ("Motor drivers' modes", ["SLEEP", "SLEEP of B"]),
    "reset_pins": ("Motor drivers' modes", ["RESET", "RESET of B"]),
    "limit_pins": ("Far endstops", ["switch 1", "switch 2"]),
    "encoder_pins": ("Menu: knob", ["A", "B"]),
    "lights_pins": ("Lights", ["data", "clock", "latch"]),
    "lcd_pins": ("LCD", ["RS", "E", "D4", "D5", "D6", "D7"]),
}
_MULTIPLEXERS = "4 × CD74HC4067 at 3.3 V\neach channel: a reed\nswitch to ground"
_SENSORS = {  # the module, and its terminals by the key's second word, with their number from 1
    "mux": (_MULTIPLEXERS, {"select": "E of mux {}", "data": "SIG of mux {}"}),
    "analog": ("Linear Hall sensors", {}),
    "matrix": ("Diode matrix", {"select": "row {}", "data": "column {}"}),
    "74hc165": ("74HC165 chain", {"clock": "CLK", "load": "SH/LD", "data": "QH"}),
    "74hc595": ("74HC595 chain", {"select": "SER", "clock": "SRCLK", "latch": "RCLK"}),
}
_HELD_OFF = ("enable_pin", "enable_b_pin", "magnet_pin", "lift_pin")


class Wire(NamedTuple):
    key: str
    module: str  # its name, and on further lines what it is made of
    terminal: str
    gpio: int
    inverted: bool

    @property
    def resistor(self) -> str:
        """The one that holds the line off while the board is in reset."""
        rail = "3.3 V" if self.inverted else "ground"
        return f"4.7k to {rail}" if self.key in _HELD_OFF else ""

    @property
    def load(self) -> str:
        """What its module drives, and needs for that."""
        needs = _NEEDS.get(self.module.splitlines()[-1])
        return _LOADS.get(self.key, "") + (f"; its driver needs:\n{needs}" if needs else "")


def wires_of(pins: Pins, driver: str, sensors: str) -> list[Wire]:
    """`pins` has those that the machine uses; the others are settings, or `sensors` is `analog`."""
    return [
        Wire(key, *_destination(key, line, pins, driver, sensors), gpio, inverted)
        for key, gpios in pins.items()
        for line, (gpio, inverted) in enumerate(gpios)
    ]


def _destination(key: str, line: int, pins: Pins, driver: str, sensors: str) -> tuple[str, str]:
    if key.startswith("motor_"):
        parts, terminals = _MOTOR_DRIVERS[driver]
        return f"Motor {key[6].upper()}'s driver\n{parts}", terminals[line]
    if key.startswith("sensor_"):
        return _sensor_terminal(key.split("_")[1], line, len(pins[key]), sensors)
    if driver == "phase" and key in ("magnet_pin", "lift_pin"):
        return _SINGLES[key][0] + "\n4N35: LED dark, coil off", "LED"
    if key == "enable_pin" and pins.get("enable_b_pin"):
        return "Motor A's driver", "ENABLE"
    if key in _SEVERAL:
        return _SEVERAL[key][0], _SEVERAL[key][1][line]
    return _SINGLES[key]


def _sensor_terminal(kind: str, line: int, lines: int, sensors: str) -> tuple[str, str]:
    module, terminals = _SENSORS.get(sensors, ("Sensors", {}))
    if sensors == "mux" and kind == "address":
        return module, f"S{line}, all"
    if sensors == "mux" and lines == 1:
        return module, "SIG, all" if kind == "data" else "E, all"
    return module, terminals.get(kind, kind + " {}" * (lines > 1)).format(line + 1)
