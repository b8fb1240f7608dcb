"""GPIO lines that know their polarity, so that the rest of the firmware says only on and off."""

from machine import Pin


class Line:
    """One GPIO. An output starts off; an input is pulled to off, so a loose wire reads as off."""

    def __init__(self, number: int, inverted: bool, output: bool) -> None:
        self.number = number
        self.inverted = inverted
        if output:
            self.reset()
        else:
            self.pin = Pin(number, Pin.IN, Pin.PULL_UP if inverted else Pin.PULL_DOWN)

    def reset(self) -> None:
        """Drive the line to off, taking it back from a PWM, which may have frozen at any level."""
        self.pin = Pin(self.number, Pin.OUT, value=self.inverted)

    def set(self, on: bool) -> None:
        self.pin(on != self.inverted)

    def on(self) -> bool:
        return self.pin() != self.inverted


def outputs(pins: list[tuple[int, bool]]) -> list[Line]:
    """The lines of a pin setting, driven to off."""
    return [Line(number, inverted, True) for number, inverted in pins]


def inputs(pins: list[tuple[int, bool]]) -> list[Line]:
    """The lines of a pin setting, ready to be read."""
    return [Line(number, inverted, False) for number, inverted in pins]


def optional(pins: list[tuple[int, bool]], output: bool = False) -> Line | None:
    """The line of a setting that names one pin or none."""
    return Line(pins[0][0], pins[0][1], output) if pins else None
