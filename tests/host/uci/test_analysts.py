"""What analysts ask of a UCI engine, and Chess960 in UCI and in files."""

import sys
from dataclasses import replace

import chess
import chess.engine
import pytest

from mcuchess.formats.pgn import read_game, read_games
from mcuchess.game import Game
from mcuchess.link import MAX_LINE_BYTES
from mcuchess.session.export import to_pgn
from mcuchess.session.items import load_item
from mcuchess.session.state import State
from mcuchess.uci.requests import Search
from tests.release.test_files import run

PIECES = "bnnrqkrb/pppppppp/8/8/8/8/PPPPPPPP/BNNRQKRB"
CASTLED = "bnnrqrkb/pppppppp/8/8/8/8/PPPPPPPP/BNNRQRKB w - - 2 2"


def test_python_chess_analyses_and_plays_chess960():
    command = [sys.executable, "-m", "mcuchess", "uci", "--sim"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=120) as engine:
        board, brief = chess.Board(), chess.engine.Limit(depth=3)
        lines = engine.analyse(board, brief, multipv=3)
        assert len({line["pv"][0] for line in lines}) == 3
        assert all(line["seldepth"] >= 3 and "hashfull" in line for line in lines)
        for moves in (list(board.legal_moves)[-2:], list(board.legal_moves)[5:]):
            assert engine.play(board, brief, root_moves=moves).move in moves
        puzzle = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
        assert engine.analyse(puzzle, chess.engine.Limit(mate=2))["score"].white().mate() == 2

        board = chess.Board(f"{PIECES} w KQkq - 0 1", chess960=True)
        board.push_san("O-O")
        castling = [board.parse_san("O-O")]
        assert engine.play(board, brief, root_moves=castling).move.uci() == "f8g8"
        mate = "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1"
        for shuffled, move in ((True, "e1h1"), (False, "e1g1")):
            played = engine.play(
                chess.Board(mate, chess960=shuffled), brief, info=chess.engine.INFO_PV
            )
            assert played.move.uci() == played.info["pv"][0].uci() == move


def test_a_long_list_of_moves_fits_the_line_or_is_cut_with_a_warning():
    game = Game(positions=("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",))
    moves = [move.uci() for move in game.board().legal_moves]
    for named, word, warned in ((moves[3:], "skipmoves", 0), (moves[:100], "searchmoves", 1)):
        warnings = []
        search = Search.parse(["depth", "2", "searchmoves", *named], game, True)
        line = search.command(Game(), 0, warnings.append)
        assert (word in line, len(line) <= MAX_LINE_BYTES, len(warnings)) == (True, True, warned)


@pytest.mark.parametrize(
    ("tag", "rights"),
    [
        ("Chess960", "KQkq"),
        ("Fischerandom", "GDgd"),
        ("chess 960", "KQkq"),
        ("", "KQkq"),
        ("", "GDgd"),
    ],
)
def test_a_game_is_read_with_or_without_its_tag_and_written_with_it(tmp_path, tag, rights):
    path = tmp_path / "game.pgn"
    variant = f'[Variant "{tag}"]\n' if tag else ""
    path.write_text(f'{variant}[FEN "{PIECES} w {rights} - 0 1"]\n\n1. O-O O-O *\n')
    script = load_item(path, 1)
    assert (script.start, script.moves) == (f"{PIECES} w GDgd - 0 1", ("f1g1", "f8g8"))
    assert [bool(next(read_games(path, wanted)).fault) for wanted in (False, True)] == [True, False]

    game = Game().with_moves("chess", script.start, list(script.moves))
    path.write_text(to_pgn(replace(State(), game=game), "Ada", "2026.01.01"))
    assert '[Variant "Chess960"]' in path.read_text()
    assert read_game(path, 1).end().board().fen() == CASTLED


def test_stale_rights_do_not_make_a_game_chess960(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_text('[FEN "4k3/8/8/8/8/8/8/R5K1 w Q - 0 1"]\n\n1. Ra2 *\n')
    assert load_item(path, 1).start == "4k3/8/8/8/8/8/8/R5K1 w - - 0 1"


def test_the_terminal_replays_each_kind_of_game_whatever_the_variant(tmp_path):
    link = ["--profile", "none", "--state", tmp_path / "state"]
    (tmp_path / "960.pgn").write_text(f'[FEN "{PIECES} w KQkq - 0 1"]\n\n1. O-O O-O *\n')
    assert run("replay", tmp_path / "960.pgn", *link, data=tmp_path)[-1] == f"fen {CASTLED}"
    typed = "set variant chess960\nsetup 0\nanalyse depth 2 multipv 3\n"
    shown = run("play", *link, data=tmp_path, typed=typed)
    assert [line.split()[1] for line in shown if line.startswith("Line ")][-3:] == [
        "1:",
        "2:",
        "3:",
    ]
    (tmp_path / "usual.pgn").write_text("1. e4 e5 *\n")
    assert run("replay", tmp_path / "usual.pgn", *link, data=tmp_path)[-1].endswith("KQkq - 0 2")


def test_a_rating_counts_only_while_the_strength_is_limited():
    command = [sys.executable, "-m", "mcuchess", "uci", "--sim", "--fast"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=120) as engine:
        depths = []
        for limited in (True, False):
            engine.configure({"UCI_Elo": 600, "UCI_LimitStrength": limited})
            limit = chess.engine.Limit(depth=4)
            depths.append(
                engine.play(chess.Board(), limit, info=chess.engine.INFO_BASIC).info["depth"]
            )
    assert depths == [1, 4]
