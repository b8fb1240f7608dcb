"""Stands in for `machine.ADC`: twelve noisy bits, on the pins that have them."""

from rig.bus import bus
from rig.noise import Scatter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rig.machine import Pin

_PINS = {
    "esp32": [0, 2, 4, 12, 13, 14, 15, 25, 26, 27] + list(range(32, 40)),
    "esp32s3": list(range(1, 21)),
    "esp32c3": list(range(5)),
}
_RP2_PINS = [26, 27, 28, 29]
# The volts that give 0 and 4095; an ESP32's by its attenuation.
_RP2_RANGE = 0.0, 3.3
_ESP32_RANGES = ((0.075, 1.05), (0.08, 1.4), (0.1, 1.95), (0.14, 3.15))
# RMS counts. An RP2040 has 8.7 effective bits.
_RP2_NOISE, _ESP32_NOISE = 3, 8


class Converter:
    ATTN_0DB, ATTN_2_5DB, ATTN_6DB, ATTN_11DB = 0, 1, 2, 3

    def __init__(self, chip: str, pin: "Pin", atten: int | None) -> None:
        esp32 = chip.startswith("esp32")
        if pin.number not in _PINS.get(chip, _RP2_PINS):
            raise ValueError("invalid pin")
        if atten is not None and not esp32:
            raise TypeError("function doesn't take keyword arguments")
        self._volts = bus.analog.get(pin.number, float)
        zero, full = _ESP32_RANGES[atten or 0] if esp32 else _RP2_RANGE
        self._zero: float = zero
        self._per_volt: float = 4095 / (full - zero)
        self._noise = Scatter(pin.number).normals(_ESP32_NOISE if esp32 else _RP2_NOISE)

    def read_u16(self) -> int:
        count = int((self._volts() - self._zero) * self._per_volt + next(self._noise))
        count = 0 if count < 0 else 4095 if count > 4095 else count
        return count << 4 | count >> 8
