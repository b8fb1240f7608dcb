"""The commands as a script runs them: real processes, pipes and the simulator."""

import subprocess
import sys
import tomllib

import pytest

from mcuchess.paths import CHECKOUT

FAST = ("--sim", "--fast")


def run(*words, typed="", program=("-m", "mcuchess")):
    done = subprocess.run(
        [sys.executable, *program, *map(str, words)], input=typed, capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    return done.stdout.splitlines()


def test_console_closes_every_line_of_a_long_script():
    script = (
        "set nodes 200\r\n\r\ne2e4\nbogus\nx\b\n" + "moves\n" * 80 + "sim cut 900\nd4\nsim report"
    )
    lines = run("console", *FAST, typed=script)
    closings = [line.split()[:2] for line in lines if line.split()[0] in ("ok", "error")]
    errors = [(at, words[1]) for at, words in enumerate(closings) if words[0] == "error"]
    assert (len(closings), errors) == (86, [(2, "syntax"), (84, "power")])
    assert lines[0].startswith("ready mcuchess")
    assert "move e2e4 e4" in lines
    assert "set echo off" not in lines
    assert lines[-2].endswith("coils off")


def test_ctrl_c_in_the_console_leaves_the_simulator_answering():
    lines = run("console", *FAST, "--profile", "none", typed="\x03sim report\nfen\n\x04\nfen\n")
    heads = [" ".join(line.split()[:2]) for line in lines[lines.index(">>>") + 1 :]]
    assert heads[:4] == ["sim report", "ok", "error repl", "ready mcuchess"]
    assert heads[-2].startswith("fen rnbq")


def test_a_game_in_line_mode_is_saved_and_replayed():
    typed = "new manual\nf3\ne5\nKe3\ng4\nflip\nQh4\nhelp\n"
    lines = run(*FAST, "--profile", "none", typed=typed, program=[CHECKOUT / "host/terminal.py"])
    assert "Black wins by checkmate, 0-1" in lines
    assert any(line.startswith("1 | R  N  B *K* Q  B  N  R |") for line in lines)
    assert any("e1 cannot go to e3" in line for line in lines)
    replayed = run("replay", lines[-1].removeprefix("The game is saved in "), *FAST)
    assert replayed[-1] == "fen rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"


def test_a_replay_gets_a_hand_for_a_piece_that_the_table_lacks(tmp_path):
    fen = "4k3/8/8/8/8/8/8/NNN1K3 w - - 0 1"
    (tmp_path / "a.fen").write_text(fen)
    state = ("--state", tmp_path / "state")
    assert run("replay", tmp_path / "a.fen", *FAST, *state)[-1] == f"fen {fen}"
    assert f"sim board {fen.split()[0]}" in run("console", *FAST, *state, typed="sim board")


@pytest.fixture
def settings(mcuchess, simulator):
    port = simulator("cornell").port
    return lambda *words: mcuchess("settings", *words, "--port", port)


def test_settings_go_to_a_file_and_back(settings, tmp_path):
    before, change, after = (tmp_path / f"{name}.toml" for name in "abc")
    settings("save", before)
    change.write_bytes(b"\xef\xbb\xbf[play]\r\nLevel = 3.0\r\nbook = true\r\nspeed = 61.5\r\n")
    assert settings("load", change).out == "Changed: level, book, speed\n"
    settings("save", after)
    original = tomllib.loads(before.read_text())
    changed = {"level": 3, "book": True, "speed": 61.5}
    assert tomllib.loads(after.read_text()) == original | changed
    settings("load", before)
    settings("save", after)
    assert after.read_text() == before.read_text()


def test_a_bad_settings_file_names_line_and_key_and_changes_nothing(settings, tmp_path):
    path = tmp_path / "bad.toml"
    before = settings().out
    for text, words in [
        ("movetime = 5\nlevel = 11", "line 2: level: "),
        ("movetime = 5\n\nlevle = 1", "line 3: levle: "),
        ("movetime = 5\nbook = on", "line 2: book: Invalid value"),
        ("level = 1\n[a]\nlevel = 2", "line 3: level: it is given twice"),
        ('movetime = 5\nlevel = "1\\nhalt"', "line 2: level: "),
        ('movetime = 5\n"apply" = 1', "line 2: apply: no such setting"),
        ("movetime = 5\nmagnet_pin = 2", "line 2: magnet_pin: "),
        ("format = 2\nlevel = 1", "line 1: format: "),
    ]:
        path.write_text(text)
        ran = settings("load", path)
        assert ran.status == 1
        assert f"bad.toml, {words}" in ran.err
    assert settings().out == before
