"""Sets puzzles on the table, answers each right move, and takes a wrong one back."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import chess

from mcuchess.formats.puzzles import Puzzle, PuzzleFilter
from mcuchess.game import Game
from mcuchess.problems import Problem, describe
from mcuchess.session.activity import Activity
from mcuchess.session.advice import Adviser
from mcuchess.session.board import NO_LIMITS
from mcuchess.session.core import Core
from mcuchess.session.library import typed_path
from mcuchess.session.state import ActivityView, State
from mcuchess.session.sync import base_ply, next_command
from mcuchess.session.words import is_aside, sentence
from mcuchess.study import players
from mcuchess.study.practice import CLEAN, FAILED, HELPED, Practice
from mcuchess.study.puzzles import (
    RIGHT,
    SHIPPED,
    SOLVED,
    WRONG,
    Attempt,
    Solved,
    choose,
    rating_range,
)
from mcuchess.study.reasons import Reason, of_good_move
from mcuchess.study.syllabus import own_mistakes, suited
from mcuchess.study.themes import GENERAL, in_words
from mcuchess.study.tries import Verdict

FORBIDDEN = ("evals", "analyse", "analysis", "review", "go", "undo", "draw", "sides")
MINE = "mine"  # In place of a theme: the player's own mistakes.
RETRYING = "Try again, or type `hint` or `solution`"


class PuzzleActivity(Activity):
    def __init__(
        self,
        session: Core,
        adviser: Adviser,
        first: Puzzle,
        rest: Iterator[Puzzle] | None,
        lesson: int = 0,
    ) -> None:
        """A puzzle that `open` has set has no `rest`: `next` then turns the file's page.

        In a `lesson` they are the mistakes of one game, so many in all.
        """
        self._session, self._seen, self._rest = session, [first], rest
        self._adviser, self._lesson, self._player = adviser, lesson, players.current()
        self._helped: set[int] = set()  # By their places among those seen.
        self._recorded: set[int] = set()
        self._judged: Game | None = None  # Until its wrong move has been taken back.
        self._posed = False  # The table has reached it.
        self._select(0)

    def overlay(self, state: State) -> State:
        puzzle = self._attempt.puzzle
        title = f"Puzzle {puzzle.name}" + f", rated {puzzle.rating}" * bool(puzzle.rating)
        if puzzle.played:
            count = f"Mistake {self._index + 1} of {self._lesson}"
            title = f"{count if self._lesson else 'From a game of yours'}, {puzzle.name}"
        kind = "solved" if self._attempt.solved else "puzzle"
        last = self._index + 1 == self._lesson
        view = ActivityView(kind, title, "Puzzle", mistake=bool(puzzle.played), last=last)
        return replace(state, person=self._side, self_played=False, activity=view)

    def due(self, state: State) -> float | None:
        waits = state.needs_hand or self._new_move(state) or self._is_shown(state.game)
        return None if waits and self._session.held else 0

    def step(self) -> None:
        if self._session.held:
            self._session.step_to(self._target)
        else:
            self._session.take_over(NO_LIMITS)

    def observe(self, state: State) -> None:
        session = self._session
        if not session.held:
            return
        if state.game != self._judged:
            self._judged = None
        if move := self._new_move(state):
            if self._attempt.solved:
                session.finish()  # The person plays on, for both sides.
            else:
                self._judge(move)
        elif not self._posed and self._is_shown(state.game):
            self._posed = True
            self._pose()
        elif self._posed and base_ply(state.game, self._target) is None:
            session.clear()

    def handle(self, word: str, rest: str) -> bool:
        session, attempt = self._session, self._attempt
        if word in ("next", "previous") and self._rest and not rest:
            self._select(self._index + (1 if word == "next" else -1))
        elif word == "go" and attempt.puzzle.played and not attempt.solved:
            session.finish()
            session.execute(f"sides {self._side}")
            session.note("your move: the machine plays on from here")
        elif attempt.solved:
            if word in ("go", "sides", "undo"):  # On against the machine.
                session.finish()
                session.execute(f"sides {self._side}")
            return word == "solution"
        elif word in FORBIDDEN or is_aside(word, rest):
            raise Problem("in a puzzle, `hint` helps step by step and `solution` shows the line")
        elif attempt.avoided and word in ("hint", "solution", "resign"):
            attempt.solved = word != "hint"
            advice = f"any move but {attempt.avoided} is right" if attempt.solved else ""
            session.note(advice or "most moves are right here: avoid the tempting one")
        elif word == "hint":
            self.count_help()
            self._adviser.hint_for_line(attempt.board, attempt.line, rest)
        elif word in ("solution", "resign"):
            self._show_solution()
        else:
            return False
        return True

    def count_help(self) -> None:
        self._helped.add(self._index)

    def end(self) -> None:
        self._session.release()

    @property
    def _side(self) -> str:
        return chess.COLOR_NAMES[self._attempt.solver]

    def _select(self, index: int) -> None:
        if index < 0:
            raise Problem("this is the first puzzle")
        if index == len(self._seen):
            if not (puzzle := next(self._rest or iter(()), None)):
                raise Problem(f"that was the last {'mistake' if self._lesson else 'puzzle'}")
            self._seen.append(puzzle)
        self._index, self._attempt, self._posed = index, Attempt(self._seen[index]), False
        self._adviser.end()
        self._retarget()

    def _retarget(self) -> None:
        moves = [move.uci() for move in self._attempt.board.move_stack]
        self._target = Game().with_moves("chess", self._attempt.puzzle.start, moves)

    def _is_shown(self, game: Game) -> bool:
        return not next_command(game, self._target)

    def _new_move(self, state: State) -> str:
        """The person's move, if the board has one that is not yet judged."""
        game = state.game
        fresh = self._posed and game.moves and game != self._judged
        return game.moves[-1] if fresh and self._is_shown(game.until(len(game.moves) - 1)) else ""

    def _pose(self) -> None:
        board, own = self._attempt.board, self._attempt.puzzle.played
        task = f"find the best move for {self._side.title()}"
        if own:
            san = board.san(board.parse_uci(own))
            task = f"{self._side.title()} played {san} here: find a better move"
        self._adviser.say(sentence(task), board)

    def _judge(self, text: str) -> None:
        attempt, before = self._attempt, self._attempt.board.copy()
        self._judged = self._session.state.game
        move, san = before.parse_uci(text), self._judged.sans[-1]
        result, verdict = attempt.play(move), None
        if result == WRONG:
            with contextlib.suppress(Problem):  # Without an engine it is just wrong.
                verdict = self._adviser.judge(before, move)
            if verdict and not verdict.judgement and attempt.puzzle.played not in ("", move.uci()):
                attempt.accept(move)
        self._retarget()
        if attempt.solved:
            self._praise(san, best=result == SOLVED)
        elif result == RIGHT:
            self._adviser.say(f"{san} is right! Go on", attempt.board)
        else:
            fault = self._fault(san, move, verdict) + self._record(FAILED)
            self._adviser.say(fault, before, RETRYING)

    def _fault(self, san: str, move: chess.Move, verdict: Verdict | None) -> str:
        own = self._attempt.puzzle.played
        if own == move.uci():
            why = f". {verdict.refutation()}" if verdict else ""
            return f"{san} is what was played{why}"
        if own and verdict:
            return str(verdict)
        reason = verdict.reason() if verdict else None
        return f"{san} is not the move" + (f". {reason}" if reason else "")

    def _praise(self, san: str, best: bool) -> None:
        puzzle, board = self._attempt.puzzle, self._attempt.board
        kinds = [in_words(theme) for theme in puzzle.themes if theme not in GENERAL]
        listed = f" ({', '.join(kinds)})" if kinds and not puzzle.played else ""
        text = f"{san} is right! Solved{listed}"
        if not best:
            start = Attempt(puzzle)
            text = f"{san} is good enough! The best was {start.board.san(start.expected)}"
        elif reason := self._reason():
            text += f". {reason.text}"
        text += self._record(HELPED if self._index in self._helped else CLEAN)
        self._adviser.say(text, board, self._ways_on)
        if not puzzle.played:
            Solved(self._player).add(puzzle)

    def _show_solution(self) -> None:
        attempt, before = self._attempt, self._attempt.board.copy()
        while not attempt.solved:
            attempt.play(attempt.expected)
        line = before.variation_san(attempt.board.move_stack[len(before.move_stack) :])
        reason = self._reason()
        why = f". {reason if attempt.puzzle.played else reason.text}" if reason else ""
        self._retarget()
        text = f"The solution is {line}{why}{self._record(FAILED)}"
        self._adviser.say(text, attempt.board, self._ways_on)

    @property
    def _ways_on(self) -> str:
        if not self._lesson:
            return "`next` sets up the next puzzle"
        last = self._index + 1 == self._lesson
        return "That was the last; `go` plays on" if last else "`next` goes on; `go` plays on here"

    def _reason(self) -> Reason | None:
        """The point of the moves that have solved it."""
        start = Attempt(self._attempt.puzzle).board
        moves = self._attempt.board.move_stack[len(start.move_stack) :]
        return of_good_move(start, self._adviser.line_from(start, moves))

    def _record(self, outcome: str) -> str:
        """Gives what is to be said of it. Only a puzzle's first outcome counts.

        A lesson leaves its mistakes to come back as puzzles.
        """
        puzzle = self._attempt.puzzle
        if self._index in self._recorded or self._lesson or not (puzzle.rating or puzzle.played):
            return ""
        self._recorded.add(self._index)
        try:
            practice = Practice.of(self._player)
            change = practice.tried(puzzle, outcome)
        except (Problem, OSError) as error:
            self._session.note(f"the result is not kept: {describe(error)}")
            return ""
        rating = f". Your rating is {practice.rating} ({change:+})" if change else ""
        return rating + ". This one will come back" * (outcome != CLEAN)


