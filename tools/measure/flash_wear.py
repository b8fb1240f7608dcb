"""Counts the flash blocks that a game erases, by saving a simulated game's records to littlefs."""

import json
import sys
import tempfile
from pathlib import Path

from mcuchess.sim.client import SimBoard
from mcuchess.sim.runtimes import run_script
from tools.measure.games import random_game

PLIES = 80
GAMES = 50  # littlefs moves a directory only after 100 erases, so one game shows no levelling
RATED_ERASES = 100_000
FEWEST_GAMES = 10_000
# The blocks of the flash, of other files, and of the archive at the start; and the target, if any.
# The largest build takes 173 blocks with both user networks, and 151 without.
BOARDS = {
    "Pico, empty archive": (352, 200, 0, FEWEST_GAMES),
    "Pico, full archive": (352, 173, 96, FEWEST_GAMES),
    "Pico W, full archive": (212, 151, 22, 0),
    "Pico W, full archive and both user networks": (212, 173, 22, 0),
}
PROBE = Path(__file__).parents[1] / "probes" / "flash_wear.py"


def main() -> int:
    records = ""
    with tempfile.TemporaryDirectory() as state, SimBoard("corexy", state=state) as board:
        board.ok("set draws off")
        board.ok("new manual")
        for move in random_game(seed=1, plies=PLIES):
            board.ok(move.uci())
            records += (
                next(Path(state).rglob("game.a")).read_bytes().split(b"\n")[1].decode() + "\n"
            )
    missed = False
    for name, (*blocks, target) in BOARDS.items():
        said = run_script(PROBE, *map(str, blocks), runtime="micropython", stdin=records * GAMES)
        erases = json.loads(said)
        games = RATED_ERASES * GAMES // max(erases)
        missed |= games < target
        print(f"{name}: a game of {PLIES} plies erases {sum(erases) / GAMES:.0f} blocks")
        print(f"  in {GAMES} games the busiest is erased {max(erases)} times: it lasts {games:,}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
