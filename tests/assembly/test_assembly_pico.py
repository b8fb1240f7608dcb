"""What only the real interpreter shows: its heap, its flash, its soft reset and its UART."""

import pytest

from mcuchess.toolchain import account, build
from tools.measure.memory import heap, ok
from tools.pico import Pico

pytestmark = pytest.mark.pico

NETWORK_BYTES = 50_312  # of its weights in RAM, where it is one of the file's input buckets


@pytest.fixture
def pico():
    with Pico() as board:
        board.expect("^ready")
        yield board


def test_the_network_fits_beside_the_largest_machine(pico):
    ok(pico, "set profile corexy")
    pico.reset()
    pico.expect("^ready")
    ok(pico, "setup 4k3/8/8/8/8/8/8/4K2R w K -")
    figures = heap(pico)
    assert figures["spare"] >= NETWORK_BYTES + 40 * 1024
    # The build's account also allows for the longest game's record, and for every command's names.
    accounted = account.heap_by_mode(build.build("pico"), "armv6m")["chess"]
    assert accounted - 8 * 1024 < figures["held"] <= accounted <= account.HEAP_BUDGET


def test_a_game_on_the_uart_outlasts_a_change_of_mode_and_a_power_cut(pico):
    ok(pico, "set uart 0")
    for line in ("mode torres", "Kd1"):
        assert pico.command(line, link="uart0")[-1] == "ok"
    pico.reset()
    assert pico.expect("^ready", link="uart0")[-1].endswith("mode torres")
    assert pico.command("history", link="uart0")[0].split()[:3] == ["history", "b7b6", "e1d1"]


@pytest.mark.parametrize("delay", [0, 1.5])
def test_lines_sent_on_the_uart_during_a_change_of_mode_are_answered(pico, delay):
    ok(pico, "set uart 0")
    pico.send(b"mode connect4\r", link="uart0")
    pico.run(delay)
    pico.send(b"sides manual\r4\r", link="uart0")
    assert pico.expect("^move", link="uart0")[-1] == "move 4 4"
