"""Lays an empty table out for a kit of pieces: its places, and the lanes between them."""

from array import array
from binascii import crc32

from base.heap import TemporaryImports
from micropython import const

from table.places import ORIGIN, SQUARES, Places, millimetres
from table.record import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.paths import Paths

    Bounds = tuple[float, float, float, float]  # left, near, right and far, in mm
    Sides = tuple[array[int], array[int]]  # left and right: files and ranks, in 100ths of a square
    # In mm: a square, the room that a dragged piece needs (0 if pieces are lifted), its lag, and
    # how far the travel may stop short of the outer squares.
    Sizes = tuple[float, float, float, float]
    Beside = tuple[Sides, Sides, tuple[int, ...]]  # parking places, feed places, drop points
    # With the carriage's travel, the setting `spare_queens`, and whether there are sensors.
    Dimensions = tuple[Sizes, Bounds, Beside, str, bool]

SHORT_LAG_MM = const(6)  # up to this, `piece_gap_mm` covers the corners that a piece cuts


def lay(dimensions: Dimensions, kit: str) -> Table:
    sizes, bounds, (parking, feeds, drops), spare_queens, sensed = dimensions
    square_mm, room_mm, lag, short_mm = sizes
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
    for axis, centres in enumerate((xs, ys) if short_mm else ()):
        least = ORIGIN - int(-10 * min(bounds[axis], short_mm) // 1)
        most = ORIGIN + int(10 * max(bounds[axis + 2], 7 * square_mm - short_mm))
        for at in range(SQUARES):
            centres[at] = min(max(centres[at], least), most)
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
    leashed = lag > SHORT_LAG_MM or short_mm > 0
    paths = _paths(places, bounds, round(10 * room_mm), lag, leashed) if room_mm else None
    return Table(kit, places, paths, crc32(bytes(beside) + stores + bytes(sorted(stock))) >> 2)


def _reaches(bounds: Bounds, point: tuple[float, float], lag: float) -> bool:
    """Whether a piece can be brought to this point from any side."""
    left, near, right, far = bounds
    return left + lag <= point[0] <= right - lag and near + lag <= point[1] <= far - lag


def _paths(places: Places, bounds: Bounds, reach: int, lag: float, leashed: bool) -> Paths:
    with TemporaryImports(keep=True):
        from table.paths import Paths

    margin = max(places.pitch // 2, reach + 1)
    left, near, right, far = [ORIGIN + int(mm * 10) for mm in bounds]
    lattice = _lines(places.xs, margin, left, right), _lines(places.ys, margin, near, far)
    roomy = _reaches(bounds, places.point(0), lag) and _reaches(bounds, places.point(63), lag)
    if roomy and places.count == len(places.xs) and not leashed:
        return Paths(places, lattice, reach, lag)
    with TemporaryImports(keep=True):
        from table.edges import EdgePaths  # unbudgeted

    fenced = (
        _fenced(places.xs, places.count, margin, left, right),
        _fenced(places.ys, places.count, margin, near, far),
    )
    if not leashed:
        return EdgePaths(places, [fenced, lattice], reach, lag, bounds)
    with TemporaryImports(keep=True):
        from table.leash import LeashPaths  # unbudgeted

    lattices = [fenced, lattice]
    paths = LeashPaths(places, lattices, reach, lag, bounds)
    room = paths.room()
    for index, (xs, ys) in enumerate(lattices):
        lattices[index] = _within(xs, room[0], room[2]), _within(ys, room[1], room[3])
    return paths


def _within(lines: array[int], low: int, high: int) -> array[int]:
    """Those beyond `low` and `high` move in, but a place that is beyond by a rounding stays."""
    kept = [line for line in lines if low - 1 <= line <= high + 1]
    return array("H", sorted(set([min(max(line, low), high) for line in lines] + kept)))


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
