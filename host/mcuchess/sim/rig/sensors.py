"""A switch under each square, or else a linear Hall sensor."""

from rig import scanners
from rig.bus import bus
from rig.carriage import Carriage
from rig.clock import clock
from rig.grips import Grip
from rig.hints import Spec
from rig.pieces import SQUARES, Pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rig.hall import HallSensors

_REACH = 0.3  # of a square: how near its centre a piece closes the switch
_FLICKER_US = 3000


class Sensors:
    def __init__(self, spec: Spec, pieces: Pieces, carriage: Carriage, grip: Grip) -> None:
        self.bounce_us = 0
        self._pieces = pieces
        self._seen_changes = -1
        self._closed = bytearray(64)
        self._changed_at = [-(1 << 40)] * 64
        order = spec["sensor_map"] or "".join(SQUARES)
        self._squares = bytes(SQUARES.index(order[at : at + 2]) for at in range(0, 128, 2))
        self.hall: HallSensors | None = None
        if spec["sensor_analog"] and spec["sensors"] != "none":
            from rig import hall

            self.hall = hall.HallSensors(spec, self._squares, pieces, carriage, grip)
        self._scanner = None if self.hall else scanners.connect(spec, self._is_closed)

    def slow_down(self, us: int) -> None:
        """The sensors answer only this long after they are chosen, as if that gave them power."""
        if self.hall:
            self.hall.switches.settle_us = us
        if self._scanner:
            self._scanner.settle_us = max(us, scanners.SETTLE_US)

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

    def _is_closed(self, channel: int) -> int:
        bus.flush()
        if self._seen_changes != self._pieces.changes:
            self.look()
        square = self._squares[channel]
        if self.bounce_us:
            age = clock.now() - self._changed_at[square]
            if age < self.bounce_us:
                return (age // _FLICKER_US * 40503 + square) % 7 & 1
        return self._closed[square]
