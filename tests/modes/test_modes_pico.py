"""Both modes on the emulated Pico, whose integers have 32 bits and whose heap is real."""

import re

import pytest

from mcuchess.formats import netfile
from mcuchess.formats.netfile import upload_lines
from mcuchess.link import fields, value_of
from mcuchess.toolchain import account, build, sources
from tools.chips.trials import KIWIPETE
from tools.pico import Pico

pytestmark = pytest.mark.pico


@pytest.fixture
def pico():
    with Pico() as board:
        board.expect("^ready")
        yield board


def repeatable(lines):
    """Without the times, and a game's random id."""
    return [re.sub(r" ms \d+| id \w+", "", line) for line in lines]


def assert_same(pico, board, line):
    lines = pico.command(line)
    assert lines[-1] == "ok"
    assert repeatable(lines) == repeatable(board.send(line))
    return lines


def test_a_whole_game_of_connect_four_goes_as_in_the_simulator(pico, simulate):
    board = simulate("none")
    for line in ("mode connect4", "set nodes 300"):
        pico.command(line)
        board.ok(line)
    while not value_of("result", assert_same(pico, board, "go")):
        pass
    for line in ("setup 5554224333234511764415115", "solve nodes 5000", "evals"):
        assert_same(pico, board, line)
    for line in ("setup 4453", "evals nodes 12000"):  # enough for the network's tree
        assert_same(pico, board, line)


def test_octavius_ranks_as_in_the_simulator(pico, simulate):
    board = simulate("none")
    for line in ("mode octavius", "set book off"):
        pico.command(line)
        board.ok(line)
    for line in ("setup r3k2r/1P4p1/8/3pP3/3Pp3/8/1p4P1/R3K2R b KQkq d3 0 1", "evals", "go"):
        assert_same(pico, board, line)


def test_octavius_ranks_the_same_from_flash_when_the_heap_is_small(simulate):
    main = b"ballast = bytearray(104_000)\n" + sources.contents(build.build("pico"))["main.py"]
    board = simulate("none")
    with Pico(files={"main.py": main}) as pico:
        pico.expect("^ready")
        for line in ("mode octavius", "set book off"):
            pico.command(line)
            board.ok(line)
        assert fields(value_of("memory", pico.command("memory")))["spare"] == str(16 * 1024)
        for line in (f"setup {KIWIPETE}", "evals nodes 500", "go nodes 500"):
            assert_same(pico, board, line)


def test_an_upload_outlives_a_change_of_mode(pico):
    indifferent = netfile.NetworkFile("connect4", (126, 7), bytes(14) + b"\x80" * 126 * 7)
    for line in upload_lines("connect4", indifferent.to_bytes()):
        assert pico.command(line) == ["ok"]
    pico.command("mode connect4")
    assert "event q 0 0 0 0 0 0 0" in pico.command("evals nodes 1")


def test_changing_games_leaks_nothing(pico):
    def used(mode):
        assert pico.command(f"mode {mode}")[-1] == "ok"
        memory = fields(value_of("memory", pico.command("memory")))
        return int(memory["used"]) - int(memory["spare"])

    first = [used("connect4"), used("octavius")]
    assert max(first) <= account.HEAP_BUDGET + account.OTHER_MODES_EXTRA
    assert [used("connect4"), used("octavius")] == pytest.approx(first, abs=512)
