import chess
import pytest

from tools.engine.match import play_pairs, result
from tools.engine.players import Options
from tools.engine.scores import SPRT_BOUND, Tally, elo, expected
from tools.measure import tune
from tools.measure.tactics import forces_mate_in_two


def test_score_error_and_elo():
    tally = Tally([(1, 1), (1, 0)] * 50)
    assert (tally.score(), tally.error()) == (0.75, pytest.approx(0.049))
    assert elo(0.75) == pytest.approx(190.8, abs=0.1)
    assert str(tally).startswith("200 games +150 =0 -50, score 75.0% ± 4.9%")


def test_sprt_decides_only_on_evidence():
    assert Tally([(1, 1), (1, 0)] * 50).llr(0, 20) > SPRT_BOUND
    assert Tally([(0, 0), (1, 0)] * 50).llr(0, 20) < -SPRT_BOUND
    assert abs(Tally([(1, 1), (0, 0)] * 10).llr(0, 20)) < SPRT_BOUND


def test_points_follow_the_player_through_both_colours():
    mate_in_one = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
    (pair,) = play_pairs("nodes=200", "nodes=200,eval=tables", [mate_in_one], 1)
    assert pair.points == (1, 0)
    assert pair.games[1].headers["Black"] == "nodes=200"


def test_a_draw_counts_only_once_it_stands():
    assert result(chess.Board("7k/8/6K1/8/8/8/8/R7 b - - 99 90")) is None
    assert result(chess.Board("7k/8/6K1/8/8/8/8/R7 b - - 100 90")) == "1/2-1/2"


def test_a_wrong_key_move_is_not_a_solution():
    board = chess.Board("r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1")
    assert forces_mate_in_two(board, chess.Move.from_uci("e2e8"))
    assert not forces_mate_in_two(board, chess.Move.from_uci("e2e7"))


@pytest.mark.parametrize("text", ["speed=3", "eval=tables"])
def test_bad_players_are_refused(text):
    with pytest.raises(ValueError, match="a player"):
        Options.parse(text)


def test_the_tuner_tells_factors_apart():
    gains = (40, 0, -20)

    def score(row):
        signs = [2 * choice - 1 for choice in tune.choices(row, 3)]
        return expected(sum(sign * gain for sign, gain in zip(signs, gains)))

    found, error = tune.effects({row: [score(row)] * 2 for row in range(4)}, 3)
    assert (found, error) == (pytest.approx(gains, abs=1), 0)