def start_puzzles(
    session: Core, adviser: Adviser, path: Path, wanted: PuzzleFilter, again: bool
) -> None:
    """With `again`, also those that were solved before."""
    player = players.current()
    none = "you have solved all of those: add `again` to have them once more"
    if path != SHIPPED:
        solved = Solved(player)
        found = (one for one in choose(path, wanted, session.note) if again or one not in solved)
    elif MINE in wanted.themes:
        themes = tuple(theme for theme in wanted.themes if theme != MINE)
        found = (one for one in own_mistakes(player, PuzzleFilter(themes=themes)))
        none = "no mistake of yours is waiting: `review` a game that you have played"
    else:
        found = suited(player, wanted, again)
    if not (first := next(found, None)):
        raise Problem(none)
    if session.state.online:
        session.command("online off")
    session.begin(PuzzleActivity(session, adviser, first, found))


def parse_request(text: str) -> tuple[Path, PuzzleFilter, bool]:
    """`[FILE] [RATING] [THEME...] [again]`; the file's name may hold spaces."""
    words, path = text.split(), SHIPPED
    for count in range(len(words), 0, -1):
        name = " ".join(words[:count])
        if typed_path(name).is_file() or (count == 1 and set(name) & set("./\\")):
            words, path = words[count:], typed_path(name)
            break
    words = [word.lower() for word in words]
    try:
        ratings = [rating_range(word) for word in words if word[0].isdecimal()]
    except ValueError as error:
        raise Problem(str(error)) from None
    themes = tuple(word for word in words if not word[0].isdecimal() and word != "again")
    return path, PuzzleFilter(ratings[-1] if ratings else None, themes), "again" in words
