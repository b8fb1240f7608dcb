"""`doctor --measure`, and the board's `timing` behind it."""

import re

import pytest

from mcuchess import cli
from mcuchess.board.discovery import open_link
from mcuchess.commands import benchmark
from mcuchess.link import fields, value_of
from mcuchess.sim.simulator import Simulator
from tools.chips import boards, trials
from tools.pico import Pico

MEMORY = {"used": 200_000, "free": 24_000, "spare": 90_000}
TIMING = {"mhz": 125, "gap_us": 300, "allowed_us": 4000, "stall_us": 46_000, "save_ms": 120}
TIMING |= {"reserve": 24_576}


def doctor(capsys, state, *before):
    """Its status and its table's rows, and whether the game and the files are as they were."""

    def look(*lines):
        with Simulator("none", state, fast=True) as board, open_link(board.port, 120) as link:
            for line in lines:
                link.command(line)
            game = link.command("state") + link.command("history")
        return game, {path: path.read_bytes() for path in state.rglob("saved/*")}

    game, files = look(*before)
    status = cli.main(["doctor", "--measure", "--sim", "--fast", "--state", str(state)])
    rows = re.findall(r"(?m)^\| (\w.*?) +\| (.*?) +\|", capsys.readouterr().out)
    assert files and look() == (game, files)
    return status, dict(rows)


def test_it_gives_every_figure_and_keeps_the_game(capsys, tmp_path):
    status, rows = doctor(capsys, tmp_path, "new manual", "e4", "c5")
    assert status == 0
    assert re.match(r"[\d,]+ nodes/s", rows["search speed"])
    assert re.match(r"\d+ KB", rows["free heap"])
    assert re.match(r"[\d,]+ us", rows["longest timer gap"])
    assert re.match(r"\d+ ms", rows["flash stall"])


def test_a_game_of_another_mode_is_not_ended_for_the_sake_of_a_speed(capsys, tmp_path):
    status, rows = doctor(capsys, tmp_path, "mode connect4", "sides manual", "4")
    assert status == 0
    assert rows["search speed"].startswith("not measured")


@pytest.mark.parametrize(
    "memory, timing, outside",
    [
        ({}, {}, []),
        ({"spare": 0}, {}, ["free heap"]),
        ({}, {"gap_us": 4001}, ["longest timer gap"]),
        ({}, {"stall_us": 400_001}, ["flash stall"]),
    ],
)
def test_a_figure_outside_what_is_assumed_is_marked(memory, timing, outside):
    found = benchmark.figures("", MEMORY | memory, TIMING | timing)
    assert [figure.name for figure in found if not figure.within] == outside


@pytest.mark.pico
def test_the_emulated_pico_finds_its_own_times_and_drives_no_pin():
    with boards.start("pico", trials.NO_INPUTS, trace=True) as pico:
        assert isinstance(pico, Pico)
        trials.boot(pico)
        pico.run(0.5)
        files, _ = pico.files(), pico.edges()
        timing = fields(value_of("timing", trials.ok(pico, "timing")))
        bench = fields(value_of("bench", trials.ok(pico, "bench")))
        assert [edge for edge in pico.edges() if edge.pin != 25] == []  # 25 is the LED
        assert pico.files() == files
    assert 200 <= int(timing["gap_us"]) <= int(timing["allowed_us"])
    assert int(timing["stall_us"]) == pytest.approx(1000 * benchmark.TYPICAL_ERASE_MS, rel=0.1)
    assert int(bench["nps"]) == pytest.approx(benchmark.EMULATED_PICO_NPS, rel=0.05)
