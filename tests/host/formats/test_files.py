"""PGN, EPD and FEN files as people bring them."""

import gzip
import random
import re

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcuchess.formats.epd import parse_record, read_record
from mcuchess.formats.pgn import read_game, read_games
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.session.items import MOST_PLIES, load_item

GAME = '[Event "Café"]\n[White "René"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O Nf6 1/2-1/2\n'
MOVES = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 g8f6"
ENDING = "8/8/8/8/8/1k6/8/K6R w - -"


@pytest.fixture
def file(tmp_path):
    def write(content, name="game.pgn"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def moves(game):
    return " ".join(move.uci() for move in game.mainline_moves())


@pytest.mark.parametrize(
    "content",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("latin-1"),
        GAME.encode("utf-16"),
        gzip.compress(GAME.encode(), mtime=0),
        GAME.replace("\n", "\r\n"),
        GAME.replace("\n", "\r"),
        GAME.replace("\n", "\n\n\n"),
        GAME.replace("\n\n", "\n"),
        GAME.replace("1. e4", "{An opening comment.}\n\n1. e4"),
        GAME.replace("e5", 'e5 {a (b\n\n[Note "c"]\n1-0} (1... c5 {x} (1... e6) 2. d4) $1 ; d4\n'),
        GAME.replace("O-O", "0-0").replace(". ", "."),
        GAME.replace("O-O", "O–O!?").replace("1/2-1/2", "+/- ½–½").replace("Nf3", "♘f3"),
        GAME.replace('"Café"', "“Café”").replace('"René"', "“René”"),
        GAME.replace("Nf3 Nc6", "Ng1-f3 2... b8c6"),
        GAME.replace("\n", " "),
        GAME.replace("]\n", "]").replace("\n", ""),
        GAME.replace("Nf6 ", "Nf6"),
        GAME.replace("Nf3 Nc6 3. Bc4", "nf3 nc6 3. bc4").replace("O-O", "o-o"),
        GAME.replace("e4 e5 2. Nf3", "E4 E7E5 2. NF3"),
        GAME.replace("e4 e5", "e4 {best}\n\n1. ... e5"),
        GAME.replace("e5", "e5 {in 50\n% of games}").replace("Bc5", "Bc5 {quiet}"),
        "My games from the club\n\n" + GAME + "\nThat is all\n",
    ],
)
def test_the_same_game_however_it_is_saved(file, content):
    [entry] = read_games(file(content))
    assert (entry.fault, moves(entry.game)) == (None, MOVES)
    tags = entry.game.headers
    assert (tags["Event"], tags["White"], tags["Result"]) == ("Café", "René", "1/2-1/2")


