"""A rotary encoder whose two contacts are open in each detent, as an EC11's are.

A quick turn outruns the console's loop, so the pins' interrupts count it. An RP2 chip's are hard,
and come at once. An ESP32 has only soft ones, which wait for viper code and for an I2C transfer,
but keep their order. So each takes in its own contact alone, and two late edges are still counted.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from machine import Pin

    from hardware.pins import Line

_PHASES = (0, 1, 3, 2)  # by the closed contacts: the first is bit 0, and closes first clockwise
_QUARTERS = (0, 1, 0, -1)  # by the change of phase


class Encoder:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._handler = self._changed  # bound once, so that listening allocates nothing
        self._listening = False
        self._hard = sys.platform != "esp32"
        self._closed = self._quarters = 0
        self._clicks = 0  # written by the interrupt alone
        self._taken = 0

    def listen(self, on: bool) -> None:
        """Off while the motors run: a bouncing contact would crowd their ticks out."""
        if on != self._listening:
            self._listening = on
            self._closed, self._quarters = self._lines[0].on() | self._lines[1].on() << 1, 0
            for line in self._lines:
                if on and self._hard:
                    line.pin.irq(self._handler, hard=True)
                else:
                    line.pin.irq(self._handler if on else None)

    def take(self) -> int:
        """One of the clicks that wait: 1 clockwise, -1 the other way, or 0."""
        click = max(-1, min(1, self._clicks - self._taken))
        self._taken += click
        return click

    def _changed(self, pin: Pin) -> None:
        """It allocates nothing and, to spare the stack, calls no Python."""
        contact = int(pin is self._lines[1].pin)
        closed = self._closed & 2 >> contact | (pin() != self._lines[contact].inverted) << contact
        self._quarters += _QUARTERS[_PHASES[closed] - _PHASES[self._closed] & 3]
        self._closed = closed
        if not closed:
            self._clicks += (self._quarters > 1) - (self._quarters < -1)
            self._quarters = 0
