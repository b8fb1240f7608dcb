"""A figure that no default can know must be given, but a profile that a release ran still opens."""

import json
import zlib

import pytest

from mcuchess import cli
from mcuchess.sim.client import SimBoard

FOUR_LINES = "kinematics = corexy\nmotor_a_pins = 2 3\nmotor_b_pins = 4 5\nmagnet_pin = 7\n"
FIGURES = {"steps_per_mm_a": 10, "steps_per_mm_b": 10, "square_mm": 40}
FIGURES |= {"x_min": -130, "x_max": 410, "y_min": -30, "y_max": 310}


@pytest.fixture
def state(tmp_path):
    folder = tmp_path / "state/flash/profiles"
    folder.mkdir(parents=True)
    (folder / "mine.conf").write_text(FOUR_LINES)
    return tmp_path / "state"


def test_check_names_each_missing_figure(state, capsys):
    path = state / "flash/profiles/mine.conf"
    assert cli.main(["check", str(path)]) == 1
    *faults, count = capsys.readouterr().out.splitlines()
    assert faults == [f"{path}: {key}: must be given: no default can know it" for key in FIGURES]
    assert count == "7 faults on the rp2040"
    path.write_text(FOUR_LINES + "".join(f"{key} = {value}\n" for key, value in FIGURES.items()))
    assert cli.main(["check", str(path)]) == 0


def test_a_board_takes_the_profile_only_with_them(simulate, state):
    board = simulate("none", state=state)
    assert board.send("set profile mine") == [
        f"error setting profile mine must give {', '.join(FIGURES)}: no default can know them"
    ]
    for key, value in {"profile": "mine", **FIGURES}.items():
        board.ok(f"stage {key} {value}")
    board.ok("stage apply")
    assert board.send("unset square_mm")[-1].startswith("error setting profile mine must give squ")


def test_a_profile_that_a_release_ran_opens_as_it_did(simulate, state):
    with SimBoard("none", state=state):
        pass
    text = json.dumps([1, {"common": {"profile": "mine"}, "profiles": {"mine": {}}}]) + "\n"
    for copy in "ab":
        record = f"MCUC {zlib.crc32(text.encode()):08x}\n{text}"
        (state / f"flash/saved/settings.{copy}").write_text(record)
    board = simulate(state=state)
    assert "profile mine" in board.greeting[0]
    for line in (
        "set speed 60",
        "set profile none",
        "sim cut 0",
        "set level 3",
        "set profile mine",
    ):
        assert not board.send(line)[-1].startswith("error setting")
    assert board.value("get steps_per_mm_a") == "10"
