"""The shipped puzzles: one winning line in each, their counts, and which levels solve them.

It also times the start of a large CSV file.
"""

import argparse
import itertools
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from mcuchess.formats.puzzles import Puzzle, PuzzleFilter, read_puzzles
from mcuchess.study.puzzles import SHIPPED, WRONG, Attempt
from mcuchess.study.themes import themes
from mcuchess.training.labelling import find_stockfish
from tools.engine.players import Firmware, Options
from tools.puzzles.__main__ import BANDS, RARE, band
from tools.puzzles.lines import MOST_PLIES
from tools.puzzles.proof import CHECKPOINT, DEPTH, Prover
from tools.puzzles.rating import MOST_DEPTHS, rate

FEWEST, FEWEST_HARD, FEWEST_OF_A_THEME = 2000, 300, 40
COMPARED = 1500
LEVELS, LEVEL_NODES = (1, 2, 3, 4, 5, 6), 100_000
ROWS, MOST_SECONDS = 1_000_000, 2
HEAD = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags"


def fault(puzzle: Puzzle, prover: Prover) -> str:
    """At each of the solver's turns, the puzzle's move must win and the next best must not."""
    attempt = Attempt(puzzle)
    while not attempt.solved:
        move, proof = attempt.expected, prover.prove(attempt.board)
        if proof.line[0] != move.uci() or not proof.is_only_win():
            return f"{move}: {proof.line[0]} {proof.best}, then {proof.second}"
        attempt.play(move)
    return ""


def check_lines(puzzles: list[Puzzle], checkpoint: Path) -> bool:
    sound = 0
    with closing(Prover(find_stockfish(), checkpoint)) as prover:
        for puzzle in puzzles:
            if found := fault(puzzle, prover):
                print(f"puzzle {puzzle.name}, {found}", flush=True)
            sound += not found
    print(f"{prover.name}, depth {DEPTH}: {sound} of {len(puzzles)} have one winning line")
    return sound == len(puzzles)


def check_counts(puzzles: list[Puzzle]) -> bool:
    bands = Counter(band(puzzle.rating) for puzzle in puzzles)
    kinds = Counter(theme for puzzle in puzzles for theme in puzzle.themes)
    print(f"{len(puzzles)} puzzles, rated {puzzles[0].rating} to {puzzles[-1].rating}")
    print(", ".join(f"from {lowest}: {bands[lowest]}" for lowest in BANDS))
    print(", ".join(f"{theme} {count}" for theme, count in kinds.most_common()))
    varied = all(kinds[theme] >= FEWEST_OF_A_THEME for theme in RARE)
    return len(puzzles) >= FEWEST and bands[max(BANDS)] >= FEWEST_HARD and varied


def solves(player: Firmware, puzzle: Puzzle, seed: int) -> bool:
    attempt = Attempt(puzzle)
    player.start(attempt.board, seed)
    while not attempt.solved:
        if attempt.play(player.choose(attempt.board).move) == WRONG:
            return False
    return True


def check_levels(puzzles: list[Puzzle]) -> bool:
    """Each level must play the whole line. The ratings were made without our engine."""
    bands, options = Counter(band(puzzle.rating) for puzzle in puzzles), Options(LEVEL_NODES)
    print("percent solved, from", *(f"{lowest:5}" for lowest in BANDS))
    total = Counter[int]()
    with closing(Firmware(options)) as player:
        for options.level in LEVELS:
            solved = Counter(band(p.rating) for n, p in enumerate(puzzles) if solves(player, p, n))
            shares = (f"{100 * solved[lowest] / bands[lowest]:5.0f}" for lowest in BANDS)
            print(f"level {options.level:<14}", *shares, flush=True)
            total += solved
    means = [100 * total[lowest] / bands[lowest] / len(LEVELS) for lowest in BANDS]
    print(f"{'mean':20}", *(f"{mean:5.0f}" for mean in means))
    return means == sorted(set(means), reverse=True)


def compare(path: Path, checkpoint: Path) -> None:
    """Our ratings and themes against those of a file of Lichess, which people have solved."""
    pairs, agreed = [], {theme: Counter[tuple[bool, bool]]() for theme in ("fork", *RARE)}
    with closing(Prover(find_stockfish(), checkpoint)) as prover:
        for puzzle in itertools.islice(read_puzzles(path, PuzzleFilter(), sys.exit), COMPARED):
            if len(line := Attempt(puzzle).line) <= MOST_PLIES:
                start = Attempt(puzzle).board
                found_at, ours = prover.prove(start, MOST_DEPTHS).found_at, themes(start, line)
                pairs.append((rate(start, line, found_at), puzzle.rating))
                for theme, counts in agreed.items():
                    counts[theme in ours, theme in puzzle.themes] += 1
    errors = [mine - theirs for mine, theirs in pairs]
    likeness = statistics.correlation(*zip(*pairs, strict=True))
    print(f"{len(pairs)} puzzles: correlation {likeness:.2f}, error {statistics.stdev(errors):.0f}")
    for lowest in BANDS:
        if real := [theirs for mine, theirs in pairs if band(mine) == lowest]:
            print(f"ours from {lowest}: {len(real)}, which they rate {statistics.mean(real):.0f}")
    for theme, counts in agreed.items():
        both, mine, theirs = counts[True, True], counts[True, False], counts[False, True]
        print(f"{theme}: both {both}, only ours {mine}, only theirs {theirs}")


def check_start() -> bool:
    """The rows are the shipped ones over and over, in the published columns; the last is unique."""
    shipped = [row.split(",") for row in SHIPPED.read_text().splitlines()[1:]]
    quick = True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        with path.open("w") as file:
            print(HEAD, file=file)
            for number in range(1, ROWS + 1):
                _, fen, moves, rating, themes = shipped[number % len(shipped)]
                rating, themes = ("3100", "zugzwang") if number == ROWS else (rating, themes)
                link = "https://lichess.org/00000000#40"
                file.write(f"{number},{fen},{moves},{rating},75,90,1000,{themes},{link},\n")
        for words in ([], ["--rating", "1400-1500", "--theme", "fork"], ["--rating", "3100"]):
            command = [sys.executable, "-m", "mcuchess", "puzzles", str(path), *words]
            before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
            said = subprocess.run(command, input="", capture_output=True, text=True, check=True)
            wall, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
            cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            print(f"{words}: row {said.stdout.split()[1]} after {cpu:.2f} s of CPU, {wall:.2f} s")
            quick = quick and cpu < MOST_SECONDS
    return quick


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("counts", "lines", "levels", "start"))
    parser.add_argument("--file", type=Path, default=SHIPPED, help="the puzzles to check")
    parser.add_argument("--every", type=int, default=1, help="a sample, for lines and levels")
    parser.add_argument(
        "--cache", type=Path, default=CHECKPOINT, help="Stockfish's earlier answers"
    )
    parser.add_argument("--against", type=Path, help="only compare our labels with this file's")
    args = parser.parse_args()
    if args.against:
        compare(args.against, args.cache)
        return 0
    puzzles = list(read_puzzles(args.file, PuzzleFilter(), sys.exit))
    checks = {
        "counts": lambda: check_counts(puzzles),
        "lines": lambda: check_lines(puzzles[:: args.every], args.cache),
        "levels": lambda: check_levels(puzzles[:: args.every]),
        "start": check_start,
    }
    passed = [check() for name, check in checks.items() if args.only in (None, name)]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
