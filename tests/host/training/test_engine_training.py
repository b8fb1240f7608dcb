"""The firmware and the trainers agree."""

import random
import shutil
from contextlib import closing

import chess
import chess.pgn
import pytest

from mcuchess.cli import main
from mcuchess.formats import netfile
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.sim.runtimes import default_runtime, run_script
from mcuchess.training import book, labelling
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


@pytest.mark.parametrize(("evaluation", "name"), [("network", "engine"), ("tables", "tables")])
def test_the_firmware_scores_as_the_trainer_does(tmp_path, evaluation, name):
    torch = pytest.importorskip("torch")
    from mcuchess.training import engine_net

    torch.manual_seed(3)
    model = engine_net.Nnue() if evaluation == "network" else engine_net.PieceSquareTables()
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += torch.randn(parameter.shape) * 0.07
    shutil.copytree(FIRMWARE, tmp_path / "firmware")
    model.export().write(tmp_path / "firmware" / "data" / f"{name}.net")

    boards = list(random_positions(150))
    records = b"".join(labelling.record(board, 0) for board in boards)
    expected = model(engine_net.decode(records)).detach()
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


def test_a_line_labels_the_position_where_it_ends_for_the_side_to_move_there():
    board = chess.Board("4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1")
    lines = [
        labelling.Variation(5000, ["d1d5"]),
        labelling.Variation(400, ["e1e2", "e8e7"]),
        labelling.Variation(300, ["e1f1", "d5d4", "d1e1"]),  # in check, where nothing is evaluated
    ]
    records = []
    labelling.playout_step(board, lines, records, random.Random(0))
    assert records == [
        labelling.record(chess.Board("4k3/8/8/3R4/8/8/8/4K3 b - - 0 1"), -3000),
        labelling.record(chess.Board("8/4k3/8/3p4/8/8/4K3/3R4 w - - 0 1"), 400),
    ]


@pytest.mark.slow
def test_one_command_trains_both_evaluations(tmp_path):
    pytest.importorskip("torch")
    try:
        labelling.find_stockfish()
    except Problem as error:
        pytest.skip(str(error))
    (tmp_path / "games.pgn").write_text(GAMES)
    command = ["train", "engine", str(tmp_path / "games.pgn"), "--epochs", "2"]
    assert main([*command, "--folder", str(tmp_path / "run")]) == 0
    for name in ("engine.net", "tables.net"):
        made, shipped = (
            netfile.read(tmp_path / "run" / name),
            netfile.read(FIRMWARE / "data" / name),
        )
        assert (made.shape, len(made.weights)) == (shipped.shape, len(shipped.weights))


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
