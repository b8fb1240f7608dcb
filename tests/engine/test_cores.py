"""The setting `threads`, and both cores of the emulated Pico."""

import re

import pytest

from tools.measure.cores import EVENTS, Trial
from tools.pico import Pico


def totals(lines):
    return [re.sub(r" ms \d+", "", line) for line in lines if line.startswith(("info", "best"))][
        -2:
    ]


def test_a_node_limit_gives_the_same_search_whatever_the_threads(simulate):
    board, found = simulate("none"), []
    for threads in (1, 2):
        for line in ("use book off", f"use threads {threads}", "new manual"):
            board.ok(line)
        found.append(totals(board.ok("analyse nodes 1500")))
    assert found[0] == found[1] and "nodes 1500" in found[0][0]


@pytest.mark.pico
def test_only_a_timed_search_at_full_strength_has_the_second_core():
    with Pico() as pico:
        pico.expect("^ready")
        pico.command("use book off")
        for setting, limits, launches in (
            ("threads auto", "movetime 310", 1),
            ("threads auto", "nodes 300", 0),
            ("threads auto", "depth 3", 0),
            ("threads auto", "multipv 2 movetime 310", 0),
            ("threads 1", "movetime 310", 0),
            ("threads 2", "movetime 310", 1),
            ("level 6", "movetime 310", 0),
        ):
            before = pico.second_core().launches
            assert pico.command(f"use {setting}")[-1] == "ok"
            assert pico.command(f"analyse {limits}")[-1] == "ok"
            assert pico.second_core().launches - before == launches, (setting, limits)
        core = pico.second_core()
        assert core.busy_cycles > 10_000_000 and core.stack_bytes < 2048 - 500


@pytest.mark.pico
def test_whatever_ends_a_search_ends_the_helper():
    with Pico() as pico:
        trial = Trial(pico, 1)
        for event in EVENTS:
            trial.search("ponder", event)
        trial.search("go infinite", "Ctrl-C")
        assert trial.counts.keys() == EVENTS.keys()
