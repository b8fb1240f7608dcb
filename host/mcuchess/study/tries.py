"""Judges one move that a person tries, as a review would."""

from typing import TYPE_CHECKING, NamedTuple

import chess

from mcuchess.formats.fen import fen_of
from mcuchess.study.lines import Line
from mcuchess.study.material import played
from mcuchess.study.reasons import Reason, moves_of, of_bad_move
from mcuchess.study.review import DEEP_EFFORT, JUDGEMENTS, Judgement, Review

if TYPE_CHECKING:
    from mcuchess.study.analyst import Analyst

SHOWN_PLIES = 4
PLAIN_LOSS = 30  # Points of the chances. A second search would not excuse it.


class Verdict(NamedTuple):
    board: chess.Board
    move: chess.Move
    best: Line
    answer: Line
    judgement: Judgement | None  # None if the move is good enough.

    @property
    def is_best(self) -> bool:
        return moves_of(self.best)[:1] == [self.move] or self.answer.mate == 0

    @property
    def is_blunder(self) -> bool:
        """Or a mate in one that is let go or let in, whatever the score."""
        mates = self.best.mate_for(self.board.turn), self.answer.mate_for(not self.board.turn)
        return self.judgement == JUDGEMENTS[0] or (bool(self.judgement) and 1 in mates)

    def reason(self, tell_best: bool = False) -> Reason | None:
        return of_bad_move(self.board, self.move, self.best, self.answer, tell_best)

    def refutation(self) -> str:
        """The reason, or else the line alone. It does not give the best move away."""
        if reason := self.reason():
            return str(reason)
        if self.reason(tell_best=True):
            return "There is something much stronger"
        line = moves_of(self.answer)[:SHOWN_PLIES]
        answer = played(self.board, self.move).variation_san(line)
        return f"It is answered by {answer}" if line else "The game ends there"

    def __str__(self) -> str:
        san = self.board.san(self.move)
        if not self.judgement:
            return f"{san} is the best move" if self.is_best else f"{san} is a good move"
        article = "an" if self.judgement == JUDGEMENTS[-1] else "a"
        return f"{san} is {article} {self.judgement.name}. {self.refutation()}"


def judge(analyst: "Analyst", board: chess.Board, move: chess.Move) -> Verdict:
    """A move that seems bad is looked at again, for longer, before it is called so."""
    after = board.copy()
    after.push(move)
    for effort in (1, DEEP_EFFORT):
        drawn = (after.is_repetition() or after.is_fifty_moves()) and not after.is_checkmate()
        answer = Line(0) if drawn else analyst.best_line(after, effort)
        best = analyst.best_line(board, effort)
        review = Review(fen_of(board), (move.uci(),), (best, answer), analyst.name)
        if not (judgement := review.judgement(0)) or review.loss(0) >= PLAIN_LOSS:
            break
    return Verdict(board, move, best, answer, judgement)
