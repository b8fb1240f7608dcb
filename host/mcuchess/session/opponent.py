"""A UCI engine on the PC that plays through the robot, in place of the board's own."""

import contextlib
from collections.abc import Callable

import chess
import chess.engine

from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem
from mcuchess.session.state import State
from mcuchess.study.programs import start_engine

DRAW_CP = 0  # It takes a draw when it stands no better than this, after so many plies.
DRAW_PLIES = 40


class Opponent:
    def __init__(self, command: str, options: list[str], seconds: float) -> None:
        self._seconds = seconds
        self._search: chess.engine.SimpleAnalysisResult | None = None
        self._engine = start_engine(command)
        self.name = printable(self._engine.id.get("name", command))
        try:
            self._configure(options)
        except Problem:
            self.close()
            raise

    def choose(self, state: State, report: Callable[[str], None]) -> str:
        """The engine's move. `report` gets its thinking as the board's `info` lines."""
        board = state.game.with_history()
        try:
            with self._engine.analysis(board, self._limit(state)) as self._search:
                for info in self._search:
                    if "score" in info and "pv" in info:
                        report(_info_line(info))
                best = self._search.wait().move
        except (chess.engine.EngineError, TimeoutError) as error:
            raise Problem(f"{self.name} has failed: {error}") from error
        finally:
            self._search = None
        if not best:
            raise Problem(f"{self.name} gave no move")
        return best.uci()

    def takes_draw(self, state: State) -> bool:
        """UCI has no way to ask, so its last score answers."""
        if not state.search or len(state.game.moves) < DRAW_PLIES:
            return False
        return state.search.score * (1 if state.person == "black" else -1) <= DRAW_CP

    def stop(self) -> None:
        if search := self._search:
            with contextlib.suppress(chess.engine.EngineError):
                search.stop()

    def close(self) -> None:
        self._engine.close()

    def _limit(self, state: State) -> chess.engine.Limit:
        if not state.clock:
            return chess.engine.Limit(time=self._seconds)
        increment = float(state.time_control.partition("+")[2] or 0)
        return chess.engine.Limit(
            white_clock=state.clock.left("white"),
            black_clock=state.clock.left("black"),
            white_inc=increment,
            black_inc=increment,
        )

    def _configure(self, options: list[str]) -> None:
        # Searches run as analysis, for their live lines, but must be played as games.
        values = {"UCI_AnalyseMode": "false"} if "UCI_AnalyseMode" in self._engine.options else {}
        for option in options:
            name, equals, value = (part.strip() for part in option.partition("="))
            if not equals or name not in self._engine.options:
                raise Problem(
                    f"{self.name} takes no option {option!r}",
                    f"Give NAME=VALUE, with one of: {', '.join(self._engine.options)}",
                )
            values[name] = value
        try:
            self._engine.configure(values)
        except chess.engine.EngineError as error:
            raise Problem(f"{self.name}: {error}") from error


def _info_line(info: chess.engine.InfoDict) -> str:
    score = info["score"].relative
    value = f"mate {score.mate()}" if score.is_mate() else f"cp {score.score()}"
    line = " ".join(move.uci() for move in info["pv"])
    return f"info depth {info.get('depth', 0)} score {value} nodes {info.get('nodes', 0)} pv {line}"
