"""A calibration's trial on the board, and its record of the steps that have passed."""

import pytest

from mcuchess.link import fields
from tools.pico import Pico


def begin(board):
    board.ok("lease 10")
    board.ok("calibrate begin")


def try_out(board, **changes):
    for key, value in changes.items():
        board.ok(f"stage {key} {value}")
    board.ok("calibrate try")


def passed(board):
    states = fields(board.ok("calibrate steps")[-1].removeprefix("steps"))
    return [step for step, state in states.items() if state == "passed"]


def power_cycle(board):
    board.ok("sim cut 0")
    board.send("version")


@pytest.mark.parametrize("ending", ["lease off", "sim wait 11000", "power"])
def test_the_board_takes_back_what_was_only_tried(board, ending):
    begin(board)
    try_out(board, piece_mm=17)
    board.ok("calibrate keep sizes")
    try_out(board, piece_mm=16, motor_a_reverse="on")
    assert board.value("get piece_mm") == "16"
    power_cycle(board) if ending == "power" else board.ok(ending)
    assert (board.value("get piece_mm"), board.value("get motor_a_reverse")) == ("17", "off")
    assert passed(board) == ["sizes"]
    assert board.send("calibrate keep motors")[-1].startswith("error calibration there is no trial")


def test_a_step_counts_only_for_the_settings_and_the_profile_that_it_tested(board):
    begin(board)
    for step in ("coils", "motors", "squares", "piece"):
        board.ok(f"calibrate keep {step}")
    board.ok("lease off")
    board.ok("set lag_mm 1")
    assert passed(board) == ["coils", "motors", "squares"]
    board.ok("set steps_per_mm_b 10")
    assert passed(board) == ["coils"]
    board.ok("set steps_per_mm_b 5.0130")
    assert passed(board) == ["coils", "motors", "squares"]
    board.ok("set profile none")
    assert board.ok("calibrate steps") == ["steps"]


def test_a_value_that_ends_as_it_began_still_follows_the_profile(board):
    begin(board)
    try_out(board, steps_per_mm_a=20)
    try_out(board, steps_per_mm_a=5.013)
    board.ok("calibrate keep motors")
    assert " | profile | " in board.ok("settings steps_per_mm_a")[0]


def test_a_trial_needs_a_lease_and_a_step_that_the_machine_has(board):
    assert "send lease" in board.send("calibrate begin")[-1]
    assert "no trial" in board.send("calibrate try")[-1]
    begin(board)
    assert board.send("calibrate keep sensors")[-1].startswith("error argument")


def test_a_profile_on_trial_is_dropped_too(simulate):
    board = simulate("cornell", table={"sunk_pins": (7,)})
    board.ok("set profile none")
    power_cycle(board)
    begin(board)
    try_out(board, profile="cornell")
    assert board.report().coils == "off"
    board.ok("lease off")
    assert board.value("get profile") == "none"


def test_hands_make_no_move_during_a_trial(simulate):
    board = simulate("corexy")
    board.ok("lease 100")
    board.ok("calibrate begin")
    before = board.value("fen")
    board.ok("sim move e2 e4")
    assert board.value("fen") == before


@pytest.mark.pico
def test_a_trial_on_the_pico():
    with Pico() as pico:
        pico.expect("^ready")
        lines = "lease 100;calibrate begin;stage profile corexy;calibrate try;stage magnet_pin !7"
        lines += ";calibrate try;calibrate pulse magnet;calibrate keep coils;stage steps_per_mm_a 5"
        for line in f"{lines};calibrate try;calibrate motor a 2;lease off".split(";"):
            assert pico.command(line)[-1] == "ok", line
        assert pico.level(7) == 1
        assert "steps_per_mm_a 10" in pico.command("get steps_per_mm_a")
        assert "coils passed motors untried" in " ".join(pico.command("calibrate steps"))


def test_spares_that_are_denied_while_the_board_has_a_request_open_are_not_parked(simulate):
    board = simulate("cornell", table={"spare_queens": False})
    board.ok("e2e4")
    power_cycle(board)
    assert not [line for line in board.ok("set spare_queens off") if "queen on L" in line]
    board.send("placed")
    assert "Q" not in board.value("parking").upper()
