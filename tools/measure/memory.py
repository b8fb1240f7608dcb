"""The heap on the emulated Pico: its budget, and whether a long game leaks.

Profile corexy plays a long game against itself with its motors running. Nothing is wired to the
emulator's inputs, so sensors and switches are off for that game, and the machine is made fast to
keep the run short. They are on again, and every kind of command has been used, when the heap is
held against its budget.
"""

import argparse
import sys

from mcuchess.link import fields
from tools.pico import Pico

BUDGET = 130 * 1024
EARLY_PLIES = 10
BYTES_PER_PLY = 2  # of the game's record
HEAP_BLOCK = 16
RECORD_GROWS_BY = 8  # plies at a time

UNWIRED = {"sensors": "none", "switch_x_pin": "none", "switch_y_pin": "none"}
UNWIRED |= {"home_x": "-20", "home_y": "-20"}
FAST = {"steps_per_mm_a": "0.5", "steps_per_mm_b": "0.5", "tick_hz": "2000", "speed": "700"}
FAST |= {"acceleration": "20000", "jump_speed": "200", "magnet_seconds": "0"}
TOUR = ["Ke4", "e4", "hint", "evals", "explain", "status", "state", "board", "help", "settings"]
TOUR += ["undo", "perft 2", "use clock 600", "d4", "setup 4k3/8/8/8/8/8/8/4K2R w K -", "O-O", "new"]


def ok(pico: Pico, line: str) -> list[str]:
    """The replies to a command that must succeed."""
    lines = pico.command(line, seconds=600)
    if lines[-1] != "ok":
        raise SystemExit(f"{line!r} gave {lines}")
    return lines


def heap(pico: Pico) -> dict[str, int]:
    """The fields of `memory`, and `held`, which is what the budget is about."""
    said = fields(ok(pico, "memory")[-2].removeprefix("memory "))
    figures = {name: int(value) for name, value in said.items()}
    return figures | {"held": figures["used"] - figures["spare"]}


def boot(pico: Pico, settings: dict[str, str]) -> dict[str, str]:
    """Boot a fast corexy with no inputs, ready to move; gives the settings that wire it again."""
    pico.expect("^ready")
    ok(pico, "set profile corexy")
    shipped = {key: ok(pico, f"get {key}")[-2].split(" ", 1)[1] for key in UNWIRED}
    for key, value in (UNWIRED | FAST | settings).items():
        ok(pico, f"stage {key} {value}")
    ok(pico, "stage apply")
    pico.reset()
    pico.expect("^ready")
    for line in ("set echo off", "home", "placed"):
        ok(pico, line)
    return shipped


def play(pico: Pico, plies: int) -> list[str]:
    """All that is said in so many plies of self-play."""
    ok(pico, "sides demo")
    said: list[str] = []
    for _ in range(plies):
        said += pico.expect("^(move|result|ask|alarm|note (memory|internal))", seconds=120)
        if not said[-1].startswith("move"):
            raise SystemExit(f"self-play ended early: {said[-1]}")
    return said + ok(pico, "stop")


def measure_game(plies: int) -> bool:
    with Pico() as pico:
        shipped = boot(pico, {"draws": "off", "nodes": "40", "book": "off"})
        play(pico, EARLY_PLIES)
        early = heap(pico)
        play(pico, plies - EARLY_PLIES)
        late = heap(pico)
        record = (plies - EARLY_PLIES + RECORD_GROWS_BY) * BYTES_PER_PLY + HEAP_BLOCK
        lost = early["free"] - late["free"]
        print(f"free after {EARLY_PLIES} plies: {early['free']:,}; after {plies}: {late['free']:,}")
        print(f"{lost} bytes less, of which the record may take {record}", flush=True)

        for line in ("unset book", "new"):
            ok(pico, line)
        for line in TOUR:
            closing = pico.command(line, seconds=600)[-1]
            if closing != "ok" and not closing.startswith("error illegal"):
                raise SystemExit(f"{line!r} gave {closing}")
        for key, value in shipped.items():
            ok(pico, f"stage {key} {value}")
        ok(pico, "stage apply")
        most = heap(pico)
        pico.reset()
        pico.expect("^ready")
        fresh = heap(pico)
    print(f"held at boot: {fresh['held']:,}, with {fresh['spare']:,} of hash table and network")
    print(f"held after every kind of command: {most['held']:,} of {BUDGET:,}")
    return lost <= record and most["held"] <= BUDGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plies", type=int, default=200, help="of the long game")
    return 0 if measure_game(parser.parse_args().plies) else 1


if __name__ == "__main__":
    sys.exit(main())
