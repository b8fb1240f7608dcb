"""A linear Hall sensor under each square: a DRV5055A3, and the analog switches behind it.

Its output is ratiometric, so the data sheet's figures are given as shares of its supply.
"""

import math

from rig.bus import CELLS, bus, settled_levels
from rig.carriage import Carriage
from rig.clock import SHARED, clock
from rig.fields import Cylinder, Field
from rig.grips import Grip
from rig.hints import Callable, Spec
from rig.noise import Scatter
from rig.pieces import LETTERS, Pieces

_OFFSET = 0.06 / 3.3  # from half the supply, with no field
_PER_MILLITESLA = 0.015 / 3.3
_GAIN_ERROR = 0.05
_DRIFT = 0.01  # over its whole range of temperature; here it goes through that in every period
_DRIFT_PERIOD_US = 1200e6
_NOISE_MILLITESLA = 0.2 / 6.6  # RMS, from peak to peak
_HEADROOM_VOLTS = 0.2
_POWER_ON_US = 330

_SWITCH_US = 60  # a multiplexer, its wires and a divider, to within a count
_PLACING_MM = 1  # how far along each axis a sensor may lie from its square's centre
_FAULT_VOLTS_A_SECOND = 0.001
_REFRESH_US = 250_000  # of the drift

_PIECE = Cylinder(6, 3, 7)
_N35_MILLITESLA = 1190
_PIECE_SPREAD = 0.1
# The machine's magnet: its shape and remanence while it holds, and while it does not. A coil's
# core keeps 3% of its field, and a servo lowers its magnet by 22 mm.
_CORE = Cylinder(10, 30, 3)
_GRIPS = {
    "magnet": ((_CORE, 350), (_CORE, 10)),
    "servo": ((Cylinder(10, 5, 3), _N35_MILLITESLA), (Cylinder(10, 5, 25), _N35_MILLITESLA)),
}


class HallSensors:
    """`squares` has the square of each channel."""

    def __init__(
        self, spec: Spec, squares: bytes, pieces: Pieces, carriage: Carriage, grip: Grip
    ) -> None:
        self._pieces, self._carriage, self._grip = pieces, carriage, grip
        self._supply: float = spec["sensor_volts"]
        self._divider: float = spec["sensor_divider"]
        self._own = _GRIPS.get(spec["grip"]) if spec["wired"] else None
        scatter = Scatter(1)
        self._noise = Scatter(2).normals(_NOISE_MILLITESLA * _PER_MILLITESLA * self._supply)
        self._offsets = [0.5 + scatter.within(_OFFSET) for _ in squares]
        self._drifts = [scatter.within(_DRIFT) for _ in squares]
        sign = -1 if spec["sensor_flipped"] else 1
        self._gains = [sign * _PER_MILLITESLA * (1 + scatter.within(_GAIN_ERROR)) for _ in squares]
        self._remanences = {
            letter: _N35_MILLITESLA
            * (1 + scatter.within(_PIECE_SPREAD))
            * (-1 if spec["sensor_colours"] and letter.islower() else 1)
            for letter in LETTERS
        }
        pitch = pieces.pitch
        self._field = Field(
            [
                (
                    square % 8 * pitch + scatter.within(_PLACING_MM),
                    square // 8 * pitch + scatter.within(_PLACING_MM),
                )
                for square in squares
            ]
        )
        self._outputs: list[float] = []
        self._seen: object = None
        self._fault = 0.0, 0.0, 0  # a drift of all outputs: from and to which volts, and since when
        self.switches = AnalogSwitches(spec, self._output)

    def drift_to(self, volts: float) -> None:
        self._fault = self._common_drift(), volts, clock.now()

    def _common_drift(self) -> float:
        start, end, since = self._fault
        gone = (clock.now() - since) / 1e6 * _FAULT_VOLTS_A_SECOND
        return min(start + gone, end) if end > start else max(start - gone, end)

    def _output(self, channel: int) -> float:
        bus.flush()
        carriage = self._carriage
        state = self._pieces.changes, clock.now() // _REFRESH_US
        state += (carriage.x, carriage.y, self._grip.has_field()) if self._own else ()  # type: ignore[assignment]
        if state != self._seen:
            self._seen = state
            self._refresh()
        return (self._outputs[channel] + next(self._noise)) * self._divider

    def _refresh(self) -> None:
        sources = {
            (_PIECE, piece.x, piece.y, self._remanences[piece.letter])
            for piece in self._pieces.standing
        }
        if self._own:
            shape, remanence = self._own[not self._grip.has_field()]
            sources.add((shape, self._carriage.x, self._carriage.y, remanence))
        self._field.update(sources)
        warmth = math.sin(2 * math.pi * clock.now() / _DRIFT_PERIOD_US)
        supply, common = self._supply, self._common_drift()
        least, most = _HEADROOM_VOLTS, supply - _HEADROOM_VOLTS
        parts = zip(self._offsets, self._drifts, self._gains, self._field.millitesla)
        self._outputs = [
            min(max(supply * (offset + drift * warmth + gain * field) + common, least), most)
            for offset, drift, gain, field in parts
        ]
        clock.skip_computing()


