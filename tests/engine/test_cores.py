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


def test_an_esp32_refuses_two_threads_and_still_takes_a_machine(simulate):
    board = simulate("none", chip="esp32")
    for verb in ("set", "use"):
        assert "only one of this chip's cores" in board.send(f"{verb} threads 2")[-1]
    assert board.value("get threads") == "auto"
    board.ok("set threads 1")
    board.ok("set profile corexy")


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
            for _ in range(3):  # the random instant may come before the helper's launch
                if not trial.counts[event]:
                    trial.search("ponder", event)
        trial.search("go infinite", "Ctrl-C")
        assert trial.counts.keys() == EVENTS.keys()


@pytest.mark.pico
def test_what_a_reply_loads_fits_the_stack():
    """The book, another phase's network, the second core's helper, and the rook's table."""
    with Pico() as pico:
        pico.expect("^ready")
        assert pico.command("set movetime 400")[-1] == "ok"
        for start, move in (
            ("new white", "e4"),
            ("setup 4k3/pp3r2/8/8/8/8/PP1R4/4K3 w - -", "a3"),
            ("setup 8/8/8/3k4/8/8/7r/K7 w - -", "Kb1"),
        ):
            said = pico.command(start) + pico.command(move)
            assert said[-1] == "ok" and sum(line.startswith("move ") for line in said) == 2, said
            assert not [line for line in said if "internal" in line or "memory" in line]
        assert pico.second_core().launches
