"""The heap on the emulated Pico at a chess game's worst point, and whether a long game leaks.

Profile corexy plays against itself with clocks and with its motors running. Nothing is wired to
the emulator's inputs, so sensors and switches are off for that game, and the machine is made fast
to keep the run short. Every kind of command is then used, with the heap sampled as each runs.
The worst point is what is then held with sensors and switches on, plus the longest game's record.
"""

import argparse
import sys

from mcuchess.link import fields
from mcuchess.toolchain import account, build
from tools.pico import Pico

MOST_PLIES = 2000
EARLY_PLIES = 10
BYTES_PER_PLY = 2  # of the game's record
HEAP_BLOCK = 16
RECORD_GROWS_BY = 8  # plies at a time

UNWIRED = {"sensors": "none", "switch_x_pin": "none", "switch_y_pin": "none"}
UNWIRED |= {"home_x": "-20", "home_y": "-20"}
FAST = {"steps_per_mm_a": "0.5", "steps_per_mm_b": "0.5", "tick_hz": "2000", "speed": "700"}
FAST |= {"acceleration": "20000", "jump_speed": "200", "magnet_seconds": "0"}
MOVES = ["e4", "Nf3", "b1c3", "Ke4"]
TOUR = ["hint", "evals", "explain", "status", "state", "board", "help", "settings", "undo"]
TOUR += ["perft 2", "set level 3", "d4", "setup 4k3/8/8/8/8/8/8/4K2R w K -", "O-O", "new"]

# Laid before main.py. On request it says what is in use five times a second, whatever is running.
# Without a constant, the module's table of them would point past its block, and could keep the next
# one alive: main.py's own open file, of 1,152 bytes.
SAMPLER = """
import gc, machine
constant = b"-"
def sample(_):
    if wanted.value():
        gc.collect()
        print("used", gc.mem_alloc())
wanted = machine.Pin(29, machine.Pin.IN, machine.Pin.PULL_DOWN)
sampler = machine.Timer(period=200, callback=sample)
"""
SAMPLE_PIN = 29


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


def busiest(pico: Pico, lines: list[str]) -> int:
    """The most that is held while any of these commands runs."""
    most = 0
    for line in lines:
        spare = heap(pico)["spare"]
        pico.drive(SAMPLE_PIN, 1)
        said = pico.command(line, seconds=600)
        pico.drive(SAMPLE_PIN, 0)
        if said[-1] != "ok" and not said[-1].startswith("error illegal"):
            raise SystemExit(f"{line!r} gave {said[-1]}")
        samples = [int(one.split()[1]) - spare for one in said if one.startswith("used ")]
        most = max([most, *samples])
    return most


def measure_game(plies: int) -> bool:
    folder = build.build("pico")
    with Pico(folder, files={"main.py": SAMPLER + (folder / "main.py").read_text()}) as pico:
        shipped = boot(pico, {"draws": "off", "nodes": "40", "book": "off", "clock": "7200"})
        play(pico, EARLY_PLIES)
        early = heap(pico)
        play(pico, plies - EARLY_PLIES)
        late = heap(pico)
        record = (plies - EARLY_PLIES + RECORD_GROWS_BY) * BYTES_PER_PLY + HEAP_BLOCK
        lost = late["held"] - early["held"]
        print(f"held after {EARLY_PLIES} plies: {early['held']:,}; after {plies}: {late['held']:,}")
        print(f"{lost} bytes more, of which the record may take {record}", flush=True)

        for line in ("unset book", "new white"):
            ok(pico, line)
        print(f"during a move and its reply: {busiest(pico, MOVES):,}")
        print(f"during any other command: {busiest(pico, TOUR):,}", flush=True)
        for key, value in shipped.items():
            ok(pico, f"stage {key} {value}")
        ok(pico, "stage apply")
        asked = heap(pico)
        pico.drive(SAMPLE_PIN, 1)
        toured = int(pico.expect("^used")[-1].split()[1]) - asked["spare"]
    worst = toured + MOST_PLIES * BYTES_PER_PLY
    print(f"held after every kind of command, with sensors and switches: {toured:,}")
    print(f"the same by `memory`, which counts its own code: {asked['held']:,}")
    print(f"with a record of {MOST_PLIES} plies: {worst:,} of {account.HEAP_BUDGET:,}")
    print(f"the build's account: {account.heap_by_mode(folder, 'armv6m')['chess']:,}")
    return lost <= record and worst <= account.HEAP_BUDGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plies", type=int, default=60, help="of the long game")
    return 0 if measure_game(parser.parse_args().plies) else 1


if __name__ == "__main__":
    sys.exit(main())
