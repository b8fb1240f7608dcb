"""Hands that rest on the way, and take their time between the halves of a move."""

from collections import Counter

import pytest

from tests.robot.talk import assert_table_right, codes, hand, said
from tools.measure import slow_hands
from tools.measure.slow_hands import touch
from tools.person import EXAMPLES, FROM, TO, WRONG, Person

OPEN = "r3k3/pp3pp1/7p/8/3p4/8/1P2PPPP/R1BQK2R w KQq - 0 1"
CASTLE = "r3k3/pppp4/8/8/8/8/PPPP4/R3K2R w KQ - 0 1"
PROMOTION = "1r6/P6k/8/8/8/8/8/K7 w - - 0 1"


@pytest.fixture
def against(manual):
    """A table whose gantry replies at once."""

    def make(fen=None, profile="corexy", **settings):
        board = manual(profile, fen, settings)
        board.ok("sides white")
        return board

    return make


def timed(script):
    """The touches of "lift e2, put e3, 700, lift e3": 100 ms each, and a number waits."""
    touches, ms = [], 0
    for step in script.split(", "):
        ms += int(step) if step.isdigit() else 100
        touches += [] if step.isdigit() else [(ms, step)]
    return touches


def slide(way, rest_ms):
    """A piece along these squares, with a rest on each but the ends."""
    first, *between, last = way.split()
    rests = "".join(f"put {at}, {rest_ms}, lift {at}, " for at in between)
    return f"lift {first}, {rests}put {last}"


def do(board, script, then_ms=3500):
    return touch(board, timed(script), then_ms)


def history(board):
    return board.value("history").split()


def seconds_to_count(board, source, target):
    board.ok("sim lift " + source)
    start, lines = board.report().seconds, board.ok("sim put " + target)
    while not codes(lines, "move"):
        lines = board.ok("sim wait 50")
    return board.report().seconds - start


def test_a_pawn_that_rests_on_e3_is_never_said_to_have_moved_there(against):
    board = against()
    moves = codes(do(board, slide("e2 e3 e4", 700)), "move")
    assert moves[0] == "e2e4" and history(board) == moves and len(moves) == 2
    assert_table_right(board)


@pytest.mark.parametrize(
    ("script", "move"),
    [
        (slide("e2 e3 e4", 1800), "e2e4"),
        (slide("a1 a2 a3 a4", 1800), "a1a4"),
        (slide("c1 e3 g5", 1500), "c1g5"),
        (slide("d1 c2 b3", 1500), "d1b3"),
        ("lift c1, put g5, 1500, lift h6, put box, 2000, lift g5, put h6", "c1h6"),
        ("lift d4, put box, " + slide("d1 d2 d3 d4", 2500), "d1d4"),
        (
            "lift c1, put f4, 1500, lift f4, put g5, lift h6, put box, 4000, lift g5, put h6",
            "c1h6",
        ),
        (slide("e1 f1 g1", 3800) + ", 5000, lift h1, put f1", "e1g1"),
        ("lift h1, put f1, 3800, lift e1, put g1", "e1g1"),
    ],
    ids=[
        "pawn",
        "rook",
        "bishop",
        "queen",
        "capture",
        "victim-first",
        "late",
        "king",
        "rook-first",
    ],
)
def test_a_piece_that_goes_on_before_the_reply_moves_is_one_move(against, script, move):
    board = against(OPEN)
    lines = do(board, script)
    assert history(board)[::2] == [move] and len(history(board)) == 2
    assert "fix" not in codes(lines)
    assert board.value("sim board") == board.value("fen").split()[0]


def test_a_long_search_gives_way_to_the_slide_and_the_clocks_forget_it(against):
    board = against(clock=600, increment=30, book="off")
    board.ok("set nodes 0")
    board.ok("sim after 2700 stop")  # the first search would have taken half a minute
    lines = do(board, slide("e2 e3 e4", 1200), 1500) + board.reply()
    assert codes(lines, "move") == ["e2e3", *history(board)]
    assert history(board)[0] == "e2e4"
    assert 600_000 < int(board.value("clock").split()[1]) <= 630_000


def test_a_piece_that_is_only_adjusted_gets_its_reply(against):
    board = against()
    lines = do(board, "lift e2, put e3, 1200, lift e3, 5000, put e3")
    assert history(board)[0] == "e2e3" and len(history(board)) == 2
    assert not codes(lines) and not said(lines, "event game")


def test_once_the_reply_has_moved_the_same_piece_makes_a_new_move(against):
    board = against(OPEN)
    do(board, "lift a1, put a2")
    do(board, "lift a2, put a3")
    assert history(board)[::2] == ["a1a2", "a2a3"]


def test_two_people_may_rest_for_seconds_but_not_change_an_old_move(manual):
    board = manual("corexy")
    do(board, slide("e2 e3 e4", 8000))
    assert history(board) == ["e2e4"]
    assert codes(do(board, slide("e7 e6 e5", 15_000))) == ["fix"]
    assert history(board) == ["e2e4", "e7e6"]


