"""An ESP32's watchdog cannot be stopped, and outlives a soft reset."""

import sys
import time

import machine
from rig import standins

DAY_MS = 24 * 3600 * 1000


def load():
    """The module as a fresh interpreter on an ESP32 imports it."""
    sys.modules.pop("hardware.watchdog", None)
    sys.modules["sys"] = standins.as_chip(sys, "esp32")
    try:
        __import__("hardware.watchdog")
    finally:
        sys.modules["sys"] = sys
    return sys.modules["hardware.watchdog"]


class Silent:
    """Links on which nothing arrives, and a game with no calibration under way."""

    panel = trial = None

    def __init__(self):
        self.tx_buffer = self

    def read(self, wait_ms, one_line):
        return None


def test_the_console_feeds_it_after_a_change_of_mode_with_no_robot():
    watchdog = load()
    watchdog.arm()
    watchdog.disarm()
    machine.Chip.reset_cause = machine.SOFT_RESET
    load()
    from console.loop import Console

    console = Console(Silent(), Silent(), None)
    started = time.ticks_ms()
    for _ in range(8):
        time.sleep_ms(DAY_MS)  # raises machine.Reset if it bites
        console._read(0, True)
    assert (time.ticks_ms() - started) // DAY_MS == 8
