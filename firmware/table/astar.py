"""The way round the other pieces, for a drag that cannot go straight.

The search is A* on a lattice whose lines run through every place and midway between them, and
the result is then pulled straight.
"""

from array import array
from heapq import heappop, heappush

from micropython import const

from table.places import span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from base.types import Buffer

    from table.places import Places

    Corner = tuple[int, int]
    Lattice = tuple[array[int], array[int]]

_NODE_BITS = const(11)  # a queue entry is estimate << _NODE_BITS | node
_UNSEEN = const(0xFFFF)
_NODES_A_SLICE = const(12)


def _node(lattice: Lattice, corner: Corner) -> int:
    xs, ys = lattice
    return list(ys).index(corner[1]) * len(xs) + list(xs).index(corner[0])


def search(
    places: Places,
    lattice: Lattice,
    reach: int,
    clear_length: Callable[..., int],
    pieces: Buffer,
    start: Corner,
    end: Corner,
) -> Generator[int, None, list[Corner] | None]:
    """A* from the end to the start, so that the chain of parents runs forward.

    `clear_length` is the kernel itself, which saves the inner loop a call and two tuples.
    """
    xs, ys = lattice
    place_xs, place_ys, count = places.xs, places.ys, places.count
    columns, rows = len(xs), len(ys)
    goal_x, goal_y = start
    first, goal = _node(lattice, end), _node(lattice, start)
    # The cheapest way to each node so far; 0 once that is final.
    costs = array("H", b"\xff\xff" * (columns * rows))
    parents = array("H", costs)
    costs[first] = 1
    queue = [first]
    expanded = 0

    while queue:
        node = heappop(queue) & (1 << _NODE_BITS) - 1
        if node == goal:
            return _chain(lattice, parents, node)
        cost = costs[node]
        if not cost:
            continue
        costs[node] = 0
        row, column = node // columns, node % columns
        x0, y0 = xs[column], ys[row]
        for next_row in range(max(row - 1, 0), min(row + 2, rows)):
            y = ys[next_row]
            for next_column in range(max(column - 1, 0), min(column + 2, columns)):
                neighbour = next_row * columns + next_column
                if costs[neighbour] > cost:
                    x = xs[next_column]
                    length = clear_length(place_xs, place_ys, pieces, count, reach, x0, y0, x, y)
                    if length and cost + length < costs[neighbour]:
                        costs[neighbour] = cost + length
                        parents[neighbour] = node
                        # The small excess breaks the many ties toward the goal.
                        rest = span(x - goal_x, y - goal_y)
                        estimate = cost + length + rest + (rest >> 5)
                        heappush(queue, estimate << _NODE_BITS | neighbour)
        expanded += 1
        if expanded % _NODES_A_SLICE == 0:
            yield 0
    return None


def _chain(lattice: Lattice, parents: array[int], node: int) -> list[Corner]:
    xs, ys = lattice
    columns = len(xs)
    corners = []
    while node != _UNSEEN:
        corners.append((xs[node % columns], ys[node // columns]))
        node = parents[node]
    return corners


def straighten(
    clear_length: Callable[[Buffer, Corner, Corner], int], pieces: bytearray, corners: list[Corner]
) -> list[Corner]:
    """Go from each corner to the furthest one that is in clear sight."""
    kept, at = corners[:1], 0
    while at < len(corners) - 1:
        ahead = len(corners) - 1
        while ahead > at + 1 and not clear_length(pieces, corners[at], corners[ahead]):
            ahead -= 1
        kept.append(corners[ahead])
        at = ahead
    return kept
