"""Review, "try again from here" and live analysis. They think on the PC, never on the board."""

import re
import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import chess.pgn

from mcuchess.formats.pgn import read_game
from mcuchess.formats.textfile import write_text
from mcuchess.play import steps, words
from mcuchess.play.activity import Activity, Stage
from mcuchess.play.archive import games_folder
from mcuchess.play.game import Game
from mcuchess.play.library import file_and_number
from mcuchess.play.script import load_script
from mcuchess.play.state import Analysis, State
from mcuchess.problems import Problem
from mcuchess.study import report
from mcuchess.study.review import Review, review_game, steps_for

if TYPE_CHECKING:
    from mcuchess.study.analyst import Analyst

USUAL_LINES, MOST_LINES = 3, 8
ONE_LOOK_EFFORT = 10


class Coach(Activity):
    def __init__(self, program: str | None = None, name: str = "Player") -> None:
        """`program` is a UCI engine to use in place of ours."""
        self.live = False  # Whether a screen follows the analysis, and calls `view`.
        self._program, self._name = program, name
        self._analyst: Analyst | None = None
        self._thinking = threading.Lock()
        self._review: Review | None = None
        self._names = ("White", "Black")
        self._retrying: Game | None = None
        self._stopped = False
        self._count = 0  # Of lines; 0 while the analysis is off.
        self._viewed: Game | None = None
        self._analysis: Analysis | None = None
        self._news = threading.Event()

    @property
    def has_table(self) -> bool:
        return self._retrying is not None

    def view(self, game: Game | None) -> None:
        """The position that is on the screen, from any thread."""
        if game != self._viewed:
            self._viewed = game
            self._think_again()

    def colour(self, state: State) -> State:
        if state.online and self._count:
            self._switch(0)
        if not (self._review or self._count):
            return state
        return replace(
            state,
            review=None if state.online else self._review,
            review_names=self._names,
            analysing=bool(self._count),
            analysis=self._analysis if self._count else None,
        )

    def due(self, state: State) -> float | None:
        return 0 if self._retrying and not state.needs_hand else None

    def act(self, session: Stage) -> None:
        target, state = self._retrying, session.state
        assert target
        if line := steps.towards(state.game, target):
            steps.take_step(session, line, target)
        elif state.result and state.reason in steps.VERDICTS:
            session.command("undo")
        else:
            self._retrying = None
            if state.clock and state.time_control:  # What was left may be nothing.
                full = 1000 * int(state.time_control.partition("+")[0])
                session.command(f"clock {full} {full}")
            session.obey(f"sides {target.turn}")
            session.tell(f"note try again: find a better move for {target.turn.title()}")

    def obey(self, session: Stage, word: str, rest: str) -> bool:
        if word == "review":
            self._review_game(session, rest)
        elif word == "retry":
            self._retry(session, rest.lower())
        elif word == "analysis":
            self._analyse(session, rest.lower())
        else:
            return False
        return True

    def interrupt(self) -> None:
        self._stopped, self._retrying = True, None

    def drop(self, session: Stage) -> None:
        self._retrying = None
        self._switch(0)

    def close(self) -> None:
        self._stopped = True
        self._switch(0)
        if self._analyst:
            self._analyst.close()

    def _engine(self) -> "Analyst":
        if not self._analyst:
            from mcuchess.study.analyst import Analyst

            self._analyst = Analyst(self._program)
        return self._analyst

    def _review_game(self, session: Stage, rest: str) -> None:
        state, path, number = session.state, session.archive.path, 1
        game = state.game
        names = words.player(state, "white", self._name), words.player(state, "black", self._name)
        if rest:
            path, number = file_and_number(rest)
            script = load_script(path, number)
            game = script.game()
            names = script.players or names
        elif state.script or not session.archive.holds(game):
            path = None
        if not game.is_chess or not game.moves:
            raise Problem("a review needs a game of chess with some moves")
        if not self._review or (self._review.start, self._review.moves) != (game.start, game.moves):
            self._review = self._work_through(session, game)
        self._names = names
        session.tell("review")
        if path and path.parent == games_folder():
            _keep(session, self._review, read_game(path, number).headers, path)

    def _work_through(self, session: Stage, game: Game) -> Review:
        total, done = steps_for(len(game.moves)), 0

        def advance(count: int) -> None:
            nonlocal done
            if self._stopped:
                raise Problem("the review was stopped")
            done += count
            session.tell(f"event progress {100 * done // total} 100 review")

        self._stopped = False
        self._switch(0)
        advance(0)
        with self._thinking:
            try:
                return review_game(game.start, game.moves, self._engine(), advance)
            except Problem:
                self._dismiss_engine()
                raise

    def _dismiss_engine(self) -> None:
        analyst, self._analyst = self._analyst, None
        if analyst:
            analyst.close()

    def _retry(self, session: Stage, rest: str) -> None:
        """`retry 12.` and `retry 12...` are about the review; `retry ply N` about the board."""
        state, review = session.state, self._review
        by_ply = re.fullmatch(r"ply (\d{1,4})", rest)
        numbered = re.fullmatch(r"(\d{1,4})(\.*)", rest)
        game = state.game
        if review and not by_ply:
            game = game.retold("chess", review.start, list(review.moves))
        if not (by_ply or numbered) or not game.is_chess:
            raise Problem(
                "name the move to try again: `retry 12.` is White's, `retry 12...` Black's"
            )
        if by_ply:
            ply = int(by_ply[1])
        else:
            assert numbered
            black = len(numbered[2]) > 1 or (not numbered[2] and state.person == "black")
            ply = 2 * int(numbered[1]) - 2 + black - game.half_move(0)
        if not 0 <= ply < len(game.moves):
            raise Problem("the game has no such move")
        session.vacate()
        steps.take_over(session)
        self._retrying = game.until(ply)

    def _analyse(self, session: Stage, rest: str) -> None:
        if rest not in ("", "on", "off", *map(str, range(1, MOST_LINES + 1))):
            raise Problem(f"`analysis` takes on, off, or a number of lines up to {MOST_LINES}")
        game = session.state.game
        if not game.is_chess:
            raise Problem("analysis is for chess")
        off = rest == "off" or (self._count and not rest)
        count = 0 if off else int(rest) if rest.isdecimal() else USUAL_LINES
        if self.live:
            if count:
                self._engine()
            self._switch(count)
            if count:
                threading.Thread(target=self._keep_analysing, args=(session,), daemon=True).start()
        elif count:
            lines = self._engine().best_lines(game.with_history(), count, ONE_LOOK_EFFORT)
            for text in words.analysis(Analysis(game, tuple(lines))):
                session.tell(f"list {text}")

    def _switch(self, count: int) -> None:
        self._count, self._analysis = count, None
        self._think_again()

    def _think_again(self) -> None:
        self._news.set()
        if analyst := self._analyst:
            analyst.stop()

    def _keep_analysing(self, session: Stage) -> None:
        """On a thread of its own, until the analysis is switched off."""
        with self._thinking:
            try:
                self._news.set()
                while self._news.wait():
                    self._news.clear()
                    if not self._count:
                        return
                    if (game := self._viewed) and game.is_chess:
                        self._follow(session, game)
            except Problem as problem:
                if self._count:
                    self._switch(0)
                    session.tell(f"note {problem.fault}")
                self._dismiss_engine()

    def _follow(self, session: Stage, game: Game) -> None:
        for lines in self._engine().analyse(game.with_history(), self._count):
            if self._news.is_set():
                return
            self._analysis = Analysis(game, tuple(lines))
            session.update()


def _keep(session: Stage, review: Review, headers: chess.pgn.Headers, game: Path) -> None:
    path = game.parent / "reviews" / game.name
    path.parent.mkdir(exist_ok=True)
    write_text(path, report.annotated(review, headers))
    session.tell(f"note the review is saved in {path}")
