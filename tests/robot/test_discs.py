"""Connect Four's discs: feed places, refills, and the change of pieces between games."""

from itertools import pairwise

from tests.robot.talk import START, assert_parking_right, codes, hand, obey, play, said

SHORT_FEED = {"feed_first": "-1.5,0 -1.5,1", "feed_second": "8.5,0 8.5,1"}


def discs(manual, profile, **options):
    board = manual(profile, **options)
    assert codes(board.ok("mode connect4")) == ["clear"]
    assert board.send("4")[-1].startswith("error table")
    obey(board)
    board.ok("new manual")
    return board


def test_discs_are_fed_refilled_and_put_away(manual, profile):
    board = discs(manual, profile, settings=SHORT_FEED)
    assert not codes(play(board, "4 4 5 3"))
    lines = board.ok("4")
    assert codes(lines) == ["refill"]
    assert said(lines, "note put") == ["X disc on L1", "X disc on L2"]
    obey(board)
    assert board.value("sim board") == "8/8/8/8/8/3X4/3O4/2OXX3"
    board.ok("undo")
    assert_parking_right(board)

    assert codes(board.ok("new manual")) == ["remove"]
    obey(board)
    assert board.value("sim board") == "8/8/8/8/8/8/8/8"
    assert codes(board.ok("mode chess")) == ["clear"]
    obey(board)
    assert board.value("sim board") == START
    assert board.report().collisions == 0


def test_a_disc_comes_down_its_column(manual, profile):
    board = discs(manual, profile)
    board.ok("watch on")
    carried = [text.split() for text in said(board.ok("4"), "event carriage")]
    points = [(int(x), int(y)) for x, y, _, magnet, *_ in carried if magnet == "on"]
    ranks = [y for x, y in points if abs(x - 300) <= 2]
    assert ranks == sorted(ranks, reverse=True)
    # The position is reported now and then: no report is missing from rank 7 down to rank 1.
    between = max(above - below for above, below in pairwise(ranks))
    assert len(ranks) >= 4 and 600 - ranks[0] <= between and ranks[-1] <= between
    assert board.value("sim board") == "8/8/8/8/8/8/8/3X4" and board.report().worst_mm <= 0.5


def test_a_cleared_board_does_not_show_that_the_feed_is_full(manual):
    board = manual("corexy")
    board.ok("mode connect4")
    assert "event placed" in hand(board, "lift a1", "arrange 8/8/8/8/8/8/8/8")
    assert codes(board.ok("4")) == ["parking"]


def test_a_disc_is_read_where_it_is_put(manual):
    board = discs(manual, "corexy")
    assert codes(hand(board, "put d1 X"), "move") == ["4"]
    assert codes(hand(board, "put c3 O")) == ["fix"]
    assert codes(hand(board, "move c3 d2"), "move") == ["4"]
    # The person may have helped themselves from the feed places.
    assert codes(board.ok("1")) == ["parking"]
    obey(board)
    assert board.value("sim board") == "8/8/8/8/8/8/3O4/X2X4"
