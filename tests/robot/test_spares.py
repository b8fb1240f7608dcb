"""A spare queen is used only once the person has said that she is there."""

import shutil

import pytest

from tests.release.transcript import STORED
from tests.robot.talk import START, assert_table_right, codes, obey, play, said

TO_A7 = "a4 b5 axb5 h6 b6 h5 bxa7 h4"  # then axb8 promotes
STANDS_IN = "note the pawn on b8 stands in for a white queen"


def on_b8(board):
    return board.value("sim board")[1]


@pytest.mark.parametrize("there", [False, True], ids=["missing", "there"])
def test_an_unconfirmed_spare_is_left_alone(simulate, profile, there):
    board = simulate(profile, table={"spare_queens": there})
    board.ok("new manual")
    lines = play(board, TO_A7 + " axb8=Q")
    assert on_b8(board) == "P"
    assert STANDS_IN in lines
    assert "note if a spare white queen stands on L1, send `set spare_queens on`" in lines
    assert said(board.ok("parking"), "not confirmed, so left alone:")[0].startswith("L1 R1;")

    play(board, "Rxb8")
    assert STANDS_IN in board.ok("undo")
    assert not codes(board.ok("new manual"))
    assert board.value("sim board") == START
    assert board.value("sim parked").strip("-") == "L1=Q R1=q" * there
    assert board.report().collisions == 0


def test_a_spare_can_be_confirmed_in_the_middle_of_a_game(simulate):
    board = simulate()
    board.ok("new manual")
    play(board, TO_A7)
    assert not codes(board.ok("set spare_queens on"))
    assert not said(board.ok("axb8=Q"), "note")
    assert_table_right(board)


def test_a_position_with_two_queens_asks_for_the_second(simulate):
    board = simulate(table={"spare_queens": False})
    assert codes(board.ok("setup 4k3/8/8/8/8/8/8/QQ2K3 w - - 0 1")) == ["supply"]
    obey(board)
    assert board.value("sim board") == "4k3/8/8/8/8/8/8/QQ2K3"


def test_nobody_is_asked_to_set_out_an_unconfirmed_spare(simulate):
    board = simulate()
    board.ok("mode connect4")
    obey(board)
    chores = said(board.ok("mode chess"), "note put")
    assert len(chores) == 32


def test_a_stored_game_keeps_its_parked_pieces_and_does_not_trust_its_spares(simulate, tmp_path):
    board = simulate(state=shutil.copytree(STORED / "cornell", tmp_path / "state"))
    for line in "sim move L1 box", "sim mark", "home", "placed", "sides manual":
        board.ok(line)
    assert board.value("parking") == "L1=Q L4=P L5=p R1=q"
    assert STANDS_IN in play(board, "a4 b5 axb5 h6 b6 h5 bxa7 h4 axb8=Q")
    assert on_b8(board) == "P"


def test_a_spare_that_was_in_play_is_asked_for_after_the_person_has_set_the_pieces(manual):
    board = manual()
    play(board, TO_A7 + " axb8=Q")
    board.ok("sim move b8 box")
    board.ok("sim arrange " + START)
    board.ok("placed start")
    board.ok("sides manual")
    lines = play(board, TO_A7 + " axb8=Q")
    assert codes(lines) == ["parking"]
    assert "note put white queen on L1" in lines


def test_spares_are_asked_for_after_their_places_have_moved(manual):
    board = manual()
    board.ok("set parking_left -1.5,1 -1.5,2 -1.5,3")
    lines = play(board, TO_A7 + " axb8=Q")
    assert codes(lines) == ["parking"]
    assert "note put white queen on L1" in lines
