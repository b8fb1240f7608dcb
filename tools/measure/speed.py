"""Nodes a second on an emulated Pico, through `setup` and `go`: the rate behind "Pico time"."""

import argparse
import re
import sys
from pathlib import Path

from mcuchess.problems import Problem
from tools.chips import boards
from tools.engine.match import read_openings
from tools.pico import parts

EVALUATIONS = ("network", "tables")
TARGET = 20_000
PLAIN_TARGET = 6000
EMULATED_MHZ, RP2350_MHZ = 125, 150


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openings", type=Path, help="a FEN at the start of each line")
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--ms", type=int, default=1000, help="for each position")
    parser.add_argument("--eval", choices=EVALUATIONS, nargs="+", default=EVALUATIONS)
    parser.add_argument(
        "--threads", choices=("1", "2"), default="1", help="the rate is that of both"
    )
    parser.add_argument("--plain", action="store_true", help="time the plain build")
    parser.add_argument(
        "--board", choices=parts.BOARDS, default="pico", help="the others need $MCUCHESS_IMAGES"
    )
    args = parser.parse_args()
    missed = False
    try:
        board = boards.start(args.board, plain=args.plain)
    except Problem as problem:
        sys.exit(str(problem))
    with board as pico:
        pico.expect("^ready")
        assert pico.command(f"set threads {args.threads}")[-1] == "ok"
        for evaluation in args.eval:
            for line in ("set book off", f"set eval {evaluation}", "new manual"):
                assert pico.command(line)[-1] == "ok"
            nodes = ms = 0
            for position in read_openings(args.openings)[: args.positions]:
                assert pico.command(f"setup {position}")[-1] == "ok"
                reply = "\n".join(pico.command(f"go movetime {args.ms}"))
                totals = re.findall(r"nodes (\d+) ms (\d+)", reply)[-1]
                nodes += int(totals[0])
                ms += int(totals[1])
            rate = nodes * 1000 // ms
            print(f"{evaluation}: {nodes} nodes in {ms} ms, {rate} nodes/s", flush=True)
            if args.board.startswith("pico2"):
                scaled = rate * RP2350_MHZ // EMULATED_MHZ
                print(f"  at {EMULATED_MHZ} MHz; {scaled} nodes/s at a Pico 2's {RP2350_MHZ}")
            missed |= rate < (PLAIN_TARGET if args.plain else TARGET)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
