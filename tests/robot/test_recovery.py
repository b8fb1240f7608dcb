"""Faults, halts, boots and power cuts: each ends in recovery, or in an alarm with the coils off."""

import pytest

from tests.robot.talk import START, assert_table_right, codes, hand, obey, play, said
from tools.measure.soak import open_board


def find_carriage(board):
    board.ok("sim mark")
    board.ok("home")


def reboot(board):
    board.ok("sim cut 0")
    board.send("fen")
    find_carriage(board)
    return board.greeting


def assert_pieces_right(board):
    """A piece that the machine lost hold of spoils the report's figures, but not the table."""
    assert board.value("sim board") == board.value("fen").split()[0]
    assert board.value("sim parked") == board.value("parking")
    assert (board.report().collisions, board.report().coils) == (0, "off")


def test_a_failed_pick_up_is_tried_again(manual):
    board = manual("corexy")
    play(board, "e4 d5")
    for line in ("exd5", "undo"):  # to the parking, and from it
        board.ok("sim fault grip 2")
        assert len(said(board.ok(line), "note retry")) == 2
        assert_table_right(board)


def test_pick_ups_that_always_fail_end_self_play_in_an_alarm(manual):
    board = manual("corexy")
    board.ok("sim fault grip 1000")
    lines = board.ok("new demo") + board.ok("sim wait 0")
    assert len(said(lines, "note retry")) == 2
    assert codes(lines, "alarm") == ["pickup"]
    assert board.report().coils == "off"
    assert board.send("go")[-1].startswith("error locked")
    board.ok("sim fault clear")
    board.ok("resume")
    assert_table_right(board)


def test_a_dropped_piece_is_an_alarm(manual):
    board = manual("corexy")
    board.ok("sim fault drop")
    lines = board.send("e4")
    assert (codes(lines, "alarm"), codes(lines)) == (["dropped"], ["doubt"])
    assert board.report().coils == "off"
    obey(board)
    play(board, "resume e5")
    assert_pieces_right(board)


def test_a_victim_dropped_on_the_board_stops_the_capture(manual):
    board = manual("corexy")
    play(board, "e4 d5")
    board.ok("sim fault drop")
    assert codes(board.send("exd5"), "alarm") == ["dropped"]
    obey(board)
    board.ok("resume")
    assert_pieces_right(board)


def test_lost_steps_are_found_and_mended(manual):
    board = manual("corexy")
    board.ok("sim fault skip 200")
    lines = board.send("e4")
    assert said(lines, "note retry")
    assert board.value("sim board") == board.value("fen").split()[0]


def test_a_halt_puts_only_the_carried_piece_in_doubt(manual, profile):
    board = manual(profile)
    play(board, "e4 d5")
    board.ok("sim after 1200 halt")
    lines = board.send("exd5")
    assert board.reply() == ["ok"]
    (chore,) = said(lines, "note")
    assert chore.startswith("put black pawn on ") and chore.endswith(" from d5")
    assert board.send("resume")[-1].startswith("error table")
    board.ok("sim obey")
    find_carriage(board)
    board.ok("placed")
    assert_pieces_right(board)


@pytest.mark.parametrize("ms", [400, 1900])
def test_a_cut_in_a_capture_lists_both_pieces(manual, profile, ms):
    board = manual(profile)
    play(board, "e4 d5")
    board.ok("sides white")
    board.ok(f"sim cut {ms}")
    assert "move e4d5 exd5" in board.send("exd5")
    assert board.report().coils == "off"
    assert codes(board.greeting) == ["doubt"]
    assert said(board.greeting, "note put") == [
        "white pawn on d5 from e4",
        "black pawn on L5 from d5",
    ]
    board.ok("sim obey")
    find_carriage(board)
    assert board.send("go")[-1].startswith("error table")
    assert not said(board.ok("placed"), "move")
    assert len(said(board.ok("resume"), "move")) == 1
    assert_pieces_right(board)


@pytest.mark.slow
def test_a_cut_among_wide_pieces_lists_the_blockers_too():
    with open_board("corexy", wide=True) as board:
        board.ok("new manual")
        for ms in range(500, 9000, 1200):
            board.ok(f"sim cut {ms}")
            board.send("Nf3")
            obey(board)
            assert_pieces_right(board)
            board.ok("undo")


def test_doubt_outlives_a_second_cut_and_a_new_game(manual):
    board = manual()
    play(board, "e4 d5")
    board.ok("sim cut 1900")
    board.send("exd5")
    assert codes(reboot(board)) == ["doubt"]
    assert codes(board.ok("new")) == ["doubt"]
    obey(board)
    assert_pieces_right(board)
    assert board.value("sim board") == START


