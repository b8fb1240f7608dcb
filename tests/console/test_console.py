"""Closing, typing ahead, stop and halt, the two links, and every way out."""

import os
import random
import re
import select

import chess

from mcuchess.paths import CHECKOUT, FIRMWARE
from mcuchess.toolchain import derive, sources
from tests.support.talk import assert_table_shows_game, closings, history, only, refusal

UART = {"uart": 0, "uart_tx_pin": 0, "uart_rx_pin": 1}
BUGGY_COMMAND = """
@command("crash", "fail in mid-travel")
def crash(controller: GameController, links: Links):
    gantry = controller.robot.gantry
    controller.unfinished = gantry.travel([(200, 200)])  # kept, so that it does not clean up
    while not (on := [coil.name for coil in gantry.grip.coils if coil.duty]):
        yield next(controller.unfinished)
    links.sender.say("coils " + " ".join(on))
    raise ValueError
"""


def read_uart(port, until):
    data = b""
    while not re.search(until, data):
        assert select.select([port], [], [], 60)[0], data
        data += os.read(port, 4096)
    return data.decode()


def test_the_banner_has_the_versions(bare):
    banner = (
        r"ready mcuchess \d[\d.]+ protocol 1 micropython [\d.]+ chip pc profile none mode chess"
    )
    assert re.fullmatch(banner, bare.greeting[0])
    release = re.search(r'^version = "(.*)"', (CHECKOUT / "pyproject.toml").read_text(), re.M)[1]
    assert bare.value("version").startswith(f"mcuchess {release} ")


def test_lines_end_in_any_way_and_blank_ones_get_no_reply(bare):
    bare.write("new manual\r\n\r\n \ne2–e4\rE7 E5\nHISTORY\r\n".encode())
    assert [bare.reply()[-2] for _ in range(4)][1:] == [
        "move e2e4 e4",
        "move e7e5 e5",
        "history e2e4 e7e5",
    ]
    assert bare.send("clock") == ["clock off", "ok"]


def test_each_line_of_junk_gets_one_error_and_changes_nothing(bare):
    rng = random.Random(5)
    noise = [byte for byte in range(256) if byte not in b"\x03\b\n\r\x7f"]
    for size in [*range(1, 40), 199, 200, 201, 3000]:
        bare.write(b"\xf8" + bytes(rng.choices(noise, k=size)) + b"\n")
        (closing,) = bare.reply()
        assert closing.startswith("error limit " if size >= 200 else "error syntax ")
    assert bare.value("fen") == chess.STARTING_FEN


def test_no_arguments_upset_any_command(bare):
    for word in derive.commands(sources.modules_of(sources.contents(FIRMWARE))):
        for args in ("-1", "x y z", "9" * 60, "%s %d {}", "nan 1e999"):
            *said, closing = bare.send(f"{word} {args}")
            assert not closing.startswith("error internal"), (word, args, said)
        assert bare.ok("help " + word)


def test_no_line_for_people_looks_like_one_for_programs(bare):
    for line in bare.ok("help") + bare.ok("status") + bare.ok("board"):
        assert not re.match(r"(ok|error|move|result|ready|note|ask|alarm|event|fen)\b", line)


def test_lines_past_256_waiting_bytes_are_busy_in_their_turn(bare):
    bare.write(b"go infinite\n" + b"fen\n" * 70 + b"stop\n")
    assert closings(bare, 72) == ["ok"] * 65 + ["busy"] * 6 + ["ok"]
    assert len(history(bare)) == 1


def test_stop_ends_a_search_with_a_move_and_later_searches_run_in_full(bare):
    bare.write(b"go infinite\n")
    bare.read_until("info depth 3")
    bare.write(b"stop\ngo nodes 3000\n")
    assert len(only("move", bare.reply())) == 1
    assert bare.reply() == ["ok"]
    assert " nodes 3000 " in bare.reply()[-3]


def test_stop_ends_every_kind_of_long_command(bare):
    for line in ("perft 8", "evals infinite", "analyse depth 99", "bench"):
        bare.write(line.encode() + b"\nstop\n")
        assert closings(bare, 2) == ["ok", "ok"]
    assert bare.value("fen") == chess.STARTING_FEN


