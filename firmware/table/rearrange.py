"""Plans the steps that turn whatever is on the table into a given layout.

A piece that is already right stays. Every other piece moves once, and one more step breaks each
cycle of pieces that want each other's squares. Among the steps that are free to go, the next is
the one nearest to the carriage; each is then moved to where it adds the least empty travel.
"""

from table.places import EMPTY, HAND, SQUARES
from table.planner import Plan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.places import Places, Step


def plan(places: Places, pieces: bytearray, layout: bytes, stand_ins: bool) -> list[Step]:
    """With `stand_ins`, pawns play the promoted pieces that the table lacks."""
    wanted = _with_stand_ins(places, pieces, layout) if stand_ins else layout
    goals, missing = _assign(places, pieces, wanted)
    surplus = [
        square
        for square in range(SQUARES)
        if pieces[square] not in (EMPTY, wanted[square]) and square not in goals
    ]
    result = Plan(places, pieces)
    _remove_excess(result, goals, surplus)

    carriage, by_hand = 0, len(result.steps)
    while goals or surplus:
        carriage = _next_step(result, goals, surplus, carriage)
    result.steps[by_hand:] = _shortened(places, result.steps[by_hand:])
    for square in missing:
        result.add(HAND, square, wanted[square])
    return result.steps


def _count(pieces: bytes | bytearray, piece: int) -> int:
    return bytes(pieces).count(bytes((piece,)))


def _with_stand_ins(places: Places, pieces: bytearray, layout: bytes) -> bytes:
    wanted = bytearray(layout)
    for piece in b"QRBNqrbn":
        pawn = ord("P" if piece < ord("a") else "p")
        at_hand = _count(pieces[:SQUARES], piece) + len(places.holding(piece, pieces))
        lacking = _count(wanted, piece) - at_hand
        spare_pawns = _count(pieces, pawn) - _count(wanted, pawn)
        # Best where a pawn stands already, worst where the real piece does.
        squares = [square for square in range(SQUARES) if wanted[square] == piece]
        squares.sort(key=lambda square: (pieces[square] == piece) - (pieces[square] == pawn))
        for square in squares[: max(0, min(lacking, spare_pawns))]:
            wanted[square] = pawn
    return bytes(wanted)


def _assign(places: Places, pieces: bytearray, wanted: bytes) -> tuple[dict[int, int], list[int]]:
    """The square that each moving piece goes to, and the squares for which there is no piece."""
    goals: dict[int, int] = {}
    missing: list[int] = []
    for piece in sorted(set(wanted) - {EMPTY}):
        targets = [at for at in range(SQUARES) if wanted[at] == piece != pieces[at]]
        # Misplaced pieces must move anyway, so they go first; spares go last.
        on_board = [at for at in range(SQUARES) if pieces[at] == piece != wanted[at]]
        stored = places.holding(piece, pieces)
        parked = [at for at in stored if at not in places.stock]
        spares = [at for at in stored if at in places.stock]
        pairs: list[list[int]] = []
        for sources in (on_board, parked, spares):
            while sources and targets:
                target = targets.pop(0)
                source = min(sources, key=lambda at: places.distance(at, target))
                sources.remove(source)
                pairs.append([source, target])
        _untangle(places, pairs)
        goals.update({source: target for source, target in pairs})
        missing += targets
    return goals, missing


def _untangle(places: Places, pairs: list[list[int]]) -> None:
    """Swap the targets of like pieces wherever that shortens the two ways together."""
    distance = places.distance
    for index, one in enumerate(pairs):
        for other in pairs[:index]:
            swapped = distance(one[0], other[1]) + distance(other[0], one[1])
            if swapped < distance(*one) + distance(*other):
                one[1], other[1] = other[1], one[1]


def _remove_excess(plan: Plan, goals: dict[int, int], surplus: list[int]) -> None:
    """Leave to the hand, before all else, the pieces for which there will be no place."""
    places = plan.places
    free = [at for at in places.stores if plan.pieces[at] == EMPTY or at in goals]
    for square in list(surplus):
        fitting = [at for at in free if places.takes(at, plan.pieces[square])]
        if fitting:
            free.remove(fitting[0])
        elif places.bin_for(square, plan.pieces) == HAND:
            surplus.remove(square)
            plan.add(square, HAND)


def _next_step(plan: Plan, goals: dict[int, int], surplus: list[int], carriage: int) -> int:
    """Add one step, strike it from `goals` or `surplus`, and give the place where it ends."""
    places, pieces = plan.places, plan.pieces
    ready = [source for source, target in goals.items() if pieces[target] == EMPTY]
    for source in sorted(ready + surplus, key=lambda at: places.distance(carriage, at)):
        target = goals[source] if source in goals else plan.free_store(source)
        if target != HAND:
            if goals.pop(source, None) is None:
                surplus.remove(source)
                plan.park(source, target)
            else:
                plan.add(source, target)
            return target

    # Every goal is taken by a piece that cannot leave yet, so one of those steps aside.
    source = min(goals.values(), key=lambda at: places.distance(carriage, at))
    goal = goals.pop(source, source)
    aside = min(
        [square for square in range(SQUARES) if pieces[square] == EMPTY],
        key=lambda at: places.distance(source, at) + places.distance(at, goal),
    )
    if source in surplus:
        surplus[surplus.index(source)] = aside
    else:
        goals[aside] = goal
    plan.add(source, aside)
    return aside


def _shortened(places: Places, steps: list[Step]) -> list[Step]:
    """The same steps in a better order. Two that share a place keep theirs."""
    distance = places.distance
    for step in steps[::-1]:
        ends = source, target = step[:2]
        first = last = best = steps.index(step)
        steps.pop(best)
        while first and not (steps[first - 1][0] in ends or steps[first - 1][1] in ends):
            first -= 1
        while last < len(steps) and not (steps[last][0] in ends or steps[last][1] in ends):
            last += 1
        detours = []
        for at in range(first, last + 1):
            carriage = steps[at - 1][1] if at else 0
            detour = distance(carriage, source)
            if at < len(steps):
                detour += distance(target, steps[at][0]) - distance(carriage, steps[at][0])
            detours.append(detour)
        if min(detours) < detours[best - first]:
            best = first + detours.index(min(detours))
        steps.insert(best, step)
    return steps
