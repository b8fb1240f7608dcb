"""Settings of the table: its squares and pieces, the places beside it, and its sensors."""

from array import array

from table.drops import drop_points

from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from base.types import Values

MOST_PLACES = 24  # in one list
MOST_BINS = 8
PICK_UP_MM = 5  # any magnet takes a piece from this far
NEAREST, FURTHEST = -5, 12  # in squares from a1; beyond, the path kernel would overflow
MOST_LINES = 400  # distinct files times distinct ranks: it bounds the path search's memory


def _places(text: str, clear: float = 1, most: int = MOST_PLACES) -> array[int]:
    """Files and ranks in turn, in hundredths of a square; each `clear` of the squares' centres."""
    places = array("h")
    if text.lower() == "none":
        return places
    for word in text.split():
        try:
            file, rank = [float(number) for number in word.split(",")]
        except ValueError:
            raise ValueError("a place is a file and a rank, such as -1.5,0")
        if not (NEAREST <= file <= FURTHEST and NEAREST <= rank <= FURTHEST):
            raise ValueError("a place lies %d to %d squares from a1" % (NEAREST, FURTHEST))
        if -clear < file < 7 + clear and -clear < rank < 7 + clear:
            raise ValueError("%s is on the board" % word)
        places.append(round(file * 100))
        places.append(round(rank * 100))
    if not 0 < len(places) <= 2 * most:
        raise ValueError("a list has 1 to %d places" % most)
    return places


def _bins(text: str) -> array[int]:
    return _places(text, 0.5, MOST_BINS)


def _feed(text: str) -> array[int] | None:
    return None if text.lower() == "parking" else _places(text)


def _sensor_map(text: str) -> bytes:
    """The square of each channel."""
    names = text.lower().encode()
    squares = [
        names[at] - ord("a") + 8 * (names[at + 1] - ord("1"))
        for at in range(0, len(names) - 1, 2)
        if names[at] in b"abcdefgh" and names[at + 1] in b"12345678"
    ]
    if len(names) != 128 or len(set(squares)) != 64:
        raise ValueError("name each of the 64 squares once, with no spaces")
    return bytes(squares)


def _columns(inner: str, outer: str) -> str:
    return " ".join([f"{file},{rank}" for file in (inner, outer) for rank in range(8)])


_PARKING = (_places, "FILE,RANK ... in squares from a1, or none")
_FEED = (_feed, "FILE,RANK ... in squares from a1, parking or none")

SETTINGS = (
    ("square_mm", "40", (20.0, 100.0), "the side of a square"),
    ("piece_mm", "18", (5.0, 95.0), "the diameter of the widest piece's base"),
    ("piece_gap_mm", "1.5", (0.5, 10.0), "the room kept around a dragged piece"),
    ("lag_mm", "0", (0.0, 15.0), "how far a dragged piece trails the magnet"),
    ("short_mm", "0", (0.0, 15.0), "how far the travel may stop short of the outer squares"),
    ("parking_left", _columns("-1.5", "-2.5"), _PARKING, "the parking places L1, L2 and so on"),
    ("parking_right", _columns("8.5", "9.5"), _PARKING, "the parking places R1, R2 and so on"),
    (
        "drop_bin",
        "none",
        (_bins, _PARKING[1]),
        "where a piece falls into a bin, if no place is free",
    ),
    ("drop_edge", "none", "none|left|right|near|far", "an edge over which such pieces are pushed"),
    (
        "spare_queens",
        "unknown",
        "on|off|unknown",
        "a white queen waits on L1 and a black one on R1; unknown leaves both places alone",
    ),
    ("feed_first", "parking", _FEED, "where the first player's discs wait"),
    ("feed_second", "parking", _FEED, "where the second player's discs wait"),
    (
        "sensors",
        "none",
        "none|mux|matrix|addressed|74hc165|74hc595|mcp23017",
        "how the sensors under the squares are wired",
    ),
    (
        "sensor_map",
        "".join([file + rank for rank in "12345678" for file in "abcdefgh"]),
        (_sensor_map, "64 squares, as in a1b1c1..."),
        "the square of each sensor channel",
    ),
    ("settle_ms", "600", (250, 5000), "how long the pieces stand still before a move counts"),
    ("confirm_moves", "off", "on|off", "a move by hand counts only once the button is pressed"),
    ("promotion_s", "0", (0, 600), "a promotion by hand becomes a queen after this; 0 waits"),
    ("pickup_retries", "2", (0, 5), "further tries when the sensors show a failed pick-up"),
)


