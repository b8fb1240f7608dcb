"""One check at the handshake stands in for all probing of what a firmware can do."""

import io

import pytest

from tests.host.devices import BANNER, firmware


@pytest.fixture
def board_of(device):
    return lambda version: device(lambda line: firmware(line, BANNER.replace("0.2.0", version)))


@pytest.mark.parametrize("command", ["tell", "uci", "puzzles", "settings"])
def test_an_old_board_is_to_be_flashed_and_is_left_alone(board_of, mcuchess, monkeypatch, command):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    board = board_of("0.1.0")
    ran = mcuchess(command, "--port", board.port)
    assert ran.status == 1
    assert all(words in ran.err for words in ("firmware 0.1.0", "mcuchess flash"))
    assert {line.split()[-2] for line in board.received if " " in line} <= {"lease", "echo", "get"}


def test_doctor_says_so(board_of, mcuchess):
    ran = mcuchess("doctor", "--port", board_of("0.1.0").port)
    assert ran.status == 1
    assert "firmware 0.1.0, which is older than 0.2.0\n      Flash the board" in ran.out


@pytest.mark.parametrize("version", ["0.2.0", "0.10.0", "1.0.0rc1"])
def test_later_ones_pass(board_of, mcuchess, version):
    assert mcuchess("tell", "halt", "--port", board_of(version).port).status == 0
