"""Puts analog sensors together from checked settings. It is loaded only for that."""

from base import chip
from base.heap import TemporaryImports
from machine import ADC, Pin

from hardware.wiring import SWITCHING_US, gray_changes, outputs, settle_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values

    from hardware.analog import AnalogInputs, AnalogSensors, Magnet


def sensors(values: Values, magnet: Magnet | None) -> AnalogSensors | None:
    """None until their levels have been learnt, as any reading would be a guess."""
    from hardware import levels

    lines, learnt = inputs(values), levels.load(values["profile"], values)
    if not learnt:
        return None
    from hardware.analog import AnalogSensors

    return AnalogSensors(lines, learnt, values["sensor_map"], magnet, values["sensor_colours"])


def inputs(values: Values) -> AnalogInputs:
    with TemporaryImports(keep=True):
        from hardware.analog import CHANNELS, AnalogInputs  # unbudgeted

    kind, select = values["sensors"], outputs(values["sensor_select_pins"])
    address = outputs(values["sensor_address_pins"])
    changes = gray_changes(len(address))
    data = [_converter(number) for number, _ in values["sensor_data_pins"]]
    waits = 0, settle_us(values)
    if kind in ("matrix", "74hc595"):
        waits = waits[1], SWITCHING_US if address else 0
    if kind != "74hc595":
        return AnalogInputs(select or (None,), [], address, changes, data, waits)
    shift = select + outputs(values["sensor_clock_pin"] + values["sensor_latch_pin"])
    rows = (None,) * (CHANNELS // len(changes) // len(data))
    return AnalogInputs(rows, shift, address, changes, data, waits)


def _converter(number: int) -> ADC:
    """With no pull resistor. Without its attenuator, an ESP32 reads only up to 1 V."""
    pin = Pin(number, Pin.IN)
    if chip.name().startswith("esp32"):
        return ADC(pin, atten=ADC.ATTN_11DB)
    return ADC(pin)
