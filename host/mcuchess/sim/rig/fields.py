"""The upright part of the magnetic field at the sensors, from the pieces and from the machine.

Each magnet is a cylinder with an upright axis, taken as two discs of magnetic charge. Outside it
that is exact, and gives the weak field of the other sign that a piece's neighbours feel.
"""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    Source = tuple["Cylinder", float, float, float]  # its shape, x, y, and remanence in mT

_REACH_MM = 100  # beyond, the field is less than the Earth's
_RINGS, _SECTORS = 3, 6


class Cylinder:
    """Its near face is `gap` mm from the sensors' plane."""

    def __init__(self, diameter: float, height: float, gap: float) -> None:
        self._sizes = diameter / 2, height, gap
        self._by_mm: list[float] = []

    def field(self, aside: float) -> float:
        """At this distance from its axis, as a share of its remanence."""
        if aside >= _REACH_MM:
            return 0
        if not self._by_mm:
            self._by_mm = [self._integrate(mm) for mm in range(_REACH_MM + 1)]
        mm = int(aside)
        return self._by_mm[mm] + (aside - mm) * (self._by_mm[mm + 1] - self._by_mm[mm])

    def _integrate(self, aside: float) -> float:
        """Over patches of equal area, on one half of each face."""
        radius, height, gap = self._sizes
        total = 0.0
        for ring in range(_RINGS):
            out = radius * math.sqrt((ring + 0.5) / _RINGS)
            for sector in range(_SECTORS):
                across = 2 * out * aside * math.cos(math.pi * (sector + 0.5) / _SECTORS)
                squared = out * out + aside * aside - across
                for charge, z in ((1, gap), (-1, gap + height)):
                    total += charge * z / math.pow(squared + z * z, 1.5)
        return total * radius * radius / (4 * _RINGS * _SECTORS)


class Field:
    """`millitesla` has the sum of the sources' fields at each point."""

    def __init__(self, points: list[tuple[float, float]]) -> None:
        self.millitesla = [0.0] * len(points)
        self._points = points
        self._sources: set[Source] = set()

    def update(self, sources: "set[Source]") -> None:
        """Only what has moved is worked out again."""
        for sign, changed in ((-1, self._sources - sources), (1, sources - self._sources)):
            for shape, x, y, remanence in changed:
                for index, (at_x, at_y) in enumerate(self._points):
                    aside = math.sqrt((at_x - x) ** 2 + (at_y - y) ** 2)
                    self.millitesla[index] += sign * remanence * shape.field(aside)
        self._sources = sources
