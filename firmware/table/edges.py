"""Paths on a table with little room round its squares: a drop, or the end of the travel."""

from table.paths import Paths
from table.places import EMPTY, millimetres

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Generator

    from motion.kinematics import Bounds

    from table.paths import Corner
    from table.places import Places, Point

    Lattice = tuple[array[int], array[int]]


class EdgePaths(Paths):
    def __init__(
        self, places: Places, lattices: list[Lattice], reach: int, lag: float, bounds: Bounds
    ) -> None:
        """The first lattice keeps clear of the drop points, and the second leads to them."""
        super().__init__(places, lattices[0], reach, lag)
        self._lattices = lattices
        self.bounds = bounds

    def find(
        self, pieces: bytearray, source: int, target: int
    ) -> Generator[int, None, list[Corner] | None]:
        self.xs, self.ys = self._lattices[target >= self.places.count]
        corners = yield from super().find(pieces, source, target)
        # Unlike a place, a drop point may lie too near a square for both to have a piece.
        others = bytearray(pieces)
        others[source] = EMPTY
        return corners if corners and self.clear_length(others, corners[-2], corners[-1]) else None

    def magnet_points(self, corners: list[Corner]) -> list[Point]:
        points = super().magnet_points(corners)
        left, near, right, far = self.bounds
        x, y = points[-1]
        if left <= x <= right and near <= y <= far:
            return points
        return points[:-1] + self.draw_in(*millimetres(*corners[-1]))

    def draw_in(self, x: float, y: float) -> list[Point]:
        """Where the magnet cannot overshoot, it draws the piece in along the end of its travel.

        A run of three times the lag, out and back, brings the piece into line.
        """
        left, near, right, far = self.bounds
        lag = self.lag
        along_x = left + lag <= x <= right - lag
        run = min(3 * lag, lag + (self.places.pitch - self.reach) / 10)
        inward = 1 if (2 * x < left + right if along_x else 2 * y < near + far) else -1
        offsets = 0, inward * run, -inward * lag
        return [(x + each, y) if along_x else (x, y + each) for each in offsets]
