"""Which puzzle a player gets next: one that suits their rating, or one that comes back."""

import csv
import functools
import random
from collections.abc import Generator

from mcuchess.formats.puzzles import Puzzle, PuzzleFilter
from mcuchess.problems import Problem
from mcuchess.study.players import Player
from mcuchess.study.practice import Practice
from mcuchess.study.puzzles import SHIPPED, Solved, key_of
from mcuchess.study.reasons import of_review
from mcuchess.study.review import JUDGEMENTS, Review

EASIER_BY, SPREAD = 100, 75  # Than the solver's rating, so that about two in three are solved.
NEW_BETWEEN_RETURNS = 2


@functools.cache
def shipped() -> tuple[Puzzle, ...]:
    """Our own file needs none of the checks of `read_puzzles`, which take a second."""
    found = []
    for name, fen, moves, rating, themes in csv.reader(SHIPPED.read_text().splitlines()[1:]):
        setup, *line = moves.split()
        found.append(
            Puzzle(name, fen, setup, (tuple(line),), True, int(rating), (*themes.split(),))
        )
    return tuple(found)


def suited(player: Player, wanted: PuzzleFilter, again: bool) -> Generator[Puzzle, None, None]:
    """Each is chosen only when it is asked for. With `again`, also those that were solved."""
    fresh = [puzzle for puzzle in shipped() if _fits(puzzle, wanted)]
    if not fresh:
        known = sorted({theme for puzzle in shipped() for theme in puzzle.themes})
        unknown = not set(wanted.themes) <= {theme.lower() for theme in known}
        advice = f"Its themes are {', '.join(known)}" if unknown else ""
        raise Problem("the collection has no puzzle of that rating and theme", advice)
    solved, since_return = Solved(player), NEW_BETWEEN_RETURNS
    fresh = [puzzle for puzzle in fresh if again or puzzle not in solved]
    skipped: dict[str, int] = {}  # Those that came back, with the count of tries at that time.
    while True:
        practice = _readable(player)
        fresh = [puzzle for puzzle in fresh if key_of(puzzle) not in practice.returns]
        due = practice.due() if fresh else [one.puzzle for one in practice.returns.values()]
        counts = {key: one.count for key, one in practice.returns.items()}
        due = [p for p in due if _fits(p, wanted) and skipped.get(key_of(p)) != counts[key_of(p)]]
        if due and (since_return >= NEW_BETWEEN_RETURNS or not fresh):
            since_return, skipped[key_of(due[0])] = 0, counts[key_of(due[0])]
            yield due[0]
        elif fresh:
            goal = practice.rating - EASIER_BY + random.uniform(-SPREAD, SPREAD)
            random.shuffle(fresh)
            fresh.sort(key=lambda puzzle: -abs(puzzle.rating - goal))
            since_return += 1
            yield fresh.pop()
        else:
            return


def own_mistakes(player: Player, wanted: PuzzleFilter) -> list[Puzzle]:
    """Those that are not yet put right, the latest first."""
    waiting = (one.puzzle for one in reversed(Practice.of(player).returns.values()))
    return [puzzle for puzzle in waiting if puzzle.played and _fits(puzzle, wanted)]


def mistakes_of(review: Review, plies: list[int]) -> list[Puzzle]:
    """The mistakes and blunders among those moves."""
    grave = [ply for ply in plies if review.judgement(ply) in JUDGEMENTS[:2]]
    return [puzzle_at(review, ply) for ply in grave if review.lines[ply].moves]


def puzzle_at(review: Review, ply: int) -> Puzzle:
    """It is set by the move before, and its answer is the review's best move."""
    reason, first = of_review(review, ply), max(ply - 1, 0)
    return Puzzle(
        f"move {review.positions[ply].split()[-1]}",
        review.positions[first],
        "".join(review.moves[first:ply]),
        (review.lines[ply].moves[:1],),
        themes=(reason.theme,) if reason and reason.theme else (),
        played=review.moves[ply],
    )


def _fits(puzzle: Puzzle, wanted: PuzzleFilter) -> bool:
    return wanted.allows(puzzle.rating, " ".join(puzzle.themes))


def _readable(player: Player) -> Practice:
    """A damaged record is reported when an outcome cannot be stored, and stops no puzzle."""
    try:
        return Practice.of(player)
    except Problem:
        return Practice(player)
