"""Carries one piece from place to place on the gantry, and checks that it arrived."""

from time import ticks_diff, ticks_ms

from micropython import const
from table.places import EMPTY, SQUARES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from base.types import Task
    from hardware.sensors import Sensors
    from motion.gantry import Gantry
    from table.places import Places, Point, Step
    from table.record import Table

_ANY_PIECE = const(35)  # "#"
_ENTRY_ROW = const(48)  # a7: a disc enters its column from this rank
_LOOKS = const(25)  # at the sensors, before a piece counts as missing
_LOOK_MS = const(20)
_LINGER_MS = const(300)  # a lift stays on its piece this long, in case another move follows


class Carrier:
    def __init__(self, gantry: Gantry, sensors: Sensors | None, retries: int) -> None:
        self._gantry = gantry
        self._sensors = sensors
        self._retries = retries
        self.under_way = False  # a piece has left its place and is not known to have arrived
        self._last = 0  # the place where the last piece was put down
        self._lingers_at: object = None  # the carriage's aim, if a lift was left on that piece
        self._landed_at = ticks_ms()

    def route(self, table: Table, step: Step) -> Generator[int, None, list[Point] | None]:
        """A task that gives the points to go through with the piece, or None if it is walled in."""
        source, target, _ = step
        places, paths, pieces = table.places, table.paths, bytearray(table.pieces)
        entry = _ENTRY_ROW + target % 8
        down_column = places.discs and target < _ENTRY_ROW and source >= SQUARES
        if not paths:
            return [places.point(place) for place in (entry, target)[not down_column :]]

        for place in table.unsure:
            pieces[place] = _ANY_PIECE
        end = paths.corner(target)
        corners = None
        if down_column and pieces[entry] == EMPTY:
            corners = yield from paths.find(pieces, source, entry)
        if corners and paths.clear_length(pieces, corners[-1], end):
            return paths.magnet_points(corners + [end])
        corners = yield from paths.find(pieces, source, target)
        if corners and len(corners) > 2:
            from table import curves

            pieces[source] = EMPTY
            corners = curves.rounded(paths, pieces, corners)
        return paths.magnet_points(corners) if corners else None

    def carry(self, places: Places, step: Step, route: list[Point]) -> Generator[int, None, bool]:
        """Move the piece, or end in an alarm. Gives whether it was seen as soon as it landed."""
        source, target, _ = step
        gantry, dropped = self._gantry, False
        for attempt in range(self._retries + 1):
            if attempt:
                from robot import mishaps

                yield from mishaps.prepare_retry(gantry, places, source)
            yield from gantry.travel([places.point(source)], True)
            self.under_way = True
            yield from gantry.pick()
            yield from gantry.travel(route, not gantry.grip.drags)
            yield from gantry.release()
            self._last = target
            seen = yield from self._seen(target)
            if seen or (yield from self._arrived(source, target)):
                self.under_way = False
                return seen
            if source < SQUARES:
                if dropped := not self._occupied(source):
                    break
                self.under_way = False
        from robot import mishaps

        raise mishaps.alarm(gantry, places, step, dropped)

    def _occupied(self, square: int) -> bool:
        return self._sensors is not None and self._sensors.scan()[square] == 1

    def _seen(self, target: int) -> Generator[int, None, bool]:
        """Look while the magnet lets go, since a quick hand may take the piece as it lands."""
        if not self._sensors or target >= SQUARES:
            return False
        for ms in self._gantry.grip.settle():
            yield ms
            if self._occupied(target):
                return True
        return self._occupied(target)

    def _arrived(self, source: int, target: int) -> Generator[int, None, bool]:
        """As far as the sensors can tell: there are none beside the board."""
        if not self._sensors or min(source, target) >= SQUARES:
            return True
        for _ in range(_LOOKS):
            if self._occupied(target) if target < SQUARES else not self._occupied(source):
                return True
            yield _LOOK_MS
        return False

    def rest(self, out_of_the_way: bool) -> Task:
        """Coils off. A lift leaves the board to a hand, or else stays until `step_aside`."""
        gantry = self._gantry
        if gantry.grip.drags or out_of_the_way or self._sensors:
            yield from gantry.rest()
        else:
            yield from gantry.cool()  # so that stepping aside needs no pause
            self._lingers_at, self._landed_at = gantry.carriage.aim, ticks_ms()

    def lingers(self, ms: int = _LINGER_MS) -> bool:
        """Whether a lift has stood on its last piece for this long, and is free to leave."""
        gantry = self._gantry
        if gantry.must_park:
            return True
        if self._lingers_at is not gantry.carriage.aim or gantry.alarm or not gantry.position:
            return False
        return not 0 <= ticks_diff(ticks_ms(), self._landed_at) < ms

    def step_aside(self, table: Table) -> Task:
        """Take a lift from its last piece to the nearest empty square."""
        if self._gantry.must_park:
            yield from self._gantry.park()
        elif self.lingers(0):
            self._lingers_at = None
            places, last = table.places, self._last
            empty = [square for square in range(SQUARES) if table.pieces[square] == EMPTY]
            nearest = min(empty, key=lambda square: places.distance(last, square))
            yield from self._gantry.rest(places.point(nearest))
