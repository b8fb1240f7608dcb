"""A match over paired openings.

A player is `stockfish=LEVEL`, or this engine as `nodes=N` with any of `level=`, `eval=tables`,
`hash=KB`, `firmware=FOLDER` and `_CONSTANT=VALUE`, joined by commas.
"""

import argparse
import os
import sys
from pathlib import Path

from tools.engine.match import play_pairs, read_openings
from tools.engine.scores import SPRT_BOUND, Tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openings", type=Path, help="a FEN at the start of each line")
    parser.add_argument("first")
    parser.add_argument("second")
    parser.add_argument("--games", type=int, default=100, help="at most this many")
    parser.add_argument("--skip", type=int, default=0, help="openings to leave out at the start")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="stop once it is clear which of these Elo leads the first player has",
    )
    parser.add_argument(
        "--adjudicate", action="store_true", help="end games that both call decided"
    )
    parser.add_argument("--target", type=float, default=0, help="fail below this score, in percent")
    parser.add_argument("--pgn", type=Path, help="add each game to this file as it ends")
    args = parser.parse_args()

    openings = read_openings(args.openings)[args.skip : args.skip + max(1, args.games // 2)]
    tally, odds = Tally(), 0.0
    for pair in play_pairs(args.first, args.second, openings, args.jobs, args.adjudicate):
        tally.pairs.append(pair.points)
        if args.pgn:
            with args.pgn.open("a") as file:
                file.writelines(f"{game}\n\n" for game in pair.games)
        if len(tally.pairs) % 10 == 0:
            print(tally, file=sys.stderr)
        if args.sprt and abs(odds := tally.likelihood(*args.sprt)) >= SPRT_BOUND:
            break
    print(f"{args.first} against {args.second}: {tally}")
    if args.sprt:
        verdict = "undecided" if abs(odds) < SPRT_BOUND else "passed" if odds > 0 else "failed"
        print(f"SPRT {verdict}: log odds {odds:.2f}, bounds ±{SPRT_BOUND:.2f}")
        return int(odds < SPRT_BOUND)
    return int(tally.score() * 100 < args.target)


if __name__ == "__main__":
    sys.exit(main())
