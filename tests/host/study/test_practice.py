"""The puzzle rating, the choice of the next puzzle, and what comes back."""

import datetime
import itertools
import json
import random

import pytest

from mcuchess.formats.puzzles import PuzzleFilter, read_puzzles
from mcuchess.paths import data_dir
from mcuchess.problems import Problem
from mcuchess.study import players
from mcuchess.study.practice import CLEAN, FAILED, FIRST_RATING, HELPED, RETURNS_AFTER, Practice
from mcuchess.study.puzzles import SHIPPED, Solved
from mcuchess.study.syllabus import shipped, suited

ANY = PuzzleFilter()
TOMORROW = datetime.date.today() + datetime.timedelta(days=1)


def practice():
    return Practice.of(players.current())


@pytest.mark.parametrize("strength", [700, 1900])
def test_the_puzzles_come_to_suit_the_solver(strength):
    random.seed(strength)
    fresh = []
    for puzzle in itertools.islice(suited(players.current(), ANY, False), 45):
        fresh += [puzzle] * (puzzle not in fresh)
        practice().tried(puzzle, CLEAN if puzzle.rating <= strength else FAILED)
    assert abs(practice().rating - strength) < 200
    assert all(abs(puzzle.rating - strength) < 300 for puzzle in fresh[-8:])


def test_a_failed_puzzle_comes_back_later_and_then_leaves_the_rating_alone():
    puzzles = suited(players.current(), ANY, False)
    failed = next(puzzles)
    assert practice().tried(failed, FAILED) < 0
    assert (practice().due(), practice().due(TOMORROW)) == ([], [failed])
    for puzzle in itertools.islice(puzzles, RETURNS_AFTER):
        assert puzzle != failed
        practice().tried(puzzle, CLEAN)
    assert next(puzzles) == failed
    assert failed not in itertools.islice(puzzles, 5)  # It has been skipped.
    assert (practice().tried(failed, CLEAN), practice().waiting) == (0, 0)


def test_a_hint_costs_no_points_and_players_are_kept_apart():
    first, other = players.current(), players.add("Bo")
    fork = next(puzzle for puzzle in shipped() if puzzle.themes == ("fork", "short", "middlegame"))
    assert Practice.of(other).tried(fork, HELPED) == 0
    assert (Practice.of(other).missed_themes, Practice.of(other).waiting) == ([("fork", 1, 1)], 1)
    Practice.of(first).tried(fork, CLEAN, TOMORROW)
    kept = Practice.of(first)
    assert (kept.missed_themes, kept.history) == ([], [(TOMORROW.isoformat(), kept.rating)])
    assert kept.rating > Practice.of(other).rating == FIRST_RATING


def test_what_the_release_noted_as_solved_is_still_not_set():
    key = "r2q1rk1/ppp1bppp/3pnn2/8/4P1b1/2NQBN1P/PP3PP1/2KR1B1R b e6f4"
    data_dir().mkdir(parents=True, exist_ok=True)
    (data_dir() / "solved.json").write_text(json.dumps({"version": 1, "solved": [key]}))
    [old] = [puzzle for puzzle in shipped() if puzzle in Solved()]
    wanted = PuzzleFilter(range(old.rating, old.rating + 1), ("hangingpiece",))
    assert (old.name, practice().solved) == ("1-21", 1)
    assert old not in suited(players.current(), wanted, False)
    assert old in suited(players.current(), wanted, True)


@pytest.mark.parametrize("text", ["{", '{"version": 2}', '{"version": 1, "returns": [3]}'])
def test_a_record_that_cannot_be_read_is_left_alone_and_stops_no_puzzle(text):
    path = players.current().folder / "puzzles.json"
    path.parent.mkdir(parents=True)
    path.write_text(text)
    with pytest.raises(Problem, match="left as it is"):
        practice()
    assert next(suited(players.current(), ANY, False))
    assert path.read_text() == text


def test_a_theme_that_is_misspelt_gets_the_list():
    with pytest.raises(Problem) as raised:
        next(suited(players.current(), PuzzleFilter(themes=("forks",)), False))
    assert "skewer" in raised.value.remedy


def test_the_quick_reader_of_the_shipped_file_agrees_with_the_careful_one():
    careful = itertools.islice(read_puzzles(SHIPPED, ANY, pytest.fail), 200)
    assert tuple(careful) == shipped()[:200]
