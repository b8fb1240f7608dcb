"""What release 0.1.0 (a207a1f) wrote on the PC opens whole. Transcripts cover the board's own."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from mcuchess import cli
from mcuchess.toolchain import build
from tests.release.transcript import STORED, start_board

GAME = STORED / "2026-12-29-120000.pgn"  # `play` saved it beside the board in stored/cornell


def test_a_settings_file_loads_with_every_value(tmp_path):
    with start_board("corexy", state=tmp_path / "state"):
        pass
    link = ["--sim", "--fast", "--state", str(tmp_path / "state")]
    assert cli.main(["settings", "load", str(STORED / "settings.toml"), *link]) == 0
    assert cli.main(["settings", "save", str(tmp_path / "now.toml"), *link]) == 0
    released, now = (
        tomllib.loads(path.read_text(encoding="utf-8"))
        for path in (STORED / "settings.toml", tmp_path / "now.toml")
    )
    del released["format"]
    assert {key: now.get(key) for key in released} == released


def run(*words, data, typed=""):
    command = [sys.executable, "-m", "mcuchess", *map(str, words), "--sim", "--fast"]
    environment = os.environ | {"MCUCHESS_DATA": str(data)}
    done = subprocess.run(command, input=typed, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_saved_game_replays(tmp_path):
    lines = run("replay", GAME, "--profile", "none", data=tmp_path)
    assert lines[-1] == "fen rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3"


def test_a_saved_game_goes_on_in_its_file_and_keeps_its_tags(tmp_path):
    (tmp_path / "games").mkdir()
    shutil.copy(GAME, tmp_path / "games")
    state = shutil.copytree(STORED / "cornell", tmp_path / "state")
    typed = "sim mark\nhome\nplaced\nNc3\n"
    run("play", "--state", state, "--name", "Ada", data=tmp_path, typed=typed)
    assert os.listdir(tmp_path / "games") == [GAME.name]
    text = (tmp_path / "games" / GAME.name).read_text(encoding="utf-8")
    assert re.search(r"1\. e4 d5 2\. exd5 Qxd5 3\. Nc3 [a-hKQRBN]", text)
    released = GAME.read_text(encoding="utf-8").replace('PlyCount "4"', 'PlyCount "6"')
    tags = [line for line in released.splitlines() if line.startswith("[")]
    assert [tag for tag in tags if tag not in text] == []


@pytest.mark.parametrize(
    ("kind", "layers"), [("octavius", "1788 -> 1 -> 4"), ("connect4", "126 -> 2 -> 7")]
)
def test_a_network_file_is_read(kind, layers, capsys):
    assert cli.main(["network", "show", str(STORED / f"corexy/flash/user-{kind}.net")]) == 0
    assert layers in capsys.readouterr().out


def test_the_list_of_installed_files_is_read():
    files = build.read_manifest((STORED / "installed.json").read_bytes())
    assert len(files) == 114
    assert files["engine.mpy"] == "ced5c787d17a75bfa8ca25ccfa50370d6cb5e84ddd43d79db997ab689a7f35ba"
