"""A switch under each square, read through four multiplexers or a diode matrix."""

from rig.bus import CELLS, bus, settled_levels
from rig.clock import SHARED, clock
from rig.pieces import SQUARES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from rig.pieces import Pieces

_SETTLE_US = 100  # a line that is read sooner after a change of address shows what it showed before
_REACH = 0.3  # of a square: how near its centre a piece closes the switch
_FLICKER_US = 3000


class Sensors:
    def __init__(self, plan: "dict[str, Any]", pieces: "Pieces") -> None:
        self.bounce_us = 0
        self._pieces = pieces
        self._seen_changes = -1
        self._closed = bytearray(64)
        self._changed_at = [-(1 << 40)] * 64
        order = plan["sensor_map"] or "".join(SQUARES)
        self._squares = bytes(SQUARES.index(order[at : at + 2]) for at in range(0, 128, 2))
        self._multiplexed = plan["sensors"] == "mux"
        address = plan["sensor_address_pins"] if self._multiplexed else []
        self._lines = bytes(list(address) + list(plan["sensor_select_pins"]))
        self._shown: list[int | None] = [None] * 8
        if plan["sensors"] != "none":
            for column, pin in enumerate(plan["sensor_data_pins"]):
                bus.sources[pin] = self._reader(column)

    def look(self) -> None:
        """Bring the switches up to date with the pieces."""
        pieces = self._pieces
        self._seen_changes = pieces.changes
        closed = bytearray(64)
        pitch = pieces.pitch
        for piece in pieces.standing:
            x, y = piece.x / pitch, piece.y / pitch
            file, rank = round(x), round(y)
            if 0 <= file < 8 and 0 <= rank < 8 and (x - file) ** 2 + (y - rank) ** 2 < _REACH**2:
                closed[8 * rank + file] = 1
        if self.bounce_us:
            for square in range(64):
                if closed[square] != self._closed[square]:
                    self._changed_at[square] = clock.now()
        self._closed = closed

    def _reader(self, column: int) -> "Callable[[], int | None]":
        return lambda: self._read(column)

    def _read(self, column: int) -> int | None:
        """Low if a selected switch is closed; selects are active low."""
        levels = settled_levels(CELLS, SHARED, self._lines, len(self._lines), _SETTLE_US)  # type: ignore[arg-type]
        if levels < 0:
            return self._shown[column]
        bus.flush()
        if self._seen_changes != self._pieces.changes:
            self.look()
        if self._multiplexed:
            selected, channel, stride = levels >> 4 ^ 0xF, levels & 15, 16
        else:
            selected, channel, stride = levels ^ 0xFF, column, 8
        shown = None
        while selected:
            if selected & 1 and self._is_closed(self._squares[channel]):
                shown = 0
            selected >>= 1
            channel += stride
        self._shown[column] = shown
        return shown

    def _is_closed(self, square: int) -> int:
        if self.bounce_us:
            age = clock.now() - self._changed_at[square]
            if age < self.bounce_us:
                return (age // _FLICKER_US * 40503 + square) % 7 & 1
        return self._closed[square]
