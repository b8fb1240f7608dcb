"""How long `stop` and `halt` take to act on the emulated Pico, sent at many instants.

While the machine thinks, `stop` has acted when the search has made its last report, or the
command has closed, and `halt` when the command closes. While it moves, `halt` has acted at the
last step pulse or the magnet's release, whichever is later.
"""

import argparse
import random
import sys

from tools.measure.memory import boot, ok
from tools.pico import Pico

BUDGET_MS = {"halt": 50, "stop": 100}  # a hand may be in the machine; a GUI is waiting
MAGNET_PIN, STEP_PINS = 7, (2, 4)
BUSY_POSITION = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
THINKING = {
    "chess": [
        "analyse infinite",
        "analyse infinite multipv 3",
        "evals infinite",
        "perft 6",
        "bench",
    ],
    "octavius": ["evals"],
    "connect4": ["analyse infinite", "solve infinite"],
}
TIMEOUT_SECONDS = 2
LOADING_SECONDS = 0.25  # a command's code is loaded and its arguments read in one step


def thinking_ms(pico: Pico, command: str, word: str, seconds: float) -> float:
    pico.send(command + "\n")
    if any(line.startswith(("ok", "error")) for line in pico.run(LOADING_SECONDS + seconds)):
        return 0  # it was over already
    sent = pico.seconds
    pico.send(word + "\n")
    said = pico.expect("^(best|eval|solve|note|ok|error)", TIMEOUT_SECONDS)
    ms = (pico.seconds - sent) * 1000
    for _ in range(2 - said[-1].startswith(("ok", "error"))):
        pico.expect("^(ok|error)", TIMEOUT_SECONDS)
    return ms


def moving_ms(pico: Pico, move: str, seconds: float) -> float:
    """The time to the last sign of life on the pins; then sets the machine going again."""
    pico.send(move + "\n")
    over = "ok" in pico.run(seconds)
    sent = pico.seconds
    pico.edges()
    pico.send("halt\n")
    for _ in range(1 if over else 2):
        pico.expect("^(ok|error)")
    if pico.level(MAGNET_PIN):
        raise SystemExit("the magnet is still on after halt")
    times = [edge.ns for edge in pico.edges() if edge.pin in (MAGNET_PIN, *STEP_PINS)]
    for line in ("home", "placed", "new manual", "placed"):
        ok(pico, line)
    return max(times) / 1e6 - sent * 1000 if times else 0


def set_by_hand(pico: Pico, line: str) -> None:
    """The machine is locked, so a person is asked to set the pieces; thinking need not wait."""
    ok(pico, "halt")
    ok(pico, line)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instants", type=int, default=4, help="for each command and word")
    instants, chance = parser.parse_args().instants, random.Random(0)

    met = []

    def report(name: str, word: str, times: list[float]) -> None:
        met.append(0 < max(times) <= BUDGET_MS[word])
        print(f"{name}, {word}: at worst {max(times):.0f} ms", flush=True)

    with Pico(trace=True) as pico:
        boot(pico, {"speed": "150", "acceleration": "800", "magnet_seconds": "0.15"})
        ok(pico, "new manual")
        times = [moving_ms(pico, "Nf3", 2.5 * (n + 0.5) / instants) for n in range(instants)]
        report("a move", "halt", times)
        for mode, commands in THINKING.items():
            set_by_hand(pico, f"mode {mode}")
            if mode != "connect4":
                set_by_hand(pico, f"setup {BUSY_POSITION}")
            for command in commands:
                for word in ("stop", "halt"):
                    delays = [chance.uniform(0, 0.15) for _ in range(instants)]
                    times = [thinking_ms(pico, command, word, delay) for delay in delays]
                    report(f"{mode} {command}", word, times)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
