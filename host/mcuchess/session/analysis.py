"""Review, "try again from here" and live analysis. They think on the PC, never on the board."""

import re
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.formats.pgn import read_game
from mcuchess.formats.textfile import write_text
from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session import words
from mcuchess.session.activities.replay import Retry
from mcuchess.session.activity import Handler
from mcuchess.session.archive import games_folder
from mcuchess.session.core import Core
from mcuchess.session.items import load_item
from mcuchess.session.library import file_and_number
from mcuchess.session.state import Analysis, State, StudyView
from mcuchess.study import report
from mcuchess.study.review import Review, review_game, steps_for

if TYPE_CHECKING:
    from mcuchess.study.analyst import Analyst

USUAL_LINES, MOST_LINES = 3, 8
ONE_SHOT_EFFORT = 10


class Analyser(Handler):
    def __init__(self, session: Core, program: str | None) -> None:
        """`program` is a UCI engine to use in place of ours."""
        self.live = False  # Whether a screen follows the analysis, and calls `view`.
        self._session, self._program = session, program
        self._analyst: Analyst | None = None
        self._searching = threading.Lock()
        self._study = StudyView()
        self._analysis: Analysis | None = None  # Written by the analysing thread.
        self._stopped = False
        self._viewed: Game | None = None
        self._restart = threading.Event()

    def view(self, game: Game | None) -> None:
        """The position that is on the screen, from any thread."""
        if game != self._viewed:
            self._viewed = game
            self._search_again()

    def overlay(self, state: State) -> State:
        if state.online and self._study.multipv:
            self.end()
        study = replace(self._study, analysis=self._analysis if self._study.multipv else None)
        return replace(state, study=StudyView() if state.online else study)

    def handle(self, word: str, rest: str) -> bool:
        commands = {"review": self._review, "retry": self._retry, "analysis": self._analyse}
        if word in commands:
            commands[word](rest)
        return word in commands

    def interrupt(self) -> None:
        self._stopped = True

    def end(self) -> None:
        self._set_multipv(0)

    def close(self) -> None:
        self.interrupt()
        self.end()
        self._close_engine()

    def _engine(self) -> "Analyst":
        from mcuchess.study.analyst import Analyst

        self._analyst = analyst = self._analyst or Analyst(self._program)
        return analyst

    def _close_engine(self) -> None:
        analyst, self._analyst = self._analyst, None
        if analyst:
            analyst.close()

    def _review(self, rest: str) -> None:
        state, archive, review = self._session.state, self._session.archive, self._study.review
        game, number, names = state.game, 1, words.players(state, archive.name)
        path = archive.path if archive.is_current(game) and not state.item else None
        # All of a replay, however far it has got.
        if item := load_item(*file_and_number(rest)) if rest else state.replayed:
            game, path, number, names = item.game(), item.path, item.number, item.players or names
        if not game.is_chess or not game.moves:
            raise Problem("a review needs a game of chess with some moves")
        if not review or (review.start, review.moves) != (game.start, game.moves):
            review = self._run_review(game)
        self._study = replace(self._study, review=review, names=names)
        self._session.emit("review")
        if path and path.parent == games_folder():
            copy = path.parent / "reviews" / path.name
            copy.parent.mkdir(exist_ok=True)
            write_text(copy, report.annotated(review, read_game(path, number).headers))
            self._session.note(f"the review is saved in {copy}")

    def _run_review(self, game: Game) -> Review:
        total, done = steps_for(len(game.moves)), 0

        def advance(count: int) -> None:
            nonlocal done
            if self._stopped:
                raise Problem("the review was stopped")
            done += count
            self._session.emit(f"event progress {100 * done // total} 100 review")

        self._stopped = False
        self.end()
        advance(0)
        with self._searching:
            try:
                return review_game(game.start, game.moves, self._engine(), advance)
            except Problem:
                self._close_engine()
                raise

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
        game, rest = self._session.state.game, rest.lower()
        if rest not in ("", "on", "off", *map(str, range(1, MOST_LINES + 1))):
            raise Problem(f"`analysis` takes on, off, or a number of lines up to {MOST_LINES}")
        if not game.is_chess:
            raise Problem("analysis is for chess")
        if rest == "off" or (self._study.multipv and not rest):
            self.end()
            return
        engine, count = self._engine(), int(rest) if rest.isdecimal() else USUAL_LINES
        if self.live:
            self._set_multipv(count)
            threading.Thread(target=self._keep_analysing, daemon=True).start()
        else:
            lines = engine.best_lines(game.with_history(), count, ONE_SHOT_EFFORT)
            for text in words.analysis(Analysis(game, tuple(lines))):
                self._session.emit(f"list {text}")

    def _set_multipv(self, count: int) -> None:
        self._study, self._analysis = replace(self._study, multipv=count), None
        self._search_again()

    def _search_again(self) -> None:
        self._restart.set()
        if analyst := self._analyst:
            analyst.stop()

    def _keep_analysing(self) -> None:
        """On a thread of its own, until the analysis is switched off."""
        with self._searching:
            try:
                self._restart.set()
                while self._restart.wait():
                    self._restart.clear()
                    if not self._study.multipv:
                        return
                    if (game := self._viewed) and game.is_chess:
                        self._search(game)
            except Problem as problem:
                if self._study.multipv:
                    self.end()
                    self._session.note(problem.fault)
                self._close_engine()

    def _search(self, game: Game) -> None:
        for lines in self._engine().analyse(game.with_history(), self._study.multipv):
            if self._restart.is_set():
                return
            self._analysis = Analysis(game, tuple(lines))
            self._session.update()
