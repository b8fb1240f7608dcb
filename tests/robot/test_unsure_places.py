"""A place beside the board where a hand may have left a piece is kept clear of."""

import pytest

from tests.robot.talk import codes, hand, obey, play, said

TO_A7 = "a4 b5 axb5 g6 b6 Bg7 bxa7 Bxb2"  # and the next piece from a1 is parked behind L1


@pytest.mark.parametrize("interrupted", [False, True], ids=["at once", "after another request"])
def test_no_piece_is_dragged_through_a_spare_that_a_hand_left(manual, interrupted):
    board = manual("corexy")
    play(board, TO_A7)
    hand(board, "move b8 box", "move a7 b8")
    assert "put white queen on b8 from L1" in said(board.ok("axb8=Q"), "note")
    if interrupted:  # its `placed` says nothing of L1
        board.ok("sim after 200 halt")
        assert codes(board.send("h6") + board.reply()) == ["unfinished"]
        obey(board)
        play(board, "resume home h3")
    assert not codes(board.ok("Bxa1"))
    assert {"L1=Q", "L9=R"} <= set(board.value("sim parked").split())
    assert board.report().collisions == 0
