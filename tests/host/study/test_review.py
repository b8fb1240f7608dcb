"""The review of a game, from the command line and at the table."""

import io

import chess
import chess.pgn
import pytest

from mcuchess.study import analyst
from mcuchess.study.lines import Line
from mcuchess.study.openings import LIST, named, opening_of
from mcuchess.study.review import review_game

SCHOLAR = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 2000))


def coordinates(text):
    board = chess.Board()
    return tuple(board.push_san(move).uci() for move in text.split())


def test_the_annotated_game_is_read_by_another_program(mcuchess, tmp_path):
    source, output = tmp_path / "game.pgn", tmp_path / "out.pgn"
    source.write_text(f'[White "A }} \\"B\\""]\n\n{SCHOLAR} 1-0')
    done = mcuchess("review", source, "--output", output)
    assert "3... Nf6?? blunder" in done.out
    game = chess.pgn.read_game(io.StringIO(output.read_text()))
    nodes = list(game.mainline())
    assert (game.errors, game.headers["White"], game.headers["ECO"]) == ([], 'A } "B"', "C20")
    assert (nodes[5].nags, nodes[5].eval().white().mate()) == ({4}, 1)
    assert nodes[4].variations[1].san() in ("g6", "Qe7", "Qf6")
    assert all(node.eval() is not None for node in nodes[:-1])
    assert int(game.headers["BlackAccuracy"]) < 60 < int(game.headers["WhiteAccuracy"])
    assert "being read" in mcuchess("review", source, "--output", source).err


def test_a_fault_is_tried_again_on_the_table_and_the_game_stays_in_the_list(play):
    session = play()
    state = session.do("new manual", *SCHOLAR.split(), "review")
    assert state.reviewed.judgement(5).name == "blunder"
    state = session.do("retry 3...")
    assert (state.game.sans[-1], state.person, state.result) == ("Bc4", "black", "")
    assert len(session.do("g6").game.moves) == 7
    session.do("analysis 2", "games")
    listed = [line for line in session.heard if line.startswith("list")]
    assert [" 1-0 " in line for line in listed] == [False, False, False, True]
    assert session.do("open 2").game.sans[-1] == "Qxf7#"


class Scripted:
    """Likes the move that was played, until it sees the position after it."""

    name = "Scripted"

    def best_line(self, board, effort=1, without=None):
        if without:
            return Line(10, moves=("d2d4",))
        return Line(20, moves=("e2e4",)) if board.turn else Line(-400, moves=("e7e5",))


def test_a_fault_that_the_engine_would_have_made_itself_is_found():
    review = review_game(chess.STARTING_FEN, ("e2e4",), Scripted())
    assert (review.judgement(0).sign, review.lines[0].moves) == ("??", ("d2d4",))


def test_openings_are_named_in_any_move_order():
    found = opening_of(chess.STARTING_FEN, coordinates("Nf3 c5 e4 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 h3"))
    assert found == ("B90", "Sicilian Defence: Najdorf Variation")
    assert len(named()) == sum(line[0] != "#" for line in LIST.read_text("utf-8").splitlines())
