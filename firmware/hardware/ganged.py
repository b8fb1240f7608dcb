"""Outputs that switch as one, such as an ENABLE for each motor."""

from hardware.pins import Line


class GangedLines(Line):
    def __init__(self, first: Line, second: Line) -> None:
        super().__init__(first.number, first.inverted, first.pin)
        self._second = second

    def set(self, on: bool) -> None:
        super().set(on)
        self._second.set(on)