def test_halt_closes_all_that_waited_and_leaves_the_position(bare):
    bare.write(b"analyse infinite moves e4 e5\n")
    bare.read_until("info depth 3")
    bare.write(b"d4\nfen\nhalt\nhistory\n")
    assert closings(bare, 5) == ["halted"] * 3 + ["ok"] * 2
    assert bare.value("fen") == chess.STARTING_FEN


def test_stop_lets_the_piece_arrive(machine):
    machine.ok("new manual")
    machine.ok("sim after 1500 stop")
    machine.ok("e4")
    assert machine.reply() == ["ok"]
    assert_table_shows_game(machine)


def test_halt_drops_the_piece_and_the_game_goes_on_after_a_hand_has_helped(machine):
    machine.ok("sim after 2800 halt")
    assert refusal(machine, "e4") == "halted"
    assert machine.reply()[-1] == "ok"
    assert machine.report().coils == "off"
    assert refusal(machine, "d4") in ("locked", "illegal")
    assert refusal(machine, "go") == "locked"
    for line in ("sim obey", "sim mark", "home", "placed", "resume"):
        machine.ok(line)
    assert len(history(machine)) == 2
    assert_table_shows_game(machine)


def test_a_move_typed_while_the_machine_thinks_comes_after_its_reply(machine):
    machine.write(b"e4\na3\n")
    assert closings(machine, 2) == ["ok", "ok"]
    assert history(machine)[::2] == ["e2e4", "a2a3"] and len(history(machine)) == 4
    assert_table_shows_game(machine)


def test_undo_while_it_thinks_leaves_game_and_table_as_before_the_move(machine):
    machine.write(b"e4\nundo\n")
    assert closings(machine, 2) == ["ok", "ok"]
    assert machine.value("fen") == chess.STARTING_FEN
    assert_table_shows_game(machine)


def test_a_move_into_check_names_it_and_moves_nothing(machine):
    said = machine.ok("setup 4k3/8/8/8/8/8/P3r3/4K3 w - - 0 1")
    before = machine.value("sim carriage")
    assert not only("ask", said)
    assert machine.send("a2a3") == ["error illegal your king would be in check from the rook on e2"]
    assert machine.value("sim carriage") == before


def test_every_level_replies_legally_within_its_time(bare):
    bare.ok("set nodes 0")
    for level in range(1, 11):
        bare.ok(f"set level {level}")
        legal = bare.value("moves").split()
        assert only("move", bare.ok("go movetime 1"))[0].split()[0] in legal


def test_ctrl_c_switches_the_coils_off_and_leaves_to_the_repl(simulate):
    board = simulate("cornell", fast=False)
    board.ok("watch on")
    board.write(b"e4\n")
    while not board.read_line().endswith("lift on"):
        pass
    board.write(b"\x03")
    board.read_until("KeyboardInterrupt")
    board.write(b"sim report\n")
    assert board.read_until(">>> sim report")[-1].endswith("coils off")


def test_a_bug_in_mid_travel_switches_the_coils_off_and_the_console_goes_on(
    simulate, use_firmware_copy
):
    with open(use_firmware_copy() / "console/commands" / "position.py", "a") as commands:
        commands.write(BUGGY_COMMAND)
    board = simulate("cornell")
    said = board.send("crash")
    assert "coils solenoid" in said and said[-1].startswith("error internal ValueError")
    assert board.report().coils == "off"
    assert refusal(board, "e4") == "locked"


def test_each_link_has_its_own_echo_and_gets_its_own_closings(simulate):
    board = simulate("none", settings={"nodes": 50, **UART})
    with open(board.simulator.uart_port, "r+b", buffering=0) as uart:
        uart.write(b"get ecgo\b\bho\r")
        assert read_uart(uart.fileno(), b"ok\r\n") == "get ecgo\b \b\b \bho\r\necho on\r\nok\r\n"
        assert board.value("get echo") == "off"

        board.write(b"go infinite\n")
        board.read_until("info depth 2")
        uart.write(b"stop\r")
        assert board.reply()[-1] == "ok"
        assert re.fullmatch(r"stop\r\nmove \S+ \S+\r\nok\r\n", read_uart(uart.fileno(), b"ok\r\n"))

        for line in (b"set uart off\r", b"set cpu_mhz 200\r"):
            uart.write(line)
            assert "error setting" in read_uart(uart.fileno(), b"error.*\n")
        assert (board.value("get uart"), board.value("get cpu_mhz")) == ("0", "125")
