"""What studies and test suites say of a solution, and files as they are packed for download."""

import bz2
import io
import lzma
import random
import tracemalloc
import zipfile

import pytest

from mcuchess.formats.textfile import read_lines
from mcuchess.problems import Problem
from tests.host.study.test_puzzles import BACK_RANK, HEAD, POSED, ROWS, solve  # noqa: F401

# ruff: noqa: F811

STUDY = '[Orientation "{}"]\n[FEN "{} b - - 0 1"]\n\n{} *'
QUIET_MATE = "7k/8/8/8/8/8/R7/1R2K3 w - -"
POISONED = "4k3/8/4p3/3p4/8/8/8/3QK3 w - -"
GAME = b'[White "Ada"]\n\n1. e4 e5 *'


def answers(done):
    return [line.split()[0] for line in done.out.splitlines()]


@pytest.mark.parametrize("moves", ["a6 Qd8+", "a6 Qd8+ Rxd8"])
def test_a_studys_orientation_names_the_solver(solve, moves):
    done = solve("a.pgn", STUDY.format("white", BACK_RANK, moves), "Qd8")
    assert done.out.splitlines() == [f"puzzle 1 {POSED}", "solved"]


def test_the_orientation_counts_for_more_than_the_mate(solve):
    done = solve("a.pgn", STUDY.format("Black", BACK_RANK, "a6 Qd8+ Rxd8 Rxd8#"), "a6 Rxd8")
    assert answers(done) == ["puzzle", "right", "reply", "solved"]
    assert "Orientation tag" in solve("a.pgn", STUDY.format("white", BACK_RANK, "a6"), "").err


@pytest.mark.parametrize("told", ["bm #2;", "dm 2;", "bm M2;", "bm #2; PV: a2a7;", "bm Ra7 #2"])
def test_a_stated_mate_must_be_played_out(solve, told):
    done = solve("a.epd", f"{QUIET_MATE} {told}", "Ra6 Rb7 Ra8")
    assert answers(done) == ["puzzle", "wrong", "right", "reply", "solved"]


def test_a_mate_in_three_may_start_quietly(solve):
    done = solve("a.epd", "6k1/8/8/5K2/8/8/8/R7 w - - bm #3;", "Ke4 Kg6")
    assert answers(done) == ["puzzle", "wrong", "right", "reply"]


@pytest.mark.parametrize(
    ("told", "said"),
    [
        ("bm #1;", "its mate in 1 was not found"),
        ("bm #-2;", "line 1: a mate in '-2' is not"),
        ("am Qh3;", "line 1: am: "),
        ("bm Ra7; am Ra7;", "am forbids"),
    ],
)
def test_a_solution_that_cannot_be_is_named(solve, told, said):
    assert said in solve("a.epd", f"{QUIET_MATE} {told}", "").err


@pytest.mark.parametrize(
    ("told", "verdict"), [("am Qxd5;", "solved"), ("am Qxd5; bm Qd4;", "wrong")]
)
def test_any_move_but_the_one_to_avoid_is_right(solve, told, verdict):
    assert answers(solve("a.epd", f"{POISONED} {told}", "Qxd5 Kf2")) == ["puzzle", "wrong", verdict]


def test_both_kinds_open_on_the_table(play, tmp_path):
    (tmp_path / "a.epd").write_text(f"{POISONED} am Qxd5;\n{QUIET_MATE} bm #2;")
    session = play()
    assert session.do(f"open {tmp_path / 'a.epd'}", "Qxd5").game.moves == ()
    assert session.do("solution").activity.kind == "solved"
    assert "note any move but Qxd5 is right" in session.heard
    assert session.do("next", "Ra7", "Rb8").result == "1-0"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


PACKERS = {
    "zip": lambda data: zipped({"twic1600.pgn": data}),
    "xz": lambda data: lzma.compress(data, preset=0),
    "bz2": bz2.compress,
    "small.bz2": lambda data: bz2.compress(data[:9], 1) + bz2.compress(data[9:], 1),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_a_packed_file_is_read_as_a_plain_one(solve, tmp_path, kind):
    text = "\r\n".join([HEAD, *ROWS, "René"])
    for encoding in ("utf-8", "utf-16", "cp1252"):
        assert solve(f"a.{kind}", PACKERS[kind](text.encode(encoding)), "").out.endswith(
            f"{POSED}\n"
        )
        assert list(read_lines(tmp_path / f"a.{kind}")) == text.splitlines()


@pytest.mark.parametrize("kind", ["zip", "xz", "bz2"])
def test_it_is_streamed(tmp_path, kind):
    (tmp_path / "a").write_bytes(PACKERS[kind](b"1. e4 *\n" + b" " * 20_000_000))
    tracemalloc.start()
    try:
        assert next(read_lines(tmp_path / "a")) == "1. e4 *"
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", ["zip", "xz", "bz2"])
def test_damage_gives_a_message_or_the_same_lines(tmp_path, kind):
    chance, whole, refused = random.Random(1), PACKERS[kind](GAME * 20), 0
    for _ in range(300):
        data, at = bytearray(whole), chance.randrange(4, len(whole))
        data[at:] = (
            b"" if chance.random() < 0.3 else bytes([chance.randrange(256)]) + data[at + 1 :]
        )
        (tmp_path / "a").write_bytes(data)
        try:
            assert list(read_lines(tmp_path / "a")) == (GAME * 20).decode().splitlines()
        except Problem:
            refused += 1
    assert refused > 150


def test_a_zip_gives_its_chess_files_in_turn(tmp_path):
    extras = {"README.txt": "1. d4", "__MACOSX/._a.pgn": "\0\5", "more/": ""}
    (tmp_path / "a").write_bytes(zipped({"a.pgn": "1. e4 *", **extras, "more/B.PGN": "1. c4 *"}))
    assert list(read_lines(tmp_path / "a")) == ["1. e4 *", "", "1. c4 *"]
    for files, said in ({}, "no PGN"), ({"a.pgn": "", "b.epd": ""}, r"both \.epd and \.pgn"):
        (tmp_path / "a").write_bytes(zipped(files))
        with pytest.raises(Problem, match=said):
            list(read_lines(tmp_path / "a"))
