"""Installing MicroPython, with stand-ins for the board. tests/chips does it to emulated ones."""

import errno
import functools
import hashlib
import http.server
import os
import threading
from types import SimpleNamespace

import pytest

from mcuchess import cli
from mcuchess.board import backup, bootsel, hotplug, images, ports, remote, selftest
from mcuchess.board.discovery import open_link
from mcuchess.commands import flash
from mcuchess.problems import Problem
from mcuchess.sim.simulator import Simulator
from tests.host.board.made_images import RP2350, SAMD21, esp, uf2
from tests.host.devices import firmware
from tests.release.test_upgrade import FolderBoard, copy_onto, files_in, with_manifest


class Arrived(BaseException):
    """MicroPython is written, and flashing has turned to the firmware."""


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    """No real port or drive is looked at, and no MicroPython ever answers at first."""

    def arrive(*_):
        raise Arrived

    def silent(port):
        raise remote.NoRepl(f"no MicroPython answers on {port}")

    monkeypatch.setenv("MCUCHESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("MCUCHESS_DATA", str(tmp_path / "data"))
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    monkeypatch.setattr("psutil.disk_partitions", lambda all=False: [])
    monkeypatch.setattr(remote, "attach", silent)
    monkeypatch.setattr(flash.Installer, "_await_port", arrive)
    monkeypatch.setattr(bootsel, "MOUNT_SECONDS", 0)
    monkeypatch.setattr(hotplug, "AWAY_SECONDS", 0)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Stands for micropython.org, on the loopback address."""
    (tmp_path / "site").mkdir()
    for board, data in {"pico_w": uf2(), "esp32": esp()}.items():
        (tmp_path / "site" / images.BOARDS[board].file).write_bytes(data)
        known = images.BOARDS[board]._replace(sha256=hashlib.sha256(data).hexdigest())
        monkeypatch.setitem(images.BOARDS, board, known)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(images, "SITE", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield tmp_path / "site"
        server.shutdown()


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """An RP2040's, which goes away under the writer's hands as the last block arrives."""
    folder = tmp_path / "RPI-RP2"
    copy_onto(folder, {"INFO_UF2.TXT": b"UF2 Bootloader v3.0\r\nBoard-ID: RPI-RP2\r\n"})
    mounts = [SimpleNamespace(mountpoint=str(one), fstype="vfat") for one in (tmp_path, folder)]
    monkeypatch.setattr("psutil.disk_partitions", lambda all=False: mounts)

    def sync(file):
        if os.fstat(file).st_size == len(uf2()):
            (folder / "INFO_UF2.TXT").unlink()
            raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "fsync", sync)
    return folder


@pytest.fixture
def chip(monkeypatch):
    """An ESP32 as esptool's scripting interface shows it."""

    class Rom:
        CHIP_NAME, size, resets, fails = "ESP32", "4MB", 0, False
        flash = bytearray(b"\xff" * 0x400000)
        __enter__ = __exit__ = change_baud = uses_usb_jtag_serial = lambda *_: None

    def write_flash(rom, parts, erase_all):
        if erase_all:
            rom.flash[:] = b"\xff" * len(rom.flash)
        for address, data in parts:
            part = data[:5000] if rom.fails else data
            rom.flash[address : address + len(part)] = part
        if rom.fails:
            raise OSError("device disconnected")

    rom = Rom()
    for name, stand_in in {
        "detect_chip": lambda port, connect_attempts: rom,
        "run_stub": lambda rom: rom,
        "attach_flash": lambda rom: None,
        "detect_flash_size": lambda rom: rom.size,
        "read_flash": lambda rom, at, size, no_progress: rom.flash[at : at + size],
        "write_flash": write_flash,
        "reset_chip": lambda rom: setattr(rom, "resets", rom.resets + 1),
    }.items():
        monkeypatch.setattr(f"esptool.cmds.{name}", stand_in)
    return rom


def refusal(capsys, *words):
    assert cli.main(["flash", *map(str, words)]) == 1
    return capsys.readouterr().err


def installs(*words):
    with pytest.raises(Arrived):
        cli.main(["flash", *map(str, words)])


def read(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return images.read(tmp_path / "file")


def test_an_image_is_known_by_its_contents(tmp_path):
    found = [read(tmp_path, data)[2:] for data in (uf2(), uf2(RP2350), esp(5), esp(vfs=0x300000))]
    assert found == [
        ("rp2040", "1.26.1", 0, 0),
        ("rp2350", "1.26.1", 0, 0),
        ("esp32c3", "1.26.1", 0, 0x200000),
        ("esp32", "1.26.1", 0x1000, 0x300000),
    ]


WRONG = {
    "neither": [b"", b"<!DOCTYPE html>", b"PK\3\4" + uf2()],
    "cut short": [uf2()[:-512], uf2()[:-1], esp()[:-40], esp()[:0x9000], esp()[:20]],
    "damaged": [uf2()[:-1] + b"x", esp()[:-999] + b"x" + esp()[-998:]],
    "not for one of the chips": [uf2(SAMD21), esp(13)],
    "holds MicroPython 1.24.1": [uf2(release="1.24.1"), esp(release="1.24.1")],
    "holds no MicroPython": [uf2(release="")],
    "app-bin": [esp()[0xF000:]],
    "too large": [uf2() * 60],
}


@pytest.mark.parametrize("reason", WRONG)
def test_a_wrong_file_is_refused_with_its_reason(tmp_path, reason):
    for data in WRONG[reason]:
        with pytest.raises(Problem, match=reason):
            read(tmp_path, data)


def test_a_pico_is_found_and_gets_its_download(site, drive, capsys, tmp_path):
    (tmp_path / "two.uf2").write_bytes(uf2(RP2350))
    assert "--board pico or --board pico_w" in refusal(capsys)
    assert "this is no Pico 2" in refusal(capsys, "--board", "pico2")
    assert "is for the RP2350" in refusal(capsys, "--image", tmp_path / "two.uf2")
    assert "add --yes" in refusal(capsys, "--board", "pico_w")
    assert cli.main(["flash", "--board", "pico_w", "--yes", "--dry-run"]) == 0
    assert os.listdir(drive) == ["INFO_UF2.TXT"]
    installs("--board", "pico_w", "--yes")
    assert "This erases the program" in capsys.readouterr().out
    assert files_in(drive) == {"micropython.uf2": uf2()}


def test_a_download_with_another_checksum_is_never_written(site, drive, capsys):
    (site / images.BOARDS["pico_w"].file).write_bytes(uf2(release="1.26.2"))
    assert "does not have the SHA-256" in refusal(capsys, "--board", "pico_w", "--yes")
    assert os.listdir(drive) == ["INFO_UF2.TXT"]


def test_a_pico_that_is_pulled_out_or_takes_nothing_says_so(drive, tmp_path, monkeypatch, capsys):
    def pulled(file):
        raise OSError(errno.ENODEV, "No such device")

    (tmp_path / "mine.uf2").write_bytes(uf2())
    for sync, said in (pulled, "stopped: No such device"), (int, "did not take mine.uf2"):
        monkeypatch.setattr(os, "fsync", sync)
        assert said in refusal(capsys, "--image", tmp_path / "mine.uf2")


def test_two_boards_are_not_guessed_between(drive, monkeypatch, capsys):
    monkeypatch.setattr(ports, "candidates", lambda: {"COM3": "CH340 adapter"})
    assert f"--drive {drive}, --port COM3" in refusal(capsys)


def test_an_empty_esp32_needs_no_word_and_a_second_run_finishes(site, chip, capsys):
    chip.fails = True
    assert "stopped: device disconnected" in refusal(capsys, "--port", "COM3")
    chip.fails = False
    installs("--port", "COM3", "--yes")
    assert chip.flash[0x1000:].startswith(esp()) and chip.resets == 2


@pytest.mark.parametrize("block", [0, 1])
def test_an_esp32_keeps_its_filesystem(site, chip, capsys, block):
    at, superblock = 0x200000 + 4096 * block, b"\1\0\0\0\xf0\x0f\xff\xf7littlefs"
    chip.flash[at : at + 16] = superblock
    installs("--port", "COM3", "--yes")
    assert "Its files stay" in capsys.readouterr().out and chip.flash[at : at + 16] == superblock


def test_another_program_is_erased_only_by_consent(site, chip, capsys):
    chip.flash[:] = before = b"\xe9" * len(chip.flash)
    assert "add --yes" in refusal(capsys, "--port", "COM3")
    chip.size = "2MB"
    assert "4 MB or more" in refusal(capsys, "--port", "COM3", "--yes")
    chip.size, chip.CHIP_NAME = "4MB", "ESP32-C6"
    assert "MicroPython on an ESP32C6" in refusal(capsys, "--port", "COM3", "--yes")
    assert chip.flash == before and chip.resets == 3
    chip.CHIP_NAME = "ESP32"
    installs("--port", "COM3", "--yes")
    assert "erases the whole flash" in capsys.readouterr().out and chip.flash[0x200000] == 0xFF


class Wipeable(FolderBoard):
    def unique_id(self):
        return self.root.name

    def listing(self):
        return os.listdir(self.root)


def test_files_outlive_a_wipe_and_a_pulled_cable_and_reach_no_other_board(tmp_path, monkeypatch):
    own = {"saved/game.a": b"g", "user-octavius.net": b"n", "lib/deep/.x": b"x", "boot.py": b"b"}
    board, other = (Wipeable(tmp_path / side / name) for side, name in ("a1", "b2"))
    copy_onto(board.root, with_manifest({"main.py": b"m", "boot.py": b"ours"}) | own)
    other.root.mkdir(parents=True)
    assert files_in(backup.save(board)) == own
    board.root = other.root.with_name("1")
    copy_onto(board.root, {"saved/game.a": b"newer"})

    backup.restore(other)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Wipeable, "write", lambda *_: 1 / 0)
        backup.restore(board)
    backup.restore(board)
    assert (files_in(board.root), files_in(other.root)) == (own | {"saved/game.a": b"newer"}, {})
    assert [files_in(one) for one in (tmp_path / "data/backups").iterdir()] == [own]


def test_the_self_test_passes_in_every_mode_and_changes_no_game(monkeypatch):
    monkeypatch.undo()
    with Simulator("none", fast=True) as simulator, open_link(simulator.port, 60) as link:
        link.command("use nodes 100")
        for line in "setup 518", "resign", "mode torres", "mode octavius", "mode connect4":
            link.command(line)
            before = link.command("state")
            passed = selftest.run(link)
            assert any("a move" in one for one in passed) == (line != "resign")
            assert link.command("state") == before


@pytest.mark.parametrize(("perft", "best"), [(24, "a1a6"), (25, "b6a7")])
def test_the_self_test_fails_on_a_wrong_answer(device, perft, best):
    replies = {"mode": "mode chess", "fen": "fen 4k3/8/8/8/8/8/8/4K3 w - - 0 1"}
    replies |= {"perft": f"perft {perft}", "analyse": f"best {best} X"}
    board = device(lambda line: replies.get(line.split()[0], "") + "\n" + firmware(line))
    with open_link(board.port) as link, pytest.raises(Problem, match=f"{perft} pos|with {best}"):
        selftest.run(link)
