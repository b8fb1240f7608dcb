"""Time management, on a clock that is counted in nodes."""

from checks import equal, finish
from engine import timeman
from engine.deepening import Engine, time_for_move
from engine.scores import coordinate
from rules import fen
from rules.board import Board

QUIET = "r1bq1rk1/pp1nbppp/2p1pn2/3p2B1/2PP4/2NBPN2/PP3PPP/R2QK2R w KQ - 4 8"
ROOKS = "3r2k1/5pp1/7p/8/8/7P/5PP1/3RK3 b - - 0 1"  # d8d1 trades them
OVERHEAD_MS = 50  # what a Pico spends around a search


class NodeTimed(Engine):
    nodes_per_ms = 1

    def begin(self, *limits):
        super().begin(*limits)
        self._watch = self

    def ms(self):
        return self.nodes // self.nodes_per_ms


board = Board()
engine = NodeTimed(board)


def legal(text):
    return next(move for move in board.legal_moves() if coordinate(move) == text)


def load(position, *moves):
    engine.configure(4, False)
    fen.load(board, position)
    for text in moves:
        board.play(legal(text))


def think(**limits):
    """The move, and the ms that it took."""
    return coordinate(finish(engine.think(bool, **limits))), engine.elapsed_ms()


def is_done(timer, ms, score, move):
    engine.nodes = ms
    return finish(timer.is_done(5, score, move))


def test_the_hard_limit_leaves_a_quarter_of_the_clock():
    for remaining in (2, 150, 1000, 60_000, 1_000_000_000):
        for increment in (0, 50, 30_000):
            for moves_to_go in (0, 1, 2, 40):
                share, hard = time_for_move(remaining, increment, moves_to_go)
                assert 1 <= share <= hard <= min(4 * share, remaining * 3 // 4)
    equal(time_for_move(0), (1, 1))
    equal(time_for_move(300_000, 3000), (17_150, 68_600))


def moves_until_the_flag(remaining, increment, which, control=0):
    """With every move taking its share (0) or its hard limit (1); 1000 at most."""
    start = remaining
    for played in range(1000):
        to_go = control and control - played % control
        remaining -= time_for_move(remaining, increment, to_go)[which] + OVERHEAD_MS
        if remaining <= 0:
            return played
        remaining += increment + start * (to_go == 1)
    return 1000


def test_no_flag_falls_even_if_every_move_runs_to_its_hard_limit():
    for remaining, increment in ((1000, 100), (1000, 1000), (60_000, 600), (300_000, 3000)):
        equal(moves_until_the_flag(remaining, increment, 1), 1000)
    for remaining, control in ((1000, 1), (10_000, 40), (300_000, 40)):
        equal(moves_until_the_flag(remaining, 0, 1, control), 1000)


def test_a_minute_without_increment_lasts_a_long_game():
    assert moves_until_the_flag(60_000, 0, 0) >= 200
    assert moves_until_the_flag(60_000, 0, 1) >= 120
    assert time_for_move(60_000)[0] > 1900


def test_doubt_of_each_kind_buys_time():
    usual = timeman.soft_limit(1000, 3, 65, 0)
    assert 600 < usual < 1000
    assert timeman.soft_limit(1000, 0, 65, 0) > usual > timeman.soft_limit(1000, 30, 65, 0)
    assert timeman.soft_limit(1000, 3, 20, 0) > usual > timeman.soft_limit(1000, 3, 95, 0)
    assert timeman.soft_limit(1000, 3, 65, 40) > usual > timeman.soft_limit(1000, 3, 65, -40)
    assert timeman.soft_limit(1000, 0, 0, 30_000) < 4000
    assert timeman.soft_limit(1000, 30, 100, -30_000) > 300


def test_a_new_move_or_a_falling_score_keeps_the_search_going():
    load(QUIET)
    engine.begin(bool)
    for score, move, done in ((0, 1, True), (0, 2, False), (-60, 1, False)):
        timer = timeman.TimeManager(engine, bool, 1000, 4000)
        for _ in range(6):
            assert not is_done(timer, 100, 0, 1)
        equal(is_done(timer, 900, score, move), done)


def test_the_nodes_of_the_best_move_are_sampled():
    load(QUIET)
    engine.begin(bool)
    for tried, done in (("e1g1", True), ("a2a3", False)):
        timer, best = timeman.TimeManager(engine, bool, 1000, 4000), legal("e1g1")
        engine.nodes = engine.node_limit = 1
        finish(engine.alpha_beta(1, first=best))
        board.make(legal(tried))
        for _ in range(50):
            timer.stopping()
        board.unmake()
        equal(is_done(timer, 1200, 0, best), done)


def test_a_search_ends_between_its_limits():
    load(QUIET)
    assert 100 < think(ms=300, hard_ms=1200)[1] < 1200
    load(QUIET)
    assert 300 <= think(ms=300, hard_ms=300)[1] < 350
    load(QUIET)
    assert think(ms=300, hard_ms=301)[1] < 350


def test_a_node_limit_is_searched_in_full():
    load(QUIET)
    plain = think(nodes=600)
    load(QUIET)
    equal(think(nodes=600, ms=700, hard_ms=2800), plain)


def test_a_forced_move_is_played_at_once():
    load("7k/8/8/8/8/8/5PP1/r5K1 w - - 0 1")
    move, ms = think(ms=5000, hard_ms=20_000)
    assert move == "g1h2" and ms < 10


def test_an_obvious_recapture_is_played_at_once():
    load(ROOKS, "d8d1")
    move, ms = think(ms=50_000, hard_ms=50_000)
    assert move == "e1d1" and ms < 5000


def is_obvious(position, capture, reply):
    load(position, capture)
    engine.begin(bool)
    score = finish(engine.alpha_beta(3))
    equal(coordinate(engine.root_result()[0])[2:], reply[2:])
    timer = timeman.TimeManager(engine, bool, 1000, 1000)
    return finish(timer._is_obvious(score, legal(reply)))


def test_a_choice_of_recaptures_or_a_sacrifice_is_not_obvious():
    assert is_obvious(ROOKS, "d8d1", "e1d1")
    assert not is_obvious("3r2k1/5pp1/7p/8/8/7P/1N3PP1/3RK3 b - - 0 1", "d8d1", "e1d1")
    assert not is_obvious(ROOKS.replace("3RK3", "3NK3"), "d8d1", "e1d1")
    assert not is_obvious(ROOKS.replace("3RK3", "4K3"), "d8d1", "e1d1")
