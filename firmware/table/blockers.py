"""Makes way for a piece that is too wide to pass between the others.

Two places are neighbours if a piece can slide straight between them whatever else is occupied.
The piece gets a corridor of neighbours with few blockers in it. Each blocker is pushed toward the
nearest free place outside the corridor, as in a sliding puzzle, and the pushes are undone last
to first. Pieces only ever stand on the centres of places, so sensors can follow every step.
"""

from heapq import heappop, heappush

from micropython import const

from table.places import EMPTY, SQUARES
from table.planner import Plan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from table.paths import Paths
    from table.places import Step
    from table.record import Table

_BLOCKER_SQUARES = const(12)  # moving a piece and putting it back takes as long as this detour
_NEIGHBOUR_SQUARES = const(2)  # a wider gap, as between board and parking, needs no corridor


def clear_the_way(table: Table) -> Generator[int, None, bool]:
    """A task that puts steps around the next one to move its blockers aside and back, if it can."""
    assert table.paths
    # A piece that may be there can neither be pushed aside nor have another pushed onto it.
    avoided = bytes([place for place in table.unsure if table.pieces[place] == EMPTY])
    steps = yield from make_way(table.paths, table.pieces, table.steps[0], avoided)
    if not steps or len(steps) == 1:
        return False
    table.steps = steps + table.steps[1:]
    return True


def make_way(
    paths: Paths, pieces: bytearray, step: Step, avoided: bytes = b""
) -> Generator[int, None, list[Step] | None]:
    """A task that gives steps with the same effect as `step`, each with a clear path, or None."""
    source, target, _ = step
    plan = Plan(paths.places, pieces)
    graph = _Graph(paths, plan.pieces, target)
    corridor = yield from graph.route(source, lambda place: place == target, avoided)
    if not corridor:
        return None

    # Neither end is crossed, so the pushes can be undone once the piece has gone from one to the
    # other.
    shut = bytes((source, target)) + avoided
    for blocker in corridor[1:-1]:
        if plan.pieces[blocker] != EMPTY:
            chain = yield from graph.route(
                blocker, lambda place: plan.pieces[place] == EMPTY and place not in corridor, shut
            )
            if not chain:
                return None
            hole = chain.pop()
            for place in reversed(chain):
                if plan.pieces[place] != EMPTY:
                    plan.add(place, hole)
                    hole = place
    pushes = plan.steps
    return pushes + [step] + [(end, start, piece) for start, end, piece in reversed(pushes)]


class _Graph:
    def __init__(self, paths: Paths, pieces: bytearray, target: int) -> None:
        self._paths = paths
        self._pieces = pieces
        self._crowded = bytearray(b"#" * len(paths.places.xs))
        places = paths.places
        stores = [at for at in places.stores if pieces[at] != places.presumed.get(at)]
        self._beside = bytes(stores + [target] * (target >= len(pieces)))  # a bin
        self._known: dict[int, bytearray] = {}

    def _neighbours(self, place: int) -> bytearray:
        if place in self._known:
            return self._known[place]
        paths, places = self._paths, self._paths.places
        xs, ys = places.xs, places.ys
        start = x, y = paths.corner(place)
        near = _NEIGHBOUR_SQUARES * places.pitch
        # No square two ranks away can be a neighbour.
        rank = min(max((y - ys[0]) // places.pitch, 0), 7)
        squares = bytes(range(max(8 * rank - 8, 0), min(8 * rank + 16, SQUARES)))
        found = self._known[place] = bytearray()
        for other in squares + self._beside:
            if -near <= xs[other] - x <= near and -near < ys[other] - y < near:
                self._crowded[other] = EMPTY
                if paths.clear_length(self._crowded, start, paths.corner(other)):
                    found.append(other)
                self._crowded[other] = self._crowded[place] = ord("#")
        return found

    def route(
        self, start: int, is_goal: Callable[[int], bool], barred: bytes
    ) -> Generator[int, None, list[int] | None]:
        """Dijkstra: a task that gives the places on the cheapest way to a goal, ends included."""
        places = self._paths.places
        parents: dict[int, int] = {}
        queue = [start << 8 | start]  # cost << 16 | parent << 8 | place
        while queue:
            entry = heappop(queue)
            place = entry & 255
            if place in parents:
                continue
            parents[place] = entry >> 8 & 255
            if is_goal(place):
                route = [place]
                while route[0] != start:
                    route.insert(0, parents[route[0]])
                return route
            for other in self._neighbours(place):
                if other not in parents and other not in barred:
                    # In sixteenths of a square, so that an entry stays a small int.
                    cost = (entry >> 16) + 16 * places.distance(place, other) // places.pitch
                    if other < places.count and self._pieces[other] != EMPTY:
                        cost += 16 * _BLOCKER_SQUARES
                    heappush(queue, cost << 16 | place << 8 | other)
            yield 0
        return None
