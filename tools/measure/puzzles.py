"""Whether each shipped puzzle has just one winning line, and how soon a large CSV file starts."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
import chess.engine

from mcuchess.formats.puzzles import Puzzle, PuzzleFilter, read_puzzles
from mcuchess.formats.textfile import write_text
from mcuchess.paths import cache_dir
from mcuchess.study.puzzles import SHIPPED, Attempt
from mcuchess.training.labelling import find_stockfish

DEPTH = 12
WINNING_CP, NOT_WINNING_CP = 250, 125
ROWS, MOST_SECONDS = 1_000_000, 2
HEAD = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags"


def fault(puzzle: Puzzle, stockfish: chess.engine.SimpleEngine, known: dict[str, str]) -> str:
    """At each of the solver's turns, the puzzle's move must win and the next best must not."""
    attempt = Attempt(puzzle)
    while not attempt.solved:
        board, move = attempt.board.copy(stack=False), attempt.expected
        if (key := f"{board.fen()} {move} depth {DEPTH}") not in known:
            limit = chess.engine.Limit(depth=DEPTH)
            told = stockfish.analyse(board, limit, multipv=2, game=key)
            best, second = (info["score"].relative.score(mate_score=10_000) for info in told)
            sound = told[0]["pv"][0] == move and best >= WINNING_CP and second <= NOT_WINNING_CP
            known[key] = "" if sound else f"{move}: {told[0]['pv'][0]} {best}, then {second}"
        if known[key]:
            return known[key]
        attempt.play(move)
    return ""


def check_lines(path: Path, cache: Path, drop: bool) -> bool:
    known: dict[str, str] = json.loads(cache.read_text()) if cache.exists() else {}
    puzzles, faulty = list(read_puzzles(path, PuzzleFilter(), sys.exit)), set()
    with chess.engine.SimpleEngine.popen_uci(find_stockfish(), timeout=None) as stockfish:
        stockfish.configure({"Hash": 4})
        for puzzle in puzzles:
            if found := fault(puzzle, stockfish, known):
                faulty.add(puzzle.name)
                print(f"puzzle {puzzle.name}, {found}", flush=True)
            write_text(cache, json.dumps(known))
    print(f"{len(puzzles) - len(faulty)} of {len(puzzles)} puzzles have one winning line")
    if drop:
        rows = path.read_text().splitlines(keepends=True)
        write_text(path, "".join(row for row in rows if row.partition(",")[0] not in faulty))
    return not faulty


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
    parser.add_argument("--only", choices=("lines", "start"))
    parser.add_argument("--file", type=Path, default=SHIPPED, help="the puzzles to check")
    parser.add_argument("--drop", action="store_true", help="take those that fail out of it")
    parser.add_argument("--cache", type=Path, default=cache_dir() / "measure-puzzles.json")
    args = parser.parse_args()
    sound = args.only == "start" or check_lines(args.file, args.cache, args.drop)
    quick = args.only == "lines" or check_start()
    return int(not (sound and quick))


if __name__ == "__main__":
    sys.exit(main())
