"""Sets puzzles on the table, answers each right move, and takes a wrong one back."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import chess

from mcuchess.formats.puzzles import Puzzle, PuzzleFilter
from mcuchess.play import steps
from mcuchess.play.activity import Activity, Stage, typed_path
from mcuchess.play.game import Game
from mcuchess.play.state import State
from mcuchess.problems import Problem
from mcuchess.study.puzzles import SHIPPED, SOLVED, WRONG, Attempt, Solved, choose, rating_range

GIVEAWAYS = ("evals", "analyse", "analysis", "review")


class Puzzling(Activity):
    def __init__(self) -> None:
        self._attempt: Attempt | None = None
        self._target = Game()
        self._set: list[Puzzle] = []  # So far; a puzzle that `open` set has no others.
        self._at = 0
        self._source: Iterator[Puzzle] | None = None
        self._queued: tuple[Path, PuzzleFilter, bool] | None = None
        self._judged: Game | None = None  # Until its wrong move has been taken back.
        self._lent = self._arrived = False

    @property
    def has_table(self) -> bool:
        return self._attempt is not None

    def queue(self, path: Path, wanted: PuzzleFilter, again: bool) -> None:
        """Start on these when the board is free; with `again`, also on those solved before."""
        self._queued = path, wanted, again

    def begin(self, puzzle: Puzzle) -> None:
        self._attempt = attempt = Attempt(puzzle)
        self._lent = self._arrived = False
        self._aim(attempt)

    def colour(self, state: State) -> State:
        if not (attempt := self._attempt):
            return state
        puzzle = attempt.puzzle
        rating = f", rated {puzzle.rating}" if puzzle.rating else ""
        return replace(
            state,
            person=chess.COLOR_NAMES[attempt.solver],
            opponent="Puzzle",
            self_played=False,
            banner=f"Puzzle {puzzle.name}{rating}",
            activity="solved" if attempt.solved else "puzzle",
        )

    def prepare(self, session: Stage) -> None:
        self._lent = False

    def due(self, state: State) -> float | None:
        if self._queued or (self._attempt and not self._lent):
            return 0
        settled = not self._attempt or state.needs_hand or self._move_in(state)
        return None if settled or not steps.towards(state.game, self._target) else 0

    def act(self, session: Stage) -> None:
        if self._queued:
            queued, self._queued = self._queued, None
            if session.state.online:
                session.command("online off")
            self._start(session, *queued)
        elif not self._lent:
            steps.take_over(session)
            steps.lift_limits(session)
            self._lent = True
        elif line := steps.towards(session.state.game, self._target):
            steps.take_step(session, line, self._target)

    def follow_up(self, session: Stage) -> None:
        attempt, state = self._attempt, session.state
        if not attempt or not self._lent:
            return
        if state.game != self._judged:
            self._judged = None
        if move := self._move_in(state):
            if attempt.solved:
                self.drop(session)  # The person plays on, for both sides.
            else:
                self._judge(session, attempt, move)
        elif not self._arrived and not steps.towards(state.game, self._target):
            self._arrived = True
            session.tell(f"note find the best move for {chess.COLOR_NAMES[attempt.solver].title()}")
        elif self._arrived and steps.base_in(state.game, self._target) is None:
            session.vacate()

    def obey(self, session: Stage, word: str, rest: str) -> bool:
        attempt = self._attempt
        if word in ("puzzles", "puzzle"):
            self._start(session, *_request(rest))
        elif word in ("next", "previous") and self._source and not rest:
            self._turn_to(self._at + (1 if word == "next" else -1))
        elif not attempt:
            if word == "solution":
                raise Problem("`solution` is for puzzles: type `puzzles`")
            return False
        elif attempt.solved:
            if word in ("go", "sides", "undo"):  # On against the machine.
                self.drop(session)
                session.obey(f"sides {chess.COLOR_NAMES[attempt.solver]}")
            return word == "solution"
        elif attempt.avoided and word in ("hint", "solution", "resign"):
            attempt.solved = word != "hint"
            advice = f"any move but {attempt.avoided} is right" if attempt.solved else ""
            session.tell(f"note {advice or 'most moves are right here: avoid the tempting one'}")
        elif word == "hint":
            square = attempt.expected.from_square
            piece = chess.piece_name(attempt.board.piece_type_at(square) or chess.PAWN)
            session.tell(f"note look at the {piece} on {chess.square_name(square)}")
        elif word in ("solution", "resign"):
            self._show_solution(session, attempt)
        elif word in (*GIVEAWAYS, "go", "undo", "draw", "sides"):
            raise Problem("in a puzzle, `hint` names the piece and `solution` shows the line")
        else:
            return False
        return True

    def drop(self, session: Stage) -> None:
        lent, self._lent = self._lent, False
        self._attempt = self._source = None
        if lent:
            steps.restore_limits(session)

    def _start(self, session: Stage, path: Path, wanted: PuzzleFilter, again: bool) -> None:
        solved = Solved()
        found = choose(path, wanted, lambda text: session.tell(f"note {text}"))
        source = (puzzle for puzzle in found if again or puzzle not in solved)
        if not (first := next(source, None)):
            raise Problem("you have solved all of those: add `again` to have them once more")
        session.vacate()
        self._source, self._set = source, [first]
        self._turn_to(0)

    def _turn_to(self, at: int) -> None:
        assert self._source
        if at < 0:
            raise Problem("this is the first puzzle")
        if at == len(self._set):
            if not (puzzle := next(self._source, None)):
                raise Problem("that was the last puzzle")
            self._set.append(puzzle)
        self._at = at
        self.begin(self._set[at])

    def _aim(self, attempt: Attempt) -> None:
        moves = [move.uci() for move in attempt.board.move_stack]
        self._target = self._target.retold("chess", attempt.puzzle.start, moves)

    def _move_in(self, state: State) -> str:
        """The person's move, if the board has one that is not yet judged."""
        game = state.game
        if not (self._arrived and game.moves) or game == self._judged:
            return ""
        return (
            "" if steps.towards(game.until(len(game.moves) - 1), self._target) else game.moves[-1]
        )

    def _judge(self, session: Stage, attempt: Attempt, move: str) -> None:
        self._judged = session.state.game
        san = self._judged.sans[-1]
        verdict = attempt.play(attempt.board.parse_uci(move))
        self._aim(attempt)
        if verdict == WRONG:
            session.tell(f"note {san} is not the move: try again, or type `hint` or `solution`")
        elif verdict != SOLVED:
            session.tell(f"note {san} is right! Go on")
        else:
            themes = f" ({', '.join(themes)})" if (themes := attempt.puzzle.themes) else ""
            session.tell(f"note {san} is right! Solved{themes}. `next` sets up the next puzzle")
            Solved().add(attempt.puzzle)

    def _show_solution(self, session: Stage, attempt: Attempt) -> None:
        before = attempt.board.copy()
        while not attempt.solved:
            attempt.play(attempt.expected)
        line = attempt.board.move_stack[len(before.move_stack) :]
        session.tell(f"note the solution is {before.variation_san(line)}")
        self._aim(attempt)


def _request(text: str) -> tuple[Path, PuzzleFilter, bool]:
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
