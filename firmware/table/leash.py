"""Paths for a piece that trails far behind the magnet, or whose square the magnet cannot reach.

Such a piece would cut every corner. So at each one the magnet, which is then `lag` ahead of the
piece, goes round it to be as far ahead along the next leg, and the piece keeps to the path itself.

That needs room for the magnet on all sides. A square that lacks it has a dock, the nearest point
that has, and its paths begin and end there:

    limit   dock
      |  o<--+------ path
      |  square
"""

from math import sqrt

from table.edges import EdgePaths
from table.places import ORIGIN, SQUARES, millimetres

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.paths import Corner
    from table.places import Point


class LeashPaths(EdgePaths):
    def corner(self, place: int) -> Corner:
        x, y = super().corner(place)
        if place >= SQUARES:
            return x, y
        left, near, right, far = self.room()
        return min(max(x, left), right), min(max(y, near), far)

    def room(self) -> list[int]:
        """The least x and y of a corner, and the most."""
        left, near, right, far = self.bounds
        least = [ORIGIN - int(-10 * (mm + self.lag) // 1) for mm in (left, near)]
        return least + [ORIGIN + int(10 * (mm - self.lag) // 1) for mm in (right, far)]

    def magnet_points(self, corners: list[Corner]) -> list[Point]:
        start, end = self._square_of(corners[0]), self._square_of(corners[-1])
        way = [millimetres(x, y) for x, y in [start] * (start != corners[0]) + corners]
        points = []
        for (x0, y0), (x1, y1) in zip(way, way[1:]):
            share = self.lag / sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
            ahead_x, ahead_y = (x1 - x0) * share, (y1 - y0) * share
            points += [(x0 + ahead_x, y0 + ahead_y), (x1 + ahead_x, y1 + ahead_y)]
        if end != corners[-1]:
            points += self.draw_in(*millimetres(*end))
        left, near, right, far = self.bounds
        points = [(min(max(x, left), right), min(max(y, near), far)) for x, y in points]
        return [
            (x, y)
            for (x0, y0), (x, y) in zip(points, points[1:])
            if abs(x - x0) + abs(y - y0) > 0.2
        ]

    def _square_of(self, corner: Corner) -> Corner:
        """The square that has its dock here; else the corner itself."""
        xs, ys = self.places.xs, self.places.ys
        left, near, right, far = self.room()
        for at in range(SQUARES):
            if (min(max(xs[at], left), right), min(max(ys[at], near), far)) == corner:
                return xs[at], ys[at]
        return corner
