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
from mcuchess.study.tactics import motifs
from mcuchess.study.themes import themes
from mcuchess.training.labelling import find_stockfish
from tools.puzzles.games import Games
from tools.puzzles.lines import (
    MARGIN,
    QUICK_DEPTH,
    Candidate,
    continued,
    finished,
    is_sound,
    proved,
)
from tools.puzzles.proof import DEPTH, Prover
from tools.puzzles.rating import rate

HEAD = "PuzzleId,FEN,Moves,Rating,Themes"
IN_ALL, HARD, FEWEST_HARD = 2010, 1700, 305
BANDS = (500, 800, 1100, 1400, HARD)  # The lowest rating of each.
RARE = ("pin", "skewer", "discoveredAttack", "deflection", "trappedPiece", "mateIn3", "endgame")
OF_EACH_RARE, MOST_RARE = 42, 70
WANTED = {"mateIn1": 240, "mateIn2": 200} | dict.fromkeys(RARE, MOST_RARE)
HOLDING = ("pin", "trappedPiece")
USUAL_TRIES, MOST_TRIES = 5, 8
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
        return varied and len(self._rows) >= IN_ALL and self.counts[HARD] >= FEWEST_HARD

    def choose_from(self, game: list[Candidate]) -> None:
        """No two of a game's puzzles share their ply, or their first or last move."""
        used, tries = set[object](), Counter[chess.Move]()
        for candidate in game:
            first = candidate.line[0]
            marks = candidate.name, first, candidate.line[-1]
            if used.isdisjoint(marks) and tries[first] < MOST_TRIES:
                wanted = self._tries_for(candidate)
                tries[first] += 1 if wanted else MOST_TRIES // 2
                if tries[first] <= wanted and (line := self._line_for(candidate)):
                    self._add(candidate, line)
                    used.update(marks, (line[0], line[-1]))

    def _tries_for(self, candidate: Candidate) -> int:
        """How many versions of this tactic are worth a search."""
        start, line = candidate.start, candidate.line
        if len(line) == 1:
            return int(played(start, *line).is_checkmate() and self._lacks("mateIn1"))
        rating, lacks_any = rate(start, line, USUAL_DEPTH), len(self._rows) < IN_ALL
        if rating >= HARD - UNDERRATED_BY and (lacks_any or self.counts[HARD] < FEWEST_HARD):
            return MOST_TRIES
        if any(self._lacks(kind) for kind in themes(start, line)):
            return MOST_TRIES
        return USUAL_TRIES * (lacks_any and finished(candidate, line) == line)

    def _lacks(self, theme: str) -> bool:
        return self.counts[theme] < WANTED.get(theme, 0)

    def _line_for(self, candidate: Candidate) -> list[chess.Move]:
        """A pinned or trapped piece can often be taken in several ways, so one move will do."""
        if line := proved(candidate, self._prover):
            return line
        start, key = candidate.start, candidate.line[:1]
        for depth, margin in ((QUICK_DEPTH, 0), (DEPTH, MARGIN)):
            proof = self._prover.prove(start, depth)
            if proof.line[0] != key[0].uci() or not proof.is_only_win(margin):
                return []
            shown = motifs(start, continued(start, key, self._prover, depth))
            if not any(m.theme in HOLDING and not m.ply and self._lacks(m.theme) for m in shown):
                return []
        return key

    def keep(self, row: Candidate) -> None:
        """A puzzle that people may have solved stays, unless Stockfish faults it."""
        if is_sound(row, self._prover, KEEPING_MARGIN):
            self._add(row, row.line)

    def _add(self, candidate: Candidate, line: list[chess.Move]) -> None:
        if (start := candidate.start).epd() in self._rows:
            return
        rating = rate(start, line, self._prover.prove(start).found_at)
        kinds = themes(start, line, continued(start, line, self._prover))
        moves = " ".join(move.uci() for move in (candidate.blunder, *line))
        row = f"{candidate.name},{candidate.board.fen()},{moves},{rating},{' '.join(kinds)}"
        self._rows[start.epd()] = rating, row
        self.counts.update([band(rating), *kinds])

    def write(self, path: Path) -> None:
        rows = sorted(self._rows.values(), key=lambda row: row[0])
        write_text(path, "\n".join([HEAD, *(row for _, row in rows), ""]))

    def __str__(self) -> str:
        kinds: list[int | str] = [*BANDS, *WANTED]
        counts = ", ".join(f"{kind} {self.counts[kind]}" for kind in kinds)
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
            collection.choose_from(games.candidates(seed))
            if seed % 100 == 0:
                collection.write(args.output)
                print(f"game {seed}, {collection}", flush=True)
        collection.write(args.output)
        print(collection)


if __name__ == "__main__":
    main()
