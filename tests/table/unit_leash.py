"""A piece that trails far behind the magnet keeps to its path, and to a travel that is short."""

import random
from math import sqrt

from checks import finish
from config import reach
from machines import parsed, schema
from robot.assembly import dimensions_of
from table.laying import lay
from table.places import EMPTY
from tables import scattered

RUNTIMES = ("micropython", "cpython")

LAG = 12.5
TABLE = {"square_mm": 57, "piece_mm": 22, "lag_mm": LAG, "short_mm": 11}
TABLE |= {"parking_left": "none", "parking_right": "none"}


def dragged(piece, points):
    """Where a piece on a leash goes, for each mm of a magnet that goes through these points."""
    x, y = piece
    for (x0, y0), (x1, y1) in zip(points, points[1:]):
        steps = int(abs(x1 - x0) + abs(y1 - y0)) + 1
        for step in range(1, steps + 1):
            dx, dy = x0 + (x1 - x0) * step / steps - x, y0 + (y1 - y0) * step / steps - y
            if (distance := sqrt(dx * dx + dy * dy)) > LAG:
                x, y = x + dx * (1 - LAG / distance), y + dy * (1 - LAG / distance)
                yield x, y


def test_random_drags_touch_nothing_and_end_on_the_place():
    random.seed(2)
    left, near, right, far = bounds = 9.5, -17, 389.5, 451
    table = lay(dimensions_of(parsed(**TABLE), bounds), "chess")
    places, paths = table.places, table.paths
    for number in range(12):
        pieces = scattered(24, 64)
        source, target = random.randrange(64), 8 * random.randrange(8) + (0, 7, 3)[number % 3]
        if source == target:
            continue
        pieces[source], pieces[target] = ord("P"), EMPTY
        points = paths.magnet_points(finish(paths.find(pieces, source, target)))
        assert all(left <= x <= right and near <= y <= far for x, y in points)
        others = [places.point(at) for at in range(64) if pieces[at] != EMPTY and at != source]
        centre = 57 * (source % 8), 57 * (source // 8)  # where a person would have put it
        for x, y in dragged(centre, [places.point(source)] + points):
            assert min([(x - u) ** 2 + (y - v) ** 2 for u, v in others]) > 23**2
        u, v = places.point(target)
        assert abs(x - u) + abs(y - v) < 0.5


def test_a_travel_is_short_only_as_far_as_is_said_and_safe():
    def faults(**changes):
        limits = {"x_min": 9.5, "x_max": 389.5, "y_min": -17, "y_max": 451}
        values = parsed(**(TABLE | limits | changes))
        found = list(schema("table").faults(values)) + list(reach.faults(values, {}))
        return " | ".join([fault.args[1] for fault in found])

    assert faults() == ""
    assert "a1, at (0.0, 0.0), would be out of reach" in faults(short_mm=9)
    assert "would be out of reach" in faults(y_min=2)  # no room to draw a piece in
    assert "takes a piece from 5 mm away" in faults(lag_mm=3)
    assert "it needs 2.5 mm more travel" in faults(piece_mm=36)
    assert "a lift has to reach" in faults(grip="lift")
