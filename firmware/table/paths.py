"""Clear paths for a piece that is dragged among the others: straight, or else by astar.py.

Each segment is tested exactly against the standing discs.
"""

from math import sqrt

import micropython
from base import heap

from table.places import EMPTY, millimetres

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Generator

    from base.types import Buffer

    from table.places import Places, Point

    Corner = tuple[int, int]

heap.keep(__name__)


# The length of the segment from (x0, y0) to (x1, y1), or 0 if a disc that slid along it would come
# within `reach` of one of the `count` places that `pieces` shows occupied. The start is taken to
# be clear. The settings' ranges keep every product under 2**30.
@micropython.viper
def _clear_length(
    place_x: ptr16,
    place_y: ptr16,
    holds: ptr8,
    count: int,
    reach: int,
    x0: int,
    y0: int,
    x1: int,
    y1: int,
) -> int:
    dx = x1 - x0
    dy = y1 - y0

    # Newton's square root, from above.
    squared = dx * dx + dy * dy
    length = (dx if dx > 0 else 0 - dx) + (dy if dy > 0 else 0 - dy)
    while length * length > squared:
        length = (length + squared // length) >> 1

    width = reach * length
    while count:
        count -= 1
        if holds[count] != EMPTY:
            x = place_x[count] - x0
            y = place_y[count] - y0
            aside = x * dy - y * dx
            if aside < width and aside + width > 0:
                along = x * dx + y * dy
                x -= dx
                y -= dy
                if along > 0 and (along < squared or x * x + y * y < reach * reach):
                    return 0
    return length


class Paths:
    def __init__(
        self, places: Places, lattice: tuple[array[int], array[int]], reach: int, lag: float
    ) -> None:
        """Two centres stay `reach` apart; a dragged piece trails the magnet by `lag` mm."""
        self.places = places
        self.xs, self.ys = lattice
        self.reach = reach
        self.lag = lag

    def corner(self, place: int) -> Corner:
        return self.places.xs[place], self.places.ys[place]

    def clear_length(self, pieces: Buffer, start: Corner, end: Corner) -> int:
        """The length of a straight drag, or 0 if it would touch one of `pieces`."""
        places = self.places
        x0, y0 = start
        x1, y1 = end
        return _clear_length(places.xs, places.ys, pieces, places.count, self.reach, x0, y0, x1, y1)

    def find(
        self, pieces: bytearray, source: int, target: int
    ) -> Generator[int, None, list[Corner] | None]:
        """A task that gives the corners of the piece's path, ends included, or None."""
        others = bytearray(pieces)
        others[source] = EMPTY
        start, end = self.corner(source), self.corner(target)
        if self.clear_length(others, start, end):
            return [start, end]
        from table import astar

        corners = yield from astar.search(
            self.places, (self.xs, self.ys), self.reach, _clear_length, others, start, end
        )
        return corners and astar.straighten(self.clear_length, others, corners)

    def magnet_points(self, corners: list[Corner]) -> list[Point]:
        """Where the magnet goes after the pick-up: past the end, by as much as the piece trails."""
        points = [millimetres(x, y) for x, y in corners]
        (x0, y0), (x1, y1) = points[-2:]
        share = self.lag / sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
        return points[1:-1] + [(x1 + (x1 - x0) * share, y1 + (y1 - y0) * share)]
