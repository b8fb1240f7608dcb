import sys
from contextlib import closing

import chess
import pytest

from tools.engine.match import _adjudicated, play_game, result
from tools.engine.players import open_player
from tools.measure import match

# Plays the first legal move by name, and keeps a log of what it was told beside itself.
STAND_IN = """
import sys, chess
options = {"Says": "cp 0", "Plays": ""}
print("a banner", flush=True)
for line in sys.stdin:
    print(line, end="", file=open(sys.argv[0] + ".log", "a"))
    word, _, rest = line.strip().partition(" ")
    if word == "uci":
        for name in ("Says", "Plays", "Own Book"):
            print(f"option name {name} type string default")
        print("uciok")
    elif word == "isready":
        print("readyok")
    elif word == "setoption":
        name, value = rest.removeprefix("name ").split(" value ")
        options[name] = value
    elif word == "position":
        fen, _, moves = rest.removeprefix("fen ").partition(" moves ")
        board = chess.Board(fen)
        for move in moves.split():
            board.push_uci(move)
    elif word == "quit" or (word, options["Plays"]) == ("go", "dead"):
        break
    elif word == "go":
        if options["Says"] != "nothing":
            print("info depth 1 score cp 1 nodes 5")
            print(f"info depth 2 multipv 1 score {options['Says']} nodes 77")
            print("info depth 2 multipv 12 score cp -5")
        print("info string score cp 9")
        print("bestmove", options["Plays"] or min(map(str, board.legal_moves)), "ponder a1a1")
    sys.stdout.flush()
"""
OPENINGS = [f"6k1/8/8/8/8/8/{pawn}/6K1 w - - 0 1" for pawn in ("P7", "1P6", "2P5")]


@pytest.fixture
def program(tmp_path):
    path = tmp_path / "engine"
    path.write_text(f"#!{sys.executable}{STAND_IN}")
    path.chmod(0o755)
    return path


def answer(text):
    board = chess.Board()
    with closing(open_player(text)) as player:
        player.start(board)
        board.push_uci("e2e4")
        return player.choose(board)


def test_a_program_is_given_its_options_the_game_and_its_budget(program):
    move, score, nodes, _ = answer(f"uci={program},nodes=150,own book=false,Says=mate -2")
    assert (move.uci(), score, nodes) == ("a7a5", -29_998, 77)
    assert program.with_suffix(".log").read_text().splitlines() == [
        "uci",
        "setoption name Own Book value false",
        "setoption name Says value mate -2",
        "isready",
        "ucinewgame",
        "isready",
        f"position fen {chess.STARTING_FEN} moves e2e4",
        "go nodes 150",
        "quit",
    ]


@pytest.mark.parametrize(
    ("items", "complaint"),
    [
        ("Says=cp 0", "needs nodes=N"),
        ("nodes=0", "needs nodes=N"),
        ("depth=1,Hash=1", "has no option 'Hash'; it has Says, Plays, Own Book"),
        ("depth=1,Plays=e2e4", "illegal at"),
        ("depth=1,Plays=0000", "illegal at"),
        ("depth=1,Plays=dead", "gave no bestmove"),
    ],
)
def test_a_wrong_player_is_named(program, items, complaint):
    with pytest.raises((ValueError, RuntimeError), match=complaint):
        answer(f"uci={program},{items}")


@pytest.mark.parametrize(("black_says", "agreed"), [("cp -700", True), ("nothing", False)])
def test_adjudication_needs_both_players(program, black_says, agreed):
    with (
        closing(open_player(f"uci={program},depth=1,Says=mate 9")) as white,
        closing(open_player(f"uci={program},depth=1,Says={black_says}")) as black,
    ):
        game = play_game(white, black, OPENINGS[0], 0, adjudicate=True)
    assert game.headers["Result"] == ("1-0" if agreed else result(game.end().board()))
    assert (game.end().ply() == 6) == agreed


def test_the_earliest_threefold_is_a_draw():
    board = chess.Board()
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        assert result(board) is None
        board.push_san(move)
    assert result(board) == "1/2-1/2"


def test_a_match_goes_on_from_a_file_that_was_cut_short(program, tmp_path, monkeypatch, capsys):
    openings, pgn, log = tmp_path / "openings", tmp_path / "games.pgn", program.with_suffix(".log")
    openings.write_text("\n".join(OPENINGS))

    def games_played(first_says):
        log.write_text("")
        players = [f"uci={program},depth=1,Says=cp {says}" for says in (first_says, -700)]
        options = ["--adjudicate", "--jobs", "1", "--pgn", str(pgn)]
        monkeypatch.setattr(sys, "argv", ["match", str(openings), *players, *options])
        assert match.main() == 0
        assert "6 games +6 =0 -0" in capsys.readouterr().out
        return log.read_text().count("ucinewgame") // 2

    assert games_played(700) == 6
    pgn.write_text(pgn.read_text().partition('"2.2"')[0])
    assert games_played(700) == 4
    assert games_played(700) == 0
    assert games_played(800) == 6, "those were another player's games"


@pytest.mark.parametrize("winner", [1, -1])
def test_adjudication_is_the_same_for_both_colours(winner):
    assert _adjudicated([winner * 400] * 6, 6) == ("1-0" if winner > 0 else "0-1")
    assert _adjudicated([winner * 900, winner * 399] * 3, 6) is None
    assert _adjudicated([winner * 900, winner * -900] * 3, 6) is None
    assert _adjudicated([winner * 15, 0] * 6, 81) == "1/2-1/2"
    assert _adjudicated([winner * 16, 0] * 6, 81) is None
