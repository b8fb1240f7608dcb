"""Linear Hall sensors under the squares, read by the ADC behind multiplexers or on switched rows.

A channel's signal is its level less its empty level, both as `read_u16` gives them:

    -threshold   -3/4        0        3/4   threshold
    ----------|xxxx|------ empty ------|xxxx|----------
     a piece   as before               as before   a piece

An empty level follows slow changes of its channel. Under a piece it cannot be seen, so there it
moves with the mean of the others: temperature and supply act on all of them.
"""

from array import array
from time import sleep_us, ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    from machine import ADC

    from hardware.pins import Line

    class Magnet(Protocol):
        holding: bool
        let_go_at: Any  # in ticks
        seconds: float


CHANNELS = const(64)
WHITE = const(1)  # the pole that a white piece shows, if the colours differ in that
BLACK = const(2)

_FIELD_MS = const(100)  # for a coil's field to die away
_MS_A_STEP = const(16)  # an empty level moves by one in this time, which is 3 mV/s
_MOST_STEPS = const(256)  # in one scan, however long ago the last was


class AnalogInputs:
    """Channels count up by address, then by data line, then by row."""

    def __init__(
        self,
        rows: Sequence[Line | None],
        shift: list[Line],
        address: list[Line],
        changes: bytes,
        data: list[ADC],
        waits_us: tuple[int, int],
    ) -> None:
        """`shift` is SER, SRCLK and RCLK of the 74HC595s that select the rows, or empty.

        `changes` is the addresses' Gray code. The waits follow a new row, and a new address.
        """
        self._rows = rows
        self._shift = shift
        self._address = address
        self._changes = changes
        self._reads = [line.read_u16 for line in data]
        self._row_us, self._address_us = waits_us
        self._levels = array("H", bytes(2 * CHANNELS))
        for _ in rows:  # at power-up a register holds anything
            self._walk(False)

    def read(self) -> array[int]:
        """Each channel's level, until the next call. Every line is off before and after."""
        levels, lines, stride = self._levels, self._address, len(self._changes)
        first = address = 0
        for row in self._rows:
            self._walk(first == 0)
            if row:
                row.set(True)
            sleep_us(self._row_us)
            for change in self._changes:
                sleep_us(self._address_us)
                channel = first + address
                for read in self._reads:
                    levels[channel] = read()
                    channel += stride
                if lines:
                    address ^= 1 << change
                    lines[change].set(address >> change & 1 == 1)
            if row:
                row.set(False)
            first += stride * len(self._reads)
        self._walk(False)
        return levels

    def _walk(self, first: bool) -> None:
        """One bit walks along the 74HC595s, and off their end."""
        if self._shift:
            self._shift[0].set(first)
            for line in self._shift[1:]:
                line.set(True)
                line.set(False)


class AnalogSensors:
    def __init__(
        self,
        inputs: AnalogInputs,
        learnt: tuple[array[int], array[int]],
        order: bytes,
        magnet: Magnet | None,
        coloured: bool,
    ) -> None:
        """`learnt` has the empty levels, and the thresholds with the sign of a white piece."""
        self._inputs = inputs
        self._empty, self._thresholds = learnt
        self._magnet = magnet
        self._sampled_at = ticks_ms()
        self.order = order
        self.coloured = coloured
        self.poles = bytearray(CHANNELS)  # WHITE, BLACK or 0 for each channel

    def scan(self) -> bytearray:
        """While the machine's magnet has a field, the squares stay as they were last seen."""
        magnet, now = self._magnet, ticks_ms()
        if not magnet or not (
            magnet.holding
            or 0 <= ticks_diff(now, magnet.let_go_at) < min(_FIELD_MS, magnet.seconds * 1000)
        ):
            steps = abs(ticks_diff(now, self._sampled_at)) // _MS_A_STEP
            self._sampled_at = now
            self._sample(min(steps, _MOST_STEPS))
        found, poles = bytearray(CHANNELS), self.poles
        for channel, square in enumerate(self.order):
            if poles[channel]:
                found[square] = 1
        return found

    def _sample(self, most: int) -> None:
        """Judge each channel, and move the empty levels by at most `most`."""
        levels, empty, poles = self._inputs.read(), self._empty, self.poles
        moved = followed = 0
        for channel, threshold in enumerate(self._thresholds):
            signal = levels[channel] - empty[channel]
            size, limit = abs(signal), abs(threshold)
            if 4 * size < 3 * limit:
                poles[channel] = 0
                step = size >> 2 if size < 4 * most else most
                step = step if signal > 0 else -step
                empty[channel] += step
                moved += step
                followed += 1
            elif size > limit:
                poles[channel] = WHITE if signal ^ threshold >= 0 else BLACK
        if mean := followed and round(moved / followed):
            for channel, pole in enumerate(poles):
                if pole:
                    empty[channel] += mean
