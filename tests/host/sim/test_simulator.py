"""The firmware on the simulated table: the simulator's own lines, its clock, power and state."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import chess
import pytest
import serial

from mcuchess.link import fields
from mcuchess.problems import Problem
from mcuchess.sim import runtimes
from mcuchess.sim.client import SimBoard
from mcuchess.sim.simulator import Simulator

START = chess.STARTING_BOARD_FEN
AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
QUICK = {"nodes": 300}


def in_step(board):
    return board.value("sim board") == board.value("fen").split()[0]


@pytest.fixture
def manual(simulate):
    """Starts a board on which the person plays both sides."""

    def start(*args, **options):
        board = simulate(*args, **options)
        board.ok("new manual")
        return board

    return start


@pytest.mark.parametrize("profile", ["cornell", "corexy"])
def test_a_new_table_takes_a_move_and_answers_it(simulate, runtime, profile):
    board = simulate(profile, runtime=runtime, settings=QUICK)
    assert len(board.greeting) == 1 and f"profile {profile}" in board.greeting[0]
    assert board.value("sim parked") == "L1=Q R1=q"
    assert sum(line.startswith("move ") for line in board.ok("e2e4")) == 2
    assert in_step(board) and board.value("sim board") not in (START, AFTER_E4)
    report = board.report()
    assert (report.collisions, report.lost_steps, report.coils) == (0, 0, "off")
    assert 0 < report.worst_mm <= 0.5
    assert board.simulator.errors() == ""


def test_the_table_catches_a_wrong_steps_per_mm(manual):
    board = manual(settings={"steps_per_mm_a": 5.1, "steps_per_mm_b": 5.1})
    board.ok("e2e4")
    assert board.report().worst_mm > 3


def test_the_report_has_its_documented_form(board):
    form = r"sim report collisions 0 lost_steps 0 worst_mm 0\.00 seconds \d+\.\d+ coils off"
    assert re.fullmatch(form, board.ok("sim report")[0])


def test_virtual_time_stands_still_while_the_board_waits(simulate):
    board = simulate(settings=QUICK)
    board.ok("e2e4")
    board.ok("sim wait 0")
    before = board.report().seconds
    assert board.report().seconds == before
    board.ok("sim wait 60000")
    assert 60 <= board.report().seconds - before < 61


def test_real_time_runs_on_while_the_board_waits(simulate):
    board = simulate("none", fast=False)
    first = board.report().seconds
    assert any(board.report().seconds > first + 0.05 for _ in range(10_000))


def test_lines_typed_ahead_are_answered_in_order(manual):
    board = manual()
    board.write(b"sim board\r\n\r\ne2e4\rSIM  board\nnonsense\nsim nonsense\nhistory\n")
    replies = [board.reply() for _ in range(6)]
    assert [reply[0].split()[0] for reply in replies] == [
        *("sim", "move", "sim", "error", "error", "history")
    ]
    assert [replies[0][0], replies[2][0]] == [f"sim board {START}", f"sim board {AFTER_E4}"]


def test_a_long_queue_of_sim_lines_is_answered(manual):
    board = manual()
    board.write(b"e2e4\n" + b"sim mark\n" * 400)
    assert [board.reply()[-1] for _ in range(401)] == ["ok"] * 401


def test_stop_overtakes_a_sim_line_but_closes_after_it(board):
    board.write(b"go infinite\nsim report\nstop\n")
    search, report, stop = (board.reply() for _ in range(3))
    assert search[-1] == "ok" and any(line.startswith("move ") for line in search)
    assert report[0].startswith("sim report") and stop == ["ok"]


def test_stop_also_reaches_the_lines_that_a_sim_line_holds_back(simulate):
    board = simulate("none")
    board.write(b"go infinite\nsim wait 5\ngo infinite\nsim board\ngo infinite\nstop\n")
    assert [board.reply()[-1] for _ in range(6)] == ["ok"] * 6
    assert len(board.value("history").split()) == 3


def test_halt_voids_the_lines_that_a_sim_line_holds_back(board):
    board.write(b"go infinite\nsim board\nfen\nhalt\n")
    closings = [board.reply()[-1].split()[:2] for _ in range(4)]
    assert closings == [["error", "halted"], ["ok"], ["error", "halted"], ["ok"]]


def test_a_terminal_gets_its_echo_before_the_line_ends(board):
    board.ok("set echo on")
    with serial.Serial(board.simulator.port, timeout=board.timeout) as port:
        port.write(b"fe")
        assert port.read(2) == b"fe"
    board.write(b"n\r")
    assert board.reply() == ["n", f"fen {chess.STARTING_FEN}", "ok"]


def test_bad_sim_lines_get_one_error_and_change_nothing(manual):
    board = manual()
    for line in (
        *("sim", "sim bored", "sim board now", "sim cut", "sim cut -1", "sim cut 1e9", "sim é"),
        *("sim cut " + "9" * 300, "sim after 5", "sim after 5 sim bored", "sim wait ²"),
        *("sim lift e4", "sim lift z9", "sim put e4", "sim put e2 Q", "sim put e4 QQ"),
        *("sim move e2 e7", "sim move e4 e5", "sim move e2 L17", "sim press lever"),
        *("sim arrange 8/8", "sim arrange 9/8/8/8/8/8/8/7", "sim estop maybe", "sim fault"),
        *("sim fault stuck z open", "sim fault skip", "sim table scale nan", "sim table legs 3"),
    ):
        reply = board.send(line)
        assert len(reply) == 1 and re.match("error (syntax|argument) ", reply[0]), line
    assert board.value("sim board") == START
    assert board.send("e2e4")[-1] == "ok"


@pytest.mark.parametrize("ms, placement", [(0, START), (600_000, AFTER_E4)])
def test_a_cut_comes_that_far_into_the_next_command_or_at_its_end(manual, runtime, ms, placement):
    board = manual(runtime=runtime)
    board.ok(f"sim cut {ms}")
    assert board.value("sim board") == START
    assert board.send("e2e4")[-1].startswith("error power ")
    assert board.greeting[0].startswith("ready mcuchess")
    assert board.value("sim board") == placement
    assert board.value("fen").startswith(placement)
    assert board.report().seconds < 60


@pytest.mark.slow
def test_the_hand_mends_what_a_cut_in_mid_drag_left(manual):
    for ms in range(1300, 4000, 200):
        board = manual("corexy")
        board.ok(f"sim cut {ms}")
        board.send("e2e4")
        if board.value("sim board") != START:
            break
    assert 60 < float(fields(board.value("sim carriage"))["y"]) < 119
    assert board.report().coils == "off"
    assert board.greeting[-1].startswith("ask ")
    for line in ("state", "sim obey", "placed", "resume", "e7e5"):
        board.ok(line)
    assert in_step(board)
    assert board.report()[:2] == (0, 0)


def test_phase_lines_that_fall_to_rest_in_a_cut_lose_no_step(manual):
    board = manual(table={"max_speed": 0.1}, settings={"backlash_a_mm": 0})
    board.ok("sim cut 60000")
    board.send("jog 0.4 0")  # two steps, from 11 to 00: all that so slow a rotor can trail by
    assert board.report().lost_steps == 0


def test_the_hand_finds_a_piece_that_fell_squarely_on_the_wrong_square(manual):
    board = manual(settings={"speed": 10})
    board.ok("jog 180 60")
    board.ok("sim after 4650 halt")
    board.send("e2e4")
    board.reply()
    board.ok("sim wait 500")
    assert "/8/4P3/PPPP1PPP/" in board.value("sim board")
    assert abs(float(fields(board.value("sim carriage"))["y"]) - 80) < 5
    board.ok("sim obey")
    assert board.value("sim board") == AFTER_E4


def test_a_line_can_be_sent_at_a_simulated_instant(manual):
    board = manual()
    start = board.report().seconds
    board.ok("sim after 1000 halt")
    assert board.send("e2e4")[-1].startswith("error halted")
    assert board.reply()[-1] == "ok"
    assert 1 <= board.report().seconds - start < 2


def test_the_hand_plays_over_the_sensors(simulate):
    board = simulate("corexy", settings=QUICK)
    assert board.ok("sim move e2 e4")[0] == "move e2e4 e4"
    assert len(board.value("history").split()) == 2 and in_step(board)


def test_the_hand_sets_out_a_position_and_parks_the_rest(board):
    board.ok("sim arrange 4k3/8/8/8/8/8/8/QQ2K3 w - - 0 1")
    assert board.value("sim board") == "4k3/8/8/8/8/8/8/QQ2K3"
    assert len(board.value("sim parked").split()) == 34 - 4


def test_skipped_steps_are_counted_and_misplace_the_piece(manual):
    board = manual()
    board.ok("sim fault skip 10")
    board.ok("e2e4")
    assert board.report().lost_steps == 10 and board.report().worst_mm > 1


@pytest.mark.parametrize("fault", ["drop", "grip 1"])
def test_a_failing_grip_leaves_the_piece_behind(manual, fault):
    board = manual()
    board.ok(f"sim fault {fault}")
    board.ok("e2e4")
    assert "4P3/8/PPPP1PPP" not in board.value("sim board")


def test_ctrl_c_leaves_to_the_repl_and_ctrl_d_restarts(board):
    board.write(b"\x03")
    assert "KeyboardInterrupt" in board.read_until("KeyboardInterrupt")[-1]
    board.write(b"fen\n")
    board.read_until(">>> error repl")
    assert board.report().coils == "off"
    board.write(b"\x04")
    board.await_boot()
    assert board.value("fen") == chess.STARTING_FEN


def test_the_uart_is_a_second_port(simulate):
    board = simulate("none", settings={"uart": 0})
    with serial.Serial(board.simulator.uart_port, timeout=board.timeout) as uart:
        uart.write(b"fen\r")
        assert chess.STARTING_FEN.encode() in uart.read_until(b"ok\r\n")


def test_a_state_folder_keeps_flash_and_table(tmp_path):
    with SimBoard("corexy", state=tmp_path) as board:
        board.ok("new manual")
        board.ok("e2e4")
        carriage = board.value("sim carriage").split()[:4]
        with pytest.raises(Problem, match="another simulator"), Simulator(state=tmp_path):
            pass
    with pytest.raises(Problem, match="corexy, not cornell"), Simulator("cornell", tmp_path):
        pass
    with SimBoard(state=tmp_path) as board:
        assert (board.value("history"), board.value("sim board")) == ("e2e4", AFTER_E4)
        assert board.value("sim carriage").split()[:4] == carriage


def test_the_board_tidies_up_and_exits_when_its_parent_is_killed(runtime):
    program = (
        "import os, sys; from mcuchess.sim import simulator, state\n"
        "load = state.StateFolder.load\n"
        "state.StateFolder.load = lambda self, *a: print(self.path, flush=True) or load(self, *a)\n"
        "with simulator.Simulator('none', runtime=sys.argv[1]): os._exit(0)"
    )
    parent = subprocess.run(
        [sys.executable, "-c", program, runtime], capture_output=True, text=True
    )
    folder = Path(parent.stdout.strip())
    assert folder.name.startswith("mcuchess-")
    while folder.exists():  # the suite's timeout ends a failure
        time.sleep(0.05)


def test_a_damaged_table_is_refused_and_left_alone(tmp_path):
    with Simulator(state=tmp_path):
        pass
    file = tmp_path / "table.json"
    whole = file.read_text()
    stored = json.loads(whole)
    changes = [
        {"version": 99},
        {"profile": "other"},
        {"table": {"pieces": [["Z", 0, 0, False]], "carriage": [0, 0]}},
        {"blueprint": stored["blueprint"] | {"steps_per_mm": 0}},
        {"blueprint": stored["blueprint"] | {"magnet_pin": "seven"}},
    ]
    for text in ["", "[]", whole[:-9], *(json.dumps(stored | change) for change in changes)]:
        file.write_text(text)
        with pytest.raises(Problem, match=r"table\.json is"), Simulator(state=tmp_path):
            pass
        assert file.read_text() == text


@pytest.mark.parametrize(
    "options, message",
    [
        ({"profile": "delta"}, "none, cornell, corexy"),
        ({"table": {"legs": 3}}, "has no 'legs'"),
        ({"table": {"grip": "claw"}}, "lift, magnet, servo"),
        ({"settings": {"speed": "warp"}}, "error setting"),
        ({"runtime": "pypy"}, "no runtime 'pypy'"),
    ],
)
def test_a_simulator_that_cannot_start_says_why(options, message):
    with pytest.raises(Problem, match=message), Simulator(**options):
        pass


def test_without_micropython_it_runs_under_cpython_and_says_so(monkeypatch):
    monkeypatch.delenv("MCUCHESS_RUNTIME", raising=False)
    monkeypatch.setattr(runtimes, "find_micropython", lambda: None)
    with SimBoard("none") as board:
        assert "under CPython" in board.simulator.notice
        assert board.value("perft 2") == "400"


def test_an_unsuitable_micropython_on_the_path_is_passed_over(tmp_path, monkeypatch):
    impostor = tmp_path / "micropython"
    impostor.write_text("#!/bin/sh\necho False\n")
    impostor.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")
    monkeypatch.setenv("MCUCHESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("MCUCHESS_MICROPYTHON", raising=False)
    assert runtimes.find_micropython.__wrapped__(install=False) is None
    monkeypatch.setenv("MCUCHESS_MICROPYTHON", str(impostor))
    with pytest.raises(Problem, match="not unix MicroPython"):
        runtimes.find_micropython.__wrapped__()
