"""What a board says as it boots reaches the person, and so does the reason why it does not."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from mcuchess.board.discovery import open_link
from mcuchess.link import LinkLost
from mcuchess.problems import Problem
from mcuchess.sim import simulator as simulator_module
from mcuchess.sim.simulator import Simulator
from tests.host.devices import BANNER, firmware

CRASH = (
    "Traceback (most recent call last):\n"
    '  File "main.py", line 9, in <module>\n'
    '  File "base/storage.py", line 40, in save\n'
    "OSError: [Errno 28] ENOSPC\n"
    "MicroPython v1.25.0 on 2025-04-15; Raspberry Pi Pico with RP2040\n"
    'Type "help()" for more information.\n>>> '
)
CAUSE = r"OSError: \[Errno 28\] ENOSPC \(File .base/storage.py., line 40"
NOBODY = 65534


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    with Simulator("none", folder, fast=True):
        pass
    return folder


@pytest.fixture
def state(kept, tmp_path):
    return shutil.copytree(kept, tmp_path / "state")


@pytest.fixture
def damaged(state):
    for copy in "ab":
        (state / f"flash/saved/game.{copy}").write_text("rubbish")
    return state


@pytest.mark.parametrize("command", ["console", "play", "uci", "doctor", "settings"])
def test_every_command_shows_the_boots_note_once(damaged, command):
    words = [sys.executable, "-m", "mcuchess", command, "--sim", "--fast", "--state", damaged]
    done = subprocess.run(words, input="uci" * (command == "uci"), capture_output=True, text=True)
    assert (done.stdout + done.stderr).count("the saved game is damaged") == 1


def test_a_board_that_booted_unheard_tells_the_first_program(damaged):
    with Simulator(state=damaged, fast=True) as board:
        greetings = []
        for _ in range(2):
            with open_link(board.port, 120) as link:
                greetings.append([line[:38] for line in link.greeting])
    assert greetings == [["note storage the saved game is damaged"], []]


def test_firmware_that_falls_to_the_repl_in_the_simulator(state, tmp_path, monkeypatch, mcuchess):
    (tmp_path / "boot.py").write_text("raise OSError('no such luck')")
    monkeypatch.setattr(simulator_module, "FIRMWARE", tmp_path)
    said = mcuchess("settings", "--sim", "--fast", "--state", state).err
    assert ("REPL" in said, "OSError: no such luck" in said) == (True, True)


def test_a_board_that_falls_to_the_repl_during_a_command(device):
    board = device(lambda line: CRASH if line == "go" else firmware(line))
    with open_link(board.port) as link, pytest.raises(LinkLost, match=CAUSE):
        link.command("go")


@pytest.mark.parametrize("boots", [False, True])
def test_our_firmware_at_the_repl_is_started_or_shows_why_it_stops(device, whole_farewell, boots):
    def answer(line):
        if line == "\x04":
            return "MPY: soft reboot\n" + (f"ready {BANNER}\n" if boots else CRASH)
        if "\x04" in board.received:
            return firmware(line)
        return f"{line}\n" + ("ours True" if "listdir" in line else "NameError") + "\n>>> "

    board = device(answer)
    if boots:
        open_link(board.port).close()
        assert board.received[-1] == "set echo on"
    else:
        with pytest.raises(Problem, match=CAUSE):
            open_link(board.port)


def test_a_state_folder_that_cannot_be_written(kept, cleanup):
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
    shutil.copytree(kept, folder, dirs_exist_ok=True)
    folder.chmod(0o555)
    if os.geteuid() == 0:  # who may write anywhere
        os.seteuid(NOBODY)
        cleanup.callback(os.seteuid, 0)
    with pytest.raises(Problem, match=r"cannot keep its state in .*Permission denied"):
        cleanup.enter_context(Simulator(state=folder))


def test_the_folder_stays_locked_until_a_killed_simulators_board_has_ended(state, cleanup):
    program = (
        "import os, signal, sys; from mcuchess.sim.simulator import Simulator\n"
        "with Simulator(state=sys.argv[1]) as board:\n"
        "    board.process.send_signal(signal.SIGSTOP); print(board.process.pid, flush=True)\n"
        "    os.kill(os.getpid(), signal.SIGKILL)"
    )
    child = int(
        subprocess.run([sys.executable, "-c", program, state], stdout=subprocess.PIPE).stdout
    )
    order = []
    thaw = threading.Timer(1.5, lambda: (order.append("old"), os.kill(child, signal.SIGCONT)))
    thaw.start()
    cleanup.callback(thaw.join)
    with Simulator(state=state, fast=True):
        assert order == ["old"]
