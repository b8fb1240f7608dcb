"""Puzzles: their files, how an attempt is judged, and the table."""

import io
import random
import re
import sys

import chess
import pytest

from mcuchess.formats.puzzles import PuzzleFilter, read_puzzles
from mcuchess.study import analyst
from mcuchess.study.puzzles import SHIPPED, SOLVED, Attempt, choose

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HEAD = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags"
BACK_RANK = "2r3k1/p4ppp/8/8/8/8/3Q1PPP/3R2K1"
LADDER = "8/7k/R7/1R6/8/8/8/4K3"  # Either rook may begin.
ROWS = [
    f"aaaaa,{BACK_RANK} b - - 0 1,a7a6 d2d8 c8d8 d1d8,900,80,90,10,mateIn2 short,,",
    "bbbbb,r3k3/7p/8/3N4/8/8/7P/4K3 b - - 0 1,h7h6 d5c7 e8d7 c7a8,1500,80,90,10,fork short,,",
]
POSED = BACK_RANK.replace("p4ppp/8", "5ppp/p7") + " w - - 0 2"


@pytest.fixture
def solve(mcuchess, monkeypatch, tmp_path):
    def run(name, text, moves, *options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(moves.split())))
        return mcuchess("puzzles", tmp_path / name, *options)

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "\n".join([HEAD, *ROWS])),
        ("bare.txt", "\r\n".join(ROWS)),
        ("sheet.csv", "\ufeffMine\n\n" + "\n".join([HEAD, ",,,", *ROWS]).replace(",", ";")),
        ("a.csv.zst", b"P*M\x18\4\0\0\0size" + zstd.compress("\n".join([HEAD, *ROWS]).encode())),
    ],
)
def test_the_csv_starts_with_the_opponents_move_and_is_judged_to_its_end(solve, name, text):
    done = solve(name, text, "Qd7 Qd8 h3 nonsense Rxd8", "--theme", "matein2")
    told = [
        f"puzzle aaaaa {POSED}",
        "wrong",
        "right",
        "reply c8d8 Rxd8",
        "wrong",
        "wrong",
        "solved",
    ]
    assert done.out.splitlines() == told
    assert solve(name, text, "", "--rating", "1400").out.startswith("puzzle bbbbb ")
    assert "no puzzle of that rating" in solve(name, text, "", "--rating", "2000-2100").err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.epd", f"{LADDER} w - - bm Rb7+;"),
        ("a.fen", f"{LADDER} w - - 0 1"),
        ("a.pgn", f'[FEN "{LADDER} w - - 0 1"]\n\n1. Rb7+ Kg8 2. Ra8# 1-0'),
        ("led.pgn", '[FEN "7k/8/R7/1R6/8/8/8/4K3 b - - 0 1"]\n\n1... Kh7 2. Rb7+ Kg8 3. Ra8# *'),
    ],
)
def test_a_first_move_that_mates_by_force_must_be_followed_up(solve, name, text):
    verdicts = solve(name, text, "Ra7 Rb7 Ra8").out.splitlines()
    assert verdicts[0].startswith(f"puzzle 1 {LADDER} w")
    assert [line.split()[0] for line in verdicts[1:]] == ["wrong", "right", "reply", "solved"]


def test_any_other_mate_that_is_as_quick_is_accepted(solve):
    text = '[FEN "7k/8/8/8/8/8/R7/1R2K3 w - - 0 1"]\n\n1. Rb7 Kg8 2. Ra8# 1-0'
    assert solve("a.pgn", text, "Ra7 Rb8").out.endswith("right\nreply h8g8 Kg8\nsolved\n")


def test_a_damaged_row_is_named_and_never_misread(tmp_path):
    chance, path, warnings = random.Random(1), tmp_path / "a.csv", []
    damaged = [ROWS[0][:at] + chance.choice('",x9 ') + ROWS[0][at + 1 :] for at in range(6, 70)]
    path.write_text("\n".join([HEAD, *damaged, ROWS[1]]))
    found = list(read_puzzles(path, PuzzleFilter(), warnings.append))
    assert (len(found) + len(warnings), found[-1].name) == (len(damaged) + 1, "bbbbb")
    assert "a.csv, line 2: " in warnings[0]
    assert {puzzle.lines for puzzle in found[:-1]} <= {(("d2d8", "c8d8", "d1d8"),)}


def test_the_shipped_puzzles_are_sound_and_graded():
    puzzles = list(choose(SHIPPED, PuzzleFilter(), pytest.fail))
    assert [e.rating for e in puzzles] == sorted(e.rating for e in puzzles)
    for puzzle in puzzles:
        attempt = Attempt(puzzle)
        verdicts = [attempt.play(chess.Move.from_uci(move)) for move in puzzle.lines[0][::2]]
        assert verdicts[-1] == SOLVED


def test_on_the_table_a_wrong_move_goes_back_and_nothing_gives_the_answer_away(
    play, tmp_path, monkeypatch
):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 20_000))
    (tmp_path / "my puzzles.csv").write_text("\n".join(ROWS))
    (tmp_path / "a.pgn").write_text(f'[FEN "{LADDER} w - - 0 1"]\n\n1. Rb7+ Kg8 2. Ra8# 1-0')
    session = play()
    assert session.do(f"open {tmp_path}/a.pgn").game.moves == ()
    state = session.do(f"puzzles {tmp_path}/my puzzles.csv 900", "h3", "evals", "h3")
    assert (state.game.sans, state.person, state.title) == (
        ("a6",),
        "white",
        "Puzzle aaaaa, rated 900",
    )
    assert not [line for line in session.heard if re.search("d8|mateIn", line.split(" id ")[0])]
    assert session.do("Qd8").game.sans[-1] == "Rxd8"
    assert session.do("Rxd8").activity.kind == "solved"
    state = session.do(f"puzzles {tmp_path}/my puzzles.csv", "solution")
    assert (state.game.sans[-1], session.archive.path) == ("Nxa8", None)
    assert len(session.do("go").game.moves) == 5
