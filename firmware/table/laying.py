"""Lays an empty table out for a kit of pieces: its places, and the lanes between them."""

from array import array
from binascii import crc32

from base.heap import TemporaryImports

from table.places import ORIGIN, SQUARES, Places, millimetres
from table.record import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.paths import Paths

    Bounds = tuple[float, float, float, float]  # left, near, right and far, in mm
    Sides = tuple[array[int], array[int]]  # left and right: files and ranks, in 100ths of a square
    # In mm: a square, the room that a dragged piece needs (0 if pieces are lifted), and its lag.
    Sizes = tuple[float, float, float]
    Beside = tuple[Sides, Sides, tuple[int, ...]]  # parking places, feed places, drop points
    # With the carriage's travel, the setting `spare_queens`, and whether there are sensors.
    Dimensions = tuple[Sizes, Bounds, Beside, str, bool]


def lay(dimensions: Dimensions, kit: str) -> Table:
    (square_mm, room_mm, lag), bounds, (parking, feeds, drops), spare_queens, sensed = dimensions
    discs = kit == "discs"
    left, right = feeds if discs else parking
    beside = left + right
    first_right = SQUARES + len(left) // 2
    count = SQUARES + len(beside) // 2

    scale = square_mm / 10
    for at in range(0, len(drops), 2):
        if _reaches(bounds, (drops[at] * scale / 10, drops[at + 1] * scale / 10), lag):
            beside += array("h", drops[at : at + 2])
    xs, ys = [
        array("H", [ORIGIN + round(hundredths * scale) for hundredths in axis])
        for axis in (
            [at % 8 * 100 for at in range(SQUARES)] + list(beside)[::2],
            [at // 8 * 100 for at in range(SQUARES)] + list(beside)[1::2],
        )
    ]
    # Stored settings and profiles may have a place that is out of reach, which is never used.
    stores = bytes(
        [at for at in range(SQUARES, count) if _reaches(bounds, millimetres(xs[at], ys[at]), lag)]
    )
    stock = {}
    for place in stores:
        on_left = place < first_right
        if discs:
            stock[place] = ord("X" if on_left else "O")
        elif spare_queens != "off" and place in (SQUARES, first_right):
            stock[place] = ord("Q" if on_left else "q")

    kind = Places
    if count < len(xs):
        with TemporaryImports(keep=True):
            from table.bins import PlacesWithBins  # unbudgeted

        kind = PlacesWithBins
    places = kind((xs, ys), first_right, stores, stock, discs, sensed)
    places.count = count
    places.presumed = stock if spare_queens == "unknown" and not discs else {}
    paths = _paths(places, bounds, round(10 * room_mm), lag) if room_mm else None
    return Table(kit, places, paths, crc32(bytes(beside) + stores + bytes(sorted(stock))) >> 2)


def _reaches(bounds: Bounds, point: tuple[float, float], lag: float) -> bool:
    """Whether a piece can be brought to this point from any side."""
    left, near, right, far = bounds
    return left + lag <= point[0] <= right - lag and near + lag <= point[1] <= far - lag


def _paths(places: Places, bounds: Bounds, reach: int, lag: float) -> Paths:
    with TemporaryImports(keep=True):
        from table.paths import Paths

    margin = max(places.pitch // 2, reach + 1)
    left, near, right, far = [ORIGIN + int(mm * 10) for mm in bounds]
    lattice = _lines(places.xs, margin, left, right), _lines(places.ys, margin, near, far)
    roomy = _reaches(bounds, places.point(0), lag) and _reaches(bounds, places.point(63), lag)
    if roomy and places.count == len(places.xs):
        return Paths(places, lattice, reach, lag)
    with TemporaryImports(keep=True):
        from table.edges import EdgePaths  # unbudgeted

    fenced = (
        _fenced(places.xs, places.count, margin, left, right),
        _fenced(places.ys, places.count, margin, near, far),
    )
    return EdgePaths(places, [fenced, lattice], reach, lag, bounds)


def _fenced(centres: array[int], count: int, margin: int, low: int, high: int) -> array[int]:
    """The lines for the first `count` places, with no lane on a side that has a drop point."""
    held = centres[:count]
    if min(centres) < min(held):
        low = max(low, min(held))
    if max(centres) > max(held):
        high = min(high, max(held))
    return _lines(held, margin, low, high)


def _lines(centres: array[int], margin: int, low: int, high: int) -> array[int]:
    """One axis of the lattice, with a lane outside the last places as far as the travel allows."""
    squares = set(centres[:SQUARES])
    known = sorted([line for line in set(centres) if line in squares or low <= line <= high])
    lines = set(known)
    for index in range(1, len(known)):
        lines.add((known[index - 1] + known[index]) // 2)
    lines.add(min(known[0], max(known[0] - margin, low)))
    lines.add(max(known[-1], min(known[-1] + margin, high)))
    return array("H", sorted(lines))
