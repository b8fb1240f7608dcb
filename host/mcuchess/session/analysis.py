"""Review, "try again from here" and live analysis. They think on the PC, never on the board."""

import contextlib
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session import catalogue, reviews, words
from mcuchess.session.activities.replay import Retry
from mcuchess.session.activity import Handler
from mcuchess.session.core import Core
from mcuchess.session.items import Item, check_not_live, load_item
from mcuchess.session.library import file_and_number
from mcuchess.session.live import MOST_LINES, USUAL_LINES, LiveAnalysis
from mcuchess.session.state import Analysis, State, StudyView
from mcuchess.study import players
from mcuchess.study.review import Review, review_game, steps_for

if TYPE_CHECKING:
    from mcuchess.study.analyst import Analyst

ONE_SHOT_EFFORT = 10


class Analyser(Handler):
    def __init__(self, session: Core, program: str | None) -> None:
        """`program` is a UCI engine to use in place of ours."""
        self.live = False  # Whether a screen follows the analysis, and calls `view`.
        self.program = program
        self._session = session
        self._analyst: Analyst | None = None
        self._searching = threading.Lock()
        self._live = LiveAnalysis(program, session.update, session.note)
        self._study = StudyView()
        self._stopped = False

    def view(self, game: Game | None) -> None:
        """The position that is on the screen, from any thread."""
        self._live.view(game)

    def overlay(self, state: State) -> State:
        if state.online and self._live.count:
            self.end()
        study = replace(self._study, multipv=self._live.count, analysis=self._live.found)
        return replace(state, study=StudyView() if state.online else study)

    def handle(self, word: str, rest: str) -> bool:
        commands = {"review": self._review, "retry": self._retry, "analysis": self._analyse}
        if word in commands:
            commands[word](rest)
        return word in commands

    def interrupt(self) -> None:
        self._stopped = True

    def end(self) -> None:
        self._live.switch(0)

    def close(self) -> None:
        self.interrupt()
        self._live.close()
        self._close_engine()

    @contextlib.contextmanager
    def engine(self) -> Iterator["Analyst"]:
        """Lends the engine, to one at a time. After a fault, the next gets a new one."""
        from mcuchess.study.analyst import Analyst

        with self._searching:
            self._analyst = analyst = self._analyst or Analyst(self.program)
            try:
                yield analyst
            except Problem:
                self._close_engine()
                raise

    def _close_engine(self) -> None:
        analyst, self._analyst = self._analyst, None
        if analyst:
            analyst.close()

    def _review(self, rest: str) -> None:
        state, archive, review = self._session.state, self._session.archive, self._study.review
        game, names = state.game, words.players(state, archive.name)
        path = archive.path if archive.is_current(game) and not state.item else None
        # All of a replay, however far it has got.
        if item := load_item(*file_and_number(rest)) if rest else state.replayed:
            check_not_live(item.path, dict(item.tags))
            game, path, names = item.game(), item.path, names_in(item) or names
        if not review or (review.start, review.moves) != (game.start, game.moves):
            review = self.review_of(game, path)
        self._study = replace(self._study, review=review, names=names)
        self._session.emit("review")
        if path and (copy := reviews.keep(path, review, self.program)):
            self._session.note(f"the review is saved in {copy}")

    def review_of(self, game: Game, path: Path | None) -> Review:
        """A saved game that has been reviewed before needs no engine."""

        def show(percent: int) -> None:
            if self._stopped:
                raise Problem("the review was stopped")
            self._session.emit(f"event progress {percent} 100 review")

        check_reviewable(game)
        if review := path and reviews.kept(path, game, self.program):
            return review
        self._stopped = False
        self.end()
        show(0)
        with self.engine() as analyst:
            return run_review(game, analyst, show)

    def _retry(self, rest: str) -> None:
        """`retry 12.` and `retry 12...` are about the review; `retry ply N` about the board."""
        state, review = self._session.state, self._study.review
        named, game = re.fullmatch(r"ply (\d{1,4})|(\d{1,4})(\.*)", rest.lower()), state.game
        if named and named[2] and review:
            game = game.with_moves("chess", review.start, review.moves)
        if not (named and game.is_chess):
            usage = "name the move to try again: `retry 12.` is White's, `retry 12...` Black's"
            raise Problem(usage)
        ply = int(named[1] or 0)
        if named[2]:
            black = len(named[3]) > 1 or (not named[3] and state.person == "black")
            ply = 2 * int(named[2]) - 2 + black - game.half_move(0)
        if not 0 <= ply < len(game.moves):
            raise Problem("the game has no such move")
        self._session.begin(Retry(self._session, game.until(ply)), {})

    def _analyse(self, rest: str) -> None:
        game = self._session.state.game
        count = lines_wanted(rest, self._live.count, "analysis")
        if not game.is_chess:
            raise Problem("analysis is for chess")
        if self.live or not count:
            self._live.switch(count)
        else:
            self.list_lines(game, count)

    def list_lines(self, game: Game, count: int) -> None:
        """For a face that cannot show them live."""
        with self.engine() as analyst:
            lines = analyst.best_lines(game.with_history(), count, ONE_SHOT_EFFORT)
        for text in words.analysis(Analysis(game, tuple(lines))):
            self._session.emit(f"list {text}")


def lines_wanted(text: str, now: int, command: str) -> int:
    """Alone, the command switches between on and off."""
    counts = {str(count): count for count in range(1, MOST_LINES + 1)}
    counts |= {"": 0 if now else USUAL_LINES, "on": USUAL_LINES, "off": 0}
    if text.lower() not in counts:
        raise Problem(f"`{command}` takes on, off, or a number of lines up to {MOST_LINES}")
    return counts[text.lower()]


def names_in(item: Item) -> tuple[str, str] | None:
    """A saved game's players go by the names that they have now."""
    row = catalogue.row_of(item.path)
    return row.names(players.everyone()) if row else item.players


def check_reviewable(game: Game) -> None:
    if not game.is_chess or not game.moves:
        raise Problem("a review needs a game of chess with some moves")


def run_review(game: Game, analyst: "Analyst", show: Callable[[int], None]) -> Review:
    """`show` gets the percent that is done, and may raise a Problem to stop."""
    total, done = steps_for(len(game.moves)), 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        show(100 * done // total)

    return review_game(game.start, game.moves, analyst, advance)
