"""`mcuchess check`, and profiles as people type them."""

import pytest

from mcuchess import cli
from mcuchess.paths import FIRMWARE
from mcuchess.sim import profile_check

COREXY = (FIRMWARE / "profiles" / "corexy.conf").read_text()
FAULTY = """\
kinematics = corexy
steps_per_mm_a = 5,013
acceleraton = 800
motor_a_pins = GP2 GP3
motor_b_pins = 3 4
magnet_pin = 25
speed 100
piece_mm = 45
lift_pin = D6
"""
FIGURES = (
    "square_mm = 40\nx_min = -130\nx_max = 410\ny_min = -30\ny_max = 310\nsteps_per_mm_b = 10\n"
)
FRAME = FIGURES + "kinematics = cartesian\nsteps_per_mm_a = 10\n"


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "mine.conf").write_text(text)
        return cli.main(["check", "mine.conf", *options]), capsys.readouterr().out.splitlines()

    return run


def test_every_fault_is_listed_by_line_and_key(check):
    status, lines = check(FAULTY + FIGURES)
    starts = (
        "mine.conf:2: steps_per_mm_a: that comma could mean 5.013 or 5013",
        "mine.conf:3: acceleraton: a machine has no such key; is it acceleration?",
        "mine.conf:5: motor_b_pins: GPIO 3 is already used by motor_a_pins",
        "mine.conf:6: magnet_pin: GPIO 25 is not free on the rp2040",
        "mine.conf:7: expected key = value",
        "mine.conf:8: piece_mm and piece_gap_mm add up to more than square_mm",
        "mine.conf:9: lift_pin: must be none, or GPIO numbers",
        "7 faults on the rp2040",
    )
    assert status == 1 and [line[: len(start)] for line, start in zip(lines, starts)] == [*starts]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gantry =\nsquare_mm = 50\n", "mine.conf:1: expected key = value"),
        ("gantry = of\nsquare_mm = 50\n", "mine.conf:1: gantry must be one of: on, off"),
        (COREXY.replace("= corexy", "= cor\xe9xy"), "with only ASCII in settings"),
        ("# nothing\n", "mine.conf: it has no settings; start from one of examples/profiles"),
    ],
)
def test_one_slip_is_one_fault(check, text, cause):
    status, lines = check(text)
    assert status == 1 and lines[0].endswith(cause) and lines[-1] == "1 fault on the rp2040"


def test_pins_are_judged_for_the_chosen_chip(check):
    text = "motor_a_pins = 4 5\nmotor_b_pins = 13 14\nmagnet_pin = 25\nextra_pins = 25\n" + FRAME
    assert check(text, "--chip", "ESP32")[0] == 0
    assert "GPIO 25 is not free" in check(text, "--chip", "pico_w")[1][0]


def test_a_speed_out_of_reach_is_no_fault_but_is_said(check):
    text = "motor_a_pins = 2 3\nmotor_b_pins = 4 5\nmagnet_pin = 7\ndriver = phase\n"
    status, lines = check(text + "tick_hz = 1000\nspeed = 200\n" + FRAME)
    assert status == 0 and lines[0].startswith("mine.conf:6: note: speed: the carriage reaches 50")
    assert lines[1] == "speed: 50 mm/s; a motor can be given 500 steps/s"


def test_a_profile_as_people_type_it_reads_the_same(tmp_path):
    typed = COREXY.upper().replace("0.3", "0,3").replace("= 2 3", "= GP2, GPIO3 ; STEP, DIR")
    typed = typed.replace("= !6", "=!gp6 // ENABLE").replace("\n", "\r\n")
    (tmp_path / "clean").write_text(COREXY)
    (tmp_path / "typed").write_bytes(typed.encode("utf-8-sig"))
    clean, found = profile_check.check(tmp_path / "clean"), profile_check.check(tmp_path / "typed")
    assert found.values == clean.values and not found.faults
