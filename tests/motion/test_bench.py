"""What a real bench does to a machine with the shipped defaults: noise, waiting, and magnets."""

import pytest

SUPPLY = {"supply_pin": 26}
NO_SWITCHES = {"switch_x_pin": "none", "switch_y_pin": "none", "home_x": -20, "home_y": -20}
MATRIX = {
    "sensors": "matrix",
    "sensor_select_pins": "!10 !11 !12 !13 !14 !15 !16 !17",
    "sensor_data_pins": "!0 !1 !18 !21 !22 !26 !27 !28",
    "buzzer_pin": "none",
    "lamp_pin": "none",
}


def manual(board):
    board.ok("new manual")
    return board


def assert_sound(board, worst_mm=0.4):
    report = board.report()
    assert board.value("sim board") == board.value("fen").split()[0]
    assert (report.collisions, report.lost_steps, report.coils) == (0, 0, "off")
    assert report.worst_mm < worst_mm


@pytest.mark.slow
@pytest.mark.parametrize("us", [20, 500, 4000])
def test_noise_raises_no_alarm_spoils_no_homing_and_presses_no_button(simulate, us):
    board = manual(simulate("corexy", table=SUPPLY, settings=SUPPLY))
    board.ok(f"sim fault noise {us}")
    for move in ("e2e4", "d7d5", "e4d5"):
        assert [line.split()[0] for line in board.ok("home")] == ["position"]
        assert [line.split()[0] for line in board.ok(move)] == ["move"]
        assert board.ok("sim wait 200") == []
    assert_sound(board)


def test_noise_that_outlasts_the_filter_is_seen(simulate):
    board = manual(simulate("corexy"))
    board.ok("sim fault noise 40000")
    assert board.send("e2e4")[-1].startswith("error locked")


@pytest.mark.parametrize(
    ("event", "code"),
    [("estop on", "estop"), ("supply off", "supply"), ("fault stuck x closed", "limit")],
)
def test_a_real_fault_stops_the_carriage_within_50_ms_whatever_the_noise(simulate, event, code):
    board = simulate("corexy", table=SUPPLY, settings=SUPPLY | {"speed": 40})
    for trial, us in enumerate([0, 0, 300, 300, 4000, 4000, 4000, 4000]):
        at = 400 + 7 * trial
        for line in ("sim fault clear", "sim estop off", "sim supply on", "home", "jog 10 10"):
            board.ok(line)
        board.ok(f"sim fault noise {us}")
        board.ok(f"sim after {at} sim {event}")
        board.ok(f"sim after {at + 50} sim carriage")
        said = board.send("jog 100 0") + board.ok("sim wait 200")
        assert any(line.startswith(f"alarm {code}") for line in said)
        (after_50_ms,) = [line for line in said if line.startswith("sim carriage")]
        assert after_50_ms == f"sim carriage {board.value('sim carriage')}"
        assert "motors off" in after_50_ms


@pytest.mark.parametrize(
    ("profile", "table", "settings"),
    [
        ("corexy", {"switches": False}, NO_SWITCHES),
        ("cornell", {}, {"enable_pin": 26}),
    ],
)
def test_without_endstops_the_carriage_parks_before_it_is_released(
    simulate, profile, table, settings
):
    board = manual(simulate(profile, table=table, settings=settings | {"idle_seconds": 5}))
    board.ok("e2e4")
    assert board.ok("sim wait 20000") == [
        "note idle the motors are released; send home when the carriage is on its mark"
    ]
    board.ok("home")
    board.ok("e7e5")
    assert_sound(board)


def test_a_carriage_that_may_not_park_is_held(simulate):
    settings = NO_SWITCHES | {"idle_seconds": 2}
    board = manual(simulate("corexy", table={"switches": False}, settings=settings))
    board.ok("sim fault grip 9")
    assert board.send("e2e4")[-1].startswith("error locked pickup")
    assert board.ok("sim wait 9000") == []
    assert "motors on" in board.value("sim carriage")


def test_rows_of_hall_sensors_get_time_to_power_up(simulate):
    table = {
        "sensors": "matrix",
        "sensor_select_pins": list(range(10, 18)),
        "sensor_data_pins": [0, 1, 18, 21, 22, 26, 27, 28],
        "buzzer_pin": None,
        "lamp_pin": None,
    }
    board = manual(simulate("corexy", table=table, settings=MATRIX))
    board.ok("sim fault slow 900")
    assert "move e2e4 e4" in board.ok("sim move e2 e4")
    board.ok("set sensor_settle_us 3000")
    board.ok("sim fault slow 2900")
    assert "move e7e5 e5" in board.ok("sim move e7 e5")
    board.ok("sim fault slow 4000")
    assert "move g1f3 Nf3" not in board.ok("sim move g1 f3")


def test_an_unpowered_core_tugs_at_pieces_and_the_game_goes_on(simulate):
    board = manual(simulate("corexy"))
    board.ok("sim fault tug 1")
    for move in ("e4", "e5", "Nf3", "Nc6", "Bb5", "a6"):
        board.ok(move)
    assert board.value("sim board") == board.value("fen").split()[0]
    assert 0.9 < board.report().worst_mm < 4


def test_a_piece_whose_magnet_is_upside_down_stays_behind(simulate):
    board = manual(simulate("corexy"))
    board.ok("sim fault flip e2")
    assert board.send("e2e4")[-1].startswith("error locked pickup")
    board.ok("sim fault clear")
    board.ok("resume")
    assert_sound(board)
