"""Makes the lines that a pin setting names. Loaded only while a machine is put together."""

from base import chip
from base.heap import TemporaryImports
from machine import Pin
from micropython import const

from hardware.pins import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Values
    from machine import SoftI2C

    Pins = list[tuple[int, bool]]  # each GPIO, and whether it is active low

SWITCHING_US = const(100)  # of a multiplexer, and a weak pull-up behind it
_POWER_ON_US = const(1000)  # of a row of Hall sensors


def outputs(pins: Pins) -> list[Line]:
    """Outputs, driven to off."""
    return [Line(number, inverted) for number, inverted in pins]


def inputs(pins: Pins) -> list[Line]:
    """Inputs that are pulled to off, so that a loose wire reads as off."""
    return [_input(number, low, Pin.PULL_UP if low else Pin.PULL_DOWN) for number, low in pins]


def contacts(pins: Pins) -> list[Line]:
    """Switches to ground: normally open if inverted, else normally closed."""
    return [_input(number, inverted, Pin.PULL_UP) for number, inverted in pins]


def filtered(lines: list[Line]) -> list[Line]:
    """For the inputs of a machine with motors."""
    from hardware.filtered import Filtered

    return [Filtered(line) for line in lines]


def buttons(values: Values, key: str, running: Callable[[], bool]) -> list[Line]:
    """A setting's contacts. `running` tells one on an endstop's input when the motors run."""
    lines = filtered(contacts(values[key])) if values["gantry"] else contacts(values[key])
    for index, pin in enumerate(values[key]):
        if values["gantry"] and pin in values["switch_x_pin"] + values["switch_y_pin"]:
            with TemporaryImports(keep=True):
                from hardware.shared import SharedButton  # unbudgeted

            lines[index] = SharedButton(lines[index], running)
    return lines


def i2c(values: Values, hz: int = 100_000) -> SoftI2C:
    """By default at a speed that every chip can follow. A stuck clock gets a short wait.

    SoftI2C enables no pull-up. These weak ones keep the bus idle while its modules are unplugged.
    """
    from machine import SoftI2C

    scl, sda = [line.pin for line in contacts(values["i2c_scl_pin"] + values["i2c_sda_pin"])]
    return SoftI2C(scl, sda, freq=hz, timeout=2000)


def settle_us(values: Values) -> int:
    """From choosing sensors to reading them. A row's line may be their supply."""
    if values["sensor_settle_us"] != "auto":
        return int(values["sensor_settle_us"])
    by_row = values["sensors"] in ("74hc595", "matrix") or len(values["sensor_data_pins"]) == 8
    return _POWER_ON_US if by_row else SWITCHING_US


def gray_changes(bits: int) -> bytes:
    """The bit that changes after each address, in a round of all that changes one at a time."""
    changes = b""
    for bit in range(bits):
        changes += bytes((bit,)) + changes
    return changes + bytes((max(bits - 1, 0),))


def optional(lines: list[Line]) -> Line | None:
    return lines[0] if lines else None


def _input(number: int, inverted: bool, pull: int) -> Line:
    pin = Pin(number, Pin.IN) if chip.input_only(number) else Pin(number, Pin.IN, pull)
    return Line(number, inverted, pin)
