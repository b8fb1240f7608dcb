"""A command replaces only what it wrote itself, and a file's text never steers the terminal."""

import io

import pytest

GAME = "1. e4 e5 *\n"
ESCAPES = "\x1b]0;x\x07\x1b[2J\x9b1m"
WRITERS = {
    "review": ["review", "in.pgn", "--time", "0.01", "--output", "out"],
    "settings": ["settings", "save", "out", "--sim", "--fast", "--profile", "none"],
    "book": ["train", "book", "in.pgn", "--fewest", "1", "--output", "out"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.pgn").write_text(GAME)
    return tmp_path


@pytest.mark.parametrize("writer", WRITERS)
def test_only_its_own_output_is_replaced_without_force(mcuchess, folder, writer):
    if writer == "book":
        pytest.importorskip("numpy")
    (folder / "out").write_text(mine := '[Event "Mine"]\n[Annotator "Me"]\n\n1. d4 *\n')
    refused = mcuchess(*WRITERS[writer])
    assert (folder / "out").read_text() == mine
    assert (refused.status, "--force" in refused.err) == (1, True)
    assert mcuchess(*WRITERS[writer], "--force").status == 0
    assert (folder / "out").read_bytes() != mine.encode()
    assert mcuchess(*WRITERS[writer]).status == 0


def test_a_review_with_another_game_after_it_is_not_replaced(mcuchess, folder):
    mcuchess(*WRITERS["review"])
    (folder / "out").write_text(both := (folder / "out").read_text() + "1. d4 d5 *\n")
    mcuchess(*WRITERS["review"])
    assert (folder / "out").read_text() == both


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("board-image.png", ["network", "plot", "octavius"]),
        ("training-set.toml", ["train", "octavius", "in.pgn", "--folder", "."]),
    ],
)
def test_a_file_in_the_way_of_a_picture_or_a_run_stays(mcuchess, folder, name, words):
    pytest.importorskip("torch")
    (folder / name).write_text("mine")
    refused = mcuchess(*words)
    assert (folder / name).read_bytes() == b"mine"
    assert "--force" in refused.err


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.pgn", '[Event "{0}"]\n[White "{0}"]\n\n1. e4 *', "review --time 0.01"),
        ("a.pgn", '[Event "{0}"]\n[White "{0}"]\n\n1. e4 *', "replay --sim --fast --profile none"),
        ("a.pgn", '[Variant "{0}"]\n\n1. e4 *', "review"),
        ("a.pgn", "1. e4 {0} *", "replay --sim"),
        ("a.epd", '6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "{0}";', "puzzles"),
        ("a.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm {0};", "puzzles"),
        ("a.csv", "{0},6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1,g8h8 a1a8,900,1,1,1,{0},,", "puzzles"),
        ("a.toml", '"{0}" = 1', "settings load --sim"),
        ("a.conf", "{0} = {0}\nspeed = {0}", "check"),
        ("{0}.pgn", "", "review"),
    ],
)
def test_no_escape_code_of_a_file_reaches_the_terminal(
    mcuchess, folder, monkeypatch, name, text, words
):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    (path := folder / name.format(ESCAPES)).write_text(text.format(ESCAPES))
    command, *options = words.split(" --")
    ran = mcuchess(*command.split(), path, *" ".join(f"--{each}" for each in options).split())
    said = ran.out + ran.err
    assert said
    assert not set(said) & set("\x1b\x07\x9b")


def test_a_game_that_is_too_long_is_not_reviewed(mcuchess, folder):
    (folder / "in.pgn").write_text("Nf3 Nf6 Ng1 Ng8 " * 501)
    ran = mcuchess("review", "in.pgn", "--engine", "never-started")
    assert "2004 plies, and the board holds 2000" in ran.err
