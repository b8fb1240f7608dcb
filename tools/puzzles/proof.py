"""Stockfish's two best lines for a position. Each is searched once, from an empty table."""

from pathlib import Path
from typing import NamedTuple

import chess
import chess.engine

from mcuchess.paths import cache_dir
from tools.puzzles.checkpoint import Checkpoint

DEPTH = 16
MATE_CP = 10_000
WINNING_CP, NOT_WINNING_CP = 250, 125
CHECKPOINT = cache_dir() / "puzzle-proofs.jsonl"


class Proof(NamedTuple):
    """Scores are in centipawns, for the side to move."""

    line: list[str]
    best: int
    second: int
    found_at: int  # The depth from which the best move stayed first, and winning.

    def is_only_win(self, margin: int = 0) -> bool:
        return self.best >= WINNING_CP + margin and self.second <= NOT_WINNING_CP - margin


class Prover:
    def __init__(self, program: str, checkpoint: Path = CHECKPOINT) -> None:
        self._engine = chess.engine.SimpleEngine.popen_uci(program, timeout=None)
        self._known = Checkpoint(checkpoint)
        self.name = self._engine.id["name"]

    def prove(self, board: chess.Board, depth: int = DEPTH) -> Proof:
        key = f"{self.name}, depth {depth}, {board.fen()}"
        return Proof(*self._known.get(key, lambda: self._search(board.copy(stack=False), depth)))

    def close(self) -> None:
        self._engine.quit()

    def _search(self, board: chess.Board, depth: int) -> Proof:
        limit, firsts = chess.engine.Limit(depth=depth), {}
        with self._engine.analysis(board, limit, multipv=2, game=object()) as search:
            for info in search:
                if "pv" in info and info.get("multipv") == 1:
                    firsts[info["depth"]] = info["pv"][0], _score(info) >= WINNING_CP
            best, *others = search.multipv
        doubts = [at for at, first in firsts.items() if first != (best["pv"][0], True)]
        second = _score(others[0]) if others else -MATE_CP
        line = [move.uci() for move in best["pv"][:8]]
        return Proof(line, _score(best), second, max(doubts, default=0) + 1)


def _score(info: chess.engine.InfoDict) -> int:
    return info["score"].relative.score(mate_score=MATE_CP)
