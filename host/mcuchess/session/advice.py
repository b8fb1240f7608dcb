"""Hints in steps, and verdicts on a move. The PC works them out, but for a move that LEDs show."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import chess

from mcuchess.formats.fen import fen_of
from mcuchess.game import Game, epd
from mcuchess.problems import Problem
from mcuchess.session.activity import Handler
from mcuchess.session.core import Core
from mcuchess.session.state import AdviceView, State
from mcuchess.study.hints import Hint, hint_for
from mcuchess.study.lines import Line
from mcuchess.study.material import Moves, played
from mcuchess.study.reasons import plain_point
from mcuchess.study.tries import Verdict, judge

if TYPE_CHECKING:
    from mcuchess.study.analyst import Analyst

IDEA, PIECE, MOVE = 1, 2, 3
HINT_EFFORT = 3
NEXT_STEP = {IDEA: "Another `hint` names the piece", PIECE: "Another `hint` gives the move"}
OTHER_MOVE = "The table lights another move. "


class Adviser(Handler):
    def __init__(
        self, session: Core, engine: Callable[[], contextlib.AbstractContextManager["Analyst"]]
    ) -> None:
        """`engine` lends the one that reviews."""
        self.stepwise = True  # A script that asks for a hint gets the board's, at once.
        self._session, self._engine = session, engine
        self._about, self._view = "", AdviceView()
        self._hint: Hint | None = None
        self._line = Line(0)

    def overlay(self, state: State) -> State:
        holds = epd(self._about) == epd(state.studied.positions[-1]) and not state.online
        return replace(state, advice=self._view if holds else AdviceView())

    def end(self) -> None:
        self._about, self._hint = "", None

    def say(self, text: str, board: chess.Board, how: str = "") -> None:
        """It stands while the table has that position. `how` is for those who type."""
        same = self._about == fen_of(board)
        self._about, self._hint = fen_of(board), self._hint if same else None
        self._view = replace(self._view if same else AdviceView(), text=text, how=how)
        self._session.emit(f"advice {text}. {how}" if how else f"advice {text}")

    def takes(self, word: str, rest: str) -> bool:
        """Whether the line asks for one of our hints, rather than the board's."""
        words = re.fullmatch(r"(move)? ?(ply \d{1,4})?", rest.lower())
        wanted = word == "hint" and words and (self.stepwise or words[1])
        return bool(wanted) and self._session.state.game.mode == "chess"

    def hint_in(self, game: Game, rest: str) -> bool:
        """The next step for the game's last position. True once that is the move."""
        board = game.with_history()
        if not any(board.legal_moves):
            raise Problem("there is no move in this position")
        least, lead = MOVE if "move" in rest.lower() else IDEA, ""
        begun = self._hint if self._has_hint(board) else None
        if (least == MOVE or (begun and self._view.step >= PIECE)) and (lit := self._light(game)):
            least, move = MOVE, board.parse_uci(lit)
            if not begun or begun.move != move:
                lead = OTHER_MOVE if begun else ""
                with self._engine() as analyst:
                    line = analyst.best_lines(board, 1, among=[move])[0]
                fits = line.moves[:1] == (move.uci(),)
                self._begin_hint(board, line if fits else line._replace(moves=(move.uci(),)))
        elif not begun:
            with self._engine() as analyst:
                self._begin_hint(board, analyst.best_line(board, HINT_EFFORT))
        if revealed := self._step(board, least, whole=True, lead=lead):
            self._session.emit(_info(self._line, board.turn))
        return revealed

    def hint_for_line(self, board: chess.Board, moves: Moves, rest: str) -> None:
        """The same in a puzzle, whose later moves are not told."""
        if not self._has_hint(board):
            self._begin_hint(board, self.line_from(board, moves))
        least = MOVE if rest.lower() == "move" else IDEA if self.stepwise else PIECE
        self._step(board, least, whole=False)

    def line_from(self, board: chess.Board, moves: Moves) -> Line:
        """A puzzle's line. If it may stop short of its point, the engine's with its first move."""
        count, sign = (len(moves) + 1) // 2, 1 if board.turn else -1
        mate = sign * count if played(board, *moves).is_checkmate() else None
        line = Line(sign, mate, tuple(move.uci() for move in moves))
        if not mate and (count == 1 or not plain_point(board, line)):
            with contextlib.suppress(Problem), self._engine() as analyst:
                found = analyst.best_lines(board, 1, among=[moves[0]])[0]
                line = found if found.moves[:1] == line.moves[:1] else line
        return line

    def judge(self, board: chess.Board, move: chess.Move) -> Verdict:
        with self._engine() as analyst:
            return judge(analyst, board, move)

    def _light(self, game: Game) -> str:
        """The move that the table's LEDs now show, if it has any. They show only its own hint."""
        session, state = self._session, self._session.state
        if game != state.game or state.profile == "none" or session.setting("lights") == "none":
            return ""
        return session.query("hint", "hint").partition(" ")[0]

    def _has_hint(self, board: chess.Board) -> bool:
        return bool(self._hint) and self._about == fen_of(board)

    def _begin_hint(self, board: chess.Board, line: Line) -> None:
        if not line.moves:
            raise Problem("the engine has named no move")
        self._about, self._view = fen_of(board), AdviceView()
        self._hint, self._line = hint_for(board, line), line

    def _step(self, board: chess.Board, least: int, whole: bool, lead: str = "") -> bool:
        assert self._hint
        hint, step = self._hint, min(max(self._view.step + 1, least), MOVE)
        square = chess.square_name(hint.move.from_square) if step >= PIECE else ""
        self._view = AdviceView(square=square, step=step)
        if step == MOVE:
            self._session.emit(f"hint {hint.move.uci()} {board.san(hint.move)}")
        reason = lead + (str(hint.reason) if whole else hint.reason.text)
        self.say((hint.idea, hint.piece, reason)[step - 1], board, NEXT_STEP.get(step, ""))
        return step == MOVE


def _info(line: Line, side: chess.Color) -> str:
    """As the board would say it."""
    sign = 1 if side else -1
    score = f"cp {sign * line.cp}" if line.mate is None else f"mate {sign * line.mate}"
    return f"info depth {line.depth} score {score} pv {' '.join(line.moves)}"
