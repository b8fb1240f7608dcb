"""Places where a hand may have left a piece: no path touches one, and no plan chooses one."""

import random

from checks import equal, finish
from robot.carrier import Carrier
from table import blockers
from table.places import EMPTY, ORIGIN
from table.planner import Plan
from table.record import Table
from tables import build, least_gap, shuffled, stocked

RUNTIMES = ("micropython",)

A1, L2, L10 = 0, 65, 73
ROOK = ord("R")


def table_with(unsure, **texts):
    places, paths = build(**texts)
    table = Table("chess", places, paths, 0)
    table.pieces, table.unsure = stocked(places), set(unsure)
    return table


def test_a_path_keeps_clear_of_them():
    random.seed(1)
    for _ in range(6):
        target, *unsure = shuffled(range(L2, L10 + 3))[:6]
        table = table_with(unsure, lag_mm=0)
        points = finish(Carrier(None, None, 0).route(table, (A1, target, ROOK)))
        corners = [(10 * x + ORIGIN, 10 * y + ORIGIN) for x, y in [(0, 0)] + points]
        for place in unsure:
            table.pieces[place] = ROOK
        assert least_gap(table.places, table.pieces, A1, corners) >= 19


def test_no_blocker_is_pushed_onto_one():
    def pushed_to(unsure):
        table = table_with(unsure, piece_mm=28)
        for place in range(L2, L2 + 7):
            table.pieces[place] = ROOK
        table.pieces[:64] = b"R" * 64
        table.steps = [(A1, L10, ROOK)]
        assert finish(blockers.clear_the_way(table))
        return {at for _, at, _ in table.steps if at > 63 and table.pieces[at] == EMPTY} - {L10}

    usual = pushed_to(())
    assert usual
    equal(pushed_to(usual) & usual, set())


def test_one_is_chosen_for_parking_only_if_no_other_is_free():
    table = table_with(())
    plan = Plan(table.places, table.pieces, {L2})
    equal(Plan(table.places, table.pieces).free_store(A1), L2)
    for _ in range(len(table.places.stores) - 3):
        place = plan.free_store(A1)
        assert place != L2
        plan.pieces[place] = ROOK
    equal(plan.free_store(A1), L2)
