"""The link, discovery and their remedies, against scripted devices."""

import errno
from types import SimpleNamespace

import pytest
import serial

from mcuchess.board import discovery
from mcuchess.board.discovery import find_board, open_link
from mcuchess.link import LinkLost, Refusal
from mcuchess.problems import Problem
from tests.host.devices import BANNER, firmware

ESP32_BOOT = "\xff\xfeets Jul 29 2019\nrst:0x1 (POWERON_RESET),boot:0x13\nok no\nentry 0x400805cc\n"


@pytest.fixture
def plug_in(monkeypatch):
    def plug(*devices, vid=0x2E8A):
        class Port(SimpleNamespace):
            def __lt__(self, other):
                return self.device < other.device

        found = [Port(device=d.port, vid=vid, pid=5, description="a modem") for d in devices]
        monkeypatch.setattr("serial.tools.list_ports.comports", lambda: found)

    return plug


def repl(line):
    return f"{line}\nNameError: name '{line}' isn't defined\n>>> "


def test_replies_go_to_their_commands_in_order(device, whole_farewell):
    replies = {"fen": "note hello\nfen F\nok\n", "e5": "error illegal no pawn can\n"}
    board = device(lambda line: replies.get(line) or firmware(line))
    with open_link(board.port) as link:
        first, second, third = link.send("fen"), link.send("e5"), link.send("fen")
        assert first.wait() == third.wait() == ["note hello", "fen F"]
        with pytest.raises(Refusal) as refused:
            second.wait()
    assert (refused.value.code, refused.value.text) == ("illegal", "no pawn can")
    assert board.received[-1] == "set echo on"


@pytest.mark.parametrize("text", ["", " ", "e4\x03", "x" * 201, "é" * 101])
def test_text_that_is_not_one_line_is_never_sent(device, whole_farewell, text):
    board = device(firmware)
    with open_link(board.port) as link, pytest.raises(Refusal):
        link.send(text)
    assert board.received[-2:] == ["get echo", "set echo on"]


def test_a_line_break_cannot_start_a_second_command(device):
    board = device(firmware)
    with open_link(board.port) as link:
        link.command("set name a\nhalt")
    assert "set name a halt" in board.received


def test_boot_text_and_late_answers_are_sat_out(device, monkeypatch):
    monkeypatch.setattr(discovery, "ASK_AGAIN_SECONDS", 0.05)
    script = iter([ESP32_BOOT, "", f"ready {BANNER}\n" + firmware("version") * 3])

    def answer(line):
        return "fen F\nok\n" if line == "fen" else next(script, firmware(line))

    with open_link(device(answer).port) as link:
        assert link.banner == BANNER
        assert link.command("fen") == ["fen F"]


def test_a_search_left_running_is_stopped(device, monkeypatch):
    monkeypatch.setattr(discovery, "ASK_AGAIN_SECONDS", 0.05)
    board = device(lambda line: firmware(line) if "stop" in board.received else "")
    with open_link(board.port) as link:
        assert link.banner == BANNER


def test_a_restart_voids_what_was_pending_and_its_echo_is_hidden(device):
    def answer(line):
        if line == "go":
            return f"ready {BANNER}\n"
        return ("set echo off\n" if line == "set echo off" else "") + firmware(line)

    heard = []
    with open_link(device(answer).port) as link:
        link.listeners.append(heard.append)
        with pytest.raises(Refusal, match="restarted"):
            link.command("go")
        assert link.command("get echo") == ["echo off"]
    assert heard == [f"ready {BANNER}", "echo off", "ok"]


def test_an_unplugged_board_fails_its_commands(device):
    board = device(lambda line: "" if line == "go" else firmware(line))
    with open_link(board.port) as link:
        reply = link.send("go")
        board.__exit__()
        with pytest.raises(LinkLost):
            reply.wait()
        with pytest.raises(LinkLost):
            link.command("fen")


def test_firmware_that_drops_to_the_repl_fails_its_commands(device):
    board = device(lambda line: "Traceback\n>>> " if line == "go" else firmware(line))
    with open_link(board.port) as link, pytest.raises(LinkLost, match="REPL"):
        link.command("go")


def test_the_board_is_told_from_other_devices(device, plug_in):
    board = device(firmware)
    plug_in(device(repl), board)
    with find_board(None) as link:
        assert link.name == board.port


def test_a_port_with_an_unknown_usb_id_is_left_alone(device, plug_in):
    modem = device(firmware)
    plug_in(modem, vid=0x1234)
    with pytest.raises(Problem, match="no board found"):
        find_board(None)
    assert modem.received == []


def test_a_mute_port_gets_a_remedy(device):
    with pytest.raises(Problem, match=r"(?s)no MCU Chess firmware answers.*mcuchess flash"):
        open_link(device(lambda line: "").port, timeout=0.1)


@pytest.mark.parametrize("command", ["play", "uci", "doctor", "settings"])
@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ([], ["no board found", "--sim"]),
        ([firmware, firmware], ["2 boards found", "--port /dev/"]),
        ([repl], ["at the MicroPython REPL", "Reset the board"]),
        ([lambda line: firmware(line, "mcuchess 9 protocol 2")], ["protocol 2", "Upgrade"]),
        ([lambda line: firmware(line, "mcuchess 0 protocol 0")], ["protocol 0", "mcuchess flash"]),
    ],
)
def test_each_fault_is_a_message_with_its_remedy(
    device, plug_in, mcuchess, command, answers, words
):
    plug_in(*map(device, answers))
    ran = mcuchess(command)
    assert ran.status == 1
    assert all(word in ran.out + ran.err for word in words)


def test_a_busy_port(device, mcuchess):
    board = device(firmware)
    with open_link(board.port):
        ran = mcuchess("settings", "--port", board.port)
    assert f"{board.port} is busy\nClose the program" in ran.err


def test_a_missing_port_and_one_that_is_no_port(mcuchess, tmp_path):
    assert "there is no port" in mcuchess("settings", "--port", tmp_path / "tty").err
    (tmp_path / "tty").touch()
    assert "as a serial port" in mcuchess("settings", "--port", tmp_path / "tty").err


def test_missing_permission(mcuchess, monkeypatch, tmp_path):
    def refuse(*args, **options):
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    assert "usermod -aG dialout" in mcuchess("settings", "--port", tmp_path / "tty").err


def test_doctor_passes_a_sound_board_and_names_an_alarm(device, plug_in, mcuchess):
    plug_in(device(firmware))
    assert mcuchess("doctor").status == 0
    plug_in(device(lambda line: "alarm estop locked\nok\n" if line == "state" else firmware(line)))
    ran = mcuchess("doctor")
    assert ran.status == 1
    assert "FAIL  alarm: estop" in ran.out


def test_simulator_options_need_the_simulator(mcuchess):
    assert "--fast is for the simulator" in mcuchess("settings", "--fast").err
