"""The real mpremote against the emulated Pico."""

import os
import re
import subprocess
import sys

import pytest

from mcuchess import cli
from mcuchess.board import esprom, remote
from mcuchess.board.install import install
from mcuchess.paths import CHECKOUT
from mcuchess.problems import Problem
from mcuchess.toolchain import build, sources
from tools.pico import Pico, serve

BANNER = "print('ready mcuchess')\n"
USERS = {"saved/settings.a": b"s", "user-octavius.net": b"n", "profiles/mine.toml": b"p"}


@pytest.fixture(autouse=True)
def backups(tmp_path, monkeypatch):
    monkeypatch.setenv("MCUCHESS_DATA", str(tmp_path))
    return tmp_path / "backups"


@pytest.fixture
def blank(tmp_path):
    (tmp_path / "blank").mkdir()
    return tmp_path / "blank"


@pytest.fixture
def firmware(tmp_path):
    def firmware(version, files):
        for name, text in files.items():
            (tmp_path / version / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / version / name).write_text(text)
        return sources.contents(build.build("pico", tmp_path / "built", tmp_path / version))

    return firmware


def flash(pico, files, **options):
    with serve(pico) as port, remote.attach(port) as board:
        install(board, files, **options)


@pytest.mark.pico
def test_the_firmware_replaces_a_running_program_and_keeps_its_game(blank, backups, capsys):
    shadow = min(build.build("pico").glob("*.mpy")).stem + ".py"
    theirs = {"main.py": b"import time\nwhile True: time.sleep(1)", shadow: b"mine = 1"}
    with Pico(blank, files=theirs) as pico:
        with serve(pico) as port:
            assert cli.main(["flash", "--port", port]) == 0
        assert pico.files().items() >= sources.contents(build.build("pico")).items()
        assert [sources.contents(folder) for folder in backups.iterdir()] == [theirs]
        for line in ("set level 3", "new manual", "e2e4"):
            assert pico.command(line)[-1] == "ok"
        with serve(pico) as port:
            assert cli.main(["flash", "--port", port]) == 0
        assert "Copied 0 of" in capsys.readouterr().out
        assert "history e2e4" in pico.command("history")
        assert "level 3" in pico.command("get level")


@pytest.mark.pico
def test_an_upgrade_clears_stale_files_alone(blank, firmware, backups):
    old = firmware("1", {"main.py": BANNER, "a.py": "", "gone/b.py": "", "profiles/c.toml": "1"})
    new = firmware("2", {"main.py": BANNER, "a.py": "a = 2", "profiles/c.toml": "2"})
    with Pico(blank, files=old | USERS) as pico:
        flash(pico, new, dry_run=True)
        assert pico.files() == old | USERS
        flash(pico, new)
        assert pico.files() == new | USERS
    assert not backups.exists()


@pytest.mark.pico
def test_half_a_flash_leaves_no_main_and_the_next_finishes(blank, firmware, monkeypatch, backups):
    old = firmware("1", {"main.py": BANNER, "a.py": "", "b.py": ""})
    new = firmware("2", {"main.py": BANNER, "a.py": "a = 2", "b.py": "b = 2"})
    write = remote.Remote.write

    def unplug(_):
        raise OSError("unplugged")

    def write_until_the_code(board, path, data, advance):
        write(board, path, data, unplug if path == "firmware.bin" else advance)

    with Pico(blank, files=old) as pico:
        with monkeypatch.context() as patch, pytest.raises(OSError, match="unplugged"):
            patch.setattr(remote.Remote, "write", write_until_the_code)
            flash(pico, new)
        pico.reset()
        assert "main.py" not in pico.files()
        flash(pico, new)
        assert pico.files() == new
    assert not backups.exists()


@pytest.mark.pico
def test_a_full_board_is_refused_unchanged(blank, firmware):
    files = {"main.py": b"pass", "photos.bin": bytes(1_380_000)}
    with Pico(blank, files=files) as pico:
        with pytest.raises(Problem, match="too full"):
            flash(pico, firmware("1", {"main.py": BANNER, "data/x.net": "x" * 60_000}))
        assert pico.files() == files


@pytest.mark.pico
def test_a_board_with_no_room_for_two_copies_is_upgraded_and_keeps_its_games(blank, firmware):
    old, new = (firmware(one, {"main.py": BANNER, "data/x.net": one * 40_000}) for one in "12")
    games = {"archive/1": bytes(1_320_000)}
    with Pico(blank, files=old | games) as pico:
        flash(pico, new)
        assert pico.files() == new | games


@pytest.mark.pico
def test_mip_installs_the_package(blank, firmware, tmp_path):
    files = firmware("1", {"main.py": BANNER, "modes/chess.py": "a = 1"})
    package = build.write_mip_package(tmp_path / "built", tmp_path / "mip")
    with Pico(blank) as pico:
        with serve(pico) as port:
            mip = ["connect", port, "mip", "--target", "/", "install", package]
            subprocess.run([sys.executable, "-m", "mpremote", *mip], check=True, timeout=300)
        assert pico.files() == files
        manual = (CHECKOUT / "docs/build/flashing.md").read_text()
        pico.execute(re.search(r'mpremote exec "(.*installed.json.*)"', manual)[1])
        assert list(pico.files()) == [build.MANIFEST]


def test_a_board_that_never_stops_printing_is_given_up_on(monkeypatch):
    monkeypatch.setattr(remote, "_ANSWER_SECONDS", 0.05)
    ends = os.openpty()
    with subprocess.Popen(["yes", "invalid header: 0xffffffff"], stdout=ends[0]) as chip:
        with pytest.raises(remote.NoRepl), remote.attach(os.ttyname(ends[1])):
            pass
        chip.kill()
    for end in ends:
        os.close(end)


def test_a_silent_port_gets_the_steps_for_a_blank_board(monkeypatch, capsys):
    monkeypatch.setattr(remote, "_ANSWER_SECONDS", 0.05)
    monkeypatch.setattr(esprom, "_CONNECT_ATTEMPTS", 1)
    ends = os.openpty()
    port = os.ttyname(ends[1])
    assert cli.main(["flash", "--port", port]) == 1
    assert "no ESP32's boot loader" in capsys.readouterr().err
    for end in ends:
        os.close(end)
