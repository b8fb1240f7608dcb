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
    erases = json.loads(run_script(PROBE, runtime="micropython", stdin=records * GAMES))
    games = RATED_ERASES * GAMES // max(erases)
    print(f"a game of {PLIES} plies erases {sum(erases) / GAMES:.0f} blocks")
    print(f"in {GAMES} games the busiest is erased {max(erases)} times: it lasts {games:,} games")
    return 0 if games >= FEWEST_GAMES else 1


if __name__ == "__main__":
    sys.exit(main())
