"""The sensors under the squares, chosen by address and select lines: multiplexers, or a matrix.

They tell whether a square is occupied, never by what. Channels count up by address, then by data
line, then by select line, and each lies under the square that `sensor_map` gives for it.
"""

from time import sleep_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from hardware.pins import Line

    class Sensors(Protocol):
        order: bytes  # the square of each channel

        def scan(self) -> bytearray:
            """1 or 0 for each square."""


class SelectedSensors:
    def __init__(
        self,
        address: list[Line],
        changes: bytes,
        select: Sequence[Line | None],
        data: list[Line],
        order: bytes,
        settle_us: int,
    ) -> None:
        """`changes` has the address line that changes after each address: a Gray code."""
        self._address = address
        self._changes = changes
        self._select = select
        self._data = data
        self._settle_us = settle_us
        self.order = order

    def scan(self) -> bytearray:
        """Every line is off before and after."""
        order, lines, stride = self.order, self._address, len(self._changes)
        found = bytearray(len(order))
        first = address = 0
        for select in self._select:
            if select:
                select.set(True)
            for change in self._changes:
                sleep_us(self._settle_us)
                channel = first + address
                for line in self._data:
                    found[order[channel]] = line.on()
                    channel += stride
                if lines:
                    address ^= 1 << change
                    lines[change].set(address >> change & 1 == 1)
            if select:
                select.set(False)
            first += stride * len(self._data)
        return found
