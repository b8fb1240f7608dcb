"""An output whose polarity is in doubt."""

from machine import Pin

from hardware.pins import Line


class PulledLine(Line):
    """Off is only the chip's weak pull, so the driver's own resistor has the last word.

    With the wrong polarity the driver then never comes on, where a driven line would hold it on.
    """

    def reset(self) -> None:
        super().reset()  # empties a gate quickly, and keeps an RP2350's input from latching high
        self.pin = Pin(self.number, Pin.IN, Pin.PULL_UP if self.inverted else Pin.PULL_DOWN)

    def set(self, on: bool) -> None:
        if on:
            self.pin = Pin(self.number, Pin.OUT, value=not self.inverted)
        else:
            self.reset()
