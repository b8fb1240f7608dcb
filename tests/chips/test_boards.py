"""Each board's own MicroPython on an emulator. All but the Pico need an image; see testing.md."""

import contextlib
import math
import shutil
from types import SimpleNamespace

import pytest

from mcuchess import cli
from mcuchess.board import remote
from mcuchess.board.discovery import open_link
from mcuchess.formats.netfile import upload_lines
from mcuchess.problems import Problem
from tests.release import transcript
from tools.chips import blank, boards, esp32, trials
from tools.pico import Pico, serve

pytestmark = pytest.mark.pico


@pytest.fixture(autouse=True)
def backups(tmp_path, monkeypatch):
    monkeypatch.setenv("MCUCHESS_DATA", str(tmp_path / "data"))


def image_of(board):
    try:
        emulated, image = boards.image_for(board)
    except Problem as problem:
        pytest.skip(problem.fault)
    if emulated in esp32.MACHINES and not shutil.which(esp32.MACHINES[emulated][0]):
        pytest.skip("needs Espressif's QEMU")
    return str(image)


def say(port, *lines):
    with open_link(str(port), 120) as link:
        return [said for line in lines for said in link.command(line)]


@pytest.mark.parametrize("name", ["chess", "torres", "octavius", "connect4"])
@pytest.mark.parametrize("board", ["pico", "pico_w", "pico2_w", "esp32", "esp32c3"])
def test_the_releases_transcripts(board, name):
    """Up to the first line that only a simulator answers."""
    image_of(board)
    heading, *steps = transcript.read(transcript.HERE / f"transcripts/{name}.txt")
    last = next((at for at, step in enumerate(steps) if step.text.startswith("sim ")), len(steps))
    with boards.start(board) as chip:
        trials.boot(chip)
        for setting in heading.text.split()[1:]:
            if setting.startswith("+"):
                for line in upload_lines(name, (transcript.STORED / setting[1:]).read_bytes()):
                    trials.ok(chip, line)
            else:
                trials.ok(chip, "set " + setting.replace("=", " "))
        trials.ok(chip, "use ponder off")  # as the simulator starts
        port = SimpleNamespace(write=chip.send, reply=lambda: chip.expect(r"^(ok|error)\b", 300))
        transcript.check(port, steps[:last], name)


def test_the_emulated_rp2350_rounds_keeps_time_drives_pins_and_restarts(tmp_path):
    """rp2350js does none of these by itself; see m33.mjs and chips.mjs in tools/pico."""
    with Pico(tmp_path, uf2=image_of("pico2_w"), board="pico2_w", trace=True) as pico:
        pico.run(0.5)
        pico.execute("from math import ceil, floor, trunc; import machine, time; ticks = []")
        values = [-2.5, -1.5, 0.5, 1.5, 2.6]
        for function in round, math.floor, math.ceil, math.trunc:
            found = pico.execute(f"print([{function.__name__}(x) for x in {values}])")
            assert found.strip() == str([function(x) for x in values])
        pico.execute("import select; p = select.poll(); [p.poll(2) for _ in range(30)]")
        pico.execute("t = machine.Timer(freq=2000, callback=ticks.append); time.sleep_ms(50)")
        assert int(pico.execute("t.deinit(); print(len(ticks))")) == pytest.approx(100, abs=10)
        pico.edges()
        pico.execute("a, b = (machine.Pin(n, machine.Pin.OUT) for n in (2, 3))")
        assert pico.execute("a(1); b.on(); a.off(); print(a(), b()); b.toggle()").strip() == "0 1"
        assert [edge[1:] for edge in pico.edges()] == [(2, 1), (3, 1), (2, 0), (3, 0)]
        pico.send("\x04")
        pico.expect("^raw REPL", 1)


def test_from_a_blank_pico_to_the_first_move(tmp_path, capsys):
    drive, port = tmp_path / "drive", tmp_path / "port"
    where = ["--drive", str(drive), "--port", str(port)]
    with blank.bootsel(drive, port, tmp_path / "flash.img"):
        assert cli.main(["flash", *where, "--image", image_of("pico")]) == 0
        assert "Self-test passed: perft 400" in capsys.readouterr().out
        assert "move e2e4 e4" in say(port, "use nodes 100", "e4")


@pytest.mark.parametrize("board", ["esp32", "esp32c3"])
def test_from_a_blank_esp32_to_the_first_move_despite_a_pulled_cable(board, tmp_path, capsys):
    image, flash = image_of(board), tmp_path / "flash.img"
    flash.write_bytes(esp32.ERASED * esp32.FLASH_BYTES)
    with blank.esp32_on_port(board, flash, pull_after=100_000) as port:
        assert cli.main(["flash", "--port", port, "--image", image]) == 1
        assert "writing MicroPython stopped" in capsys.readouterr().err
    with blank.esp32_on_port(board, flash) as port:
        assert cli.main(["flash", "--port", port, "--image", image]) == 0
        assert "Self-test passed: perft 400" in capsys.readouterr().out
        assert "move e2e4 e4" in say(port, "set level 3", "sides manual", "e4")
        assert cli.main(["flash", "--port", port, "--image", image]) == 0
        assert "Copied 0 of" in capsys.readouterr().out
        assert say(port, "get level", "history") == ["level 3", "history e2e4"]


def test_an_esp32_takes_its_first_profile():
    """By then its heap has all the executable RAM that the step timer's code could go into."""
    image_of("esp32")
    with boards.start("esp32") as chip:
        trials.boot(chip)
        trials.ok(chip, "set profile corexy")
        assert trials.ok(chip, "get profile") == ["profile corexy"]


def test_an_upgrade_that_wipes_the_filesystem_keeps_the_game(tmp_path, monkeypatch):
    """A Pico W's image keeps its files at another address than the Pico's."""
    image, drive, port = image_of("pico_w"), tmp_path / "drive", tmp_path / "port"
    enter = remote.Remote.enter_boot_loader
    with contextlib.ExitStack() as plugged:
        pico = plugged.enter_context(Pico(files={"user-octavius.net": b"mine"}))
        trials.boot(pico)
        for line in "set level 3", "sides manual", "e4":
            trials.ok(pico, line)
        port.symlink_to(plugged.enter_context(serve(pico)))

        def become_a_drive(board):
            enter(board)
            plugged.close()
            port.unlink()
            plugged.enter_context(blank.bootsel(drive, port, tmp_path / "flash.img", "pico_w"))

        monkeypatch.setattr(remote.Remote, "enter_boot_loader", become_a_drive)
        where = ["--drive", str(drive), "--port", str(port)]
        assert cli.main(["flash", *where, "--image", image]) == 0
        assert say(port, "get level", "history") == ["level 3", "history e2e4"]
        with remote.attach(str(port)) as board:
            assert board.read("user-octavius.net") == b"mine"