def test_a_slide_into_a_piece_that_could_have_taken_it_is_the_sliders_capture(manual):
    board = manual("corexy", "r3k3/8/8/8/8/8/8/R3K3 w - - 0 1")
    do(board, "lift a1, put a7, 3000, lift a8, put box, 3000, lift a7, put a8")
    assert history(board) == ["a1a8"]
    board.ok("setup r3k3/8/8/8/8/8/8/R3K3 w - - 0 1")
    board.ok("sim obey")
    board.ok("placed")
    do(board, "lift a1, put a4, 2000, lift a4, put box, " + slide("a8 a6 a4", 2000))
    assert history(board) == ["a1a4", "a8a4"]


def test_a_slide_does_not_overturn_a_resignation(manual):
    board = manual("corexy")
    do(board, "lift e2, put e3", 1000)
    board.ok("resign")
    do(board, "lift e3, put e4")
    assert "reason resignation" in board.ok("state")[0]


def test_with_no_gantry_a_reply_that_is_only_shown_gives_way(simulate):
    board = simulate(EXAMPLES / "sensor-board.conf", settings={"nodes": 50})
    do(board, slide("e2 e3 e4", 20_000))
    first, reply = history(board)
    assert first == "e2e4"
    assert Person(board).lights() == {reply[:2]: FROM, reply[2:]: TO}


@pytest.mark.parametrize("line", ["online white", "lease 600"])
def test_a_move_that_a_program_has_heard_is_never_taken_back(manual, line):
    board = manual("corexy")
    board.ok(line)
    assert codes(do(board, slide("e2 e3 e4", 2700)), "move") == ["e2e4"]
    board.ok("e5")
    lines = do(board, slide("d2 d3 d4", 5000))
    assert (codes(lines, "move"), codes(lines)) == (["d2d3"], ["fix"])
    assert not said(lines, "event game")


def test_the_wait_is_short_for_a_plain_move_and_follows_the_hand(manual):
    board = manual("corexy")
    assert seconds_to_count(board, "g1", "f3") < 0.9
    brisk = seconds_to_count(board, "a7", "a6")
    assert brisk < 1.2
    do(board, slide("e2 e3 e4", 1500))
    assert codes(do(board, slide("e7 e6 e5", 1800)), "move") == ["e7e5"]
    assert seconds_to_count(board, "a2", "a3") > 2
    assert seconds_to_count(board, "g8", "f6") < 0.9
    for _ in range(5):
        for way in "f3 g1", "f6 g8", "g1 f3", "g8 f6":
            board.ok("set draws off")
            board.ok("sim move " + way)
    assert seconds_to_count(board, "b2", "b3") < 1.2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fen", "half", "chore", "lights", "rest", "move"),
    [
        (CASTLE, "e1 g1", "put white rook on f1 from h1", {"h1": FROM, "f1": TO}, "h1 f1", "e1g1"),
        (CASTLE, "e1 c1", "put white rook on d1 from a1", {"a1": FROM, "d1": TO}, "a1 d1", "e1c1"),
        (
            "4k3/8/8/8/8/8/8/4K2R w H - 0 1",
            "e1 g1",
            "put white rook on f1 from h1",
            {"h1": FROM, "f1": TO},
            "h1 f1",
            "e1h1",
        ),
        (
            "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1",
            "e5 d6",
            "take black pawn off d5",
            {"d5": WRONG},
            "d5 box",
            "e5d6",
        ),
    ],
    ids=["short", "long", "chess960", "en passant"],
)
def test_half_a_move_waits_and_shows_the_rest(manual, fen, half, chore, lights, rest, move):
    person = Person(manual(EXAMPLES / "standalone.conf", fen))
    person.move(half)
    person.do("wait 30000")
    assert said(person.heard, "ask") == ["finish the move is half made: " + chore]
    assert person.lights() == lights
    assert person.screen()[0] == "Finish the move:"
    assert person.board.send("placed")[-1].endswith(chore)
    person.move(rest)
    assert person.moves_heard() == [move]


def test_half_a_castling_may_be_taken_back(manual):
    board = manual("corexy", CASTLE)
    assert "event placed" in do(board, "lift e1, put g1, 5000, lift g1, put e1")
    assert history(board) == []


def test_a_promotion_waits_for_its_answer(manual):
    board = manual("corexy", PROMOTION)
    lines = do(board, "lift a7, put a8, 20000, lift a8, put box, 20000, put a8 N", 20_000)
    assert not codes(lines, "move")
    assert codes(board.ok("a7a8n"), "move") == ["a7a8n"]


def test_the_button_may_choose_while_the_pawn_is_being_swapped(manual):
    board = manual("corexy", PROMOTION)
    do(board, "lift b8, put box, lift a7, put b8, 1000, lift b8, put box", 2000)
    lines = [line for _ in range(4) for line in board.ok("sim press button")]
    assert codes(lines + do(board, "5000, put b8 N"), "move") == ["a7b8n"]


def test_with_no_button_the_king_is_lifted_to_take_a_queen(manual):
    board = manual("corexy", PROMOTION, {"button_pin": "none"})
    assert not codes(hand(board, "move a7 a8", "wait 20000", "lift h7", "put h7"), "move")
    assert codes(hand(board, "lift a1", "put a1"), "move") == ["a7a8q"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "name"), list(zip((5, 4, 3), slow_hands.SCENARIOS, strict=True))
)
def test_slow_hands_keep_the_record_right(simulate, number, name):
    scenario, counts = slow_hands.SCENARIOS[name], Counter()
    table = simulate(scenario.profile, settings=slow_hands.SETTINGS)
    slow_hands.play(table, scenario, number, 12, counts)
    assert counts["rests"]
