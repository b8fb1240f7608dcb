"""Judges each move of a game by how much it lowers the chances of the side that made it."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import chess

from mcuchess.formats.fen import board_of, fen_of
from mcuchess.study.lines import Line
from mcuchess.study.openings import Opening, opening_of

if TYPE_CHECKING:
    from mcuchess.study.analyst import Analyst


class Judgement(NamedTuple):
    name: str
    sign: str
    nag: int
    least_loss: float  # In percent of a point.


class MateMistake(NamedTuple):
    """A forced mate in `moves` that was missed or allowed."""

    missed: bool
    moves: int

    def __str__(self) -> str:
        return f"{'misses' if self.missed else 'allows'} mate in {self.moves}"


JUDGEMENTS = (
    Judgement("blunder", "??", 4, 15),
    Judgement("mistake", "?", 2, 10),
    Judgement("inaccuracy", "?!", 6, 5),
)
SHORT_MATE = 3  # To put a mate of up to so many moves off is to miss it.
DOUBTFUL_LOSS = 4  # A move that seems to lose this much is analysed again,
DEEP_EFFORT = 3  # which is so many times as long;
DOUBTFUL_SHARE = 6  # but only one move in so many does.


@dataclass(frozen=True)
class Review:
    start: str
    moves: tuple[str, ...]
    lines: tuple[Line, ...]  # The best in each position, the last included.
    engine: str

    @cached_property
    def opening(self) -> Opening | None:
        return opening_of(self.start, self.moves)

    @cached_property
    def positions(self) -> tuple[str, ...]:
        """The FEN before each move, and the last."""
        board, found = board_of(self.start), [self.start]
        for move in self.moves:
            board.push_uci(move)
            found.append(fen_of(board))
        return tuple(found)

    def side_at(self, ply: int) -> chess.Color:
        return (self.start.split()[1] == "w") != (ply % 2 == 1)

    def drop(self, ply: int) -> float:
        side = self.side_at(ply)
        return max(0, self.lines[ply].chances(side) - self.lines[ply + 1].chances(side))

    def is_best(self, ply: int) -> bool:
        return self.lines[ply].moves[:1] == (self.moves[ply],)

    def loss(self, ply: int) -> float:
        """The engine's own choice loses nothing."""
        return 0 if self.is_best(ply) else self.drop(ply)

    def mate_mistake(self, ply: int) -> MateMistake | None:
        """Chances cannot show this: in a game that is decided, a mate hardly moves them."""
        side = self.side_at(ply)
        return (
            None if self.is_best(ply) else _mate_mistake(self.lines[ply], self.lines[ply + 1], side)
        )

    def judgement(self, ply: int) -> Judgement | None:
        loss = self.loss(ply)
        if mate := self.mate_mistake(ply):
            loss = max(loss, JUDGEMENTS[1 if mate.moves == 1 else 2].least_loss)
        return next((judgement for judgement in JUDGEMENTS if loss >= judgement.least_loss), None)

    def plies(self, side: chess.Color) -> list[int]:
        return [ply for ply in range(len(self.moves)) if self.side_at(ply) == side]

    def accuracy(self, side: chess.Color) -> float | None:
        """In percent. The harmonic mean keeps many easy moves from hiding one bad one."""
        curve = (
            103.1668 * math.exp(-0.04354 * self.loss(ply)) - 3.1669 for ply in self.plies(side)
        )
        each = [max(value, 1) for value in curve]
        return (statistics.fmean(each) + statistics.harmonic_mean(each)) / 2 if each else None


def _mate_mistake(before: Line, after: Line, side: chess.Color) -> MateMistake | None:
    had, has = before.mate_for(side), after.mate_for(side)
    if had and (has is None or had <= min(has, SHORT_MATE)):
        return MateMistake(True, had)
    faces = after.mate_for(not side)
    return MateMistake(False, faces) if faces and before.mate_for(not side) is None else None


def steps_for(plies: int) -> int:
    """The most that `review_game` gives to `advance`, in all."""
    return plies + 1 + _reanalysed(plies) * 2 * DEEP_EFFORT


def review_game(
    start: str,
    moves: tuple[str, ...],
    analyst: "Analyst",
    advance: Callable[[int], None] = lambda steps: None,
) -> Review:
    """It goes backwards, so that the engine's transposition table knows what each move led to."""
    boards = [board_of(start)]
    for move in moves:
        boards.append(boards[-1].copy(stack=boards[-1].halfmove_clock))
        boards[-1].push_uci(move)
    lines = [Line(0)] * len(boards)

    def analyse(ply: int, effort: int) -> None:
        last = boards[ply] if ply == len(moves) else None
        drawn = last and (last.is_repetition() or last.is_fifty_moves()) and not last.is_checkmate()
        lines[ply] = Line(0) if drawn else analyst.best_line(boards[ply], effort)
        advance(effort)

    def so_far() -> Review:
        return Review(start, moves, tuple(lines), analyst.name)

    for ply in reversed(range(len(boards))):
        analyse(ply, 1)
    first = so_far()
    doubtful = [ply for ply in range(len(moves)) if first.drop(ply) >= DOUBTFUL_LOSS]
    # Gross blunders are plain in the first pass, unless the engine would have made them itself.
    doubtful.sort(
        key=lambda ply: abs(first.loss(ply) - JUDGEMENTS[1].least_loss) * bool(first.loss(ply))
    )
    chosen = doubtful[: _reanalysed(len(moves))]
    for ply in sorted({*chosen, *(ply + 1 for ply in chosen)}, reverse=True):
        analyse(ply, DEEP_EFFORT)
    for ply in reversed(range(len(moves))):
        now, board = so_far(), boards[ply]
        fell = now.drop(ply) >= JUDGEMENTS[-1].least_loss
        if now.is_best(ply) and (fell or _allows_mate(lines[ply], lines[ply + 1], board.turn)):
            lines[ply] = _with_hindsight(analyst, board, moves[ply], lines[ply + 1])
        if not (mate := so_far().mate_mistake(ply)):
            continue
        if not mate.missed:
            lines[ply] = _verify_mate(analyst, board, lines[ply])
        elif lines[ply + 1].mate is None and ply + 1 < len(moves):
            deeper = analyst.best_line(boards[ply + 1], DEEP_EFFORT)  # The mate may still be on.
            lines[ply + 1] = lines[ply + 1] if deeper.mate is None else deeper
    return so_far()


def _reanalysed(plies: int) -> int:
    return 1 + plies // DOUBTFUL_SHARE


def _allows_mate(before: Line, after: Line, side: chess.Color) -> bool:
    return bool((mate := _mate_mistake(before, after, side)) and not mate.missed)


def _verify_mate(analyst: "Analyst", board: chess.Board, best: Line) -> Line:
    """A mate is not allowed by the move played, if the better move turns out to be mated too."""
    if not best.moves:
        return best
    after = board.copy()
    after.push_uci(best.moves[0])
    reply = analyst.best_line(after, DEEP_EFFORT)
    mated = reply.mate_for(not board.turn) is not None
    return reply._replace(moves=(best.moves[0], *reply.moves)) if mated else best


def _with_hindsight(analyst: "Analyst", board: chess.Board, move: str, after: Line) -> Line:
    """The engine liked the move, and saw its fault only a ply later. Was there a better one?"""
    played = after._replace(moves=(move, *after.moves))
    if board.legal_moves.count() == 1:
        return played
    other = analyst.best_line(board, without=board.parse_uci(move))
    return max(played, other, key=lambda line: line.cp if board.turn else -line.cp)
