"""The machine carries out every kind of move, and sets its own pieces."""

import pytest

from tests.robot.talk import START, assert_table_right, codes, obey, play, said
from tools.measure.games import random_game
from tools.measure.soak import Mismatch, Soak, open_board

PROMOTION = "8/P6k/8/8/8/8/8/K2Q4 w - - 0 1"
SPECIAL_MOVES = "e4 a6 e5 d5 exd6 Qxd6 Nf3 Nc6 Be2 Bg4 O-O O-O-O"
NO_PARKING = {"parking_left": "none", "parking_right": "none"}


def test_en_passant_and_castling_there_and_back(manual, profile):
    board = manual(profile)
    for move in SPECIAL_MOVES.split():
        board.ok(move)
        assert_table_right(board)
    for _ in range(8):
        board.ok("undo")
        assert_table_right(board)
    assert board.value("parking") == "L1=Q R1=q"


def test_a_rook_from_e8_to_g8_is_not_castling(manual):
    board = manual(fen="4r2k/8/8/8/8/8/8/K7 b - - 0 1")
    board.ok("e8g8")
    assert board.value("sim board") == "6rk/8/8/8/8/8/8/K7"


def test_a_refused_move_moves_nothing(manual):
    board = manual(fen="4k3/8/8/8/8/8/P3r3/4K3 w - - 0 1")
    carriage = board.value("sim carriage")
    assert "check" in board.send("a2a3")[-1]
    assert board.value("sim carriage") == carriage
    assert_table_right(board)


def test_any_promotion_is_fetched_from_the_parking(manual, profile):
    board = manual(profile, PROMOTION)
    for piece in "qrbn":
        assert not said(board.ok("a7a8" + piece), "note the pawn")
        assert_table_right(board)
        board.ok("undo")
    assert_table_right(board)


def test_a_pawn_stands_in_when_there_is_no_spare(manual, profile):
    board = manual(profile)
    lines = play(board, "a4 b5 axb5 h6 b6 h5 bxc7 h4 cxb8=N")
    assert "note the pawn on b8 stands in for a white knight" in lines
    play(board, "h3 Nc6 Nf6 Nxd8 Kxd8")
    assert "note the pawn on c6 stands in for a white knight" in board.ok("undo 2")
    assert board.value("sim board").split("/")[2] == "2P2n2"
    board.ok("new")
    assert_table_right(board)


def test_without_parking_the_person_takes_the_victim(manual, profile):
    board = manual(profile, settings=NO_PARKING)
    lines = play(board, "e4 d5 exd5")
    assert codes(lines) == ["remove"]
    assert "note take black pawn off d5" in lines
    assert board.send("Qxd5")[-1].startswith("error table")
    obey(board)
    assert board.value("sim board") == board.value("fen").split()[0]

    assert codes(board.ok("new")) == ["supply"]
    obey(board)
    assert board.value("sim board") == START
    assert board.report().collisions == 0


def test_the_reply_waits_for_the_hand(manual):
    board = manual(settings=NO_PARKING)
    play(board, "e4 d5")
    board.ok("sides white")
    assert len(said(board.ok("exd5"), "move")) == 1
    assert len(said(obey(board), "move")) == 1


def test_setup_turns_cycles_and_asks_for_what_is_missing(manual, profile):
    board = manual(profile, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/NBRKQRBN w - - 0 1")
    assert_table_right(board)
    lines = board.ok("setup 7k/8/8/8/8/8/8/KQQQ4 w - - 0 1")
    assert codes(lines) == ["supply"]
    assert len(said(lines, "note put white queen on")) == 1
    obey(board)
    assert_table_right(board)


def test_a_table_that_is_right_is_left_alone(manual):
    board = manual()
    carriage = board.value("sim carriage")
    assert not codes(board.ok("new"))
    assert board.value("sim carriage") == carriage


def test_a_person_who_put_the_pieces_back_says_so(manual):
    board = manual()
    play(board, "e4 d5 exd5")
    board.ok("sim wait 400")  # the lift steps aside
    carriage = board.value("sim carriage")
    board.ok("sim arrange " + START)
    assert board.send("placed e4")[-1].startswith("error argument")
    board.ok("placed start")
    assert board.value("sim carriage") == carriage
    assert_table_right(board)


def test_stop_ends_a_reset_between_pieces(manual):
    board = manual()
    play(board, "e4 e5 Nf3 Nc6")
    board.ok("sim after 1000 stop")
    assert codes(board.ok("new manual")) == ["unfinished"]
    assert board.reply() == ["ok"]
    assert board.value("sim board") != START
    board.ok("resume")
    assert_table_right(board)


def test_the_lift_steps_aside_only_when_no_move_follows(manual):
    def square():
        _, x, _, y, *_ = board.value("sim carriage").split()
        return round(float(x) / 40), round(float(y) / 40)

    board = manual()
    board.ok("Nf3")
    assert (square(), board.report().coils) == ((5, 2), "off")
    board.ok("sim wait 400")
    assert square() in [(4, 2), (6, 2), (5, 3)]
    assert_table_right(board)

    board.ok("Nf6")
    board.ok("jog 80 0")
    board.ok("sim wait 400")
    assert square() == (7, 5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "wide"), [("cornell", False), ("corexy", False), ("corexy", True)]
)
def test_a_random_game_with_take_backs_and_a_reset(name, wide):
    with open_board(name, wide) as board:
        Soak(board, seed=1).play(random_game(3, 50))
        assert_table_right(board)


def test_the_table_catches_a_wrong_steps_per_mm(manual):
    board = manual(settings={"steps_per_mm_a": 5.05})  # 0.7% too many
    play(board, "h4")
    assert board.report().worst_mm > 0.5

    board = manual(settings={"steps_per_mm_a": 5.5})
    with pytest.raises(Mismatch):
        Soak(board).play(random_game(3, 10))
