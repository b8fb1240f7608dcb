"""The example machines, each on the table that its profile describes."""

import chess
import pytest

from mcuchess.link import fields
from mcuchess.problems import Problem
from mcuchess.sim.simulator import Simulator
from tests.robot.talk import assert_table_right
from tools.measure.examples import FOLDER, Attended
from tools.person import edited


def test_every_example_names_its_source_and_says_that_it_is_untried():
    older = "greg06", "ronitervo", "pilotchess", "knightros", "autochess", "skr-pico"
    for name in *older, "echess", "autopatzer", "square-on", "ghostchess":
        text = (FOLDER / f"{name}.conf").read_text()
        assert "# Source" in text and "not tried on the machine" in text


def test_captures_go_over_the_edge_and_only_they_are_asked_for():
    with Attended(FOLDER / "greg06.conf") as board:
        for line in "new manual", "e4", "d5", "exd5", "Qxd5":
            board.ok(line)
        assert not board.chores and board.value("sim parked") == ""
        board.ok("Nc3")
        board.ok("Qd8")
        assert not [line for line in board.ok("home") if "lost_steps" in line]  # from rank 8
        lines = board.send("new manual")
        asked = sorted(line.split()[2:4] for line in lines if line.startswith("note put"))
        assert asked == [["black", "pawn"], ["white", "pawn"]]
        board.ok("sim obey")
        assert "event placed" in board.ok("sim press select")  # on the x switch's input
        assert board.value("sim board") == chess.STARTING_BOARD_FEN
        assert_table_right(board)


def test_a_piece_lands_truly_on_a_rank_that_lies_on_the_switch():
    with Attended(FOLDER / "pilotchess.conf") as board:
        for line in "new manual", "Nf3", "e5", "Nxe5", "a6", "Nf3", "a5", "Ng1":
            board.ok(line)
        assert board.chores == {"take": 1}
        assert_table_right(board)


def test_microstep_lines_sleep_and_far_endstops(simulate, tmp_path):
    changes = {"driver_chip": "drv8825", "microsteps": 16, "steps_per_mm_a": 80, "tick_hz": 5000}
    changes |= {"steps_per_mm_b": 80, "enable_pin": "none", "enable_b_pin": "none"}
    board = simulate(edited("knightros", changes, tmp_path))
    assert board.value("sim drivers") == "a_microsteps 16 b_microsteps 16"
    board.ok("jog 0.3 0.3")  # so that the rotors are out of their home state
    board.ok("set driver_chip a4988")  # whose lines for 16 make a DRV8825 take 32
    assert board.value("sim drivers") == "a_microsteps 32 b_microsteps 32"
    assert fields(board.value("sim carriage"))["motors"] == "off"
    board.ok("set driver_chip drv8825")
    board.ok("new manual")
    board.ok("a3")
    assert_table_right(board)
    board.ok("set x_max 600")
    board.ok("home")
    assert "error locked limit" in board.send("jog 720 0")[-1]
    assert "limit_1 on" in board.ok("calibrate inputs")[-1]


def test_homing_beyond_h8(simulate, tmp_path):
    board = simulate(edited("autochess", {"home_x": 334, "home_y": 248}, tmp_path))
    carriage = fields(board.value("sim carriage"))
    assert (float(carriage["x"]), float(carriage["y"])) == pytest.approx((331, 245), abs=0.1)


def test_tmc2209s_are_set_up_again_after_their_supply_was_off(simulate):
    board = simulate(FOLDER / "skr-pico.conf")
    set_up = "a_microsteps 16 a_ma 581 b_microsteps 16 b_ma 581"
    assert board.value("sim drivers") == set_up
    assert board.ok("calibrate drivers")[1] == "driver b address 2 microsteps 16 ma 581"
    assert "alarm supply the TMC2209s are not answering" in board.ok("sim supply off")[0]
    assert "not answering" in board.send("resume")[-1]
    assert board.ok("calibrate drivers")[0] == "driver a address 0 not answering"
    for line in "sim supply on", "resume", "new manual", "a3":
        board.ok(line)
    assert board.value("sim drivers") == set_up
    assert_table_right(board)
    lines = board.ok("set tmc_address_b 3") + board.ok("sim wait 100")
    assert any("motor B's TMC2209 is not answering" in line for line in lines)


def test_a_kept_table_goes_on_alone_but_not_with_other_wiring(simulate, tmp_path):
    state = tmp_path / "state"
    with Simulator(FOLDER / "ronitervo.conf", state=state, fast=True, inline=False):
        pass
    rewired = edited("ronitervo", {"magnet_pin": 6}, tmp_path)
    with pytest.raises(Problem, match="built with other"), Simulator(rewired, state=state):
        pass
    assert simulate(state=state).value("get drop_bin").startswith("-0.52,0")
