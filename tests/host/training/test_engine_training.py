"""The firmware and the trainers agree."""

import random
import shutil
from contextlib import closing

import chess
import chess.pgn
import pytest

from mcuchess.cli import main
from mcuchess.formats import netfile, nnue
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.sim.runtimes import default_runtime, fastest, run_script
from mcuchess.training import book, labelling, self_play
from mcuchess.training.mailbox import RECORD, START, Mailbox
from tools.engine.players import Firmware, Options

GAMES = """
1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 1-0

1. e4 e6 2. e5 d5 3. exd6 Bxd6 4. d4 Nf6 5. Nc3 O-O 6. Bg5 Nc6 1/2-1/2
"""


def random_positions(count):
    rng = random.Random(5)
    while count:
        board = chess.Board()
        while count and board.ply() < 160 and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
            if board.ply() % 7 == 0 and not board.is_check():
                count -= 1
                yield board.copy(stack=False)


def as_records(boards, scores=None):
    import numpy as np

    from mcuchess.training.engine_backprop import RECORDS

    scores = scores or [0] * len(boards)
    data = b"".join(Mailbox.of(board).record(score) for board, score in zip(boards, scores))
    return np.frombuffer(data, RECORDS).copy()


def shaken(model):
    import torch

    with torch.no_grad():
        for parameter in model.parameters():
            parameter += torch.randn(parameter.shape) * 0.07
    return model


@pytest.mark.slow
@pytest.mark.parametrize(("evaluation", "name"), [("network", "engine"), ("tables", "tables")])
def test_the_firmware_scores_as_the_trainer_does(tmp_path, evaluation, name):
    torch = pytest.importorskip("torch")
    from mcuchess.training import engine_net
    from mcuchess.training.engine_backprop import phases_of

    torch.manual_seed(3)
    boards = list(random_positions(150))
    records = as_records(boards)
    if evaluation == "network":
        early, late = shaken(engine_net.Nnue(32)), shaken(engine_net.Nnue(32))
        file = nnue.pack([early.export(), late.export()], [14])
        is_late = torch.from_numpy(phases_of(records) <= 14)
        assert 20 < is_late.sum() < 130
        expected = torch.where(is_late, late(records), early(records))
    else:
        tables = shaken(engine_net.PieceSquareTables())
        file, expected = tables.export(), tables(records).detach()
    shutil.copytree(FIRMWARE, tmp_path / "firmware")
    file.write(tmp_path / "firmware" / "data" / f"{name}.net")

    found = []
    with closing(
        Firmware(Options(eval=evaluation, firmware=tmp_path / "firmware"), default_runtime())
    ) as player:
        for board in boards:
            player.start(board)
            found.append(player.evaluate(board))
    errors = (torch.tensor(found) - expected).abs()
    assert expected.std() > 50
    assert errors.max() <= (2 if evaluation == "network" else 6)  # the tables are rounded last


@pytest.mark.slow
@pytest.mark.parametrize("width", [32, 64])
def test_the_gradients_are_the_slopes_of_the_loss(width):
    pytest.importorskip("torch")
    import numpy as np

    from mcuchess.training.engine_backprop import backpropagate

    rng = np.random.default_rng(1)
    records = as_records(list(random_positions(40)), rng.integers(-400, 400, 40).tolist())
    records["result"][::2] = 2
    shapes = [(768, width), width, (8, 2 * width), 8]
    weights = [rng.normal(0.01, 0.06, shape).astype(np.float32) for shape in shapes]

    def loss_and_gradients(weights):
        gradients = tuple(map(np.zeros_like, weights))
        scores = np.empty(len(records), np.float32)
        return backpropagate(records, tuple(weights), gradients, scores, 0.3, 0.0), gradients

    for part, gradient in enumerate(loss_and_gradients(weights)[1]):
        step = (gradient / np.linalg.norm(gradient) * 1e-3).astype(np.float32)
        above, below = (
            loss_and_gradients([w + sign * step if i == part else w for i, w in enumerate(weights)])
            for sign in (1, -1)
        )
        assert above[0] - below[0] == pytest.approx(2 * (gradient * step).sum(), rel=0.02)


