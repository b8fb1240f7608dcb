"""A mate that is missed or allowed is marked, however well or badly the game stands."""

import chess
import pytest

from mcuchess.study.lines import Line
from mcuchess.study.review import Review, review_game
from tests.host.study.test_review import brief  # noqa: F401


@pytest.mark.parametrize(
    ("fen", "move", "told"),
    [
        ("6k1/5ppp/8/8/8/7Q/5PPP/4R1K1 w - - 0 30", "g3", "30. g3? mistake, misses mate in 1"),
        ("4r1k1/5ppp/7q/8/8/8/5PPP/6K1 b - - 0 30", "g6", "30... g6? mistake, misses mate in 1"),
        ("6k1/5ppp/8/8/8/2Q5/P4PPP/R3R1K1 w - - 0 30", "a3", "misses mate in 1"),
        ("7k/p4ppp/8/8/8/7B/5PPP/1R2R1K1 b - - 0 30", "a6", "30... a6? mistake, allows mate in 1"),
    ],
)
def test_it_is_named_in_the_summary_and_the_pgn(mcuchess, tmp_path, fen, move, told):
    (tmp_path / "game.pgn").write_text(f'[FEN "{fen}"]\n\n{move} *')
    done = mcuchess("review", tmp_path / "game.pgn", "--output", tmp_path / "out.pgn")
    assert told in done.out
    assert "$2" in (tmp_path / "out.pgn").read_text()


def mate(moves, best="d2d4"):
    return Line(10_000 - moves if moves >= 0 else -10_000 - moves, moves, (best,))


@pytest.mark.parametrize(
    ("before", "after", "sign"),
    [
        (mate(1), mate(0), None),  # Another mate.
        (mate(3), mate(2), None),
        (mate(3), mate(3), "?!"),
        (mate(9), mate(11), None),
        (mate(9), Line(2000), "?!"),
        (mate(1), Line(0), "??"),
        (Line(-2000), mate(-6), "?!"),
        (mate(-6), mate(-1), None),  # Nothing would have helped.
    ],
)
def test_what_counts(before, after, sign):
    fault = Review(chess.STARTING_FEN, ("e2e4",), (before, after), "").judgement(0)
    assert (fault and fault.sign) == sign


class ShortSighted:
    """In a lost position it sees a mate only once the move is made. `safe` escapes it."""

    name = "Short-sighted"

    def __init__(self, likes, safe):
        self.likes, self.safe = likes, safe

    def best_line(self, board, effort=1, without=None):
        if not board.move_stack and board.turn:
            return Line(-1500, moves=("d2d4" if without else self.likes,))
        return Line(-1500) if self.safe and board.piece_at(chess.D4) else mate(-4, "e7e5")


@pytest.mark.parametrize("likes", ["e2e4", "d2d4"])
@pytest.mark.parametrize("safe", [False, True])
def test_a_mate_is_allowed_only_if_another_move_escapes_it(likes, safe):
    review = review_game(chess.STARTING_FEN, ("e2e4",), ShortSighted(likes, safe))
    assert bool(review.judgement(0)) == safe
