"""Whole machines on the simulated table: parts in any combination, homing, faults and heat."""

import pytest

from mcuchess.link import fields
from mcuchess.paths import FIRMWARE

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
FOUR_LINES = {"motor_a_pins": "2 3 4 5", "motor_b_pins": "8 9 10 11"}
SWITCHES = {"switch_x_pin": "!8", "switch_y_pin": "!9", "home_x": -135, "home_y": -35}
NO_SWITCHES = {"switch_x_pin": "none", "switch_y_pin": "none", "home_x": -20, "home_y": -20}


@pytest.fixture
def machine(simulate):
    def start(profile, table=None, **settings):
        board = simulate(profile, table=table, settings=settings)
        board.ok("new manual")
        return board

    return start


def carriage(board):
    seen = fields(board.value("sim carriage"))
    return float(seen["x"]), float(seen["y"])


def alarms(lines):
    return [line.split()[1] for line in lines if line.startswith("alarm ")]


def assert_table_is_right(board):
    report = board.report()
    assert board.value("sim board") == board.value("fen").split()[0]
    assert (report.collisions, report.coils) == (0, "off")
    assert report.worst_mm <= 0.5


@pytest.mark.parametrize(
    ("profile", "parts", "table", "settings"),
    [
        ("cornell", {"driver": "four_full"}, {}, FOUR_LINES),
        ("cornell", {"driver": "four_half", "grip": "magnet"}, {}, FOUR_LINES),
        ("cornell", {"kinematics": "corexy", "grip": "servo"}, {}, {}),
        ("cornell", {}, {"switches": True}, SWITCHES),
        (
            "cornell",
            {},
            {"inverted_pins": (2, 3, 4, 5), "sunk_pins": (6, 7), "reverse_b": True},
            {"motor_a_pins": "!2 !3", "motor_b_pins": "!4 !5", "motor_b_reverse": "on"}
            | {"lift_pin": "!6", "magnet_pin": "!7"},
        ),
        ("corexy", {"grip": "servo"}, {}, {}),
        ("corexy", {"grip": "lift"}, {"lift_pin": 27}, {}),
        ("corexy", {"kinematics": "cartesian"}, {"switches": False}, NO_SWITCHES),
        ("corexy", {}, {"reverse_a": True}, {"motor_a_reverse": "on"}),
    ],
)
def test_parts_combine_freely(machine, profile, parts, table, settings):
    board = machine(profile, parts | table, **parts, **settings)
    for move in ("e4", "Nf6", "d3", "Nxe4"):
        board.ok(move)
    assert_table_is_right(board)
    assert board.report().lost_steps == 0


def test_a_maker_sets_only_the_steps_and_the_speed(machine):
    fine = {"steps_per_mm_a": 80, "steps_per_mm_b": 80}
    board = machine("corexy", {"steps_per_mm": 80}, **fine)
    board.ok("Nf3")
    assert_table_is_right(board)

    assert board.ok("set speed 400") == [
        "note speed the carriage reaches 285 mm/s in its slowest direction, not 400: "
        "a motor gets at most 32272 steps/s; use fewer microsteps"
    ]
    assert board.ok("set home_speed 40") == []
    assert board.ok("set speed 320")
    start = board.report().seconds
    board.ok("jog -300 0")
    assert board.report().seconds - start == pytest.approx(300 / 320 + 0.33, abs=0.03)
    assert board.report().lost_steps == 0


def test_an_owners_speed_is_not_overruled_by_the_travel_of_a_profiles_file(simulate):
    board = simulate(FIRMWARE.parent / "examples/profiles/greg06.conf")
    assert "travel_speed was 95" in board.ok("set speed 30")[0]
    assert board.value("get travel_speed") == "auto"


def test_without_switches_halt_loses_the_position_until_home_on_the_mark(machine):
    board = machine("cornell")
    board.ok("jog 100 20")
    board.ok("halt")
    assert board.send("e2e4")[-1].startswith("error locked the carriage's position is unknown")
    assert board.send("jog 600 0")[-1].startswith("error range")
    assert board.ok("jog -100 -20") == ["position unknown"]
    assert board.ok("home") == ["position -20.00 -20.00"]
    board.ok("e2e4")
    assert_table_is_right(board)


def test_jogs_too_small_for_a_step_add_up(machine):
    board = machine("cornell")
    for _ in range(20):
        board.ok("jog 0.05 0")
    assert carriage(board) == pytest.approx((-19, -20), abs=0.11)


def test_a_bad_jog_moves_nothing(board):
    for line in ("jog", "jog 1", "jog 1 2 3", "jog nan 0", "jog 1e99 0", "home now"):
        assert board.send(line)[-1].startswith("error argument ")
    for line in ("jog 431 0", "jog 0 -11"):
        assert board.send(line)[-1].startswith("error range ")
    assert carriage(board) == (-20, -20)
    assert board.ok("jog 0 0") == ["position -20.00 -20.00"]


def test_profile_none_has_no_carriage(simulate):
    board = simulate("none")
    for line in ("home", "jog 1 1", "calibrate inputs"):
        assert "profile none has no gantry" in board.send(line)[-1]


def test_homing_may_start_on_the_switches(machine):
    board = machine("corexy")
    board.ok("calibrate motor a -16")  # 8 mm along both axes, from 5 mm before the switches
    assert board.ok("calibrate inputs")[0].startswith("inputs switch_x on switch_y on")
    board.ok("halt")
    board.ok("home")
    board.ok("e2e4")
    assert_table_is_right(board)


