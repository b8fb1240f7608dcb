"""LEDs on a chain of shift registers, an LCD on parallel lines, and the builds without sensors."""

import pytest

from mcuchess.sim import profile_check
from tests.robot.talk import assert_table_right, play
from tools.measure.examples import FOLDER, Attended
from tools.person import Person, edited

PLAIN = {"lights": "74hc595", "lights_pins": "26 27 28", "lcd_pins": "0 1 5 14 15 16"}


def test_a_chain_of_leds_and_a_parallel_lcd(simulate, tmp_path):
    person = Person(simulate(edited("sensor-board", PLAIN, tmp_path)))
    person.board.ok("new manual")
    person.board.ok("Nf3")
    assert sorted(person.lights()) == ["f3", "g1"]
    assert "g1" in " ".join(person.screen()) and "f3" in " ".join(person.screen())


@pytest.mark.parametrize(
    ("example", "changes", "reason"),
    [
        ("sensor-board", PLAIN | {"lcd_pins": "0 1 5 14"}, "lcd_pins must name 6 GPIO"),
        ("sensor-board", PLAIN | {"display": "sh1106"}, "lcd_pins are for an LCD"),
        ("sensor-board", PLAIN | {"lights_pins": "26 3 28"}, "GPIO 3 is already used"),
        ("sensor-board", {"confirm_moves": "on"}, "confirm_moves needs button_pin"),
        ("ghostchess", {"lights": "74hc595_matrix", "lights_pins": "26 27 28"}, "steps up"),
    ],
)
def test_their_pins_are_checked(tmp_path, example, changes, reason):
    (fault,) = profile_check.check(edited(example, changes, tmp_path)).faults
    assert reason in fault.text


@pytest.mark.parametrize("name", ["square-on", "ghostchess"])
def test_a_capture_and_the_outer_files(name):
    with Attended(FOLDER / f"{name}.conf") as board:
        board.ok("new manual")
        play(board, "e4 h5 Qxh5 Na6")
        assert_table_right(board)
