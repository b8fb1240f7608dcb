"""From a candidate to a puzzle's line: it ends with a mate, or with the move that wins material."""

from typing import NamedTuple

import chess

from mcuchess.study.material import balance, gain, immediate, played, positions, settled
from tools.puzzles.proof import DEPTH, MATE_CP, NOT_WINNING_CP, WINNING_CP, Prover

MOST_PLIES = 7
LEAST_GAIN = 2  # Pawns.
# In centipawns, within the limits of the measure, so that another Stockfish mostly agrees.
MARGIN = 15
QUICK_DEPTH, QUICK_MARGIN = 8, -20  # A first look, which saves most searches that would fail.


class Candidate(NamedTuple):
    name: str
    board: chess.Board
    blunder: chess.Move
    line: list[chess.Move]  # As our engine sees it.

    @classmethod
    def read(cls, name: str, fen: str, moves: str) -> "Candidate":
        blunder, *line = map(chess.Move.from_uci, moves.split())
        return cls(name, chess.Board(fen), blunder, line)

    @property
    def start(self) -> chess.Board:
        return played(self.board, self.blunder)


def finished(candidate: Candidate, line: list[chess.Move]) -> list[chess.Move]:
    """The longest start of the line that ends as a puzzle should. A mere recapture does not."""
    start = candidate.start
    level = max(balance(start, start.turn), balance(candidate.board, start.turn))
    for plies in reversed(range(1, min(len(line), MOST_PLIES) + 1, 2)):
        before = played(start, *line[: plies - 1])
        end = played(before, line[plies - 1])
        takes = immediate(before, line[plies - 1]) > 1
        if end.is_checkmate() or (takes and settled(end, start.turn) >= level + LEAST_GAIN):
            return line[:plies]
    return []


def proved(candidate: Candidate, prover: Prover) -> list[chess.Move]:
    """Stockfish's line, as far as one move alone wins. It may not shrink to a single move."""
    line, first = candidate.line, prover.prove(candidate.start, QUICK_DEPTH)
    too_deep = len(line) > 3 and first.best < WINNING_CP and first.second < NOT_WINNING_CP // 2
    for depth, margin in ((QUICK_DEPTH, QUICK_MARGIN), (DEPTH, MARGIN))[too_deep:]:
        line = _only_line(candidate, len(line), prover, depth, margin)
        if len(line) < min(len(candidate.line), 3):
            return []
    return line


def continued(
    start: chess.Board, line: list[chess.Move], prover: Prover, depth: int = DEPTH
) -> list[chess.Move]:
    """A single move, with the moves in which it wins its material, if it does."""
    if len(line) > 1:
        return line
    moves = [*map(chess.Move.from_uci, prover.prove(start, depth).line)]
    won = gain(start, moves)
    return moves[: won.plies - 1 + won.plies % 2] if won and moves[:1] == line else line


def is_sound(candidate: Candidate, prover: Prover, margin: int = 0) -> bool:
    """At each of the solver's turns, the line's move must win and the next best must not."""
    for board, move in zip(
        positions(candidate.start, candidate.line)[::2], candidate.line[::2], strict=True
    ):
        proof = prover.prove(board)
        if proof.line[0] != move.uci() or not proof.is_only_win(margin):
            return False
    return True


def _only_line(
    candidate: Candidate, plies: int, prover: Prover, depth: int, margin: int
) -> list[chess.Move]:
    """Of so many plies, or on to its mate or its gain."""
    board, line, mating = candidate.start, list[chess.Move](), False
    while len(line) < MOST_PLIES:
        if len(line) >= plies and not mating and finished(candidate, line) == line[:-1]:
            break
        proof = prover.prove(board, depth)
        if not proof.is_only_win(margin) or proof.second == -MATE_CP:
            break
        mating = 2 * (MATE_CP - proof.best) - 1 <= MOST_PLIES - len(line)
        line += [board.push_uci(move) for move in proof.line[:2]]
        if board.is_checkmate():
            return line
        if board.is_game_over() or len(line) % 2:
            break
    return [] if mating else finished(candidate, line)
