"""A UCI engine on the PC that plays through the robot, in place of the board's own."""

from collections.abc import Callable

import chess
import chess.engine

from mcuchess.problems import Problem
from mcuchess.session.state import State
from mcuchess.study.programs import Program

DRAW_CP = 0  # It takes a draw when it stands no better than this, after so many plies.
DRAW_PLIES = 40


class Opponent(Program):
    def __init__(self, command: str, options: list[str], seconds: float) -> None:
        super().__init__(command)
        self._seconds = seconds
        try:
            self._configure(options)
        except Problem:
            self.close()
            raise

    def choose(self, state: State, report: Callable[[str], None]) -> str:
        """The engine's move. `report` gets its thinking as the board's `info` lines."""
        board, limit = state.game.with_history(), self._limit(state)
        with self._engine_errors(), self._engine.analysis(board, limit) as self._search:
            for info in self._search:
                if "score" in info and "pv" in info:
                    report(_info_line(info))
            best = self._search.wait().move
        if not best:
            raise Problem(f"{self.name} gave no move")
        return best.uci()

    def takes_draw(self, state: State) -> bool:
        """UCI has no way to ask, so its last score answers."""
        if not state.search or len(state.game.moves) < DRAW_PLIES:
            return False
        return state.search.score * (1 if state.person == "black" else -1) <= DRAW_CP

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
