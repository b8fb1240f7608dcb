"""Settings of the chips between the board and its sensors."""

from config.pins import PINS, PLAIN_PIN, PLAIN_PINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from base.types import Values

    from config.settings import Fault


def _expanders(text: str) -> bytes:
    words = text.lower().replace(",", " ").split()
    known = ["0x2%d" % strap for strap in range(8)]
    if len(words) not in (1, 4) or len(set(words) & set(known)) != len(words):
        raise ValueError("must be one address, or four different ones, from 0x20 to 0x27")
    return bytes([int(word, 16) for word in words])


SETTINGS = (
    ("extra_pins", "none", PLAIN_PINS, "GPIOs that a Pico keeps for itself, but not this board"),
    ("sensor_address_pins", "none", PINS, "the multiplexers' address, lowest bit first"),
    ("sensor_select_pins", "none", PINS, "four multiplexers' enables, or eight rows, or SER"),
    ("sensor_data_pins", "none", PINS, "the multiplexers' output, or eight columns, or QH"),
    ("sensor_clock_pin", "none", PLAIN_PIN, "the shift registers' clock"),
    ("sensor_load_pin", "none", PLAIN_PIN, "the 74HC165's SH/LD"),
    ("sensor_latch_pin", "none", PLAIN_PIN, "the 74HC595's RCLK"),
    ("sensor_settle_us", "auto", (20, 5000, "auto"), "from choosing a row or channel to reading"),
    ("sensor_analog", "off", "on|off", "the sensors are linear Hall sensors, read by the ADC"),
    ("sensor_volts", "3.3", (1.8, 5.5), "the supply of analog sensors"),
    ("sensor_divider", "1", (0.2, 1.0), "the share of their output that reaches the ADC"),
    ("sensor_colours", "off", "on|off", "White's magnets face the other way from Black's"),
    (
        "sensor_expanders",
        "0x20 0x21 0x22 0x23",
        (_expanders, "one or four of 0x20 to 0x27"),
        "the MCP23017s' addresses",
    ),
    ("i2c_sda_pin", "none", PLAIN_PIN, "the I2C bus's data"),
    ("i2c_scl_pin", "none", PLAIN_PIN, "the I2C bus's clock"),
)


def faults(values: Values) -> Iterable[Fault]:
    from config import pincheck

    if values["sensor_analog"] and values["sensors"] != "none":
        from config import analog

        return list(analog.faults(values)) + list(pincheck.faults(values))
    return pincheck.faults(values)
