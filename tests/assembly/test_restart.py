"""A change of mode is a soft reset that the client must not notice."""

import pytest
import serial

from tests.support.talk import assert_table_shows_game, closings, history, only


def test_lines_that_wait_and_temporary_settings_outlast_a_change_of_mode(bare):
    bare.ok("use level 2")
    bare.write(b"go nodes 5000\nmode connect4\n4\nmode octavius\nmode chess\nmode\n")
    said = [line for _ in range(6) for line in bare.reply()]
    assert said.count("ok") == 6 and said[-2] == "mode chess"
    assert "move 4 4" in said and not only("ready", said)
    assert (bare.value("get level"), bare.value("get echo"), history(bare)) == ("2", "off", [])


def test_a_lease_outlasts_a_change_of_mode_and_still_takes_its_values_back(bare):
    for line in "use level 2", "lease 60", "use level 5", "mode connect4", "mode chess":
        bare.ok(line)
    assert bare.value("get level") == "5"
    assert "event lease off" in bare.ok("lease off")
    assert bare.value("get level") == "2"


def test_the_carriage_and_the_table_are_still_known_after_it(machine):
    machine.write(b"e4\nmode octavius\nd4\n")
    assert closings(machine, 3) == ["ok"] * 3
    assert history(machine)[0] == "d2d4"
    assert_table_shows_game(machine)


def test_a_power_cut_during_it_boots_into_one_game_or_the_other(bare):
    outcomes = set()
    for ms in range(0, 420, 60):
        bare.ok("mode chess")
        bare.ok("sides manual")
        bare.ok("e4")
        bare.ok(f"sim cut {ms}")
        assert bare.send("mode connect4")[-1].startswith("error power")
        outcomes.add((bare.value("mode"), *history(bare)))
    assert outcomes == {("chess", "e2e4"), ("connect4",)}


@pytest.mark.parametrize("chip", ["pc", "rp2350"])
def test_a_slow_restart_is_not_taken_for_a_power_cut(simulate, use_firmware_copy, chip):
    boot = use_firmware_copy() / "boot.py"
    boot.write_text("import time\ntime.sleep(15)\n" + boot.read_text())
    board = simulate("none", table={"chip": chip})
    assert not only("ready", board.ok("mode connect4"))
    assert board.value("mode") == "connect4"


def test_what_the_uart_has_received_outlasts_it(simulate):
    board = simulate("none", settings={"uart": 0, "nodes": 50})
    with serial.Serial(board.simulator.uart_port, timeout=board.timeout) as uart:
        uart.write(b"set echo off\rmode connect4\rsides manual\r4\rhist")
        assert uart.read_until(b"move 4 4\r\nok\r\n").count(b"ok\r\n") == 4
        uart.write(b"ory\r")
        assert uart.read_until(b"ok\r\n") == b"history 4\r\nok\r\n"


def test_a_change_that_crowds_the_network_out_restarts_into_the_same_game(
    simulate, use_firmware_copy
):
    firmware = use_firmware_copy()
    boot, heap = firmware / "boot.py", firmware / "base/heap.py"
    boot.write_text("print('note booting')\n" + boot.read_text())
    heap.write_text(heap.read_text().replace("FOR_SCHEMAS = const(", "FOR_SCHEMAS = const(999 * "))
    board = simulate("cornell", settings={"nodes": 50})
    for line in "use level 2", "sides manual", "e4", "stage piece_mm 17":
        board.ok(line)
    assert "note booting" not in board.ok("set speed 40")  # it would lose what is staged
    board.write(b"stage apply\ne5\n")
    said = board.reply() + board.reply()
    assert said[0] == "note booting" and said.count("ok") == 2 and not only("ready", said)
    assert [board.value(f"get {key}") for key in ("level", "speed", "piece_mm")] == [
        "2",
        "40",
        "17",
    ]
    assert history(board) == ["e2e4", "e7e5"]
    assert_table_shows_game(board)


def test_a_machine_whose_code_fits_only_at_boot_is_built_by_a_restart(simulate, use_firmware_copy):
    robot = use_firmware_copy() / "robot/robot.py"
    robot.write_text(
        robot.read_text() + "from base import heap as h\nif h._cache_owner: bytes(1 << 29)"
    )
    board = simulate("cornell")
    for line in "set profile none", "mode octavius", "lease 60":
        board.ok(line)
    assert board.send("set profile cornell")[-1].startswith("error memory")
    board.ok("lease off")
    assert board.value("get profile") == "none"
    board.ok("set profile cornell")
    assert "profile cornell" in board.value("version")


@pytest.mark.parametrize("short_in", ["robot/assembly.py", "robot/recovery.py"])
def test_a_heap_too_full_for_the_old_machine_too_loses_neither_the_change_nor_the_table(
    simulate, use_firmware_copy, short_in
):
    module = use_firmware_copy() / short_in
    module.write_text(
        module.read_text() + "from base import heap as h\nif h._cache_owner: bytes(1 << 29)"
    )
    board = simulate("cornell", settings={"nodes": 50})
    for line in "sides manual", "e4", "d5", "exd5":
        board.ok(line)
    assert not only("ask", board.ok("set speed 40"))
    assert board.value("get speed") == "40"
    board.ok("Qxd5")
    assert_table_shows_game(board)
