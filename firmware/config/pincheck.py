"""Finds, by name, each pin that is missing, used twice, or cannot do its job on this chip."""

from base import chip
from machine import Pin
from micropython import const

from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from base.types import Values

    Job = tuple[str, int, int, str]  # key, what its lines do, how many, and what needs them or ""

# What a line does. A COIL line must be off from the instant of reset, so it cannot be one that
# the chip drives, pulls up or reads while it boots. RECEIVE is held high from outside, then too.
# A BUTTON is read only at rest, so it may share an endstop's input.
INPUT = const(0)
BUTTON = const(1)
RECEIVE = const(2)
OUTPUT = const(3)
COIL = const(4)

# For each chip: the runs of free GPIOs, those unsteady at boot, and the one that, if it is high at
# boot, lowers the flash's voltage so that the chip does not start.
_RP2 = (((0, 22), (26, 28)), (), None)
_CHIPS: dict[str, tuple[tuple[tuple[int, int], ...], tuple[int, ...], int | None]] = {
    "rp2040": _RP2,
    "rp2350": _RP2,
    "esp32": (
        ((0, 0), (2, 2), (4, 5), (12, 19), (21, 23), (25, 27), (32, 39)),
        (0, 2, 5, 12, 14, 15),
        12,
    ),
    "esp32s3": (((0, 18), (21, 21), (33, 42), (45, 48)), (0, 3, 45, 46), 45),
    "esp32c3": (((0, 10),), (2, 8, 9), None),
}
_RP2_GPIOS = const(30)
_INPUT_KEYS = ("switch", "limit", "estop", "supply", "button", "encoder")


def jobs(values: Values) -> list[Job]:
    """The pin keys that this machine uses."""
    used = _gantry_jobs(values) if values["gantry"] else []
    used += _sensor_jobs(values) + _panel_jobs(values)
    if values["gantry"]:
        used += [("estop_pin", INPUT, 1, ""), ("supply_pin", INPUT, 1, "")]
    used.append(("button_pin", BUTTON, 1, ""))
    return used + [("buzzer_pin", OUTPUT, 1, ""), ("lamp_pin", OUTPUT, 1, "")]


def _gantry_jobs(values: Values) -> list[Job]:
    driver, grip = "driver " + values["driver"], "grip " + values["grip"]
    job, lines = (COIL, 4) if "four" in driver else (OUTPUT, 2)
    homing = "homing on switches" if values["switch_x_pin"] or values["switch_y_pin"] else ""
    used = [
        ("motor_a_pins", job, lines, driver),
        ("motor_b_pins", job, lines, driver),
        ("enable_pin", COIL, 1, "motor A" if values["enable_b_pin"] else ""),
        ("enable_b_pin", COIL, 1, ""),
    ]
    if driver == "driver stepdir":
        used += _up_to(values, OUTPUT, 3, "microstep_a_pins", "microstep_b_pins")
        used += _up_to(values, OUTPUT, 2, "sleep_pins", "reset_pins")
        if values["tmc_uart"] != "off":
            used += [("tmc_tx_pin", OUTPUT, 1, "tmc_uart"), ("tmc_rx_pin", RECEIVE, 1, "tmc_uart")]
    if grip == "grip servo":
        used.append(("servo_pin", OUTPUT, 1, grip))
    else:
        used.append(("magnet_pin", COIL, 1, grip))
    if grip == "grip lift":
        used.append(("lift_pin", COIL, 1, grip))
    used += [("switch_x_pin", INPUT, 1, homing), ("switch_y_pin", INPUT, 1, homing)]
    return used + _up_to(values, INPUT, 2, "limit_pins")


def _up_to(values: Values, job: int, most: int, *keys: str) -> list[Job]:
    return [(key, job, min(len(values[key]), most), "") for key in keys]


def _sensor_jobs(values: Values) -> list[Job]:
    """Where a wiring has several forms, the data lines tell which is meant."""
    kind, data = values["sensors"], len(values["sensor_data_pins"])
    needed = "sensors " + kind
    counts: dict[str, int] = {}  # by key, less its first word; 0 is one line that may be left out
    if kind == "mcp23017":
        return [("i2c_sda_pin", OUTPUT, 1, needed), ("i2c_scl_pin", OUTPUT, 1, needed)]
    if kind == "mux":
        counts = {"address_pins": 4, "select_pins": 0 if data > 1 else 4}
        data = 4 if data > 1 else 1
    elif kind == "addressed":
        counts = {"address_pins": 3 if data > 1 else 6, "select_pins": 0}
        data = 8 if data > 1 else 1
    elif kind == "matrix":
        counts, data = {"select_pins": 8}, 8
    elif kind == "74hc165":
        counts, data = {"clock_pin": 1, "load_pin": 1}, 1
    elif kind == "74hc595":
        counts = {"select_pins": 1, "clock_pin": 1, "latch_pin": 1, "load_pin": 0}
        data = 1 if values["sensor_load_pin"] else data if data in (1, 2, 4) else 8
    if values["sensor_analog"] and kind in ("matrix", "74hc595") and values["sensor_address_pins"]:
        counts["address_pins"], data = 3, 1  # the columns are behind a multiplexer
    used = [
        ("sensor_" + key, OUTPUT, counts[key] or 1, needed if counts[key] else "")
        for key in sorted(counts)
    ]
    return used + [("sensor_data_pins", INPUT, data, needed)] if used else used


