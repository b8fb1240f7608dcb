"""The network file, and its way onto the board."""

import random
import struct

import pytest

from mcuchess import cli
from mcuchess.formats import netfile
from mcuchess.formats.netfile import NetworkFile, upload_lines
from mcuchess.problems import Problem
from mcuchess.sim.client import SimBoard


def fond_of(column, shape=(126, 7)):
    """A Connect Four network of one layer, whose biases give this column a Q-value of 0.5."""
    biases = struct.pack("<7h", *(2048 * (n == column) for n in range(1, 8)))
    return NetworkFile("connect4", shape, biases + b"\x80" * 126 * 7)


def damaged_copies(data):
    rng = random.Random(1)
    for at in [*range(0, netfile.HEADER_BYTES, 3), *rng.sample(range(len(data)), 5)]:
        yield data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
    yield from (data[:length] for length in (3, 39, 40, len(data) - 1))
    yield data + b"\0"


def upload(board, data, kind="connect4"):
    """The closing line of the first step that is refused, or else `ok`."""
    for line in upload_lines(kind, data):
        if (closing := board.send(line)[-1]) != "ok":
            break
    return closing


def q_values(board):
    return board.ok("evals")[0].removeprefix("event q ")


@pytest.fixture
def game(simulate):
    board = simulate("none")
    for line in ("mode connect4", "set player dqn"):
        board.ok(line)
    return board


def test_the_host_reads_what_it_wrote_and_nothing_damaged(tmp_path):
    path = tmp_path / "mine.net"
    fond_of(2).write(path)
    assert netfile.read(path, "connect4").to_bytes() == fond_of(2).to_bytes()
    with pytest.raises(Problem, match="for connect4, not for octavius"):
        netfile.read(path, "octavius")
    for data in damaged_copies(path.read_bytes()):
        path.write_bytes(data)
        with pytest.raises(Problem, match=r"mine\.net"):
            netfile.read(path)


def test_an_upload_acts_at_once_and_reset_takes_it_back(game):
    shipped = q_values(game)
    assert upload(game, fond_of(2).to_bytes()) == "ok"
    assert q_values(game) == "0 500 0 0 0 0 0"
    assert game.ok("network") == ["network connect4 user", "network octavius shipped"]
    game.ok("network reset connect4")
    assert q_values(game) == shipped


def test_the_board_refuses_bad_files_and_keeps_the_old_network(game):
    assert upload(game, fond_of(2).to_bytes()) == "ok"
    misshapen = [fond_of(6, shape).to_bytes() for shape in ((126, 6), (126, 9, 7), (125, 7), ())]
    other_kind = NetworkFile("octavius", (126, 7), fond_of(6).weights).to_bytes()
    oversized = bytes(32 * 1024 + 41)
    for data in [*damaged_copies(fond_of(6).to_bytes()), *misshapen, other_kind, oversized]:
        assert upload(game, data).startswith("error network")
    for lines in (
        ["network end"],
        ["network data AAAA"],
        ["network begin connect4 2", "network data AAAA"],
        ["network begin connect4 900", "network data A"],
    ):
        assert [game.send(line) for line in lines][-1][-1].startswith("error network")
    game.ok("sim cut 1")
    game.send("fen")
    assert q_values(game) == "0 500 0 0 0 0 0"


def test_a_power_cut_during_an_upload_keeps_the_old_network(game):
    assert upload(game, fond_of(2).to_bytes()) == "ok"
    *first, last_data, end = upload_lines("connect4", fond_of(6).to_bytes())
    for line in [*first, "sim cut 0"]:
        game.ok(line)
    assert game.send(last_data)[-1].startswith("error power")
    assert game.send(end)[-1].startswith("error network no upload")
    assert q_values(game) == "0 500 0 0 0 0 0"


def test_one_command_uploads_and_damage_in_flash_falls_back(tmp_path, capsys):
    fond_of(7).write(tmp_path / "mine.net")
    where = ["--sim", "--fast", "--profile", "none", "--state", str(tmp_path / "board")]
    assert cli.main(["network", "upload", str(tmp_path / "mine.net"), *where]) == 0
    with SimBoard("none", state=tmp_path / "board") as board:
        for line in ("mode connect4", "set player dqn"):
            board.ok(line)
        assert q_values(board) == "0 0 0 0 0 0 500"
    (stored,) = tmp_path.rglob("user-connect4.net")
    stored.write_bytes(stored.read_bytes()[:-1])
    with SimBoard("none", state=tmp_path / "board") as board:
        assert q_values(board) != "0 0 0 0 0 0 500"
        assert "network connect4 damaged" in board.ok("network")


def test_show_gives_the_size(tmp_path, capsys):
    fond_of(1).write(tmp_path / "mine.net")
    assert cli.main(["network", "show", str(tmp_path / "mine.net")]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "126 -> 7 nodes 133 connections 882 weights 896 of 32,768 bytes" in shown
