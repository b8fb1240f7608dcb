"""Checks the move generator against perft counts in EPD files: `FEN; D1 20; D2 400`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import chess

from mcuchess.sim.runtimes import run_script

_COUNTER = Path(__file__).parents[1] / "probes" / "counter.py"

Case = tuple[str, int, int]  # position, depth, count


def read_cases(path: Path, deepest: int) -> Iterator[Case]:
    for line in path.read_text().replace("\0", "").splitlines():
        position, *fields = line.split(";")
        for depth, total in (field.split() for field in fields if field.strip()):
            if int(depth[1:]) <= deepest:
                yield position, int(depth[1:]), int(total)


def mismatches(
    cases: list[Case], runtime: str | None = None, firmware: Path | None = None
) -> list[tuple[Case, str]]:
    """Each case that the firmware answers otherwise, with its answer."""
    lines = "".join(f"{depth} {position}\n" for position, depth, _ in cases)
    answers = run_script(
        _COUNTER, stdin=lines, runtime=runtime, firmware=firmware, timeout=None
    ).splitlines()
    pairs = zip(cases, answers, strict=True)
    return [(case, answer) for case, answer in pairs if answer != str(case[2])]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--depth", type=int, default=4, help="the deepest to check")
    args = parser.parse_args()
    failed = False
    for path in args.files:
        cases = list(read_cases(path, args.depth))
        wrong = mismatches(cases)
        failed |= not cases
        for (position, depth, total), answer in wrong:
            print(f"{position}: depth {depth} should be {total}; {answer}")
            # It is right to refuse a position that python-chess, too, finds impossible.
            failed |= not answer.startswith("refused") or chess.Board(position).is_valid()
        print(f"{path.name}: {len(cases) - len(wrong)} of {len(cases)} counts match", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
