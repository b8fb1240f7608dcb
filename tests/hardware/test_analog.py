"""Analog sensors, colours and the confirm button, on the tables of eChess and Autopatzer."""

from collections import Counter

import chess
import pytest

from mcuchess.calibration.steps import calibrate, untried
from mcuchess.problems import Problem
from mcuchess.sim.client import SimBoard
from tests.robot.talk import codes, hand, play, said
from tools.builder import Builder
from tools.measure import sensor_board, wizard
from tools.measure.examples import FOLDER, share_game, taught
from tools.person import Person, edited

ECHESS, AUTOPATZER = FOLDER / "echess.conf", FOLDER / "autopatzer.conf"


@pytest.fixture(scope="module")
def echess_table():
    with SimBoard(ECHESS) as board:
        yield board


@pytest.fixture
def echess(echess_table):
    """After 1.e4 d5 2.Nc3 f5, where the pawn on e4 can take two others."""
    fen = "rnbqkbnr/ppp1p1pp/8/3p1p2/4P3/2N5/PPPP1PPP/R1BQKBNR w KQkq - 0 3"
    for line in "sides manual", f"setup {fen}", f"sim arrange {fen}", "placed":
        echess_table.ok(line)
    return echess_table


def test_a_victim_that_is_put_back_is_not_captured(echess):
    assert not said(hand(echess, "lift e4", "lift d5", "put d5 p", "wait 1000"), "move")
    assert said(hand(echess, "lift f5", "put f5 P", "put box"), "move") == ["e4f5 exf5"]


def test_the_capture_is_where_the_colour_changed_whatever_was_touched_later(echess):
    lines = hand(echess, "lift f5", "put box", "lift e4", "put f5", "lift d5", "put d5")
    assert said(lines, "move") == ["e4f5 exf5"]


def test_a_victim_that_is_pushed_off_between_two_scans_is_captured(echess):
    lines = echess.ok("sim arrange rnbqkbnr/ppp1p1pp/8/3P1p2/8/2N5/PPPP1PPP/R1BQKBNR")
    assert said(lines, "move") == ["e4d5 exd5"]


def test_pieces_of_the_wrong_colour_are_named(echess):
    lines = hand(echess, "lift a2", "lift a7", "put a2 p", "put a7 P")
    assert said(lines, "ask") == [
        "fix the sensors disagree: a2 needs the white pawn, a7 needs the black pawn"
    ]
    assert echess.send("placed")[-1].startswith("error table a2 needs")
    assert "event placed" in hand(echess, "lift a2", "lift a7", "put a2 P", "put a7 p")


def test_a_scanned_matrix_lights_only_the_squares_of_the_move(echess):
    echess.ok("Nb5")
    assert sorted(Person(echess).lights()) == ["b5", "c3"]


def test_the_colours_show_a_board_that_is_set_up_the_other_way_round(simulate):
    board = simulate(ECHESS)
    assert "event turned on" in board.ok("sim arrange " + chess.STARTING_BOARD_FEN[::-1])
    board.ok("new manual")
    assert said(board.ok("sim move d7 d5"), "move") == ["e2e4 e4"]


def test_without_levels_no_move_is_read_and_the_board_says_why(simulate, tmp_path):
    lcd = {"display": "lcd20x4", "lcd_pins": "13 14 15 16 17 18"}
    board = simulate(edited("echess", lcd, tmp_path), state=tmp_path)
    for copy in (tmp_path / "flash" / "saved").glob("levels.*"):
        copy.write_bytes(copy.read_bytes()[:-9])
    board.ok("sim cut 0")
    board.send("fen")
    assert any("run `mcuchess calibrate sensors`" in line for line in board.greeting)
    assert "analog sensors" in " ".join(Person(board).screen())
    assert not said(board.ok("sim move e2 e4"), "move")
    assert "have no levels yet" in board.send("sensors")[-1]
    assert "sensors: not read until" in "".join(board.ok("status"))
    for line, reason in (
        ("8 2048,200", "the next channel is 0"),
        ("0 2048,0", "a channel takes its empty level"),
        ("0 4000,200", "a channel takes its empty level"),
        ("64 2048,200", "the channel must be"),
    ):
        assert reason in board.send("calibrate learn " + line)[-1]


def test_a_move_waits_for_the_button_and_the_magnet_is_no_piece(simulate):
    board = simulate(AUTOPATZER)
    board.ok("new manual")
    assert not said(hand(board, "lift e2", "put e3", "wait 3000", "lift e3", "put e4"), "move")
    assert said(hand(board, "press button"), "move") == ["e2e4 e4"]
    assert not said(hand(board, "lift e7", "put e6", "press button", "lift d2", "put d4"), "ask")
    assert board.value("history") == "e2e4 e7e6"
    hand(board, "press button")
    board.ok("sim fault grip 1")
    assert codes(play(board, "d5"), "note") == ["retry"]
    assert board.value("sim board") == board.value("fen").split()[0]


@pytest.mark.slow
@pytest.mark.parametrize("chip", ["rp2040", "esp32"])
def test_echess_after_the_wizard_and_a_power_cut_while_it_drifts(chip):
    with taught(ECHESS, chip) as board:
        board.ok("sim fault drift 300")
        assert sensor_board.play(Person(board), 3, 12, Counter())


@pytest.mark.slow
def test_a_servos_lowered_magnet_is_no_piece(tmp_path):
    profile = edited("autopatzer", {"grip": "servo", "servo_pin": 7}, tmp_path)
    with taught(profile) as board:
        assert share_game(board, 1, 10, Counter())
        board.ok("sim clear")
        board.ok("calibrate square d4")
        assert board.value("sensors") == "/".join(["." * 8] * 8)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ({"sensor_volts": 5}, "as they do on 5 V"),
        ({"sensor_divider": 0.06}, "rest at an end of the ADC's range"),
    ],
)
def test_the_wizard_stops_at_sensors_that_cannot_be_trusted(table, reason):
    with wizard.table(ECHESS, None, table=table) as link:
        with pytest.raises(Problem, match=reason):
            calibrate(link, Builder(link), ["sensors"])
        assert "sensors" in untried(link)
