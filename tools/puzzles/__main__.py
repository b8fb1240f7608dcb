"""Finds puzzles in our engine's games, has Stockfish prove them, and writes the shipped file.

The rows that the file has are proved, labelled and rated again first. It then goes on with the
next game, until every quota is met.
"""

import argparse
import csv
from collections import Counter
from contextlib import closing
from pathlib import Path

import chess

from mcuchess.formats.textfile import write_text
from mcuchess.study.material import played
from mcuchess.study.puzzles import SHIPPED
from mcuchess.study.themes import themes
from mcuchess.training.labelling import find_stockfish
from tools.puzzles.games import Games
from tools.puzzles.lines import Candidate, finished, is_sound, proved
from tools.puzzles.proof import Prover
from tools.puzzles.rating import rate

HEAD = "PuzzleId,FEN,Moves,Rating,Themes"
IN_ALL, HARD = 2020, 1700
BANDS = {500: 300, 800: 600, 1100: 600, 1400: 500, HARD: 305}  # Quotas, by the lowest rating.
RARE = ("pin", "skewer", "discoveredAttack", "deflection", "trappedPiece", "mateIn3", "endgame")
OF_EACH_RARE, MOST_RARE = 42, 70
WANTED = {"mateIn1": 100, "mateIn2": 150, "promotion": 50} | dict.fromkeys(RARE, MOST_RARE)
KEEPING_MARGIN = 10
USUAL_DEPTH, UNDERRATED_BY = 4, 150  # A guess at `Proof.found_at`, and how far that may be out.


def band(rating: int) -> int:
    return max(lowest for lowest in BANDS if lowest <= rating)


class Collection:
    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._rows: dict[str, tuple[int, str]] = {}  # By the position that is set.
        self.counts = Counter[int | str]()

    @property
    def is_full(self) -> bool:
        varied = all(self.counts[theme] >= OF_EACH_RARE for theme in RARE)
        return varied and len(self._rows) >= IN_ALL and self.counts[HARD] >= BANDS[HARD]

    def wants(self, candidate: Candidate) -> bool:
        start, line = candidate.start, candidate.line
        if len(line) == 1:
            mates = played(start, *line).is_checkmate()
            return mates and self.counts["mateIn1"] < WANTED["mateIn1"]
        rating = rate(start, line, USUAL_DEPTH)
        if rating >= HARD - UNDERRATED_BY and self.counts[HARD] < BANDS[HARD]:
            return True
        if finished(candidate, line) != line:
            return False
        lacks_easy = len(self._rows) - self.counts[HARD] < IN_ALL - BANDS[HARD]
        if lacks_easy and self.counts[band(rating)] < BANDS[band(rating)]:
            return True
        return any(self.counts[kind] < WANTED.get(kind, 0) for kind in themes(start, line))

    def try_new(self, candidate: Candidate) -> None:
        if line := proved(candidate, self._prover):
            self._add(candidate, line)

    def keep(self, row: Candidate) -> None:
        """A puzzle that people may have solved stays, unless Stockfish faults it."""
        if is_sound(row, self._prover, KEEPING_MARGIN):
            self._add(row, row.line)

    def _add(self, candidate: Candidate, line: list[chess.Move]) -> None:
        if (start := candidate.start).epd() in self._rows:
            return
        rating, kinds = rate(start, line, self._prover.prove(start).found_at), themes(start, line)
        moves = " ".join(move.uci() for move in (candidate.blunder, *line))
        row = f"{candidate.name},{candidate.board.fen()},{moves},{rating},{' '.join(kinds)}"
        self._rows[start.epd()] = rating, row
        self.counts.update([band(rating), *kinds])

    def write(self, path: Path) -> None:
        rows = sorted(self._rows.values(), key=lambda row: row[0])
        write_text(path, "\n".join([HEAD, *(row for _, row in rows), ""]))

    def __str__(self) -> str:
        counts = ", ".join(f"{kind} {self.counts[kind]}" for kind in (*BANDS, *WANTED))
        return f"{len(self._rows)} puzzles: {counts}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000, help="the number of the last one")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    args = parser.parse_args()
    rows = list(
        csv.reader(args.output.read_text().splitlines()[1:] if args.output.exists() else [])
    )
    done = max((int(row[0].partition("-")[0]) for row in rows), default=0)
    with closing(Prover(find_stockfish())) as prover, closing(Games()) as games:
        collection = Collection(prover)
        for row in rows:
            collection.keep(Candidate.read(*row[:3]))
        for seed in range(done + 1, args.games + 1):
            if collection.is_full:
                break
            for candidate in games.candidates(seed):
                if collection.wants(candidate):
                    collection.try_new(candidate)
            if seed % 50 == 0:
                collection.write(args.output)
                print(f"game {seed}, {collection}", flush=True)
        collection.write(args.output)
        print(collection)


if __name__ == "__main__":
    main()