def test_games_without_tags_results_or_moves_are_told_apart(file):
    path = file('1. e4 e5\n\n1. d4 *\n1. c4\n[Event "a"]\n[Event "b"]\n1. f4')
    assert [moves(entry.game) for entry in read_games(path)] == [
        "e2e4 e7e5", "d2d4", "c2c4", "", "f2f4",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 -- 2. d4", "move 1... --: a null move"),
        ("1. e4 e5 2. Ke3", "move 2. Ke3: illegal"),
        ("1. e4 e5 2. Sf3", "move 2. Sf3: not a move"),
        ("1. e4 e5 2. Nf9", "move 2. Nf9: not a move"),
        ("1. Nf3 a6 2. d3 a5 3. Nd2", "move 3. Nd2: more than one"),
        ("1. e4 {oh e5 2. d4", "a comment is never closed"),
        ("1. e4 (1. d4 e5 2. d4", "a variation is never closed"),
        ("1. e4 d5 2. Exd5", "move 2. Exd5: not a move"),
        ("1. b4 e5 2. Bb2 Bxb4 3. a3 Bc3 4. dxc3 Qh4 5. g3 e4 6. Gxh4", "move 6. Gxh4: not a"),
        ("1. e4 e5 * 2. Nf3 Nc6 *", "its moves go on after a result or a tag (line 6)"),
        ('1. e4 e5\n[Note "a"]\n2. Nf3 *', "its moves go on after a result or a tag (line 8)"),
        (
            "1. e4 e5 {a 2. d4 d6 {b}\n3. Nf3 *",
            "move 2. is missing, or is inside a comment (line 7)",
        ),
        ('[PlyCount "4"]\n1. e4 e5', "it is cut short: 2 of its 4 plies"),
        ('[Event "x 1. e4 e5 *', "its Event tag is never closed (line 6)"),
        ('[Variant "Atomic"]\n1. e4', "it is Atomic, not standard"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]\n1. Ka2', "its FEN tag is an impossible"),
        ('[FEN "nonsense"]\n1. e4', "bad FEN tag"),
    ],
)
def test_an_unplayable_game_is_refused_by_game_move_and_cause(file, mcuchess, text, cause):
    path = file(f"{GAME}\n{text}\n\n{GAME}")
    ran = mcuchess("replay", path, "--game", 2)  # With no board: the file is judged first.
    assert ran.status == 1
    assert f"game 2: {cause}" in ran.err
    assert moves(list(read_games(path))[-1].game) == MOVES


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ('[Event "x"] [Result "*"] 1. e4 e5 2. Nf3 *', ["e2e4 e7e5 g1f3"]),
        ("1. e4 e5 2. Nf3 Nc6*", ["e2e4 e7e5 g1f3 b8c6"]),
        ("1. f3 e5 2. g4 Qh4#0-1 1. e4 e51-0", ["f2f3 e7e5 g2g4 d8h4", "e2e4 e7e5"]),
        ('[Event "a \\"] b"] 1. e4 * [Event "c"] 1. d4 *', ["e2e4", "d2d4"]),
        ("1. e4 e5 *\n\n2. My second game\n\n1. d4 *", ["e2e4 e7e5", "d2d4"]),
        ('[FEN "k7/8/8/8/8/2p5/1P6/K3B3 w - -"] 1. bxc3 *', ["b2c3"]),
        ('[FEN "k7/8/8/8/8/2p5/8/K3B3 w - -"] 1. bxc3 *', ["e1c3"]),
    ],
)
def test_a_game_is_read_whole(file, text, games):
    assert [(entry.fault, moves(entry.game)) for entry in read_games(file(text))] == [
        (None, game) for game in games
    ]


