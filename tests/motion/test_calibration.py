"""Calibration as serial commands."""

import random

import pytest

from mcuchess.link import fields
from tools.measure.calibration import calibrate, crooked, worst_error

CROOKED = {"scale": 1.02, "skew_deg": 1, "origin_x": 2, "origin_y": -1.5}


@pytest.mark.parametrize("profile", ["cornell", "corexy"])
def test_three_squares_mend_a_crooked_table(profile):
    chance = random.Random(1)
    with crooked(profile, CROOKED | {"backlash_mm": 1.2}) as board:
        assert worst_error(board, chance, 4) > 5
        solved = calibrate(board)
        assert float(solved["scale_x"]) == pytest.approx(1 / 1.02, abs=0.001)
        assert float(solved["backlash_b_mm"]) == pytest.approx(1.2, abs=0.25)
        assert worst_error(board, chance, 10) <= 0.5
        if profile == "corexy":  # it is stored, and the home point has not shifted with it
            board.ok("sim cut 1")
            board.send("home")
            assert worst_error(board, chance, 4) <= 0.5


def visit(board, square, name=None, jog=None):
    board.ok(f"calibrate square {square}")
    if jog:
        board.ok(f"jog {jog}")
    board.ok(f"calibrate point {name or square}")


@pytest.mark.parametrize(
    ("visits", "reason"),
    [
        ([], "three squares far apart"),
        ([("a1",), ("c3",), ("f6",)], "three squares far apart"),
        ([("a1",), ("e1", "h1"), ("a5",)], "x comes out with scale 0.57"),
        ([("a1",), ("e1",), ("a5",), ("e5", None, "10 0")], "disagree by 2.5 mm"),
    ],
)
def test_points_that_make_no_sense_change_nothing(board, visits, reason):
    for each in visits:
        visit(board, *each)
    closing = board.send("calibrate solve")[-1]
    assert closing.startswith("error calibration") and reason in closing
    assert float(board.value("get scale_x")) == 1


def test_bad_steps_are_refused(board):
    for args in ("x", "point", "point i9", "square a1 x", "motor c 1", "motor a 51", "pulse servo"):
        assert board.send(f"calibrate {args}")[-1].startswith("error argument")
    assert "no sensors" in board.send("calibrate sensor a1")[-1]
    board.ok("halt")
    assert board.send("calibrate point a1")[-1].startswith("error locked")


def test_halt_ends_a_coil_test(board):
    board.ok("sim after 300 halt")
    assert board.send("calibrate pulse solenoid")[-1].startswith("error halted")
    board.reply()
    assert board.report().coils == "off"
    assert float(fields(board.value("sim heat"))["solenoid_longest"]) == pytest.approx(0.3, abs=0.1)


def test_the_sensor_step_wants_one_piece(simulate):
    closing = simulate("corexy").send("calibrate sensor a1")[-1]
    assert closing.startswith("error calibration one piece") and "32 channels" in closing
