"""How a player is getting on, from the saved games, their reviews and the puzzles."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mcuchess.problems import Problem
from mcuchess.session import adapting, catalogue, reviews
from mcuchess.session.adapting import Point
from mcuchess.session.words import sentence
from mcuchess.study import themes
from mcuchess.study.players import Player
from mcuchess.study.practice import Practice
from mcuchess.study.report import BLOCKS
from mcuchess.study.syllabus import shipped

MOST_POINTS = 120  # In a graph.
MOST_OPENINGS, MOST_THEMES, REVIEWED_AT_ONCE = 12, 6, 5
RECENT_GAMES = 10


class Results(NamedTuple):
    name: str
    won: int
    drawn: int
    lost: int

    @property
    def games(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def percent(self) -> int:
        return round(100 * (self.won + self.drawn / 2) / max(1, self.games))


class Theme(NamedTuple):
    key: str  # As `puzzles` takes it.
    name: str
    missed: int
    tried: int


class Series(NamedTuple):
    name: str
    now: str
    points: list[Point]
    advice: str  # How to get a first point.


@dataclass(frozen=True)
class Progress:
    player: Player
    games: int
    series: list[Series]
    by_colour: list[Results]
    by_opening: list[Results]
    themes: list[Theme]
    unreviewed: list[Path]  # Newest first.


def of(player: Player) -> Progress:
    """Only finished games of chess count, in which the player had one side."""
    games = catalogue.games_of(player)
    colours: dict[str, Counter[float]] = {"white": Counter(), "black": Counter()}
    openings: dict[str, Counter[float]] = defaultdict(Counter)
    accuracy, blunders, unreviewed = [], [], []
    for row, marks in zip(games, reviews.marks_of(games), strict=True):
        if (scored := row.points_of(player)) is None or not row.is_chess:
            continue
        side = row.side_of(player)
        colours[side][scored] += 1
        if row.opening:
            openings[f"{row.opening.name.partition(':')[0]}, as {side.title()}"][scored] += 1
        if marks and side in marks.accuracy:
            accuracy.append(Point(row.date, marks.accuracy[side]))
            blunders.append(Point(row.date, marks.blunders[side]))
        elif row.plies > 1:
            unreviewed.append(row.path)
    history, to_review = adapting.history(player, games), "Review a finished game."
    rating = adapting.rating_of(player, games, history)
    to_play = "Finish a game against the opponent that adapts to you."
    puzzles, missed = _puzzles(player)
    series = [
        Series("Rating", str(rating), _thinned(history), to_play),
        Series("Accuracy", _lately(accuracy, "{:.0f}%"), _thinned(accuracy), to_review),
        Series("Blunders a game", _lately(blunders, "{:.1f}"), _thinned(blunders), to_review),
        puzzles,
    ]
    by_opening = sorted(map(_results, openings.items()), key=lambda one: (-one.games, one.name))
    by_colour = [_results((f"As {side.title()}", scores)) for side, scores in colours.items()]
    return Progress(
        player, len(games), series, by_colour, by_opening[:MOST_OPENINGS], missed, unreviewed[::-1]
    )


def _puzzles(player: Player) -> tuple[Series, list[Theme]]:
    try:
        practice = Practice.of(player)
    except Problem as problem:
        return Series("Puzzle rating", "", [], problem.fault), []
    points = _thinned([Point(*day) for day in practice.history])
    series = Series("Puzzle rating", str(practice.rating) * bool(points), points, "Solve a puzzle.")
    offered = {theme for puzzle in shipped() for theme in puzzle.themes}
    missed = (
        Theme(key, sentence(themes.in_words(key)), *counts)
        for key, *counts in practice.missed_themes
        if key in offered
    )
    return series, list(missed)[:MOST_THEMES]


def _results(scored: tuple[str, Counter[float]]) -> Results:
    name, scores = scored
    return Results(name, scores[1], scores[0.5], scores[0])


def _lately(points: list[Point], form: str) -> str:
    latest = [point.value for point in points[-RECENT_GAMES:]]
    return form.format(statistics.fmean(latest)) if latest else ""


def _thinned(points: Sequence[Point], most: int = MOST_POINTS) -> list[Point]:
    """Each of the points that are left is the mean of a run."""
    count = min(most, len(points))
    runs = (
        points[len(points) * at // count : len(points) * (at + 1) // count] for at in range(count)
    )
    means = ((run[-1].date, statistics.fmean(point.value for point in run)) for run in runs)
    return [Point(date, round(mean, 1) if mean < 10 else round(mean)) for date, mean in means]


def chart(points: Sequence[Point], width: int, rows: int) -> list[str]:
    """Columns of blocks, from the lowest value to the highest."""
    values = [point.value for point in _thinned(points, width)]
    low, span = min(values), max(values) - min(values)
    levels = 8 * rows - 1
    heights = [1 + round(levels * ((value - low) / span if span else 0.5)) for value in values]
    wide = min(3, width // len(values))
    return [
        "".join(BLOCKS[min(8, max(0, height - 8 * row))] * wide for height in heights)
        for row in reversed(range(rows))
    ]


def span_of(points: Sequence[Point]) -> str:
    least, most = min(point.value for point in points), max(point.value for point in points)
    return f"{least:g} to {most:g}" if least < most else ""


def results_row(results: Results, width: int) -> str:
    score = f"+{results.won} ={results.drawn} -{results.lost}"
    return f"{results.name[:width]:{width}} {score:>16} {results.percent:3}%"


def in_words(progress: Progress) -> list[str]:
    rows = [f"{progress.player.name}: {progress.games:,} saved game{'s' * (progress.games != 1)}"]
    for name, now, points, advice in progress.series:
        drawn = f"{chart(points, 36, 1)[0]}  {span_of(points)}" if points else advice
        rows.append(f"{name:16}{now:>5}  {drawn}")
    rows += [results_row(one, 48) for one in progress.by_colour + progress.by_opening if one.games]
    for theme in progress.themes:
        rows.append(f"{theme.name}: missed {theme.missed} of {theme.tried}; `puzzles {theme.key}`")
    if count := len(progress.unreviewed):
        rows.append(f"Not reviewed: {count}. `progress review` does the latest {REVIEWED_AT_ONCE}")
    return rows
