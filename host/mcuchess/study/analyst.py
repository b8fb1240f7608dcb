"""The engine that reviews and analyses on the PC: the board's own, or any UCI program."""

from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine

from mcuchess.problems import Problem
from mcuchess.sim import runtimes
from mcuchess.study.lines import Line
from mcuchess.study.programs import Program

SCRIPT = Path(runtimes.__file__).with_name("scripts") / "run_engine.py"
MATE_CP = 10_000
# The first pass, for each position. Our engine counts nodes, so that a review repeats.
MOVE_SECONDS = 0.15
NODES = {"compiled": 150_000, "micropython": 60_000, "cpython": 4000}
LONGEST_SECONDS = 30.0  # Of live analysis, on one position.


class Analyst(Program):
    def __init__(self, program: str | None = None, seconds: float | None = None) -> None:
        """`seconds` is for each position in the first pass."""
        self._seconds, self._nodes = seconds or MOVE_SECONDS, 0
        if program is None:
            command, build_name = _own_engine()
            super().__init__("the engine of MCU Chess", command)
            self._nodes = 0 if seconds else NODES[build_name]
        else:
            super().__init__(program)

    def best_line(
        self, board: chess.Board, effort: float = 1, without: chess.Move | None = None
    ) -> Line:
        """The best line, or the best that does not start with `without`."""
        others = [move for move in board.legal_moves if move != without] if without else None
        return self.best_lines(board, 1, effort, others)[0]

    def best_lines(
        self,
        board: chess.Board,
        count: int,
        effort: float = 1,
        among: list[chess.Move] | None = None,
    ) -> list[Line]:
        """Up to `count` lines, best first."""
        if board.is_checkmate():
            return [Line(-MATE_CP if board.turn else MATE_CP, 0)]
        if board.is_stalemate():
            return [Line(0)]
        limit = chess.engine.Limit(time=effort * self._seconds)
        if self._nodes:
            limit = chess.engine.Limit(nodes=max(1, round(effort * self._nodes)))
        with self._engine_errors():
            infos = self._engine.analyse(
                _since_irreversible(board), limit, multipv=self._multipv(count), root_moves=among
            )
        if not (lines := _lines(infos)):
            raise Problem(f"{self.name} gave no score for {board.fen()}")
        return lines

    def analyse(self, board: chess.Board, count: int) -> Iterator[list[Line]]:
        """The best lines, each time that a depth is done, until `stop`."""
        wanted = min(self._multipv(count), board.legal_moves.count())
        if not wanted:
            yield self.best_lines(board, 1)
            return
        limit = chess.engine.Limit(time=LONGEST_SECONDS)
        with (
            self._engine_errors(),
            self._engine.analysis(_since_irreversible(board), limit, multipv=wanted) as found,
        ):
            self._search = found
            for info in found:
                if "pv" in info and info.get("multipv", 1) == wanted:
                    yield _lines(found.multipv)

    def _multipv(self, count: int) -> int:
        option = self._engine.options.get("MultiPV")
        return min(count, option.max or count) if option else 1


def _own_engine() -> tuple[list[str], str]:
    """The command that runs it as fast as this computer can, and a key of NODES."""
    runtime, firmware, compiled = runtimes.fastest()
    command = runtimes.script_command(SCRIPT, runtime=runtime, firmware=firmware, heap_mb=2)
    return command, "compiled" if compiled else runtime.partition("-")[0]


def _since_irreversible(board: chess.Board) -> chess.Board:
    """With only the moves that a repetition could reach back to."""
    return board.copy(stack=board.halfmove_clock)


def _lines(infos: list[chess.engine.InfoDict]) -> list[Line]:
    return [
        Line(
            info["score"].white().score(mate_score=MATE_CP),
            info["score"].white().mate(),
            tuple(move.uci() for move in info.get("pv", [])),
            info.get("depth", 0),
        )
        for info in infos
        if "score" in info
    ]