def test_captures_a_reboot_and_a_new_game_bring_all_pieces_home(manual, profile):
    board = manual(profile)
    play(board, "e4 d5 exd5 Qxd5")
    reboot(board)
    board.ok("placed")
    assert not codes(board.ok("new"))
    assert board.value("sim board") == START
    assert_table_right(board)


def test_after_a_boot_nothing_is_dragged_on_a_guess(manual, profile):
    board = manual(profile)
    play(board, "e4 d5 exd5 Qxd5")
    reboot(board)
    placement = board.value("sim board")
    assert codes(board.ok("new")) == ["table" if profile == "cornell" else "parking"]
    assert board.value("sim board") == placement
    board.ok("resume")
    assert_table_right(board)


def test_a_person_who_tidied_up_says_so(manual, profile):
    board = manual(profile)
    play(board, "e4 d5 exd5 Qxd5")
    reboot(board)
    carriage = board.value("sim carriage")
    board.ok("new manual")
    board.ok("sim arrange " + START)
    board.ok("placed")
    assert board.value("sim carriage") == carriage
    play(board, "d4")
    assert_table_right(board)


def test_a_lost_carriage_leaves_the_reset_for_later(manual):
    board = manual()
    play(board, "e4 halt")
    assert codes(board.ok("new")) == ["unfinished"]
    assert board.send("resume")[-1].startswith("error locked")
    find_carriage(board)
    board.ok("resume")
    assert_table_right(board)


def test_with_no_computer_a_lifted_piece_resumes_the_game(manual):
    board = manual("corexy")
    board.ok("new white")
    board.ok("sim cut 1000")
    board.send("e4")
    board.ok("sim obey")
    assert len(said(hand(board, "lift e4", "put e4", "wait 2000"), "move")) == 1
    assert_pieces_right(board)


def test_sensors_alone_do_not_end_the_doubt(manual):
    board = manual("corexy")
    start = board.report().seconds
    board.ok("e4")
    almost_there_ms = round(1000 * (board.report().seconds - start)) - 230
    board = manual("corexy")
    board.ok(f"sim cut {almost_there_ms}")
    board.send("e4")
    assert board.value("sensors").split("/")[4] == "....x..."
    assert hand(board, "wait 5000") == []
    assert board.send("e5")[-1].startswith("error table")


def test_changed_parking_asks_for_the_parked_pieces(manual):
    board = manual()
    play(board, "e4 d5 exd5")
    assert not codes(board.ok("set speed 60"))
    assert codes(board.ok("set parking_left -1.5,0 -1.5,1")) == ["clear"]
    obey(board)
    assert board.value("parking") == "L1=Q L2=p R1=q"
    board.ok("new")
    assert_table_right(board)


def test_moves_made_without_the_robot_are_caught_up(manual):
    board = manual()
    play(board, "e4")
    board.ok("set profile none")
    play(board, "d5 exd5")
    assert codes(board.ok("set profile cornell")) == ["table"]
    find_carriage(board)
    board.ok("resume")
    assert_table_right(board)


def test_a_client_that_comes_late_is_told_the_chores(manual):
    board = manual()
    board.ok("sim cut 1000")
    board.send("e4")
    lines = board.ok("state")
    assert said(lines, "chore") == ["put white pawn on e4 from e2"]
    assert codes(lines) == ["doubt"]
    assert "to do: put white pawn on e4 from e2" in board.ok("status")


@pytest.mark.parametrize("loss", ["overwritten", "deleted", "overwritten under none"])
def test_a_table_whose_record_is_gone_is_asked_for(manual, tmp_path, loss):
    board = manual(state=tmp_path)
    play(board, "e4")
    if "none" in loss:
        board.ok("set profile none")
    for copy in tmp_path.glob("flash/saved/game.?"):
        copy.unlink() if loss == "deleted" else copy.write_text("junk")
    board.ok("sim cut 0")
    board.send("fen")
    assert codes(board.greeting + board.ok("set profile cornell")) == ["clear"]
    find_carriage(board)
    board.ok("sides manual")
    assert board.send("e3")[-1].startswith("error table clear the table")
    obey(board)
    play(board, "e3")
    assert_pieces_right(board)


def test_a_table_that_another_profile_displaced_is_asked_for(manual):
    board = manual()
    play(board, "e4")
    for line in ("set profile none", "new manual", "set profile corexy"):
        board.ok(line)
    assert codes(board.ok("set profile cornell")) == ["clear"]
    find_carriage(board)
    assert board.send("e3")[-1].startswith("error table")


def test_a_builder_may_try_profiles_until_a_piece_has_moved(board):
    assert not codes(board.ok("set profile corexy") + board.ok("set profile cornell"))
