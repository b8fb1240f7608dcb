"""Octavius's compiled move generation, tactical inputs and sparse first layer."""

import random

import chess
import chess.pgn
import pytest

from mcuchess import cli
from mcuchess.formats import netfile
from mcuchess.training.octavius.encoding import INPUTS, Encoding
from mcuchess.training.octavius.recipe import Recipe
from tools.learners import Learner

np = pytest.importorskip("numpy")
torch = pytest.importorskip("torch")

from mcuchess.training.octavius import games, plots, views  # noqa: E402
from mcuchess.training.octavius.image import image  # noqa: E402
from mcuchess.training.octavius.model import Model  # noqa: E402
from mcuchess.training.octavius.positions import Positions, seen_by_mover  # noqa: E402
from mcuchess.training.octavius.sparse import first_sums  # noqa: E402

TACTICS = Encoding.of(Recipe(tactics=True, negate_opponent=False))
SPECIAL = "r3k2r/1P4p1/8/3pP3/3Pp3/8/1p4P1/R3K2R b KQkq d3 0 1"
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def random_game(fen, seed, plies=14):
    rng, board = random.Random(seed), chess.Board(fen)
    while len(board.move_stack) < plies and (moves := list(board.legal_moves)):
        board.push(rng.choice(moves))
    return board


def every_board(positions):
    owners = np.arange(len(positions)).repeat(positions.counts)
    return positions.after(owners, np.arange(len(owners)))


def lit(fen, san):
    """The tactical inputs after a move that are not 0, by plane and name."""
    board = chess.Board(fen)
    board.push_san(san)
    return {
        plane.title: {name: x for name, x in zip(plane.names, plane.values, strict=True) if x}
        for plane in views.planes(board, TACTICS, views.inputs_of(board, TACTICS))
        if plane.names
    }


@pytest.mark.parametrize(
    ("fen", "from_move", "sides"),
    [(SPECIAL, 1, chess.COLORS), (KIWIPETE, 1, chess.COLORS), (SPECIAL, 3, [chess.WHITE])],
)
def test_moves_and_the_boards_after_them_are_those_of_python_chess(fen, from_move, sides):
    for seed in range(2):
        end = random_game(fen, seed)
        positions = Positions.of_game(end.root(), end.move_stack, from_move, sides)
        found = np.split(every_board(positions), positions.starts()[1:])
        choices = games.choices(chess.pgn.Game.from_board(end), from_move, sides)
        for rows, (board, moves) in zip(found, choices, strict=True):
            expected = []
            for move in moves:
                board.push(move)
                expected += seen_by_mover(board).tolist()
                board.pop()
            assert rows[0].tolist() == expected[0]
            assert sorted(rows.tolist()) == sorted(expected)


@pytest.mark.parametrize(
    ("fen", "san", "balance"),
    [
        ("3rk3/8/8/3p4/8/8/3R4/3QK3 w - - 0 1", "Rxd5", "+1"),  # the queen backs it up
        ("3rk3/8/8/3p4/8/8/3R4/4K3 w - - 0 1", "Rxd5", "-4"),
        ("4k3/8/4p3/3n4/8/2N5/8/4K3 w - - 0 1", "Nxd5", "+0"),
        ("4k3/8/8/8/3Pp3/8/8/4K3 b - d3 0 1", "exd3", "+1"),
        ("8/P3k3/8/8/8/8/8/4K3 w - - 0 1", "a8=N", "+2"),
        ("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1", "exd5", "+5 or more"),
        ("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", "Qxd5", "-5 or less"),
    ],
)
def test_a_move_has_the_value_of_its_exchange(fen, san, balance):
    assert f"exchange {balance}" in lit(fen, san)["The move"]


def test_a_fork_a_pin_and_the_pawns_are_seen():
    found = lit("r3k3/3n4/8/1B1N4/8/8/P7/4K3 w - - 0 1", "Nc7+")
    assert {"from d5", "to c7", "threatens a rook", "threatens a king"} <= set(found["The move"])
    assert {"hanging rooks", "worst exchange loses 5"} <= set(found["Black's tactics"])
    assert {
        "bishop X-rays through an enemy piece to a king",
        "worst exchange loses 1",
        "passed pawns on their rank 2",
        "isolated pawns",
    } <= set(found["White's tactics"])


def test_an_input_that_takes_all_higher_numbers_says_so():
    found = lit("3rk3/8/8/8/8/5b2/8/Q3K3 w - - 0 1", "Qd1")["White's tactics"]
    assert "worst exchange loses 7 or more" in found
    assert "squares by the king, attackers 2 or more, guarded no, own piece yes" in found


def test_the_kinds_parts_add_up_to_the_summed_move_plane_with_its_noise():
    board = chess.Board(SPECIAL)
    inputs = views.inputs_of(board, TACTICS, noise=0.1)
    (total,) = views.chosen(views.planes(board, TACTICS, inputs), "PNBRQK", ["moves"], "sum")
    assert total.values.ravel() == pytest.approx(inputs[384:448], abs=1e-5)


def test_the_sparse_first_layer_gives_the_dense_ones_sums_and_gradient():
    end = random_game(KIWIPETE, 1, plies=4)
    boards, rng = (
        every_board(Positions.of_game(end.root(), end.move_stack)),
        np.random.default_rng(1),
    )
    weights = torch.tensor(rng.integers(-127, 128, (INPUTS, 35)) / 128).float().requires_grad_()
    dense = torch.from_numpy(image(boards, TACTICS)) @ weights
    sparse = first_sums(boards, rng.random(len(boards)) < 0.9, TACTICS, weights)
    assert torch.equal(sparse, dense)
    pull = torch.tensor(rng.integers(-4, 5, dense.shape)).float()
    assert torch.equal(*(torch.autograd.grad(sums, weights, pull)[0] for sums in (sparse, dense)))


def test_a_position_of_chess960_is_plotted_with_its_castling(tmp_path, monkeypatch):
    drawn, fen = [], "r5kr/8/8/8/8/8/8/RK2R3 w EAha - 0 1"
    monkeypatch.setattr(plots, "draw", lambda model, folder, board: drawn.append(board) or [])
    assert cli.main(["network", "plot", "octavius", f"--fen={fen}", f"--folder={tmp_path}"]) == 0
    assert drawn[0].parse_san("O-O").uci() == "b1e1"


def test_the_firmware_agrees_on_castling_in_chess960():
    model = Model.read(netfile.find("octavius"))
    assert model.encoding.tactics
    with Learner("octavius") as learner:
        learner.ask("configure", {"material": 0, "output": "raw"})
        for fen in ("r5kr/8/8/8/8/8/8/RK2R3 w EAha - 0 1", "r5kr/8/8/8/8/8/8/RK2R3 b EAha - 0 1"):
            learner.ask("load", fen)
            ranked = model.rank(chess.Board(fen, chess960=True))
            assert {move: text for move, _, text in learner.ask("rank", 0)} == {
                move.uci(): f"network {int(nodes.sum() * 1000)}" for move, nodes in ranked
            }
