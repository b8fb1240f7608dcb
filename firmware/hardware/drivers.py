"""Sets STEP/DIR drivers up from checked settings. Loaded only while a machine is put together."""

from base.errors import Refused
from base.heap import TemporaryImports
from machine import UART, Pin
from micropython import const

from hardware import driver_chips
from hardware.wiring import optional, outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Report, Values

    from hardware.pins import Line
    from hardware.tmc2209 import Tmc2209s
    from hardware.wiring import Pins

_BAUD = const(115_200)

# GCONF: the UART's pin is not PDN, CHOPCONF chooses the microsteps, and STEP is filtered. With bit
# 0 clear, the trimmer on VREF does not scale the current.
_CONFIGURATION = const(0x1C0)
_SPREAD_CYCLE = const(4)
# CHOPCONF as it powers up, less `intpol`: interpolation needs an even step rate, and not bursts.
_CHOPPER = const(0x53)
_SEND_DELAY = const(2 << 8)  # the least for several drivers on one wire
_HOLD_DELAY = const(8 << 16)
_CLEAR_FLAGS = const(7)


def releasing_pins(values: Values) -> Pins:
    """The lines that let the motors go: ENABLE or, if there is none, SLEEP."""
    enables: Pins = values["enable_pin"] + values["enable_b_pin"]
    return enables or (values["sleep_pins"] if values["driver"] == "stepdir" else [])


def set_up(values: Values) -> Line | None:
    """Give the lines that never change their levels; returns the one that powers the motors.

    SLEEP and RESET stay high if they can, as either makes a driver forget its rotor's phase.
    """
    releasing = releasing_pins(values)
    lines = outputs(releasing)
    if values["driver"] == "stepdir":
        for pin in values["sleep_pins"] + values["reset_pins"]:
            if pin not in releasing:
                Pin(pin[0], Pin.OUT, value=1)
        for pins in (values["microstep_a_pins"], values["microstep_b_pins"]):
            settings = driver_chips.microsteps(values["driver_chip"], len(pins))
            for bit, (number, _) in enumerate(pins):
                Pin(number, Pin.OUT, value=settings.index(int(values["microsteps"])) >> bit & 1)
    if len(lines) < 2:
        return optional(lines)
    with TemporaryImports(keep=True):
        from hardware.ganged import GangedLines  # unbudgeted

    return GangedLines(*lines)


def on_uart(values: Values, running: Callable[[], bool]) -> Tmc2209s | None:
    if values["tmc_uart"] == "off" or values["driver"] != "stepdir":
        return None
    with TemporaryImports(keep=True):
        from hardware.tmc2209 import (  # unbudgeted
            CHOPCONF,
            GCONF,
            GSTAT,
            IHOLD_IRUN,
            NODECONF,
            Tmc2209s,
        )

    vsense, run, _ = driver_chips.current(values)
    hold = max(0, round((run + 1) * values["motor_hold"] / 100) - 1)
    resolution = [256 >> halvings for halvings in range(9)].index(int(values["microsteps"]))
    registers = [
        (GSTAT, _CLEAR_FLAGS),  # first, so that a reset from now on shows
        (NODECONF, _SEND_DELAY),
        (IHOLD_IRUN, _HOLD_DELAY | run << 8 | hold),
        (CHOPCONF, _CHOPPER | resolution << 24 | vsense << 17),
        (GCONF, _CONFIGURATION | (0 if values["tmc_quiet"] else _SPREAD_CYCLE)),
    ]
    tx, rx = Pin(values["tmc_tx_pin"][0][0]), Pin(values["tmc_rx_pin"][0][0])
    uart = UART(int(values["tmc_uart"]), baudrate=_BAUD, tx=tx, rx=rx)
    addresses = bytes((values["tmc_address_a"], values["tmc_address_b"]))
    return Tmc2209s(uart, addresses, registers, running)


def read_back(chips: Tmc2209s | None, values: Values, report: Report) -> None:
    """IRUN cannot be read, but a driver that is set up has counted its arrival."""
    if not chips:
        raise Refused("setting", "the drivers cannot be asked: see `get tmc_uart`")
    from hardware.tmc2209 import CHOPCONF

    chips.look()
    for motor, address in enumerate(chips.addresses):
        chopper = chips.read(motor, CHOPCONF)
        if chopper is None:
            report("driver %s address %d not answering" % ("ab"[motor], address))
        else:
            resolution = 256 >> (chopper >> 24 & 15)
            report(
                "driver %s address %d microsteps %d ma %.0f"
                % ("ab"[motor], address, resolution, driver_chips.current(values)[2])
            )
