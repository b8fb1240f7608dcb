"""A player's puzzle rating, the themes that they miss, and the puzzles that will come back."""

import dataclasses
import datetime
from dataclasses import dataclass, field
from typing import Any

from mcuchess.formats.puzzles import Puzzle
from mcuchess.problems import Problem
from mcuchess.study.players import Player, read_record, write_record
from mcuchess.study.puzzles import Solved, key_of
from mcuchess.study.themes import GENERAL

CLEAN, HELPED, FAILED = "solved", "helped", "failed"
FIRST_RATING, LOWEST, HIGHEST = 900, 400, 3000
# Elo's K: it halves after the first SETTLING puzzles, and goes on falling to the last value.
FIRST_K, SETTLING, LAST_K = 300, 6, 30
RETURNS_AFTER = 6  # Other puzzles, or else on another day.
MOST_WAITING = 500


@dataclass
class Return:
    puzzle: Puzzle
    day: str  # When it was failed, and how many puzzles had been tried by then.
    count: int


@dataclass
class Practice:
    """As stored when it was read. Read it afresh for each change: two programs may be running."""

    player: Player
    rating: int = FIRST_RATING
    rated: int = 0  # The puzzles that have moved it.
    count: int = 0  # All that were tried.
    days: dict[str, int] = field(default_factory=dict)  # The rating at the end of each.
    themes: dict[str, tuple[int, int]] = field(default_factory=dict)  # Missed, and met.
    returns: dict[str, Return] = field(default_factory=dict)
    met: set[str] = field(default_factory=set)  # Every puzzle and mistake, which counts only once.

    @classmethod
    def of(cls, player: Player) -> "Practice":
        path = player.folder / "puzzles.json"
        if not (record := read_record(path)):
            return cls(player)
        try:
            returns = [_read_return(one) for one in record["returns"]]
            return cls(
                player,
                int(record["rating"]),
                int(record["rated"]),
                int(record["count"]),
                days={day: int(rating) for day, rating in record["days"].items()},
                themes={name: (int(a), int(b)) for name, (a, b) in record["themes"].items()},
                returns={key_of(one.puzzle): one for one in returns},
                met=set(map(str, record["met"])),
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Problem(f"{path} is damaged, so it is left as it is") from error

    @property
    def history(self) -> list[tuple[str, int]]:
        return sorted(self.days.items())

    @property
    def solved(self) -> int:
        return len(Solved(self.player))

    @property
    def waiting(self) -> int:
        return len(self.returns)

    @property
    def missed_themes(self) -> list[tuple[str, int, int]]:
        """Each with how often it was missed, and met. The most misses come first."""
        rows = [(name, *counts) for name, counts in self.themes.items() if counts[0]]
        return sorted(rows, key=lambda row: (-row[1], row[2], row[0]))

    def due(self, today: datetime.date | None = None) -> list[Puzzle]:
        """The one that has waited longest comes first."""
        day = _day(today)
        return [
            one.puzzle
            for one in self.returns.values()
            if one.day != day or self.count >= one.count + RETURNS_AFTER
        ]

    def tried(self, puzzle: Puzzle, outcome: str, today: datetime.date | None = None) -> int:
        """Store the outcome, and give the rating's change. A hint leaves the rating alone."""
        key, before = key_of(puzzle), self.rating
        self.count += 1
        if key not in self.met:
            self._meet(puzzle, missed=outcome != CLEAN)
            if puzzle.rating and outcome != HELPED:
                self._rate(puzzle.rating, outcome == CLEAN)
                self.days[_day(today)] = self.rating
        self.returns.pop(key, None)
        if outcome != CLEAN:
            self.returns[key] = Return(puzzle, _day(today), self.count)
        self._store()
        return self.rating - before

    def add_mistakes(self, puzzles: list[Puzzle], today: datetime.date | None = None) -> int:
        """Gives how many of them are new."""
        new = [puzzle for puzzle in puzzles if key_of(puzzle) not in self.met]
        for puzzle in new:
            self._meet(puzzle, missed=True)
            self.returns[key_of(puzzle)] = Return(puzzle, _day(today), self.count)
        if new:
            self._store()
        return len(new)

    def _meet(self, puzzle: Puzzle, missed: bool) -> None:
        self.met.add(key_of(puzzle))
        for theme in set(puzzle.themes) - GENERAL:
            misses, meetings = self.themes.get(theme, (0, 0))
            self.themes[theme] = misses + missed, meetings + 1

    def _rate(self, opposing: int, won: bool) -> None:
        expected = 1 / (1 + 10 ** ((min(opposing, HIGHEST) - self.rating) / 400))
        k = max(FIRST_K / (1 + self.rated / SETTLING), LAST_K)
        self.rating = min(max(round(self.rating + k * (won - expected)), LOWEST), HIGHEST)
        self.rated += 1

    def _store(self) -> None:
        record = {
            name: getattr(self, name) for name in ("rating", "rated", "count", "days", "themes")
        }
        returns = [dataclasses.asdict(one) for one in self.returns.values()][-MOST_WAITING:]
        record |= {"returns": returns, "met": sorted(self.met)}
        write_record(self.player.folder / "puzzles.json", record)


def _day(today: datetime.date | None) -> str:
    return (today or datetime.date.today()).isoformat()


def _read_return(record: dict[str, Any]) -> Return:
    values = record["puzzle"]
    lists = {name: tuple(map(str, values[name])) for name in ("themes", "avoid")}
    puzzle = Puzzle(**{**values, **lists, "lines": tuple(map(tuple, values["lines"]))})
    return Return(puzzle, str(record["day"]), int(record["count"]))
