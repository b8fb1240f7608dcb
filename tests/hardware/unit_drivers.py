"""Microstep lines and TMC2209s, against the table's models of the chips."""

from base.errors import Refused
from checks import equal, raises
from config.schema.drivers import faults
from config.settings import refuse_first
from hardware import driver_chips, drivers
from hardware.tmc2209 import datagram
from machines import parsed
from rig.bus import bus
from rig.clock import clock
from rig.drivers import _MODES
from rig.tmc2209 import SingleWire, Tmc2209

ON_UART = {"tmc_uart": "1", "tmc_tx_pin": "8", "tmc_rx_pin": "9"}


def test_a_datagram_has_the_crc_that_a_real_driver_takes():
    equal(datagram(0, 0xEC, 0x10, 0, 0, 0x53), bytes.fromhex("0500ec100000539c"))


def test_the_lines_choose_each_drivers_microsteps():
    for chip, modes in _MODES.items():
        pins = (8, 9) if chip.startswith("tmc") else (8, 9, 10)
        equal(set(driver_chips.microsteps(chip, 3)) - {0}, set(modes.values()))
        for wanted in modes.values():
            named = " ".join(map(str, pins))
            drivers.set_up(parsed(driver_chip=chip, microsteps=wanted, microstep_a_pins=named))
            equal(modes[("".join(str(bus.level(pin)) for pin in pins) + "0")[:3]], wanted)


def test_a_tmc2209_gets_its_current_and_a_dip_in_its_supply_is_noticed():
    for wanted, resolution in ((200, 1), (950, 16), (1700, 256)):
        chips = [Tmc2209(0, 0.11), Tmc2209(1, 0.11)]
        for chip in chips:
            chip.supply(True)
        bus.serial[8, 9] = SingleWire(chips, lambda: None)
        pair = drivers.on_uart(parsed(motor_ma=wanted, microsteps=resolution, **ON_UART), bool)
        equal(pair.fault(), "")
        chips[1].supply(False)
        chips[1].supply(True)
        for fault in ("a TMC2209 lost its supply for a moment; send resume", ""):
            clock.sleep(250_000)
            equal(pair.fault(), fault)
        for chip in chips:
            assert abs(chip.milliamperes() - wanted) < 28  # half a step of the coarser range
            equal(chip.microsteps(), resolution)


def test_settings_that_a_driver_cannot_follow_are_refused():
    for texts, reason in (
        ({"microstep_a_pins": "8 9", "microsteps": 16}, "the a4988 makes one of: 1, 2, 4, 8"),
        (dict(ON_UART, microstep_a_pins="2 3"), "strap MS1 and MS2 to the address"),
        (dict(ON_UART, tmc_address_b=0), "must differ"),
        (dict(ON_UART, tmc_tx_pin="7"), "tmc_tx_pin must be one of"),
        (dict(ON_UART, motor_ma=2000), "allow at most 1768"),
    ):
        with raises(Refused, reason):
            refuse_first(faults(parsed(**texts)))
