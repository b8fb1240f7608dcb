"""A model of a builder takes miswired tables through the wizard. `make measure-wizard` has more."""

import pytest

from mcuchess.calibration.dialogue import Aborted
from mcuchess.calibration.steps import calibrate, untried
from mcuchess.problems import Problem
from mcuchess.sim.blueprint import Blueprint, altered, blueprint
from mcuchess.sim.miswiring import miswired
from mcuchess.sim.simulator import Simulator
from tools.builder import Builder
from tools.measure.wizard import PLAYS, REWIRE, WAYS, at_numbers, play, rehearse, report, table

FAULTS = (
    "reverse_a reverse_b motor_a_pins steps_per_mm steps_per_mm_b switch_x_pin inverted_pins "
    "sunk_pins pulled_up_pins sensor_map square_mm piece_mm lag_mm spare_queens"
)


def test_seeds_build_sound_tables_with_every_kind_of_fault():
    plan = blueprint("corexy", {})
    tables = [miswired(plan, seed) for seed in range(100)]
    assert tables[7] == miswired(plan, 7)
    for each in tables:
        altered(Blueprint(), each)
    for key in FAULTS.split():
        assert (
            0
            < sum(bool(each[key] or plan[key]) and each[key] != plan[key] for each in tables)
            < 100
        )


def test_a_kept_table_is_not_taken_for_another_seed(tmp_path):
    with Simulator("corexy", tmp_path, fast=True, inline=False, miswire=1):
        pass
    with (
        pytest.raises(Problem, match="seed 2 did not build"),
        Simulator("corexy", tmp_path, miswire=2),
    ):
        pass


@pytest.mark.slow
@pytest.mark.parametrize(("profile", "seed"), [("corexy", 176), ("cornell", 149)])
def test_a_miswired_machine_plays_however_the_wizard_was_broken_off(profile, seed):
    breaks = dict(
        zip((3, 14, 22, 38, 55), WAYS if profile == "corexy" else WAYS[::-1], strict=True)
    )
    outcome, run = rehearse(profile, seed, at_numbers(breaks))
    assert (outcome, run.broken) == (PLAYS, len(WAYS))


def test_a_coil_that_is_on_without_the_board_must_be_rewired():
    assert rehearse("corexy", 4, at_numbers({}))[0] == REWIRE


def skip_to_speeds(link):
    """For a table that is built as its profile says."""
    link.lease()
    link.command("calibrate begin")
    for step in {"coils", "motors", "switches", "sizes", "squares"} & set(untried(link)):
        link.command(f"calibrate keep {step}")


@pytest.mark.parametrize(("limit", "least"), [(170, 100), (70, 30)])
def test_without_endstops_the_speeds_keep_a_margin_below_what_loses_steps(limit, least):
    with table("cornell", None, table={"max_speed": limit}) as link:
        skip_to_speeds(link)
        builder = Builder(link)
        calibrate(link, builder, ["speeds"])
        assert "It has lost steps." in builder.told
        assert least <= float(link.query("get travel_speed")) <= 0.75 * limit
        assert "speeds" not in untried(link)
        builder.operator.tidy()
        play(link)


def test_leaving_while_steps_may_be_lost_forgets_the_position_and_the_speed():
    def leave(question):
        if question.topic == "centred" and link.query("get travel_speed") != "auto":
            raise Aborted

    with table("cornell", None) as link:
        skip_to_speeds(link)
        with pytest.raises(Aborted):
            calibrate(link, Builder(link, interrupt=leave), ["speeds"])
        assert link.query("get travel_speed") == "auto"
        with pytest.raises(Problem, match="position"):
            link.command("calibrate square a1")
        assert not report(link).collisions


def test_the_wizard_moves_nothing_once_its_trial_has_lapsed():
    def fall_asleep(question):
        if question.topic == "start":
            link.command("lease 1")
            link.command("sim wait 2000")

    with table("corexy", None) as link:
        with pytest.raises(Problem, match="lost touch"):
            calibrate(link, Builder(link, interrupt=fall_asleep), ["motors"])
        assert link.command("sim carriage")[-1].startswith("sim carriage x 120.000 y 120.000")


def test_a_wrong_mark_is_noticed_at_the_first_square():
    with table("cornell", None) as link:
        skip_to_speeds(link)
        builder = Builder(link)
        honest = builder.ask
        builder.ask = lambda question: "" if question.about == "mark" else honest(question)
        link.command("sim push a1")
        with pytest.raises(Problem, match="missed a1 by more than half a square"):
            calibrate(link, builder, ["squares"])
        assert not report(link).collisions
