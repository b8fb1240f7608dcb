"""The analysis board, and the files that are sent to it."""

import gzip
import io
import random
import time
from pathlib import Path

import chess
import chess.pgn
import pytest

from mcuchess.formats.pgn import movetext_of, read_games
from mcuchess.problems import Problem
from mcuchess.session import uploads
from mcuchess.session.items import load_item
from mcuchess.study import analyst, players, tree
from mcuchess.study.tree import Tree

AWKWARD = Path(__file__).parents[4] / "shared/data/pgn-awkward"
ANNOTATED = """[White "A {b} \\"c\\""]

{Hello} 1. e4! e5 {a <b>remark</b> [%clk 0:01:00]} (1... c5 2. Sf3 d6)
(1... e6 $5 (1... d5)) 2. Nf3 *

[White "Next"]

1. d4 (1. c4) *
"""


def shape(node):
    """Of our tree, or of python-chess's."""
    children = node.children if isinstance(node, tree.Node) else node.variations
    return [(str(child.move), shape(child)) for child in children]


@pytest.mark.parametrize("seed", range(5))
def test_a_random_tree_is_written_as_pgn_and_read_again(seed):
    chance, grown = random.Random(seed), Tree(chess.STARTING_FEN)
    nodes = [grown.root]
    for _ in range(60):
        node = chance.choice([one for one in nodes if one.id in grown][-8:])
        nodes.append(grown.play(node, chance.choice(node.game().legal_moves()).uci()))
        nodes[-1].comment = tree.tidy(chance.choice(["", "", "a } b (1. e4) ; c"]))
        if chance.random() < 0.2:
            chance.choice([grown.promote, grown.delete])(nodes[-1])
    text, again = " ".join(grown.movetext()), Tree(chess.STARTING_FEN)
    assert (again.read(text), again.movetext()) == ([], grown.movetext())
    assert shape(chess.pgn.read_game(io.StringIO(text))) == shape(grown.root)


def test_exploring_changes_no_game_and_is_there_again(play):
    session = play()
    game = session.do("new manual", "e4", "e5").game
    saved = session.archive.path.read_bytes()
    session.do("explore", "explore back", "explore 1... c5 2. Nf3", "explore comment Sicilian")
    assert "list 1. e4 e5 (1... c5 [2. Nf3] {Sicilian})" in session.heard
    session.do("explore d6 d4 Ke5")
    assert "Ke5: illegal move" in session.refusal.fault
    assert len(session.explorer.view.tokens) == 7
    assert (session.state.game, session.archive.path.read_bytes()) == (game, saved)
    later = play()
    later.do("explore open 1", "explore forward", "explore forward", "explore down")
    later.do("explore promote")
    assert "list 1. e4 [c5] (1... e5) 2. Nf3 {Sicilian}" in later.heard
    state = later.do("mode connect4", "explore table")
    assert (state.game.start, state.person) == (later.explorer.position().positions[-1], "white")
    assert len(later.do("Nf3").game.moves) == 2


def test_a_files_side_lines_are_shown_and_none_is_misread(play, tmp_path):
    (path := tmp_path / "a.pgn").write_text(ANNOTATED)
    explorer = play().explorer
    explorer.open_item(load_item(path, 1))
    assert "2. Sf3: not a move in English" in explorer.view.remark
    assert explorer.pgn().split("\n\n")[1].replace("\n", " ") == (
        "{ Hello } 1. e4 $1 e5 { a <b>remark</b> } ( 1... c5 ) ( 1... e6 $5 ) ( 1... d5 ) 2. Nf3 *"
    )
    assert chess.pgn.read_game(io.StringIO(explorer.pgn())).headers["White"] == 'A {b} "c"'


@pytest.mark.slow
def test_a_review_runs_beside_the_game_and_is_kept(play, monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 1000))
    session = play()
    session.do("new manual", "f3", "e5", "g4", "Qh4", "explore")
    session.explorer.start_review()
    while not (review := session.explorer.view.review):
        assert not session.explorer.view.remark
        time.sleep(0.02)
    assert "g4 $4 ( 2." in session.explorer.pgn()
    monkeypatch.setattr(analyst, "Analyst", None)
    assert play().do("review 1").study.review == review


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (b"x" * (uploads.MOST_BYTES + 1), "a.pgn is over 2 MB"),
        (gzip.compress((b" " * 9999 + b"\n") * 300), "a.pgn is over 2 MB"),
        (b"1. e4 *\n" * (uploads.MOST_GAMES + 1), "1,000 games"),
        (b"", "a.pgn holds no game"),
        (b"1. e4 e5 2. Sf3 *", "a.pgn, game 1: move 2. Sf3: not a move in English"),
        (b"Rar!....", "a.pgn is a RAR archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_upload_is_refused_with_its_cause(data, fault):
    with pytest.raises(Problem, match=fault):
        uploads.add(players.current(), "../../a.pgn", data)
    assert uploads.of_player(players.current()) == []


@pytest.mark.parametrize("path", [None, *sorted(AWKWARD.glob("*.pgn"))], ids=str)
def test_an_upload_reads_as_on_the_command_line(path, tmp_path):
    if not path:
        (path := tmp_path / "b.pgn").write_text(ANNOTATED + "\n1. e4 e4 *", "utf-16")
    entries = list(read_games(path, chess960=True))
    if all(entry.fault for entry in entries):
        with pytest.raises(Problem, match="game 1"):
            uploads.add(players.current(), path.name, path.read_bytes())
        return
    upload = uploads.add(players.current(), path.name, path.read_bytes())
    for row, entry in zip(upload.rows, entries, strict=True):
        assert (row.tags["White"], bool(row.fault)) == (
            entry.game.headers["White"],
            bool(entry.fault),
        )
        if not row.fault and row.number <= 3:
            item = load_item(row.path, row.number)
            assert item.moves == tuple(map(str, entry.game.mainline_moves()))
            (whole := Tree(item.start)).read(movetext_of(row.path, row.number))
            assert whole.root.line()[-1].game().moves == item.moves


def test_a_restart_comes_back_to_the_position_in_view(play):
    first = play()
    first.do("explore new", "explore e4 e5 Nf3", "explore start", "explore d4 d5 c4")
    first.do("explore back")
    first.close()
    (explorer := play().explorer).wake()
    assert (explorer.view.game.sans, explorer.view.in_side_line) == (("d4", "d5"), True)
