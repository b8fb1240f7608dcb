"""The sensors under the squares, behind shift registers.

Eight 74HC165s in a chain read a sensor on each input. Or 74HC595s select one row of a matrix at a
time, and its columns go to GPIOs or to one 74HC165. Channels count from input A of the 74HC165
nearest the board, and rows from QA of the nearest 74HC595. All share one clock.
"""

from time import sleep_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardware.pins import Line


def _pulse(line: Line) -> None:
    line.set(True)
    line.set(False)


class ShiftedSensors:
    def __init__(
        self,
        clock: Line,
        load: Line | None,
        rows: list[Line],
        data: list[Line],
        order: bytes,
        settle_us: int,
    ) -> None:
        """`load` is on while the 74HC165s load. `rows` are the 74HC595s' SER and RCLK, or none."""
        self._clock = clock
        self._load = load
        self._rows = rows
        self._data = data
        self._columns = (8 if rows else len(order)) if load else len(data)
        self._settle_us = settle_us
        self.order = order
        if rows:  # at power-up they hold anything
            for _ in order:
                _pulse(clock)
            _pulse(rows[1])

    def scan(self) -> bytearray:
        """No row is selected before and after."""
        order, load, columns = self.order, self._load, self._columns
        found = bytearray(len(order))
        for row in range(len(order) // columns):
            self._select(row)
            if load:
                _pulse(load)
            for column in range(columns):
                if load:  # input H comes first
                    found[order[(row * columns + column) ^ 7]] = self._data[0].on()
                    _pulse(self._clock)
                else:
                    found[order[row * columns + column]] = self._data[column].on()
        self._select(len(order))
        return found

    def _select(self, row: int) -> None:
        """The next row, or past the last, none. One bit walks, unless a 74HC165 moved it on."""
        if self._rows:
            serial, latch = self._rows
            for output in range(7 if self._load else 0, -1, -1):
                serial.set(output == row)
                _pulse(self._clock)
            _pulse(latch)
            sleep_us(self._settle_us)
