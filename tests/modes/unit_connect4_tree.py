"""The network's tree and the veto, against plain minimax and with a network that knows nothing."""

import gc
import sys
from array import array

from checks import equal, finish
from engine.layered import Network
from modes.connect4 import tree
from modes.connect4.players import Players
from modes.connect4.search import INFINITY, WIN, Search
from modes.connect4.solver import solve
from play.mode import Limits
from unit_connect4 import GRID, SEARCH, Dice, minimax, tense_game


class Noise:
    sizes = (169, 14)

    def __init__(self):
        self.inputs, self.nodes = array("h", [0] * 169), array("h", [0] * 14)
        self.dice = Dice(7)

    def feed(self):
        for index in range(14):
            self.nodes[index] = self.dice.pick(range(-6000, 6000))

    def run(self):
        self.feed()
        return self.nodes


def test_the_trees_proofs_are_right_and_the_grid_is_left_as_it_was():
    dice, wins, losses = Dice(2), 0, 0
    for discs in (35, 36, 37, 38, 39, 41) * 4:
        stacks = tense_game(dice, discs)
        before = GRID.cells()
        SEARCH.begin(Limits())
        values = finish(tree.grow(SEARCH, Noise(), 60))
        equal(GRID.cells(), before)
        for column, value in values.items():
            stacks[column].append(discs & 1)
            score = -minimax(stacks, discs + 1)
            stacks[column].pop()
            assert score > 0 or value < 1000
            wins += value == 1000
        if values and max(values.values()) <= -1000:
            assert minimax(stacks, discs) < 0
            losses += 1
    assert wins and losses


def test_the_tree_stays_within_a_small_table():
    for size, columns in ((24, 0), (768, 0), (2048, 7)):
        search = Search(lambda: False)
        search.table = bytearray(size)
        search.begin(Limits())
        equal(len(finish(tree.grow(search, Noise(), 1000))), columns)


def test_stop_keeps_what_the_tree_has_found():
    search = Search(lambda: search.nodes > 3000)
    search.claim()
    search.begin(Limits())
    equal(len(finish(tree.grow(search, Noise(), 1000))), 7)
    assert search.nodes < 4000


def test_a_visit_allocates_nothing():
    if sys.implementation.name != "micropython":
        return
    GRID.take_back_to(0)
    SEARCH.begin(Limits())
    task = tree.grow(SEARCH, Network("connect4", print), 1000)
    next(task)
    gc.collect()
    before = gc.mem_alloc()
    for _ in range(20):
        next(task)
    equal(gc.mem_alloc(), before)


def test_best_keeps_the_games_value_whatever_the_network_says():
    dice, verdicts = Dice(3), set()
    for discs in (30, 31, 32, 33) * 2:
        tense_game(dice, discs)
        verdict = finish(solve(SEARCH, Limits()))
        players = Players(SEARCH, Noise())
        players.look(Limits())
        SEARCH.nodes = 3000  # so the tree is grown at once
        score, column = finish(players.rank("best", 0, False, lambda *_: None))[0]
        SEARCH.begin(Limits())
        exact = finish(SEARCH.score_move(column, 42, -INFINITY, INFINITY))
        equal("win" if exact > 0 else "loss" if exact else "draw", verdict)
        assert abs(score) < WIN or 0 < score <= exact or exact <= score < 0
        verdicts.add(verdict)
    assert len(verdicts) > 1
