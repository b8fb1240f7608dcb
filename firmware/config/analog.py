"""Finds what keeps analog sensors from being read, or would harm the chip that reads them."""

from base import chip

from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from base.types import Values

_MOST_VOLTS = 3.35  # 3.3, and a divider of standard resistors
_MOST_SHORT_MM = 3  # further from its sensor, too little is left of a piece's field

# The GPIOs with an ADC. An ESP32's second one is free, since the firmware never starts the radio.
_RP2 = 26, 27, 28, 29
_ADC_PINS = {
    "rp2040": _RP2,
    "rp2350": _RP2,
    "esp32": (4, 13, 14, 25, 26, 27, 32, 33, 34, 35, 36, 37, 38, 39),
    "esp32s3": (1, 2) + tuple(range(4, 19)),
    "esp32c3": (0, 1, 3, 4),
}


def faults(values: Values) -> Iterator[Fault]:
    kind, name = values["sensors"], chip.wired_as()
    if kind in ("74hc165", "mcp23017") or (kind == "74hc595" and values["sensor_load_pin"]):
        yield Fault("sensor_analog", "sensor_analog: a 74HC165 or an MCP23017 reads only switches")
        return
    volts = values["sensor_volts"]
    if volts * values["sensor_divider"] > _MOST_VOLTS:
        yield Fault(
            "sensor_divider",
            "sensor_divider: sensors on %g V can destroy the ADC; run them on 3.3 V, or divide "
            "each data line to %.2f or less" % (volts, 3.3 / volts),
        )
    usable = _ADC_PINS.get(name, ())  # less those that the chip reads while it boots
    for number, inverted in values["sensor_data_pins"] if usable else ():
        if number not in usable:
            yield Fault(
                "sensor_data_pins",
                "sensor_data_pins: GPIO %d cannot read an analog sensor on the %s; these can: %s"
                % (number, name, " ".join(map(str, usable))),
            )
        elif inverted:
            yield Fault("sensor_data_pins", "sensor_data_pins: an analog line takes no !")
    if values["gantry"] and values["sensor_colours"]:
        yield Fault(
            "sensor_colours", "sensor_colours: a gantry's magnet would repel one side's pieces"
        )
    if values["gantry"] and values["short_mm"] > _MOST_SHORT_MM:
        yield Fault(
            "short_mm",
            "short_mm: an analog sensor misses a piece that stands over %d mm from it"
            % _MOST_SHORT_MM,
        )