def test_a_replay_is_as_long_as_the_board_allows(file):
    held = int(re.search(r"MAX_PLIES = const\((\d+)", (FIRMWARE / "play/game.py").read_text())[1])
    assert len(load_item(file("Nf3 Nf6 Ng1 Ng8 " * (held // 4)), 1).moves) == held == MOST_PLIES


@pytest.mark.parametrize(
    ("content", "number", "words"),
    [
        ("", 1, "holds no game"),
        (GAME, 2, "its last is game 1"),
        (b"PK\x03\x04", 1, "damaged zip"),
        (gzip.compress(GAME.encode(), mtime=0)[:30], 1, "damaged gzip"),
        ("x" * 1_000_001, 1, "has a line of more than"),
        ("Nf3 Nf6 Ng1 Ng8 " * 501, 1, "2004 plies, and the board holds 2000"),
    ],
    ids=range(6),
)
def test_files_that_cannot_serve(file, content, number, words):
    with pytest.raises(Problem, match=words):
        load_item(file(content), number)


def test_the_first_game_is_read_without_the_rest(file):
    """The rest is a line that the reader would refuse."""
    assert moves(read_game(file(GAME + "x" * 2_000_000), 1)) == MOVES


def test_random_games_come_back_as_python_chess_wrote_them(file):
    chance = random.Random(5)
    boards = [chess.Board() for _ in range(8)]
    for board in boards:
        while len(board.move_stack) < 150 and (legal := list(board.legal_moves)):
            board.push(chance.choice(legal))
    path = file("\n\n".join(str(chess.pgn.Game.from_board(board)) for board in boards))
    read = [list(entry.game.mainline_moves()) for entry in read_games(path)]
    assert read == [board.move_stack for board in boards]


PIECES = ['[FEN "', '[Event "x"]', "\n", " ", *'{}();%*"', "1.", "e4", "--", "$", "é", ENDING, "/"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_loads_or_is_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "junk.txt"
    path.write_text(text, encoding="utf-8")
    try:
        script = load_item(path, 1)
    except Problem as problem:
        assert "junk.txt" in problem.fault
    else:
        assert chess.Board(script.start).is_valid()


def test_the_awkward_collection(shared_data):
    games, faults = {}, []
    for path in sorted((shared_data / "pgn-awkward").glob("*.pgn")):
        entries = list(read_games(path))
        games[path.stem] = (len(entries), len(list(entries[0].game.mainline_moves())))
        faults += [(path.stem, entry.fault.split(": ")[1]) for entry in entries if entry.fault]
    assert games == {
        "bom-rosen": (243, 109),
        "chessbase-empty-line": (1, 134),
        "fen-setup": (2, 74),
        "latin1-odds": (32, 63),
        "lichess-annotated": (1, 41),
        "nags-variations": (1, 72),
        "no-headers": (1, 4),
        "null-move": (1, 81),
        "promotion-forms": (8, 1),
        "uci-moves": (1, 113),
        "zeros-castling": (1, 119),
    }
    null = "a null move cannot be played"
    assert faults == [("latin1-odds", null), ("latin1-odds", null), ("null-move", null)]


@pytest.mark.parametrize(
    ("line", "counters", "name", "solutions"),
    [
        (ENDING, "0 1", "", ()),
        (ENDING.replace(" ", "  ") + " 3 0", "3 1", "", ()),
        (f'"{ENDING} 3 9",1500', "3 9", "", ()),
        (ENDING + ' bm Rh3+ Rb1+; id "One";', "0 1", "One", ("h1h3", "h1b1")),
        (ENDING + ' bm rh3+, h1b1; c0 "a; bm b"; pv junk; id One', "0 1", "One", ("h1h3", "h1b1")),
        (ENDING + " ;D1 15 ;D2 80", "0 1", "", ()),
    ],
)
def test_positions(line, counters, name, solutions):
    puzzle = parse_record(line)
    assert (puzzle.fen, puzzle.name, puzzle.solutions) == (f"{ENDING} {counters}", name, solutions)


def test_a_bad_position_is_refused_by_line_and_keeps_its_number(file):
    path = file(f"Endings\n# easy\n{ENDING}\n\n8/8/8/8/8/8/K7 w - -\n{ENDING} 0 7\n", "a.epd")
    with pytest.raises(Problem, match="line 5"):
        read_record(path, 2)
    assert read_record(path, 3).fen.endswith(" 7")


AWKWARD = (
    '\ufeff[Event "Odds"]\r\n[SetUp "1"]\r\n[FEN "4k3/P6P/8/8/8/8/8/R3K3 w Q - 0 40"]\r\n\r\n'
    "40.0-0-0 Kf7 41.a8Q $1 Ke6\r\n\r\n42.h8=N {[%clk 0:01:00] [%eval #5]} 1-0\r\n"
    '\ufeff[Event "Null"]\r\n\r\n1. e4 Z0 *\r\n'
    "e2e4 e7e5 g1f3\r\n"
)


def test_a_small_awkward_collection(file):
    read = [(moves(entry.game), entry.fault) for entry in read_games(file(AWKWARD))]
    assert read == [
        ("e1c1 e8f7 a7a8q f7e6 h7h8n", None),
        ("e2e4", "move 1... Z0: a null move cannot be played"),
        ("e2e4 e7e5 g1f3", None),
    ]


def test_a_solution_that_cannot_be_played_is_refused(file):
    with pytest.raises(Problem, match=r"line 2: bm: move 1\. Qh3: illegal"):
        read_record(file(f"{ENDING}\n{ENDING} bm Qh3;", "a.epd"), 2)
