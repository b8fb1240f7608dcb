"""How fast a chip can step a machine's motors, and what that leaves of the speeds that are set.

It touches no hardware, so a PC can ask on behalf of any chip.
"""

from math import sqrt

from base.chip import ESP32_TICK_GAP_US
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values

_BURST_MM = 0.1  # of belt in one tick: half a full step of the usual motor and pulley
_COAST_MM = 0.4  # two such full steps: a rotor that runs further ahead of its field slips
_LONGEST_BURST = const(16)  # steps in a tick, so that the sequencer's rates stay within 30 bits
# What the callback costs the emulated Pico.
_TICK_US = const(28)
_STEP_US = const(22)  # of both motors
# An ESP32 at 160 MHz, which some cannot exceed, makes 273 calls of viper for a Pico's 331.
_ESP32_SLOWNESS = 331 / 273
_BUSY_US = const(850_000)  # of each second; the console needs the rest, to hear `halt`


# What limits the step rate, and the remedy for each.
BY_TIMER = const(0)
BY_CHIP = const(1)
BY_LATE_TICKS = const(2)
_REMEDIES = "raise tick_hz", "use fewer microsteps", "this chip's timer may be too late for more"


def edge_us(chip: str) -> int:
    """What `sleep_us` is given between the edges of a burst, for a DRV8825's 1.9 µs.

    An RP2040 takes longer than that to get from one edge to the next, even at 200 MHz. An RP2350's
    sleep may end 1 µs early, and an ESP32's takes 5 µs off for the call.
    """
    return 0 if chip == "rp2040" else 3 if chip == "rp2350" else 8


def _limit(values: Values, chip: str) -> tuple[int, int]:
    """The most steps/s of each motor, and what sets that limit."""
    tick_hz = values["tick_hz"]
    per_mm = min(values["steps_per_mm_a"], values["steps_per_mm_b"])
    limits = [(tick_hz // 2, BY_TIMER)]
    if values["driver"] == "stepdir":
        burst = min(max(1, int(_BURST_MM * per_mm + 0.01)), _LONGEST_BURST)
        slowness = _ESP32_SLOWNESS if chip.startswith("esp32") else 1
        step_us = _STEP_US * slowness + 2 * edge_us(chip)
        affordable = max(tick_hz // 2, int((_BUSY_US - tick_hz * _TICK_US * slowness) / step_us))
        limits = [(tick_hz * burst, BY_TIMER), (affordable, BY_CHIP)]
    if chip.startswith("esp32"):
        limits.append((int(_COAST_MM * per_mm * 1e6 / ESP32_TICK_GAP_US), BY_LATE_TICKS))
    return min(limits)


def top_rate(values: Values, chip: str) -> int:
    """The most steps that each motor makes in a second."""
    return _limit(values, chip)[0]


def reached(values: Values, chip: str) -> tuple[float, float]:
    """In mm/s: `speed` in the carriage's slowest direction, and each belt's `travel_speed`."""
    belt = top_rate(values, chip) / max(values["steps_per_mm_a"], values["steps_per_mm_b"])
    # Along a diagonal, one belt of a CoreXY does all the work.
    speed = min(values["speed"], belt / sqrt(2) if values["kinematics"] == "corexy" else belt)
    travel = values["travel_speed"]
    return speed, speed if travel == "auto" else min(travel, belt)


def shortfalls(values: Values, chip: str) -> list[str]:
    """A note for each speed that is out of reach."""
    speed, travel = reached(values, chip)
    rate, why = _limit(values, chip)
    short = [
        text % (most, values[key])
        for key, most, text in (
            ("speed", speed, "the carriage reaches %.0f mm/s in its slowest direction, not %g"),
            ("travel_speed", travel, "travel_speed reaches %.0f mm/s, not %g"),
        )
        if values[key] != "auto" and most < values[key] - 0.5
    ]
    return [
        "note speed %s: a motor gets at most %d steps/s; %s" % (text, rate, _REMEDIES[why])
        for text in short
    ]
