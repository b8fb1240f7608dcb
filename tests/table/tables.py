"""Tables for the planner's tests, and a check of its paths that shares no code with it."""

import random
from math import sqrt

from machines import parsed
from robot.assembly import dimensions_of
from table.laying import lay
from table.places import EMPTY

RANKS = b"RNBQKBNR" + b"P" * 8
START = RANKS + b"." * 32 + (RANKS[8:] + RANKS[:8]).lower()


def build(kit="chess", margin=0.75, **texts):
    """Places and paths on a gantry that reaches `margin` squares beyond the usual places."""
    values = parsed(**dict({"spare_queens": "on"}, **texts))
    bounds = tuple(
        values["square_mm"] * squares
        for squares in (-2.5 - margin, -margin, 9.5 + margin, 7 + margin)
    )
    table = lay(dimensions_of(values, bounds), kit)
    return table.places, table.paths


def stocked(places, layout=START):
    pieces = bytearray(layout + b"." * (places.count - 64))
    for place, piece in places.stock.items():
        pieces[place] = piece
    return pieces


def shuffled(items):
    items = list(items)
    for index in range(len(items) - 1, 0, -1):
        other = random.randrange(index + 1)
        items[index], items[other] = items[other], items[index]
    return items


def scattered(count, among):
    """`count` pieces of a set on random ones of the first `among` places."""
    pieces = bytearray(b"." * among)
    for piece, place in zip(shuffled(START.replace(b".", b""))[:count], shuffled(range(among))):
        pieces[place] = piece
    return pieces


def least_gap(places, pieces, source, corners):
    """The least distance in mm from a path to the centre of another piece."""
    least = 1e9
    for (x0, y0), (x1, y1) in zip(corners, corners[1:]):
        dx, dy = x1 - x0, y1 - y0
        for place, piece in enumerate(pieces):
            if piece != EMPTY and place != source:
                x, y = places.xs[place] - x0, places.ys[place] - y0
                share = min(1, max(0, (x * dx + y * dy) / (dx * dx + dy * dy)))
                least = min(least, sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2))
    return least / 10


def length(corners):
    pairs = zip(corners, corners[1:])
    return sum(sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2) for a, b in pairs) / 10
