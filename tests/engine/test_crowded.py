"""Every command that lists or searches moves, on composed positions with very many of them."""

import chess
import pytest

from tools.measure.memory import ok
from tools.pico import Pico

MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"  # 218
# Both sides have many moves and neither mates at once, so a deep line fills the move stack.
BOTH_SIDES = "knq4q/nrq2q2/rb5q/qq2q2Q/1q3Q2/3Q2BR/Q2Q1QRN/1Q2QQNK w - - 0 1"


def named(lines, word):
    return [line.split()[1] for line in lines if line.startswith(word + " ")]


def tour(send, fen, mode):
    legal = sorted(map(str, chess.Board(fen).legal_moves))
    send(f"setup {fen}")
    assert sorted(send("moves")[0].split()[1:]) == legal
    scores = [line.split()[1:3] for line in send("evals nodes 300") if line.startswith("eval ")]
    assert sorted(move for move, _ in scores) == legal
    assert sorted(scores, key=lambda each: -int(each[1])) == scores
    if mode == "chess":
        lines = send(f"analyse multipv 16 nodes 600 skipmoves {legal[0]} fen {fen}")
        assert len({line.split(" pv ")[1].split()[0] for line in lines if " pv " in line}) >= 16
        send("explain")
    assert named(send("go multipv 16 nodes 300" if mode == "chess" else "go"), "move")[0] in legal


@pytest.mark.parametrize("mode", ["chess", "octavius"])
@pytest.mark.parametrize("fen", [MOST_MOVES, BOTH_SIDES])
def test_every_move_is_listed_and_ranked(bare, fen, mode):
    for line in (f"mode {mode}", "set nodes 300"):
        bare.ok(line)
    tour(bare.ok, fen, mode)


def test_a_search_to_the_greatest_depth_leaves_the_position_whole(bare):
    bare.ok(f"setup {BOTH_SIDES}")
    for limits in ("depth 99", "depth 99 multipv 16", "mate 14"):
        assert named(bare.ok(f"analyse nodes 5000 {limits}"), "best")
    assert bare.value("fen") == BOTH_SIDES


@pytest.mark.pico
def test_the_most_moves_fit_a_picos_heap():
    with Pico() as pico:
        pico.expect("^ready")
        ok(pico, "set nodes 300")
        tour(lambda line: ok(pico, line), MOST_MOVES, "chess")
