"""Play by hand over the sensors."""

import random

import chess
import pytest

from tests.robot.talk import START, assert_table_right, codes, hand, obey, play, said
from tools.measure.games import random_game

PROMOTION = "8/P6k/8/8/8/8/8/K2Q4 w - - 0 1"
MATRIX = {
    "sensors": "matrix",
    "sensor_select_pins": " ".join(f"!{pin}" for pin in range(10, 18)),
    "sensor_data_pins": "!18 !19 !20 !21 !22 !26 !27 !28",
} | dict.fromkeys(("estop_pin", "button_pin", "buzzer_pin", "lamp_pin"), "none")


@pytest.fixture
def board(manual):
    return manual("corexy")


def moves(lines):
    return codes(lines, "move")


def test_the_machine_answers_a_move_made_by_hand(board):
    board.ok("new white")
    lines = hand(board, "move e2 e4")
    assert len(moves(lines)) == 2
    assert moves(lines)[0] == "e2e4"
    assert_table_right(board)


def test_a_random_game_by_hand_is_read_and_then_put_back(board):
    shuffle = random.Random(1).shuffle
    game = chess.Board()
    for move in random_game(5, 40):
        before = game.piece_map()
        game.push(move)
        after = game.piece_map()
        lifts = [f"lift {chess.square_name(at)}" for at in before if before[at] != after.get(at)]
        puts = [
            f"put {chess.square_name(at)} {after[at]}"
            for at in after
            if after[at] != before.get(at)
        ]
        shuffle(lifts)
        lines = hand(board, *lifts, *puts)
        assert moves(lines) == [move.uci()]
        for chore in said(lines, "note put"):
            board.ok("sim put " + chore.split()[3])
    assert codes(board.ok("new manual")) == ["parking"]
    board.ok("placed")
    assert_table_right(board)


def test_a_diode_matrix_with_its_own_map(manual):
    order = "".join(file + rank for file in "hgfedcba" for rank in "21436587")
    wiring = {"sensors": "matrix", "sensor_map": order}
    board = manual("corexy", settings=MATRIX | wiring, table=wiring)
    assert moves(hand(board, "move g1 f3")) == ["g1f3"]
    assert board.value("sensors").endswith("/.....x../xxxxxxxx/xxxxxx.x")


def test_a_slid_pawn_is_one_move(board):
    lines = hand(board, "lift e2", "put e3", "wait 100", "lift e3", "put e4")
    assert moves(lines) == ["e2e4"]


def test_an_adjusted_piece_is_no_move(board):
    play(board, "e4 d5")
    assert hand(board, "lift d5", "put d5", "lift e4", "wait 5000", "put e4") == []
    assert board.value("history") == "e2e4 d7d5"


@pytest.mark.parametrize("order", [("e4", "f5"), ("f5", "e4")])
def test_a_capture_in_either_order_names_the_parking_place(board, order):
    play(board, "e4 d5 a3 f5")
    lines = hand(board, "lift " + order[0], "wait 2000", "lift " + order[1], "put f5 P")
    assert moves(lines) == ["e4f5"]
    assert said(lines, "note") == ["put black pawn on R5 from f5"]
    hand(board, "put R5")

    # No sensor has seen it get there, so the machine asks before it fetches it.
    assert codes(board.ok("undo")) == ["parking"]
    board.ok("placed")
    assert_table_right(board)


def test_en_passant_waits_for_the_victim(board):
    play(board, "e4 a6 e5 d5")
    assert hand(board, "lift e5", "put d6") == []
    assert moves(hand(board, "lift d5")) == ["e5d6"]


@pytest.mark.parametrize("order", [("e1 g1", "h1 f1"), ("h1 f1", "e1 g1")])
def test_castling_with_either_piece_first(board, order):
    play(board, "e4 e5 Nf3 Nf6 Be2 Be7")
    lines = []
    for source, target in map(str.split, order):
        lines += hand(board, "lift " + source, "put " + target)
    assert moves(lines) == ["e1g1"]


def test_a_rook_move_counts_when_the_king_does_not_follow(board):
    play(board, "e4 e5 Nf3 Nf6 Be2 Be7")
    assert moves(hand(board, "move h1 f1", "wait 3000")) == ["h1f1"]


def test_promotion_by_keyboard_by_button_and_by_a_time_limit(manual):
    board = manual("corexy", PROMOTION, {"promotion_s": 15})
    presses = ["sim press button", "sim press button", "sim wait 2000"]
    for answer, move in ((["a7a8n"], "a7a8n"), (presses, "a7a8r"), (["sim wait 16000"], "a7a8q")):
        assert codes(hand(board, "move a7 a8")) == ["promotion"]
        lines = [line for sent in answer for line in board.ok(sent)]
        assert moves(lines) == [move]
        (swap,) = [note.split() for note in said(lines, "note put white pawn on")]
        (fetch,) = [note.split() for note in said(lines, "note") if " on a8 from " in note]
        hand(board, "lift " + fetch[-1], "lift a8", "put " + swap[0], "put a8")
        assert_table_right(board)
        board.ok("placed")
        board.ok("undo")


