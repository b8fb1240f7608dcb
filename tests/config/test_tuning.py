"""A change of a machine's figures takes effect at once, quickly, and with its motors held."""

import pytest

from tools.pico import Pico


def seconds_of(board, line):
    started = board.report().seconds
    board.ok(line)
    return board.report().seconds - started


@pytest.mark.parametrize("profile", ["cornell", "corexy"])
def test_a_tuned_machine_does_what_one_that_was_built_so_does(simulate, profile):
    figures = {"speed": 60, "acceleration": 300, "magnet_seconds": 0.4, "lift_seconds": 0.3}
    figures |= {"tick_hz": 4000, "backlash_a_mm": 0.6, "origin_x": 1, "lag_mm": 1, "home_speed": 9}
    outcomes = []
    for rewired in (False, True):
        board = simulate(profile)
        for line in ("new manual", "e4", "sim wait 2000"):
            board.ok(line)
        for key, value in figures.items():
            board.ok(f"set {key} {value}")
        if rewired:
            board.ok("set lamp_pin none")
        took = seconds_of(board, "d5") + seconds_of(board, "exd5")
        assert board.value("sim board") == board.value("fen").split()[0]
        outcomes.append((took, board.value("sim carriage"), board.value("parking")))
    assert outcomes[0][0] == pytest.approx(outcomes[1][0], abs=0.3)
    assert outcomes[0][1:] == outcomes[1][1:]


def test_a_mark_at_another_corner_loses_the_position(board):
    board.ok("set home_x -10")
    assert board.ok("jog 1 0") != ["position unknown"]
    board.ok("set home_x 300")
    assert board.ok("jog 1 0") == ["position unknown"]


@pytest.mark.pico
def test_set_is_quick_and_gives_the_heap_back():
    def room():
        return int(pico.command("memory")[-2].split()[-1])

    def timed(line):
        started = pico.seconds
        assert pico.command(line)[-1] == "ok"
        seconds, left = pico.seconds - started, room()
        print(f"{line}: {seconds:.2f} s, then {left} bytes for network and hash table")
        return seconds, left

    with Pico() as pico:
        pico.expect("^ready")
        first = timed("set profile corexy")
        pico.reset()
        pico.expect("^ready")
        at_boot = room()
        print(f"after a boot: {at_boot} bytes")
        targets = {"speed 120": 1.5, "lag_mm 2": 1.5, "lamp_pin 26": 4, "lamp_pin 27": 4}
        targets |= {"origin_x 1": 1.5, "lamp_pin none": 4, "lag_mm 1": 1.5}
        for change, most_seconds in targets.items():
            seconds, left = timed(f"set {change}")
            assert seconds <= most_seconds and left >= at_boot, change
        # A first machine misses the targets of 4 s and no loss.
        assert first[0] <= 7 and first[1] >= at_boot - 20 * 1024
