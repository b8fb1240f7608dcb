"""The grid and the search against a plain version of the rules, on seeded random games."""

from checks import equal, finish
from engine.layered import Network
from modes.connect4.players import Players
from modes.connect4.search import INFINITY, WIN, Search
from modes.connect4.solver import solve
from play.mode import Limits

SEARCH = Search(lambda: False)
SEARCH.claim()
GRID = SEARCH.grid


class Dice:
    def __init__(self, seed):
        self.state = seed

    def pick(self, items):
        self.state = self.state * 75 % 65537
        return items[self.state % len(items)]


def makes_four(stacks, column, side):
    row = len(stacks[column])
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
        run = 1
        for sign in (1, -1):
            x, y = column + sign * across, row + sign * up
            while 0 <= x < 7 and 0 <= y < len(stacks[x]) and stacks[x][y] == side:
                run, x, y = run + 1, x + sign * across, y + sign * up
        if run >= 4:
            return True
    return False


def minimax(stacks, count):
    scores = []
    for column in range(7):
        if len(stacks[column]) < 6:
            if makes_four(stacks, column, count & 1):
                return WIN + 41 - count
            stacks[column].append(count & 1)
            scores.append(-minimax(stacks, count + 1))
            stacks[column].pop()
    return max(scores) if scores else 0


def quiet_game(dice, discs):
    """Fill GRID with random moves that make no four, and give its columns as lists."""
    while True:
        GRID.take_back_to(0)
        stacks = [[] for _ in range(7)]
        while GRID.count() < discs:
            quiet = [column for column in GRID.open_columns() if not GRID.wins(column)]
            if not quiet:
                break
            column = dice.pick(quiet)
            stacks[column].append(GRID.count() & 1)
            GRID.play(column)
        else:
            return stacks


def tense_game(dice, discs):
    """As `quiet_game`, but the side to move cannot win at once."""
    while True:
        stacks = quiet_game(dice, discs)
        if not any(GRID.wins(column) for column in GRID.open_columns()):
            return stacks


def test_the_grid_sees_exactly_the_fours_that_can_be_made():
    dice, fours = Dice(1), 0
    for discs in range(4, 42):
        stacks = quiet_game(dice, discs)
        equal(sorted(GRID.open_columns()), [n for n in range(7) if len(stacks[n]) < 6])
        for column in GRID.open_columns():
            expected = makes_four(stacks, column, discs & 1)
            equal(GRID.wins(column), expected)
            GRID.play(column)
            equal(GRID.has_four(), expected)
            GRID.take_back_to(discs)
            fours += expected
    assert fours > 10


def test_search_and_solver_agree_with_plain_minimax():
    dice, verdicts = Dice(2), set()
    for discs in (34, 35, 36, 37, 38, 39, 40, 41, 42) * 2:
        expected = minimax(tense_game(dice, discs), discs)
        SEARCH.begin(Limits())
        equal(finish(SEARCH.score(42, -INFINITY, INFINITY)), expected)
        verdict = finish(solve(SEARCH, Limits()))
        equal(verdict, "win" if expected > 0 else "loss" if expected else "draw")
        equal(GRID.count(), discs)
        verdicts.add(verdict)
    equal(len(verdicts), 3)


def test_a_table_of_two_entries_changes_no_verdict():
    cramped = Search(lambda: False)
    cramped.grid = GRID
    dice = Dice(5)
    for discs in range(28, 34):
        tense_game(dice, discs)
        equal(finish(solve(cramped, Limits())), finish(solve(SEARCH, Limits())))


def test_the_solver_keeps_to_its_node_limit():
    quiet_game(Dice(3), 2)
    for nodes in (1, 200):
        equal(finish(solve(SEARCH, Limits(0, nodes))), "unknown")
        equal((SEARCH.nodes, GRID.count()), (nodes, 2))


def test_closing_a_search_restores_the_grid():
    quiet_game(Dice(4), 4)
    before = GRID.cells()
    SEARCH.begin(Limits())
    task = SEARCH.score_move(3, 20, -INFINITY, INFINITY)
    next(task)
    assert GRID.count() > 5
    task.close()
    equal(GRID.cells(), before)


def test_a_search_that_is_cut_short_announces_no_loss_that_is_not_there():
    GRID.take_back_to(0)
    for digit in "1114732136564317433566312":  # column 7 draws, and the others lose
        GRID.play(int(digit) - 1)
    players = Players(SEARCH, Network("connect4", print))
    for nodes in range(20, 60):
        players.look(Limits(0, nodes))
        score, column = finish(players.rank("search", 0, False, lambda *_: None))[0]
        assert score > -WIN, (nodes, column)
