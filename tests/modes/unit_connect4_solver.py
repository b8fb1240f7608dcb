"""The solver and claimeven against alpha-beta, which knows neither, on seeded random games."""

from checks import equal, finish
from modes.connect4.grid import safe_columns
from modes.connect4.search import WIN, Search
from modes.connect4.solver import SHARE, find_win, solve
from modes.connect4.zugzwang import CANNOT_WIN, LOSES, follow_up
from play.mode import Limits

RUNTIMES = ("micropython",)

SEARCH = Search(lambda: False)
SEARCH.claim()
GRID = SEARCH.grid


def load(moves):
    GRID.take_back_to(0)
    for digit in moves:
        GRID.play(int(digit) - 1)


def careful_games(seed, games, fewest):
    """Stops at each position of so many discs or more, in games of moves that do not lose."""
    for _ in range(games):
        GRID.take_back_to(0)
        while safe := safe_columns(GRID.state):
            if GRID.count() >= fewest:
                yield
            columns = [column for column in range(7) if safe >> column & 1]
            seed = seed * 75 % 65537
            GRID.play(columns[seed % len(columns)])


def exact():
    SEARCH.begin(Limits(), True)
    score = finish(SEARCH.score(42, -1, 1))
    return "win" if score > 0 else "loss" if score else "draw"


def test_what_following_up_promises_comes_true():
    seen = {(0, CANNOT_WIN): 0, (0, LOSES): 0, (1, LOSES): 0}
    for _ in careful_games(1, 300, 22):
        if fate := follow_up(GRID.state):
            seen[GRID.count() & 1, fate] += 1
            assert exact() in (("loss",) if fate == LOSES else ("loss", "draw")), GRID.cells()
    assert min(seen.values()) > 20, seen


def test_the_solver_agrees_with_alpha_beta_and_its_move_wins():
    verdicts = set()
    for _ in careful_games(2, 50, 22):
        expected, count = exact(), GRID.count()
        equal(finish(solve(SEARCH, Limits())), expected)
        SEARCH.begin(Limits())
        found = finish(find_win(SEARCH, False))
        equal(found is not None, expected == "win")
        if found:
            SEARCH.begin(Limits(), True)
            assert (
                finish(SEARCH.score_move(found[1], 42, found[0] - 1, found[0])) >= found[0] >= WIN
            )
        equal(GRID.count(), count)
        verdicts.add((count & 1, expected))
    equal(len(verdicts), 6)


def test_mirror_images_are_skipped_only_in_a_symmetric_position():
    for moves in ("444444171717717171", "444444262626626262", "444444171717717172"):
        load(moves)
        equal(finish(solve(SEARCH, Limits())), exact())


def test_a_failed_proof_keeps_to_its_share_and_leaves_the_table_empty():
    load("44444326")
    SEARCH.begin(Limits(0, 1000))
    equal(finish(find_win(SEARCH, False)), None)
    equal((SEARCH.nodes, GRID.count(), any(SEARCH.table)), (10 * SHARE, 8, False))


def test_a_depth_limits_the_plies():
    load("4433")
    equal(finish(solve(SEARCH, Limits(0, 0, 1))), "win")
    load("44")
    equal(finish(solve(SEARCH, Limits(0, 0, 4))), "unknown")