class AnalogSwitches:
    """Multiplexers, rows that are powered in turn, or such rows with a multiplexer behind them.

    Too soon after a new address a line is as it was, and too soon after a new row it is dead.
    """

    def __init__(self, spec: Spec, output: Callable[[int], float]) -> None:
        self.settle_us = 0  # a fault: the least that rows and addresses take
        self._output = output
        self._address = bytes(spec["sensor_address_pins"])
        self._selects = bytes(spec["sensor_select_pins"])
        inverted, data = spec["inverted_pins"], spec["sensor_data_pins"]
        self._address_flips = sum((pin in inverted) << at for at, pin in enumerate(self._address))
        self._select_flips = sum(
            (pin not in inverted) << at for at, pin in enumerate(self._selects)
        )
        self._per_row = len(data) << len(self._address)
        self._row_us = _POWER_ON_US if spec["sensors"] in ("matrix", "74hc595") else _SWITCH_US
        self._shown = [0.0] * len(data)
        self._held: list[int] = []
        if spec["sensors"] == "74hc595":
            self._held = [row % 2 for row in range(64 // self._per_row)]
            self._latched(1)
            bus.follow(spec["sensor_clock_pin"], self._clocked)
            bus.follow(spec["sensor_latch_pin"], self._latched)
        for line, pin in enumerate(data):
            bus.analog[pin] = self._reader(line)

    def _reader(self, line: int) -> Callable[[], float]:
        return lambda: self._volts(line)

    def _clocked(self, level: int) -> None:
        if level:
            self._held = [bus.level(self._selects[0])] + self._held[:-1]

    def _latched(self, level: int) -> None:
        if level:
            self._on = [row for row, held in enumerate(self._held) if held ^ self._select_flips]
            self._latched_at = clock.now()

    def _rows(self) -> list[int]:
        """Those that are on, and have had their time."""
        wait_us, selects = max(self._row_us, self.settle_us), self._selects
        if self._held:
            return self._on if clock.now() - self._latched_at >= wait_us else []
        if not selects:
            return [0]
        levels = settled_levels(CELLS, SHARED, selects, len(selects), wait_us)  # type: ignore[arg-type]
        on = levels ^ self._select_flips if levels >= 0 else 0
        return [row for row in range(len(selects)) if on >> row & 1]

    def _volts(self, line: int) -> float:
        pins, wait_us = self._address, max(_SWITCH_US, self.settle_us)
        address = settled_levels(CELLS, SHARED, pins, len(pins), wait_us)  # type: ignore[arg-type]
        if address >= 0:
            channel, rows = line << len(pins) | address ^ self._address_flips, self._rows()
            volts = 0.0
            for row in rows:
                volts += self._output(row * self._per_row + channel) / len(rows)
            self._shown[line] = volts
        return self._shown[line]
