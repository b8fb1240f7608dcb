"""The robot's deepest calls and imports, on a Pico's stack."""

import pytest

from tools.measure.memory import FAST, UNWIRED
from tools.pico import Pico

pytestmark = pytest.mark.pico

SENSOR_DATA = 18


def staged(settings):
    return [f"stage {key} {value}" for key, value in settings.items()] + ["stage apply"]


def test_no_path_of_the_robot_overflows_the_stack():
    with Pico() as pico:
        said = pico.expect("^ready")

        def run(*lines):
            for line in lines:
                said.extend(pico.command(line, seconds=120))
                assert not [each for each in said if "internal" in each or "memory" in each], line

        run("set profile corexy", *staged(FAST | {"nodes": 20, "home_speed": 200}))
        pico.drive(SENSOR_DATA, 0)
        said += pico.expect("^ask fix", seconds=3)
        run("status", "set sensors none", "placed", "new black")  # it finds no switch
        run(*staged(UNWIRED), "home", "resume")
        run("set parking_right none", "placed", "set piece_mm 30")
        run(
            "setup 7k/8/8/8/8/8/PPP5/RN5K w - -", "placed", "Nc3", "set grip servo", "set grip lift"
        )
        for square in ("a1", "d1", "a4"):
            run(f"calibrate square {square}", f"calibrate point {square}")
        run("calibrate solve", "placed start", "set profile none", "Nf3", "set profile corexy")
        run("placed", "mode connect4")
    heard = "\n".join(said)
    for part in ("alarm switch_missing", "calibration backlash", "ask clear", "move b1c3"):
        assert part in heard
