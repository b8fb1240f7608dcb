"""Which microcontroller this is, and its clock."""

import sys
import time

import machine
from micropython import const

# The longest time between two runs of an ESP32's timer callback while the gantry moves: twice
# what `make measure-chips` finds under QEMU, which has no cache misses, and rounded up.
ESP32_TICK_GAP_US = const(1800)
LATE_STEP_US = const(4000)  # a step that is this much later than the slowest one means a stall

_VREG = 0x40064000  # the RP2040's core regulator; bits 7..4 choose the voltage
_VREG_1V10 = 0xB1
_VREG_1V15 = 0xC1
# The watchdog's first scratch register, which only power-on and the RUN pin clear.
_SCRATCH = {"rp2040": 0x4005800C, "rp2350": 0x400D800C}
_ESP32_EFUSE_3 = 0x3FF5A00C
_RATED_160_MHZ = 3 << 12  # CHIP_CPU_FREQ_RATED and CHIP_CPU_FREQ_LOW, as on the ESP32-S0WD
_OURS = 0x4D4355


def part() -> str:
    """The chip as MicroPython names it, such as esp32s3fn8; on a PC, nothing."""
    board, _, chip = getattr(sys.implementation, "_machine", "").rpartition(" with ")
    return str(chip).lower().replace("-", "") if board else ""


def name() -> str:
    """The chip's family: rp2040, rp2350, esp32, esp32s3, esp32c3, another such name, or pc."""
    chip = part()
    if not chip.startswith("esp32"):
        return chip[:6] if chip.startswith("rp2") else chip or "pc"
    # A letter and a number name a later family; the classic chip's variants are such as S0WD.
    digits = len(chip[6:]) - len(chip[6:].lstrip("0123456789"))
    return chip[: 6 + digits] if digits and chip[5] in "schp" and chip[6] != "0" else "esp32"


def wired_as() -> str:
    """The chip whose pins apply: a PC has a Pico's."""
    return name() if part() else "rp2040"


def has_radio() -> bool:
    """Whether this is a Pico W or a Pico 2 W, whose radio has the LED and GPIO 23 to 25 and 29."""
    return " W with RP" in getattr(sys.implementation, "_machine", "")


def input_only(gpio: int) -> bool:
    """Such a pin has no output driver and no pull resistor."""
    return gpio >= 34 and name() == "esp32"


def set_clock(mhz: int) -> None:
    """Run an RP2040 at 125 MHz, or at 200 MHz with the 1.15 V that this speed is rated for.

    An ESP32 or S3 starts at 160 MHz, and gets the 240 MHz that it is rated for, whatever `mhz` is.
    """
    if name() == "esp32s3" or (
        name() == "esp32" and ~machine.mem32[_ESP32_EFUSE_3] & _RATED_160_MHZ
    ):
        machine.freq(240_000_000)
    if name() != "rp2040":
        return
    # Clock and voltage outlive a soft reset, so another program may have left either at anything.
    if mhz > 125 and machine.mem32[_VREG] & 0xFF < _VREG_1V15:
        machine.mem32[_VREG] = _VREG_1V15
        time.sleep_ms(10)  # the regulator settles before the clock rises
    if machine.freq() != mhz * 1_000_000:
        machine.freq(mhz * 1_000_000)
    machine.mem32[_VREG] = _VREG_1V15 if mhz > 125 else _VREG_1V10


def soft_reset() -> None:
    """Restart the interpreter, in such a way that `reset_was_ours` can tell."""
    if name() in _SCRATCH:
        machine.mem32[_SCRATCH[name()]] = _OURS
    machine.soft_reset()


def reset_was_ours() -> bool:
    """Whether the power has stayed on since `soft_reset`. Ask once.

    After a soft reset, an RP2 chip's `reset_cause` still gives that of the last hard one.
    """
    if name() not in _SCRATCH:
        return bool(machine.reset_cause() == machine.SOFT_RESET)
    register = _SCRATCH[name()]
    found, machine.mem32[register] = machine.mem32[register], 0
    return bool(found == _OURS)
