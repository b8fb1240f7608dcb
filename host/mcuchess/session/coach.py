"""The coach who asks "are you sure?", the verdict on a move that is tried again, and `learn`."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import replace

import chess

from mcuchess.formats.pgn import parse_move
from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session.activities.puzzle import PuzzleActivity
from mcuchess.session.activities.replay import Retry
from mcuchess.session.activity import Handler
from mcuchess.session.advice import Adviser
from mcuchess.session.core import Core
from mcuchess.session.items import MACHINE
from mcuchess.session.state import CoachView, State
from mcuchess.session.words import is_aside, is_move
from mcuchess.study import players
from mcuchess.study.review import Review
from mcuchess.study.syllabus import mistakes_of, puzzle_at
from mcuchess.study.tries import Verdict

ANSWERS = "`undo` takes it back, `go` plays on, and `hint` says why"
SIDES = {"white": [chess.WHITE], "black": [chess.BLACK], "both": chess.COLORS}


class Coach(Handler):
    def __init__(self, session: Core, adviser: Adviser, unrate: Callable[[], None]) -> None:
        """After `unrate`, the game on the table leaves its player's rating alone."""
        self._session, self._adviser, self._unrate = session, adviser, unrate
        self._player, self._on = "", False
        self._doubted: tuple[str, Verdict] | None = None  # With the `position_id` after the move.
        self._retried: Game | None = None
        self._reviewed_at = ""  # The table's `position_id` at the last review.
        session.listeners.append(self._hear)

    def overlay(self, state: State) -> State:
        if state.players.current.id != self._player:
            player = players.by_id(state.players.current.id) or state.players.current
            self._player, self._on = state.players.current.id, player.choices.get("coach") == "on"
        doubted = self._doubted
        if doubted and (doubted[0] != state.position_id or state.result or state.online):
            self._doubted = doubted = None
        question = f"Are you sure about {state.game.sans[-1]}?" if doubted else ""
        return replace(state, coach=CoachView(self._on, question))

    def allows_reply(self) -> bool:
        """Asked once, after the person's move. If not, the reply waits for `go`."""
        session, game = self._session, self._session.state.game
        if not (self._on and game.moves):
            return True
        self._unrate()
        board = game.with_history()
        move = board.pop()
        try:
            verdict = self._adviser.judge(board, move)
        except Problem as problem:
            session.note(f"the coach cannot judge that move: {problem.fault}")
            return True
        if not verdict.is_blunder:
            return True
        if session.state.clock:
            session.command("clock pause")
        self._doubted = session.state.position_id, verdict
        session.update()
        session.emit(f"advice {session.state.coach.question} {ANSWERS}")
        return False

    def due(self, state: State) -> float | None:
        if isinstance(retry := self._session.activity, Retry):
            self._retried = retry.target
            return None
        return 0 if self._tried(state.game) else None

    def step(self) -> None:
        """The try was made by hand."""
        if move := self._tried(self._session.state.game):
            self._judge_try(move)

    def handle(self, word: str, rest: str) -> bool:
        if word == "coach":
            self._switch(rest.lower())
        elif word == "learn":
            self._learn(rest.lower())
        elif is_aside(word, rest):
            return False
        elif self._doubted:
            return self._answer(self._doubted[1], word)
        else:
            game = self._session.state.game
            if self._retried and self._retried.positions[-1] == game.positions[-1]:
                with contextlib.suppress(ValueError):  # The verdict need not wait for the reply.
                    self._judge_try(parse_move(game.board(), f"{word} {rest}".strip()).uci())
            return False
        return True

    def end(self) -> None:
        self._retried = self._doubted = None

    def learn(self, review: Review, sides: list[chess.Color], first: int | None = None) -> None:
        """Go through those sides' mistakes: all, or from the move at ply `first`."""
        if first is not None and not (0 <= first < len(review.moves) and review.judgement(first)):
            raise Problem("the review has not marked that move")
        plies = sorted(ply for side in sides for ply in review.plies(side) if ply >= (first or 0))
        puzzles = mistakes_of(review, plies)
        if first is not None and (asked := puzzle_at(review, first)) not in puzzles:
            puzzles.insert(0, asked)
        if not puzzles:
            whose = " or ".join(chess.COLOR_NAMES[side].title() for side in sides)
            raise Problem(f"the review has found no mistake or blunder by {whose}")
        rest = iter(puzzles[1:])
        self._session.begin(
            PuzzleActivity(self._session, self._adviser, puzzles[0], rest, len(puzzles))
        )

    def _hear(self, line: str, state: State) -> None:
        if line == "review":
            self._reviewed_at = state.position_id

    def _switch(self, text: str) -> None:
        if text not in ("", "on", "off"):
            raise Problem("type `coach on` or `coach off`")
        on = text == "on" if text else not self._on
        players.current().remember(coach="on" if on else "off")
        self._on = on
        self._session.update()
        does = "asks before the reply to a blunder, and such games leave your rating alone"
        self._session.note(f"the coach is on: it {does}" if on else "the coach is off")
        if self._doubted and not on:
            self._session.execute("go")

    def _answer(self, verdict: Verdict, word: str) -> bool:
        session = self._session
        if word in ("yes", "no"):
            session.execute("go" if word == "yes" else "undo")
        elif word in ("hint", "why"):
            self._adviser.say(verdict.refutation(), session.state.game.board())
        elif word == "draw" or is_move(word):
            raise Problem(f"first answer the coach: {ANSWERS}")
        else:
            if word == "go" and session.state.clock:
                session.command("clock run")
            elif word == "resign":  # It is for the side to move.
                session.command("undo")
            return False
        return True

    def _tried(self, game: Game) -> str:
        """The first move from the position that `retry` has set up."""
        if not self._retried:
            return ""
        start = self._retried.positions[-1]  # Its move number tells it from a repetition.
        return game.moves[game.positions.index(start)] if start in game.positions[:-1] else ""

    def _judge_try(self, move: str) -> None:
        retried, self._retried = self._retried, None
        if retried and not self._session.state.online:
            board = retried.with_history()
            with contextlib.suppress(Problem):  # The game goes on without a verdict.
                self._session.note(str(self._adviser.judge(board, board.parse_uci(move))))

    def _learn(self, text: str) -> None:
        session, state = self._session, self._session.state
        if not (at := re.fullmatch(r"ply (\d{1,4})", text)) and text not in ("", *SIDES):
            raise Problem("`learn` takes white, black or both")
        moved_on = state.game.moves and state.position_id != self._reviewed_at
        if not state.study.review or (moved_on and not state.supervised and not state.reviewed):
            session.execute("review")
        review, names = session.state.study.review, session.state.study.names
        assert review
        if at:
            self.learn(review, [review.side_at(int(at[1]))], int(at[1]))
        else:
            self.learn(review, SIDES[text] if text else _sides_of(state, names))


def _sides_of(state: State, names: tuple[str, str]) -> list[chess.Color]:
    """The current player's, or else those that no machine of ours has played."""
    seats = list(zip(chess.COLORS, names, strict=True))
    own = [side for side, name in seats if name == state.players.current.name]
    machines = [n for n in names if MACHINE.match(n) or n == state.activity.opponent]
    return own or [side for side, name in seats if name not in machines] or chess.COLORS
