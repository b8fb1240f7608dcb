"""Each level against the one below it."""

import argparse
import os
import sys
from pathlib import Path

from tools.engine.match import play_pairs, read_openings
from tools.engine.scores import Tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openings", type=Path, help="a FEN at the start of each line")
    parser.add_argument("--nodes", type=int, required=True, help="a move, at most")
    parser.add_argument("--games", type=int, default=40, help="for each match")
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, 11))
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    args = parser.parse_args()
    openings = read_openings(args.openings)[: args.games // 2]
    ordered = True
    for level in args.levels:
        upper, lower = (f"nodes={args.nodes},level={n}" for n in (level, level - 1))
        pairs = play_pairs(upper, lower, openings, args.jobs, adjudicate=level > 5)
        tally = Tally([pair.points for pair in pairs])
        print(f"level {level} against {level - 1}: {tally}", flush=True)
        ordered &= tally.score() - tally.error() > 0.5
    return int(not ordered)


if __name__ == "__main__":
    sys.exit(main())