def test_the_mailbox_follows_python_chess():
    rng, kinds = random.Random(2), set()
    for _ in range(12):
        board, mailbox = chess.Board(), START
        while board.ply() < 200 and (moves := list(board.legal_moves)):
            special = [m for m in moves if board.is_castling(m) or board.is_en_passant(m)]
            move = rng.choice(special or moves)
            kinds.add((board.is_castling(move), board.is_en_passant(move), bool(move.promotion)))
            board.push(move)
            mailbox = mailbox.after([move.uci()])
            placement, side, rights, _ = mailbox.epd().split()
            assert [placement, side] == board.epd().split()[:2]
            assert set(board.castling_xfen()) - {"-"} <= set(rights)
    assert len(kinds) == 4


def test_a_line_labels_the_position_where_it_ends_for_the_side_to_move_there():
    board = Mailbox.of(chess.Board("4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1"))
    lines = [labelling.Variation(5000, ["d1d5"]), labelling.Variation(400, ["e1e2", "e8e7"])]
    records = []
    won_by_white = labelling.Playout(board, 1, 2)
    assert labelling.playout_step(won_by_white, lines, records, random.Random(0)) is None
    assert [RECORD.unpack(record)[1:] for record in records] == [(-3000, 0, 0), (400, 2, 1)]
    assert [record[:32] for record in records] == [
        Mailbox.of(chess.Board(fen)).record(0)[:32]
        for fen in ("4k3/8/8/3R4/8/8/8/4K3 b - - 0 1", "8/4k3/8/3p4/8/8/4K3/3R4 w - - 0 1")
    ]


@pytest.mark.slow
def test_self_play_gives_each_game_its_result():
    fens = ["6k1/5ppp/8/8/8/8/8/R3K3 w - -", "r3k3/8/8/8/8/8/5PPP/6K1 b - -"]
    fens.append("4k3/8/8/8/8/8/3p4/4K3 w - -")
    games = list(self_play.play(fastest(), [Mailbox.of(chess.Board(fen)) for fen in fens]))
    assert [result for _, result in games] == [2, 0, 1]
    assert [board.epd() for board in games[0][0]] == ["R5k1/5ppp/8/8/8/8/8/4K3 b - -"]


@pytest.mark.slow
def test_one_command_trains_every_evaluation(tmp_path):
    pytest.importorskip("torch")
    try:
        labelling.find_stockfish()
    except Problem as error:
        pytest.skip(str(error))
    (tmp_path / "games.pgn").write_text(GAMES)
    command = ["train", "engine", str(tmp_path / "games.pgn"), "--epochs", "2"]
    command += ["--folder", str(tmp_path / "run")]
    assert main(command) == 0
    files = [tmp_path / "run" / f"{name}.net" for name in ("engine", "engine-wide", "tables")]
    first = [file.read_bytes() for file in files]
    for file in files:
        made, shipped = netfile.read(file), netfile.read(FIRMWARE / "data" / file.name)
        assert (made.shape, len(made.weights)) == (shipped.shape, len(shipped.weights))
        file.unlink()
    assert main([*command, "--resume"]) == 0
    assert [file.read_bytes() for file in files] == first


READ_BOOK = """
import sys
from rules.board import Board
from base import storage
from engine import book, scores
from rules import fen
storage.asset = lambda name: "book.bin"
board = Board()
for line in sys.stdin.read().split(","):
    fen.load(board, line)
    print(*sorted("%s:%d" % (scores.coordinate(m), weight) for m, weight in book.moves(board)))
"""


def test_the_firmware_finds_what_the_book_maker_stored(tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES)
    (tmp_path / "read.py").write_text(READ_BOOK)
    games = list(labelling.usable_games(tmp_path / "games.pgn"))
    data = book.make_book(games, fewest=1)
    nodes = list(games[1].mainline())
    fens = ",".join(node.parent.board().fen() for node in nodes)

    def answers(content):
        (tmp_path / "book.bin").write_bytes(content)
        return run_script(tmp_path / "read.py", stdin=fens, cwd=tmp_path).splitlines()

    # 1... e5 lost its only game, and is left out.
    assert answers(data) == [f"{n.move}:1000" for n in nodes]
    assert answers(data[:13]) == answers(b"") == [""] * len(nodes)