def faults(values: Values) -> Iterator[Fault]:
    """Above all, of a table on which two pieces would overlap."""
    if values["confirm_moves"] and not values["button_pin"]:
        yield Fault("confirm_moves", "confirm_moves needs button_pin")
    if not values["gantry"]:
        return
    if values["short_mm"] and values["grip"] == "lift":
        yield Fault("short_mm", "short_mm: a lift has to reach every square's centre")
    elif values["short_mm"] > max(values["lag_mm"], PICK_UP_MM):
        yield Fault(
            "short_mm",
            "short_mm: a magnet takes a piece from %d mm away, or from lag_mm if that is more"
            % PICK_UP_MM,
        )
    spacing = 100 * (values["piece_mm"] + values["piece_gap_mm"]) / values["square_mm"]
    if spacing > 100:
        yield Fault("piece_mm", "piece_mm and piece_gap_mm add up to more than square_mm")
        return

    left, right = values["parking_left"], values["parking_right"]
    yield from _crowding("parking_left and parking_right", left + right, spacing, values)
    first, second = values["feed_first"], values["feed_second"]
    yield from _drop_faults(values, left + right + (first or left) + (second or right), spacing)
    if first is not None or second is not None:
        feeds = (left if first is None else first) + (right if second is None else second)
        yield from _crowding("feed_first and feed_second", feeds, spacing, values)


def _drop_faults(values: Values, places: array[int], spacing: float) -> Iterator[Fault]:
    """No piece may have to pass over a drop on its way to a place."""
    files, ranks = [[0, 700] + list(places)[axis::2] for axis in (0, 1)]
    drops, listed = drop_points(values), len(values["drop_bin"])
    for at in range(0, len(drops), 2):
        file, rank = drops[at], drops[at + 1]
        key = "drop_bin" if at < listed else "drop_edge"
        # A lift moves no piece aside, so it needs room to come down.
        gaps = [max(abs(file - x), abs(rank - y)) for x, y in zip(files, ranks)]
        gaps.append(max(-file, file - 700, -rank, rank - 700))
        if values["grip"] == "lift" and min(gaps) < spacing:
            yield _too_near(key, file, rank)
            return
        if min(files) <= file <= max(files) and min(ranks) <= rank <= max(ranks):
            yield Fault(
                key,
                "%s: %s,%s must lie beyond the squares and the parking places"
                % (key, file / 100, rank / 100),
            )
            return
    if drops:
        yield from _crowding("drop_bin and drop_edge", places + drops, 0, values)


def _crowding(keys: str, places: array[int], spacing: float, values: Values) -> Iterator[Fault]:
    points = [(places[at], places[at + 1]) for at in range(0, len(places), 2)]
    key, least = keys.split()[0], int(spacing * spacing)
    for index, (x, y) in enumerate(points):
        for other_x, other_y in points[:index]:
            if (x - other_x) ** 2 + (y - other_y) ** 2 < least:
                yield _too_near(keys, x, y)
                break
    files, ranks = [set(range(0, 800, 100)) | {p[axis] for p in points} for axis in (0, 1)]
    if values["grip"] != "lift" and len(files) * len(ranks) > MOST_LINES:
        yield Fault(key, "%s: for dragging, line the places up in rows and columns" % keys)


def _too_near(keys: str, file: int, rank: int) -> Fault:
    return Fault(
        keys.split()[0], "%s: %s,%s is too near another place" % (keys, file / 100, rank / 100)
    )
