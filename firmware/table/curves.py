"""Rounds a dragged piece's corners as widely as the other pieces allow, so that it keeps its speed.

A corner becomes a few chords of the parabola that touches both of its legs. At least half of each
leg stays straight at the path's ends, where a trailing piece must fall into line.
"""

from math import atan2, pi

from micropython import const

from table.places import span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.paths import Corner, Paths

_BEND = 0.14  # radians from chord to chord, which the motors take at almost full speed
_SHARPEST = 2.0  # radians; a hairpin has to be taken slowly anyway
_WIDEST = const(300)  # tenths of a mm from the corner to where its curve begins
_SHORTEST_CHORD = const(25)
_MOST_POINTS = const(24)  # in a path's curves: each takes about 350 bytes on its way to the motors


def rounded(paths: Paths, pieces: bytearray, corners: list[Corner]) -> list[Corner]:
    """A path between the same ends that is clear of `pieces` too."""
    if hasattr(paths, "room"):  # leash.py takes each corner as it is
        return corners
    points = corners[:1]
    for index in range(1, len(corners) - 1):
        most_chords = _MOST_POINTS // (len(corners) - 2) - 1
        for point in _curve(paths, pieces, corners[index - 1 : index + 2], most_chords):
            # Two curves may meet in the middle of a leg.
            if span(point[0] - points[-1][0], point[1] - points[-1][1]) > 2:
                points.append(point)
    points.append(corners[-1])
    # A curve's ends lie on the legs only to a tenth of a mm, and a leg may have none to spare.
    return points if _is_clear(paths, pieces, points) else corners


def _curve(paths: Paths, pieces: bytearray, bend: list[Corner], most_chords: int) -> list[Corner]:
    before, corner, after = bend
    x, y = corner
    back_x, back_y, on_x, on_y = before[0] - x, before[1] - y, after[0] - x, after[1] - y
    back, on = span(back_x, back_y), span(on_x, on_y)
    turn = pi - abs(atan2(back_x * on_y - back_y * on_x, back_x * on_x + back_y * on_y))
    if turn > _SHARPEST:
        return [corner]
    reach = min(_WIDEST, back // 2, on // 2)
    while (chords := min(int(turn / _BEND), 3 * reach // 2 // _SHORTEST_CHORD, most_chords)) > 0:
        points = []
        for index in range(chords + 1):
            toward_back = reach * (1 - index / chords) ** 2 / back
            toward_on = reach * (index / chords) ** 2 / on
            across = back_x * toward_back + on_x * toward_on
            points.append((x + round(across), y + round(back_y * toward_back + on_y * toward_on)))
        if _is_clear(paths, pieces, [before] + points + [after]):
            return points
        reach = reach * 2 // 3
    return [corner]


def _is_clear(paths: Paths, pieces: bytearray, points: list[Corner]) -> bool:
    for index in range(1, len(points)):
        if not paths.clear_length(pieces, points[index - 1], points[index]):
            return False
    return True
