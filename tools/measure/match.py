"""A match over paired openings.

A player is `stockfish=LEVEL`; or this engine as `nodes=N` or `clock=SECONDS+INCREMENT` with any of
`rate=NODES_A_SECOND`, `threads=2`, `board=pico2`, `level=`, `eval=tables`, `hash=KB`,
`firmware=FOLDER`, `build=FOLDER` and `_CONSTANT=VALUE`; or any UCI program as `uci=PATH` with
`nodes=N`, `depth=N` or `movetime=MS` and any of its own options, such as `Hash=1`. Commas join
them. A clock is counted in nodes, at the player's rate; with `shares=N` each move takes an Nth of
it and most of the increment, whatever the position.
"""

import argparse
import os
import sys
from contextlib import closing
from pathlib import Path

from tools.engine.match import play_pairs, read_openings, record, recorded
from tools.engine.scores import SPRT_BOUND, Tally


def _play(args: argparse.Namespace) -> Tally:
    openings = read_openings(args.openings)[args.skip : args.skip + max(1, args.games // 2)]
    if not openings:
        raise ValueError(f"{args.openings} has no opening after the first {args.skip}")
    tally = Tally()
    if args.pgn and args.pgn.exists():
        tally.pairs = recorded(args.pgn, args.first, args.second, openings)
    if tally.pairs:
        print(f"{args.pgn} already holds {tally}", file=sys.stderr)
    pairs = play_pairs(
        args.first, args.second, openings, args.jobs, args.adjudicate, len(tally.pairs)
    )
    with closing(pairs):
        while not (args.sprt and abs(tally.llr(*args.sprt)) >= SPRT_BOUND):
            if (pair := next(pairs, None)) is None:
                break
            tally.pairs.append(pair.points)
            if args.pgn:
                record(args.pgn, pair)
            if len(tally.pairs) % 10 == 0:
                print(tally, file=sys.stderr)
    return tally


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
    parser.add_argument(
        "--pgn", type=Path, help="add the games to this file, and go on after those it holds"
    )
    args = parser.parse_args()

    try:
        tally = _play(args)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    print(f"{args.first} against {args.second}: {tally}")
    if args.sprt:
        odds = tally.llr(*args.sprt)
        verdict = "undecided" if abs(odds) < SPRT_BOUND else "passed" if odds > 0 else "failed"
        print(f"SPRT {verdict}: log odds {odds:.2f}, bounds ±{SPRT_BOUND:.2f}")
        return int(odds < SPRT_BOUND)
    return int(tally.score() * 100 < args.target)


if __name__ == "__main__":
    sys.exit(main())