@pytest.mark.parametrize("axis", "xy")
def test_a_stuck_switch_is_named_after_a_few_millimetres(machine, axis):
    board = machine("corexy")
    board.ok("jog 200 200")
    start = carriage(board)["xy".index(axis)]
    board.ok(f"sim fault stuck {axis} closed")
    reply = board.send("home")
    assert alarms(reply) == ["switch_stuck"] and f"the {axis} switch" in reply[-1]
    assert 0 < carriage(board)["xy".index(axis)] - start < 10.5
    assert board.send("e2e4")[-1].startswith("error locked")
    board.ok("sim fault clear")
    board.ok("resume")
    board.ok("e2e4")
    assert_table_is_right(board)


@pytest.mark.parametrize(("axis", "travel"), [("x", 545), ("y", 345)])
def test_a_switch_that_never_closes_is_named_after_a_bounded_search(machine, axis, travel):
    board = machine("corexy", {"grip": "lift", "lift_pin": 27}, grip="lift")
    board.ok(f"sim fault stuck {axis} open")
    reply = board.send("home")
    assert alarms(reply) == ["switch_missing"] and f"the {axis} switch" in reply[-1]
    report = board.report()
    assert report.coils == "off"
    assert report.lost_steps / 20 < 1.1 * travel  # both motors ground against the frame


def test_homing_again_measures_lost_steps_and_mends_them(machine):
    board = machine("corexy")
    board.ok("jog 100 100")
    assert not [line for line in board.ok("home") if line.startswith("note")]
    board.ok("sim fault skip 40")
    board.ok("jog 100 0")
    note = board.ok("home")[0].split()
    assert note[:2] == ["note", "lost_steps"]
    assert int(note[2]) + int(note[3]) == pytest.approx(40, abs=2)
    board.ok("e2e4")
    assert_table_is_right(board)


def test_a_long_game_checks_its_position_by_itself(machine):
    board = machine("corexy", rehome_metres=1)
    board.ok("sim fault skip 30")
    for dx in (500, -400, 400):
        board.ok(f"jog {dx} 0")
    assert any(line.startswith("note lost_steps") for line in board.ok("e2e4"))
    assert_table_is_right(board)


def test_running_into_a_switch_is_an_alarm(machine):
    board = machine("corexy")
    board.ok("sim fault skip 400")
    board.ok("jog 100 0")
    assert alarms(board.send("jog -100 0")) == ["limit"]
    board.ok("resume")
    board.ok("e2e4")
    assert_table_is_right(board)


@pytest.mark.parametrize("profile", ["cornell", "corexy"])
@pytest.mark.parametrize(
    ("code", "fault", "mended"), [("estop", "on", "off"), ("supply", "off", "on")]
)
def test_an_input_fault_with_a_piece_in_hand(machine, profile, code, fault, mended):
    board = machine(profile, supply_pin=26)
    to_e2, ms = {"cornell": ("180 60", 500), "corexy": ("290 70", 600)}[profile]
    board.ok(f"jog {to_e2}")
    board.ok(f"sim after {ms} sim {code} {fault}")
    reply = board.send("e2e4")
    assert alarms(reply) == [code] and reply[-1].startswith("error locked")
    assert board.report().coils == "off"
    assert board.value("sim board") != AFTER_E4
    for line in ("resume", "home", "jog 1 1", "calibrate motor a 1"):
        assert board.send(line)[-1].startswith("error locked")

    board.ok(f"sim {code} {mended}")
    board.ok(f"sim arrange {AFTER_E4}")
    board.ok("sim mark")
    board.ok("home")
    board.ok("placed")
    board.ok("e7e5")
    assert board.value("sim board") == board.value("fen").split()[0]


def test_a_move_too_slow_for_the_deadline_ends_with_the_coils_off(machine):
    board = machine("cornell", speed=10, coil_seconds=3)
    assert alarms(board.send("e2e4")) == ["deadline"]
    assert board.report().coils == "off"
    assert float(fields(board.value("sim heat"))["solenoid_longest"]) <= 3.1


def test_idle_motors_are_released_and_the_next_move_homes(machine):
    board = machine("corexy", idle_seconds=2)
    board.ok("e2e4")
    assert "motors on" in board.value("sim carriage")
    board.ok("sim wait 2500")
    assert "motors off" in board.value("sim carriage")
    board.ok("sim mark")  # someone pushes the carriage
    board.ok("e7e5")
    assert_table_is_right(board)


def heat_after(board, plies):
    """The lines said while two knights go to and fro, and each coil's highest heat."""
    board.ok("set draws off")
    moves = ["Nf3", "Nf6", "Ng1", "Ng8"] * (plies // 4)
    said = [line for move in moves for line in board.ok(move)]
    assert_table_is_right(board)
    heat = fields(board.value("sim heat"))
    return said, {key: float(value) for key, value in heat.items() if key.endswith("_peak")}


@pytest.mark.slow
def test_200_plies_without_a_break_stay_within_the_heat_budget(machine):
    said, peaks = heat_after(machine("cornell", lift_hold=90, lift_rating=60), 200)
    assert any(line.startswith("note heat the solenoid") for line in said)
    assert 0.4 < peaks["solenoid_peak"] <= 0.6 and peaks["magnet_peak"] <= 0.5


def test_a_hot_magnet_pauses_the_machine_and_says_so(machine):
    board = machine("corexy", magnet_rating=8, coil_seconds=4, magnet_seconds=1)
    said, peaks = heat_after(board, 8)
    assert any(line.startswith("note heat the magnet") for line in said)
    assert 0.04 < peaks["magnet_peak"] <= 0.08
