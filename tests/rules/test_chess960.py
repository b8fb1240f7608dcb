"""Chess960 over the protocol: starts, FEN, castling, the saved game and the engine."""

import chess
import pytest

from mcuchess.board.selftest import perft
from mcuchess.sim.client import SimBoard
from tools.measure import chess960
from tools.measure.perft import mismatches

SWAP = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/R4KR1 w GAha - 0 1"


def test_move_counts_agree_with_python_chess(micropython):
    cases = [*chess960.start_cases(range(0, 960, 137)), *chess960.game_cases(range(60))]
    assert mismatches(cases) == []


def test_every_first_rank_castles_as_python_chess_has_it(micropython):
    """Each place of king and rook, with an enemy rook that comes to bear on each square."""
    cases = []
    for king in range(1, 7):
        for rook in set(range(8)) - {king}:
            for enemy in set(range(8)) - {king, rook} | set(range(24, 32)):
                board = chess.Board("8/4k3/8/8/8/8/8/8 w - - 0 1", chess960=True)
                for square, letter in ((king, "K"), (rook, "R"), (enemy, "r")):
                    board.set_piece_at(square, chess.Piece.from_symbol(letter))
                board.castling_rights = chess.BB_SQUARES[rook]
                if board.is_valid():
                    cases.append((board.shredder_fen(), 2, perft(board, 2)))
    assert len(cases) > 400
    assert mismatches(cases) == []


def test_starts_by_number_and_by_lot(bare):
    for number in (0, 95, 518, 707, 959):
        bare.ok(f"setup {number}")
        assert bare.value("fen") == chess.Board.from_chess960_pos(number).shredder_fen()
    assert bare.send("setup 960")[-1].endswith("has a number from 0 to 959")
    bare.ok("new manual")
    assert bare.value("fen") == chess.STARTING_FEN
    bare.ok("set variant chess960")
    starts = []
    for seed in (1, 2, 3, 1):
        bare.ok(f"use seed {seed}")
        bare.ok("new manual")
        starts.append(chess.Board(bare.value("fen"), chess960=True).chess960_pos())
    assert None not in starts
    assert starts[0] == starts[3]
    assert len(set(starts)) == 3


def test_both_kinds_of_fen(bare):
    pieces = "rk5r/8/8/8/8/8/8/R4KRR w"
    assert bare.send(f"setup {pieces} KQkq -")[-1].startswith("error fen castling right K needs")
    bare.ok("set variant chess960")
    for given, kept in (("KQkq", "HAha"), ("GQq", "GAa"), ("aAG", "GAa"), ("-", "-")):
        bare.ok(f"setup {pieces} {given} -")
        assert bare.value("fen") == f"{pieces} {kept} - 0 1"
    for given, fault in (("B", "B needs the king and that rook on rank 1"), ("GH", "one rook")):
        assert fault in bare.send(f"setup {pieces} {given} -")[-1]
    assert "one rook" in bare.send(f"setup {pieces} Z -")[-1]


def test_castling_as_people_type_it_and_why_not(bare):
    bare.ok("sides manual")
    for text, said in (
        *((text, "move f1g1 O-O") for text in ("f1g1", "O-O", "0-0", "Kxg1")),
        *((text, "move f1a1 O-O-O") for text in ("f1a1", "o-o-o", "f1c1", "Kc1")),
        ("Ke1", "move f1e1 Ke1"),
    ):
        bare.ok(f"setup {SWAP}")
        assert bare.ok(text) == [said]
    for position, text, why in (
        ("4k3/8/8/8/8/8/8/RN3KR1 w GA", "O-O-O", "the knight on b1 is in the way"),
        ("4k3/8/8/8/8/8/8/RK1N4 w A", "b1a1", "the knight on d1 is in the way"),
        ("3rk3/8/8/8/8/8/8/1K5R w H", "O-O", "through check from the rook on d8"),
        ("4k3/8/8/8/8/8/8/rRK5 w B", "O-O-O", "would be in check from the rook on a1"),
        ("4k3/8/8/8/8/8/8/R4K1R w A", "O-O", "the king or the rook has moved"),
    ):
        bare.ok(f"setup {position} -")
        assert why in bare.send(text)[-1]


@pytest.mark.parametrize(
    ("start", "move", "variant"),
    [(SWAP, "f1g1", "standard"), ("4k3/p7/8/8/8/8/8/4K2R w K - 0 1", "e1g1", "chess960")],
)
def test_a_saved_game_keeps_its_kind_whatever_the_setting(simulate, tmp_path, start, move, variant):
    with SimBoard("none", state=tmp_path) as board:
        for line in ("sides manual", f"setup {start}", move, f"set variant {variant}"):
            board.ok(line)
        before = board.value("fen")
    board = simulate(state=tmp_path)
    assert (board.value("fen"), board.value("history")) == (before, move)
    board.ok("undo")
    assert board.value("fen") == start


@pytest.mark.parametrize("evaluation", ["network", "tables"])
def test_the_engine_mates_by_castling_and_plays_legally(bare, evaluation):
    bare.ok(f"set eval {evaluation}")
    mate = "4rkr1/4p1p1/8/8/8/8/8/6KR w H - 0 1"
    assert bare.ok(f"analyse depth 3 fen {mate}")[-1] == "best g1h1 O-O#"
    game = chess960.castling_game(3, 10)
    bare.ok(f"setup {game.shredder_fen()}")
    for _ in range(12):
        game.push_uci(bare.ok("go nodes 1500")[-1].split()[1])
    assert bare.value("fen") == game.shredder_fen()


def test_bench_leaves_the_castling_as_it_was(micropython, bare):
    for line in ("sides manual", f"setup {SWAP}", "bench"):
        bare.ok(line)
    assert bare.value("fen") == SWAP
    assert bare.ok("O-O") == ["move f1g1 O-O"]
