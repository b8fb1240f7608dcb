import random
import struct
import zlib
from contextlib import closing

import chess
import pytest

from mcuchess import paths
from tools import pawn_table
from tools.engine.players import Firmware, Options
from tools.measure.pawn_ending import PLACINGS, Referee, positions
from tools.measure.torres import GAVIOTA, open_gaviota
from tools.pico import Pico


@pytest.fixture(scope="module")
def player():
    with closing(Firmware(Options(nodes=1, hash=0))) as player:
        yield player


def answer(player, fen):
    board = chess.Board(fen)
    player.start(board)
    move, score, *_ = player.choose(board)
    return move.uci(), score


def test_the_shipped_table_is_what_the_tool_makes():
    blocks, data = pawn_table.blocks(), (paths.FIRMWARE / "data" / "pawn.bin").read_bytes()
    offsets = struct.unpack_from(f"<{len(blocks)}H", data, 4)
    assert [zlib.decompressobj().decompress(data[at:]) for at in offsets] == blocks
    assert len(data) <= 2 * 4096, "two blocks of flash"


@pytest.mark.skipif(not GAVIOTA.is_dir(), reason="Debian's gaviotatb is not installed")
def test_a_sample_keeps_gaviotas_result_and_makes_progress(player):
    dice = random.Random(1)
    boards = list(positions(tuple(map(dice.choice, PLACINGS)) for _ in range(400)))
    with open_gaviota() as tables:
        assert {tables.probe_wdl(board) for board in boards} == {-1, 0, 1}
        assert list(filter(None, map(Referee(player, tables).fault, boards))) == []


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("8/k1P5/2K5/8/8/8/8/8 w - - 0 1", "c7c8r"),  # a queen stalemates
        ("8/8/8/8/8/2k5/K1p5/8 b - - 0 1", "c2c1r"),
        ("k7/2P5/1K6/8/8/8/8/8 w - - 0 1", "c7c8q"),
        ("8/4k3/4P3/4K3/8/8/8/8 b - - 0 1", "e7e8"),  # straight back, the only draw
        ("8/8/8/3k4/4P3/8/8/K7 b - - 0 1", "d5e4"),
    ],
)
def test_textbook_moves(player, fen, move):
    assert answer(player, fen)[0] == move


def test_it_promotes_against_its_own_defence_with_no_search(player):
    board = chess.Board("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")
    player.start(board)
    while board.pawns and board.ply() < 60:
        board.push(player.choose(board).move)
    assert board.queens


def test_it_knows_when_fifty_moves_come_first(player):
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - %d 90"
    assert answer(player, fen % 0)[1] > 700
    assert answer(player, fen % 99)[1] == 0


@pytest.mark.pico
def test_a_pico_with_a_robot_on_its_heap_reads_the_table(player):
    with Pico() as pico:
        pico.expect("^ready")
        assert pico.command("set profile corexy")[-1] == "ok"
        for fen in ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "4k3/8/8/8/4K3/8/4P3/8 b - - 0 1"):
            move, score = answer(player, fen)
            assert pico.command(f"setup {fen}")[-1] == "ok"
            said = "\n".join(pico.command("analyse nodes 1"))
            assert f" cp {score} " in said
            assert f"best {move} " in said