def test_a_wrong_move_names_the_squares(board):
    lines = hand(board, "move g1 g3")
    assert said(lines, "ask fix") == [
        "the sensors disagree: g1 needs the white knight, g3 must be empty"
    ]
    assert board.send("e4")[-1].startswith("error table")
    assert board.send("placed")[-1].startswith("error table g1 needs")
    assert "event placed" in hand(board, "move g3 g1")
    hand(board, "move g1 g3")
    assert moves(hand(board, "move g3 f3")) == ["g1f3"]


def test_an_illegal_capture_is_noticed(board):
    lines = hand(board, "lift d7", "lift d1", "put d7", "wait 3000")
    assert "d1 needs the white queen, d7 needs the black pawn" in said(lines, "ask fix")[0]


def test_nothing_moves_while_a_piece_is_in_the_air(board):
    play(board, "e4 d5")
    hand(board, "lift e4")  # which looks like the capture, but the victim has not stirred
    carriage = board.value("sim carriage")
    assert codes(board.ok("exd5") + hand(board, "wait 5000")) == ["fix"]
    assert board.value("sim carriage") == carriage
    hand(board, "put e4")
    assert_table_right(board)

    board.ok("new manual")
    board.ok("set nodes 0")
    board.ok("set movetime 300")
    board.ok("set book off")
    board.ok("sim after 100 sim lift a7")
    assert codes(board.send("go")) == ["fix"]
    assert board.value("sim board") == START.replace("pppppppp", "1ppppppp")
    hand(board, "put a7")
    assert_table_right(board)


def test_the_machines_own_castling_is_not_read_as_a_move(board):
    play(board, "e4 e5 Nf3 Nf6 Be2 Be7 O-O")
    assert hand(board, "wait 5000") == []
    assert len(board.value("history").split()) == 7


def test_a_reply_as_the_machines_piece_lands_is_taken_once(manual):
    board = manual("corexy")
    play(board, "e4")
    start = board.report().seconds
    board.ok("d5")
    landing_ms = round(1000 * (board.report().seconds - start)) - 160  # the magnet's wait
    for late_ms in (-30, 50):
        board.ok("new manual")
        play(board, "e4")
        for delay, gesture in ((0, "lift d5"), (200, "lift e4"), (600, "put d5")):
            board.ok(f"sim after {landing_ms + late_ms + delay} sim {gesture}")
        lines = board.ok("d5") + hand(board, "wait 1000")
        assert moves(lines) == ["d7d5", "e4d5"]
        hand(board, "put " + said(lines, "note put black pawn on")[0].split()[0])
        board.ok("placed")


def test_bouncing_sensors_give_one_move(board):
    board.ok("sim fault bounce 200")
    assert moves(hand(board, "move e2 e4")) == ["e2e4"]
    assert not codes(play(board, "d5 exd5 Qxd5") + hand(board))
    assert_table_right(board)


def test_putting_the_pieces_back_begins_a_game(board):
    play(board, "e4 d5 exd5 Qxd5")
    board.ok("sides white")
    board.ok("resign")
    carriage = board.value("sim carriage")
    assert said(hand(board, "arrange " + START), "event game")
    assert board.value("history") == ""
    assert board.value("sim carriage") == carriage
    assert len(moves(hand(board, "move d2 d4"))) == 2


def test_the_button_answers_a_request(manual):
    board = manual(settings={"parking_left": "none", "parking_right": "none"})
    play(board, "e4 d5 exd5")
    assert board.value("sim signals") == "lamp off beeps 1"
    board.ok("sim obey")
    assert "event placed" in board.ok("sim press button")
    assert board.value("sim board") == board.value("fen").split()[0]


def test_the_sensors_answer_a_request(manual):
    board = manual("corexy", settings={"parking_left": "none", "parking_right": "none"})
    play(board, "e4 d5 exd5")
    assert "event placed" in hand(board, "move d5 box")
    assert board.value("sim board") == board.value("fen").split()[0]


def test_obeying_mends_a_wrong_table(board):
    hand(board, "move b8 b5")
    obey(board)
    assert_table_right(board)


def test_a_broken_sensor_can_be_switched_off(board):
    hand(board, "move b8 b5")
    assert codes(board.ok("set sensors none")) == ["table"]
    hand(board, "move b5 b8")
    play(board, "placed e4")
    assert_table_right(board)


def test_torres_hears_of_an_illegal_move(board):
    board.ok("mode torres")
    lines = hand(board, "move e1 e3")
    assert "event lamp 1" in lines
    assert not moves(lines)
    assert len(moves(hand(board, "move e3 e2"))) == 2
