"""Wiring that is allowed, but safe or reliable only with a part that the firmware cannot see."""

from base import chip

from config import pincheck

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values


def find(values: Values) -> list[tuple[str, str]]:
    """The key and a warning for each pin of this machine that needs care."""
    found = []
    for key, job, _, _ in pincheck.jobs(values):
        for number, inverted in values[key]:
            if key == "sensor_data_pins" and values["sensor_analog"]:
                continue  # an analog input takes no pull resistor
            pulled_down = not inverted and key in ("supply_pin", "sensor_data_pins")
            if job == pincheck.COIL and inverted and not key.startswith("enable"):
                advice = (
                    "is active low: its coil must stay off with the board unplugged, so "
                    "behind an optocoupler a dark LED must mean coil off"
                )
            elif chip.input_only(number):
                advice = "has no pull resistor on the esp32: give it 10k to "
                advice += "ground" if pulled_down else "3.3 V"
            elif pulled_down and chip.name() == "rp2350":
                advice = "can stick high on the rp2350 (erratum E9): give it 8.2k or less to ground"
            else:
                continue
            found.append((key, "%s: GPIO %d %s" % (key, number, advice)))
    return found