def _panel_jobs(values: Values) -> list[Job]:
    display, lights = "display " + values["display"], "lights " + values["lights"]
    used = []
    if display != "display none":
        if values["lcd_pins"]:
            used.append(("lcd_pins", OUTPUT, 6, display))
        elif values["sensors"] != "mcp23017":
            used += [("i2c_sda_pin", OUTPUT, 1, display), ("i2c_scl_pin", OUTPUT, 1, display)]
        used += [("button_%s_pin" % key, BUTTON, 1, "") for key in ("up", "down", "select", "back")]
        used.append(("encoder_pins", INPUT, 2, ""))
    if lights != "lights none":
        used.append(("lights_pins", OUTPUT, 1 if "ws2812" in lights else 3, lights))
    return used


def faults(values: Values) -> Iterator[Fault]:
    """Of the pins that this machine uses."""
    owners = {}
    if values.get("uart", "off") != "off":
        owners = {values[key]: key for key in ("uart_tx_pin", "uart_rx_pin")}

    for key, job, count, needed_by in jobs(values):
        pins = values[key]
        if len(pins) != count and (pins or needed_by):
            purpose = needed_by and " for " + needed_by
            yield Fault(key, "%s must name %d GPIO%s" % (key, count, purpose))
        for pin in pins:
            number = pin[0]
            owner = owners.get(number)
            if not owner:
                if fault := _unfit(key, number, job, values["extra_pins"]):
                    yield fault
            elif job != BUTTON or not owner.startswith("switch"):
                yield Fault(key, "%s: GPIO %d is already used by %s" % (key, number, owner))
                continue
            elif pin not in values[owner]:
                yield Fault(
                    key,
                    "%s: GPIO %d is shared with %s, so both or neither must have a !"
                    % (key, number, owner),
                )
            owners[number] = key


def uart_faults(setting: str, unit: str, tx: int, rx: int) -> Iterator[Fault]:
    """A UART must leave the console and the flash alone. Its pins' keys start as `setting` does."""
    name, prefix = chip.wired_as(), setting.split("_")[0]
    if tx == rx:
        yield Fault(prefix + "_rx_pin", "uart_tx_pin and uart_rx_pin are both %d" % tx)
    elif unit == "0" and name.startswith("esp32"):
        yield Fault(setting, "uart 0 is the ESP32's console; choose 1")
    elif unit == "2" and name not in ("esp32", "esp32s3") and name in _CHIPS:
        yield Fault(setting, "this chip has uart 0 and 1")
    else:
        for receives, number in enumerate((tx, rx)):
            key = prefix + ("_rx_pin" if receives else "_tx_pin")
            usable = [pin + receives for pin in ((0, 12, 16) if unit == "0" else (4, 8, 20))]
            if name.startswith("rp2") and number not in usable:
                yield Fault(key, "for uart %d, %s must be one of %s" % (int(unit), key, usable))
            elif fault := _unfit(key, number, RECEIVE if receives else OUTPUT):
                yield fault


def named_faults(key: str, values: Values) -> Iterator[Fault]:
    """Of a pin setting that is being set, whether or not anything uses it yet."""
    job, value = OUTPUT, values[key]
    if key in ("magnet_pin", "lift_pin", "enable_pin", "enable_b_pin"):
        job = COIL
    elif key.endswith("_rx_pin"):
        job = RECEIVE
    elif key.split("_")[0] in _INPUT_KEYS or "data" in key:
        job = INPUT
    for number, _ in [(value, False)] if isinstance(value, int) else value:
        if fault := _unfit(key, number, job, values.get("extra_pins", ())):
            yield fault


def _unfit(key: str, number: int, job: int, extra: Sequence[tuple[int, bool]] = ()) -> Fault | None:
    name = chip.wired_as()
    if name not in _CHIPS:
        return Fault(
            key,
            "the pins of the %s are not known, so none is driven: play with profile none and uart "
            "off, or use one of: %s" % (name, ", ".join(sorted(_CHIPS))),
        )
    free, unsteady, low_at_boot = _CHIPS[name]
    if (number, False) in extra and name.startswith("rp2") and not chip.has_radio():
        free = ((0, _RP2_GPIOS - 1),)
    if not any(first <= number <= last for first, last in free):
        runs = ", ".join(["%d-%d" % run if run[0] < run[1] else str(run[0]) for run in free])
        return Fault(
            key, "%s: GPIO %d is not free on the %s, which has %s" % (key, number, name, runs)
        )
    if _serves_memory(number):
        return Fault(
            key, "%s: GPIO %d serves the flash or the PSRAM of this module" % (key, number)
        )
    if job >= OUTPUT and chip.input_only(number):
        return Fault(key, "%s: GPIO %d is only an input on the %s" % (key, number, name))
    if job == COIL and number in unsteady:
        return Fault(
            key, "%s: GPIO %d may switch a coil on while the %s boots" % (key, number, name)
        )
    if job == RECEIVE and number == low_at_boot:
        return Fault(
            key,
            "%s: GPIO %d must be low while the %s boots, and a UART idles high"
            % (key, number, name),
        )
    return None


def _serves_memory(number: int) -> bool:
    """MicroPython hides the pins of a PSRAM, but not those of a flash inside the chip."""
    try:
        Pin(number)  # with no mode, this changes nothing
    except ValueError:
        return True
    return number in (16, 17) and chip.part().startswith(("esp32pico", "esp32d2wd"))
