"""What the STEP/DIR drivers' datasheets say of their microsteps and currents."""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values

_FULL_SCALE_VOLTS = (0.325, 0.180)  # across the sense resistor, by CHOPCONF's vsense
_INNER_OHMS = 0.02

# The microsteps for each setting of the inputs, with MS1 (on a DRV8825, M0) as the lowest bit.
_CHOICES = {
    "a4988": (1, 2, 4, 8, 0, 0, 0, 16),
    "drv8825": (1, 2, 4, 8, 16, 32),
    "tmc2208": (8, 2, 4, 16),
    "tmc2209": (8, 32, 64, 16),
}


def microsteps(chip: str, lines: int) -> tuple[int, ...]:
    """By setting, with 0 for one that is not allowed. An input that has no line stays low."""
    return _CHOICES[chip][: 1 << lines]


def current(values: Values) -> tuple[int, int, float]:
    """A TMC2209's vsense and IRUN for `motor_ma`, and the RMS milliamperes that they give."""
    for vsense in (1, 0):  # the finer range, if it reaches
        step_ma = 1000 * _FULL_SCALE_VOLTS[vsense] / (values["sense_ohms"] + _INNER_OHMS)
        step_ma /= 32 * sqrt(2)
        steps = max(1, round(values["motor_ma"] / step_ma))
        if steps <= 32:
            break
    return vsense, min(steps, 32) - 1, min(steps, 32) * step_ma
