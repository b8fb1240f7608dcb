"""Finds where a change puts a square, a lane or a place beside the board out of reach.

A profile's file and stored settings may have places that are out of reach. Those are never used,
and they hold up neither a boot nor a change of something else.
"""

from motion.geometry import bounds_of
from table.drops import drop_points
from table.laying import SHORT_LAG_MM

from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from base.types import Json, Values

    # The key to blame, and then a lane's limit and mm, or a point's name, x, y and bounds.
    Miss = tuple[Json, ...]

_SIDES = ("parking_left", "L"), ("parking_right", "R"), ("feed_first", "L"), ("feed_second", "R")


def faults(values: Values, before: Values) -> Iterator[Fault]:
    """`before` holds the same machine's last values; for a new one it is empty."""
    if not values["gantry"]:
        return
    found = _squares(values)
    if before and before["gantry"]:
        found += unused(values)
        known = _squares(before) + unused(before) if found else []
        # Another size of square moves every point. One that was out of reach may stay so.
        end = 4 if values["square_mm"] == before["square_mm"] else 2
        found = [miss for miss in found if miss[1:end] not in [each[1:end] for each in known]]
    for miss in found:
        yield _fault(miss[0], miss[1:])
    if not found and values["grip"] != "lift":
        yield from _docks(values)


def _docks(values: Values) -> Iterator[Fault]:
    """A piece on a long leash comes to an outer square from `lag_mm` inside the limit."""
    left, near, right, top = bounds_of(values)
    square, lag = values["square_mm"], values["lag_mm"]
    if lag > SHORT_LAG_MM or values["short_mm"]:
        inward = lag + max(left, near, 7 * square - right, 7 * square - top)
        if (over := inward + values["piece_mm"] + values["piece_gap_mm"] - square) > 0:
            yield Fault(
                "lag_mm",
                "lag_mm: a piece for an outer square would touch its neighbour; it needs %.1f mm "
                "more travel, or as much less lag_mm or piece_mm" % over,
            )


def _fault(key: str, fields: Miss) -> Fault:
    if len(fields) == 2:
        return Fault(
            key,
            "the lane around the board would be out of reach: %s must take in %g mm; "
            "`stage` changes several settings at once" % fields,
        )
    return Fault(
        key,
        "%s, at (%.1f, %.1f), would be out of reach: pieces could go to x %.1f to %.1f, "
        "y %.1f to %.1f mm; `stage` changes several settings at once" % fields,
    )


def unused(values: Values) -> list[Miss]:
    """The lanes and places that the machine has to do without."""
    return _lanes(values) + _places(values)


def _squares(values: Values) -> list[Miss]:
    """Two corners stand for all. A dragged piece needs room to overshoot along one axis."""
    far = 7 * values["square_mm"]
    lag = 0 if values["grip"] == "lift" else values["lag_mm"]
    corners = [("", "a1", 0.0, 0.0), ("", "h8", far, far)]
    left, near, right, top = bounds_of(values)
    roomy = max(min(-left, right - far), min(-near, top - far)) >= lag
    return _beyond(values, corners, -values["short_mm"] if roomy else lag)


def _lanes(values: Values) -> list[Miss]:
    """Dragged pieces go round the outer squares. A calibration may narrow that lane."""
    found: list[Miss] = []
    near, far = -0.5 * values["square_mm"], 7.5 * values["square_mm"]
    for axis in "" if values["grip"] == "lift" else "xy":
        low, high = axis + "_min", axis + "_max"
        if values[low] > near:
            found.append((low, low, near))
        if values[high] < far:
            found.append((high, high, far))
    return found


def _places(values: Values) -> list[Miss]:
    scale, points = values["square_mm"] / 100, []
    for key, side in _SIDES:
        places = values[key] or ()
        for at in range(0, len(places), 2):
            name = side + str(at // 2 + 1)
            points.append((key, name, places[at] * scale, places[at + 1] * scale))
    drops, listed = drop_points(values), len(values["drop_bin"])
    for at in range(0, len(drops), 2):
        key = "drop_bin" if at < listed else "drop_edge"
        points.append((key, "a drop point", drops[at] * scale, drops[at + 1] * scale))
    return _beyond(values, points, values["lag_mm"])


def _beyond(values: Values, points: list[tuple[str, str, float, float]], lag: float) -> list[Miss]:
    """A point that has no key of its own is blamed on the limit that it passes."""
    left, near, right, far = bounds_of(values)
    left, near, right, far = left + lag, near + lag, right - lag, far - lag
    found: list[Miss] = []
    for key, name, x, y in points:
        passed = {"x_min": x < left, "x_max": x > right, "y_min": y < near, "y_max": y > far}
        for limit in sorted(passed):
            if passed[limit]:
                found.append((key or limit, name, x, y, left, right, near, far))
                break
    return found
