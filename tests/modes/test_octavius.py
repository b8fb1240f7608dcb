"""Octavius through the protocol, and against its trainer."""

import random

import chess
import pytest

from mcuchess.formats import netfile
from mcuchess.link import fields
from tools.learners import Learner

SPECIAL_MOVES = [
    "r3k2r/1P4p1/8/3pP3/3Pp3/8/1p4P1/R3K2R w KQkq d6 0 1",
    "r3k2r/1P4p1/8/3pP3/3Pp3/8/1p4P1/R3K2R b KQkq d3 0 1",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
]


@pytest.fixture
def game(simulate):
    board = simulate("none")
    for line in ("mode octavius", "set book off"):
        board.ok(line)
    return board


def evals(game):
    """Each move's fields, in the order listed; the score is under the move's own name."""
    rows = [line.split(" ", 2) for line in game.ok("evals") if line.startswith("eval ")]
    return {move: {k: int(v) for k, v in fields("score " + rest).items()} for _, move, rest in rows}


def played(lines):
    return [line.split()[1] for line in lines if line.startswith("move ")]


def test_evals_lists_every_legal_move_best_first_and_go_plays_the_first(game):
    game.ok("setup " + SPECIAL_MOVES[0])
    listed = evals(game)
    assert set(listed) == {move.uci() for move in chess.Board(SPECIAL_MOVES[0]).legal_moves}
    scores = [row["score"] for row in listed.values()]
    assert scores == sorted(scores, reverse=True)
    lines = game.ok("go")
    assert played(lines) == [next(iter(listed))]
    assert any(line.startswith(f"event outputs {played(lines)[0]} ") for line in lines)


def test_each_output_mode_reads_the_nodes_its_own_way(game):
    game.ok("set material 0")
    nodes = [int(word) for word in game.value("outputs Nf3").split()[1:]]
    readings = {}
    for mode in ("raw", "threshold", "highest"):
        game.ok(f"set output {mode}")
        readings[mode] = evals(game)["g1f3"]["network"]
    assert readings["raw"] == pytest.approx(sum(nodes), abs=len(nodes))
    assert readings["threshold"] == 1000 * sum(node >= 900 for node in nodes)
    index, value = divmod(readings["highest"], 1000)
    assert value == nodes[index] == max(nodes)


def test_the_weight_scales_the_material_that_is_added(game):
    game.ok("setup 4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1")
    game.ok("set material 0")
    alone = evals(game)
    assert "material" not in alone["e4d5"]
    game.ok("set material 2.5")
    blend = evals(game)
    assert blend["e4d5"]["material"] > 0 > blend["e4e5"]["material"]
    for move, row in blend.items():
        assert row["score"] == pytest.approx(alone[move]["score"] + 2.5 * row["material"], abs=2)


def test_depth_finds_a_mate_that_captures_alone_miss(game):
    game.ok("setup k7/8/2K5/8/8/8/8/7R w - - 0 1")
    game.ok("set material_depth 2")
    assert "score mate 2 " in " ".join(game.ok("analyse nodes 1000000"))
    game.ok("set material_captures on")
    assert "score mate" not in " ".join(game.ok("analyse nodes 1000000"))


def test_the_blend_mates_and_does_not_stalemate(game):
    game.ok("setup 7k/8/6K1/8/8/8/8/5Q2 w - - 0 1")
    assert evals(game)["f1f7"]["material"] == 0
    assert game.ok("go")[-1] == "result 1-0 checkmate"


def test_stop_still_gives_a_legal_move(game):
    game.ok("set material_depth 6")
    game.write(b"go infinite\nstop\n")
    (move,) = played(game.reply() + game.reply())
    expected = chess.Board()
    expected.push_uci(move)
    assert game.value("fen") == expected.fen()


def test_the_book_answers_only_while_it_is_on(game):
    assert "nodes 0 " not in " ".join(game.ok("analyse"))
    game.ok("set book on")
    assert "nodes 0 " in " ".join(game.ok("analyse"))


def test_self_play_and_take_back(game):
    game.ok("new demo 3")
    game.ok("sim wait 0")
    moves = game.value("history").split()
    assert len(moves) == 6
    game.ok("undo 2")
    expected = chess.Board()
    for move in moves[:-2]:
        expected.push_uci(move)
    assert game.value("fen") == expected.fen()


def test_a_watching_terminal_gets_the_ranked_moves(game):
    game.ok("watch on")
    assert sum(line.startswith("eval ") for line in game.ok("go")) == 20


def test_the_firmware_scores_exactly_as_the_trainer(runtime):
    pytest.importorskip("numpy")
    from mcuchess.training.octavius.model import Model
    from mcuchess.training.octavius.recipe import MODES

    model, rng, board = Model.read(netfile.find("octavius")), random.Random(1), chess.Board()
    positions = ["8/P3k3/8/8/5pP1/8/8/7K b - g3 0 1"]
    if runtime == "micropython":
        positions += SPECIAL_MOVES
        while len(positions) < 30 and not board.is_game_over():
            positions.append(board.fen())
            for _ in range(3):
                board.push(rng.choice(list(board.legal_moves) or [chess.Move.null()]))
    with Learner("octavius", runtime=runtime) as learner:
        for number, fen in enumerate(positions):
            mode = MODES[number % 3]
            learner.ask("configure", {"material": 0, "output": mode})
            learner.ask("load", fen)
            assert {move: details for move, _, details in learner.ask("rank", 0)} == {
                move.uci(): f"network {int(model.score(nodes, mode) * 1000)}"
                for move, nodes in model.rank(chess.Board(fen))
            }
