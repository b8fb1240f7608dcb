"""Sets puzzles on the table, answers each right move, and takes a wrong one back."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import chess

from mcuchess.formats.puzzles import Puzzle, PuzzleFilter
from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session.activity import Activity
from mcuchess.session.board import NO_LIMITS
from mcuchess.session.core import Core
from mcuchess.session.library import typed_path
from mcuchess.session.state import ActivityView, State
from mcuchess.session.sync import base_ply, next_command
from mcuchess.study.puzzles import SHIPPED, SOLVED, WRONG, Attempt, Solved, choose, rating_range

FORBIDDEN = ("evals", "analyse", "analysis", "review", "go", "undo", "draw", "sides")


class PuzzleActivity(Activity):
    def __init__(self, session: Core, first: Puzzle, rest: Iterator[Puzzle] | None) -> None:
        """A puzzle that `open` has set has no `rest`: `next` then turns the file's page."""
        self._session, self._seen, self._rest = session, [first], rest
        self._judged: Game | None = None  # Until its wrong move has been taken back.
        self._posed = False  # The table has reached it.
        self._select(0)

    def overlay(self, state: State) -> State:
        puzzle = self._attempt.puzzle
        title = f"Puzzle {puzzle.name}" + f", rated {puzzle.rating}" * bool(puzzle.rating)
        view = ActivityView("solved" if self._attempt.solved else "puzzle", title, "Puzzle")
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
            session.note(f"find the best move for {self._side.title()}")
        elif self._posed and base_ply(state.game, self._target) is None:
            session.clear()

    def handle(self, word: str, rest: str) -> bool:
        session, attempt = self._session, self._attempt
        if word in ("next", "previous") and self._rest and not rest:
            self._select(self._index + (1 if word == "next" else -1))
        elif attempt.solved:
            if word in ("go", "sides", "undo"):  # On against the machine.
                session.finish()
                session.execute(f"sides {self._side}")
            return word == "solution"
        elif attempt.avoided and word in ("hint", "solution", "resign"):
            attempt.solved = word != "hint"
            advice = f"any move but {attempt.avoided} is right" if attempt.solved else ""
            session.note(advice or "most moves are right here: avoid the tempting one")
        elif word == "hint":
            square = attempt.expected.from_square
            piece = chess.piece_name(attempt.board.piece_type_at(square) or chess.PAWN)
            session.note(f"look at the {piece} on {chess.square_name(square)}")
        elif word in ("solution", "resign"):
            self._show_solution()
        elif word in FORBIDDEN:
            raise Problem("in a puzzle, `hint` names the piece and `solution` shows the line")
        else:
            return False
        return True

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
                raise Problem("that was the last puzzle")
            self._seen.append(puzzle)
        self._index, self._attempt, self._posed = index, Attempt(self._seen[index]), False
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

    def _judge(self, move: str) -> None:
        session, attempt = self._session, self._attempt
        self._judged = session.state.game
        san = self._judged.sans[-1]
        verdict = attempt.play(attempt.board.parse_uci(move))
        self._retarget()
        if verdict == WRONG:
            session.note(f"{san} is not the move: try again, or type `hint` or `solution`")
        elif verdict != SOLVED:
            session.note(f"{san} is right! Go on")
        else:
            themes = f" ({', '.join(themes)})" if (themes := attempt.puzzle.themes) else ""
            session.note(f"{san} is right! Solved{themes}. `next` sets up the next puzzle")
            Solved().add(attempt.puzzle)

    def _show_solution(self) -> None:
        attempt, before = self._attempt, self._attempt.board.copy()
        while not attempt.solved:
            attempt.play(attempt.expected)
        line = attempt.board.move_stack[len(before.move_stack) :]
        self._session.note(f"the solution is {before.variation_san(line)}")
        self._retarget()


def start_puzzles(session: Core, path: Path, wanted: PuzzleFilter, again: bool) -> None:
    """With `again`, also those that were solved before."""
    solved = Solved()
    found = (one for one in choose(path, wanted, session.note) if again or one not in solved)
    if not (first := next(found, None)):
        raise Problem("you have solved all of those: add `again` to have them once more")
    if session.state.online:
        session.command("online off")
    session.begin(PuzzleActivity(session, first, found))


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
