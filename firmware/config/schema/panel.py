"""Settings of the display, the menu's keys and the lights."""

from base import chip

from config.pins import PIN, PINS, PLAIN_PINS
from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from base.types import Values

MOST_LIGHTS = 200
_NOWHERE = 81  # panel/lights.py describes the places
_LEAST_LIT_MA = 20


def _address(text: str) -> bytes:
    """Empty for `auto`."""
    if text.lower() == "auto":
        return b""
    digits = text.lower()[2:]
    is_hex = text.lower()[:2] == "0x" and len(digits) == 2 and not digits.strip("0123456789abcdef")
    if not (is_hex and 0x08 <= int(digits, 16) < 0x78):
        raise ValueError("must be auto, or an address from 0x08 to 0x77")
    return bytes((int(digits, 16),))


def _map(text: str) -> bytes | str:
    """The place of each LED."""
    text = "".join(text.lower().replace(",", " ").split())
    if text in ("rows", "snake"):
        return text
    places = []
    for at in range(0, len(text), 2):
        file, rank = "abcdefghi".find(text[at]), "123456789".find(text[at + 1 : at + 2] or "?")
        if min(file, rank) < 0 and text[at : at + 2] != "--":
            break
        places.append(9 * rank + file if file >= 0 else _NOWHERE)
    if 2 * len(places) != len(text) or not 0 < len(places) <= MOST_LIGHTS:
        raise ValueError(
            "must be rows, snake, or up to %d places as in a1b1--c1, with -- for an LED that is "
            "not used" % MOST_LIGHTS
        )
    return bytes(places)


SETTINGS = (
    ("display", "none", "none|ssd1306|ssd1306_32|sh1106|lcd16x2|lcd20x4", "the kind of display"),
    ("lcd_pins", "none", PLAIN_PINS, "RS, E and D4 to D7 of an LCD that is not on the I2C bus"),
    ("display_address", "auto", (_address, "auto, or as in 0x3c"), "auto tries the usual two"),
    ("button_up_pin", "none", PIN, "the menu: the item before"),
    ("button_down_pin", "none", PIN, "the menu: the next item"),
    ("button_select_pin", "none", PIN, "the menu: OK; held, it goes back"),
    ("button_back_pin", "none", PIN, "the menu: back"),
    ("encoder_pins", "none", PINS, "a knob's A and B, in place of up and down"),
    (
        "lights",
        "none",
        "none|ws2812|ws2812_corners|max7219|74hc595|74hc595_matrix",
        "the LEDs of the squares",
    ),
    ("lights_pins", "none", PLAIN_PINS, "a WS2812's data; or data, clock and latch"),
    ("lights_map", "rows", (_map, "rows, snake, or as in a1b1--c1..."), "where each LED is"),
    ("lights_count", "auto", (1, MOST_LIGHTS, "auto"), "the LEDs, if the map does not have all"),
    ("lights_percent", "100", (1, 100), "their brightness"),
    ("lights_limit_ma", "300", (30, 20000), "they are dimmed to stay within this current"),
)


def faults(values: Values) -> Iterator[Fault]:
    display, lights, places = values["display"], values["lights"], values["lights_map"]
    steps = values["button_down_pin"] or values["encoder_pins"]
    keys = [steps, values["button_select_pin"], values["button_up_pin"], values["button_back_pin"]]
    if display != "none" and any(keys) and not all(keys[:2]):
        yield Fault(
            "button_select_pin" if steps else "button_down_pin",
            "the menu needs button_select_pin, and button_down_pin or encoder_pins",
        )
    if values["lcd_pins"] and display != "none" and not display.startswith("lcd"):
        yield Fault("lcd_pins", "lcd_pins are for an LCD, and an %s is on the I2C bus" % display)
    if display != "none" and values["sensors"] == "mcp23017" and not values["lcd_pins"]:
        for address in values["display_address"] or b"\x27" * display.startswith("lcd"):
            if address in values["sensor_expanders"]:
                yield Fault(
                    "display_address",
                    "display_address: 0x%02x belongs to one of sensor_expanders" % address,
                )
    if lights == "none":
        return
    corners, named = lights.endswith("corners"), isinstance(places, str)
    if not (corners or named) and any([at < _NOWHERE and 8 in divmod(at, 9) for at in places]):
        yield Fault("lights_map", "lights_map has file i or rank 9, which only ws2812_corners have")
    count = values["lights_count"]
    if count == "auto":
        count = (8 + corners) ** 2 if named else len(places)
    if lights == "74hc595_matrix" and values["gantry"]:
        yield Fault(
            "lights", "lights: scanning a matrix would hold the motors' steps up; use a max7219"
        )
    elif lights == "74hc595_matrix" and chip.name() == "esp32c3":
        yield Fault("lights", "lights: the esp32c3 has no timer to scan a matrix; use a max7219")
    if lights in ("max7219", "74hc595_matrix"):
        if count > 64:
            yield Fault("lights", "a %s has 64 LEDs: see lights_map and lights_count" % lights)
    elif lights != "74hc595" and values["lights_limit_ma"] < count + _LEAST_LIT_MA:
        yield Fault(
            "lights_limit_ma",
            "%d LEDs take 1 mA each while dark, so lights_limit_ma must be %d or more"
            % (count, count + _LEAST_LIT_MA),
        )
