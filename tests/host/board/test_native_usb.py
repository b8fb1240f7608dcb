"""Flashing a chip whose USB is its own, and a Pico on macOS, against stand-ins.

The chip is as esptool's manual has it under "Troubleshooting", and its reset is esptool's own code
on the stand-in's registers. The volumes go through the filter of psutil's `_psosx.py`.
"""

import errno
import os
from types import SimpleNamespace

import esptool.cmds
import pytest
import serial
from esptool import FatalError
from esptool.targets import ESP32C3ROM, ESP32S3ROM
from serial.tools.list_ports_common import ListPortInfo

from mcuchess import cli
from mcuchess.board import bootsel, remote
from tests.host.board.made_images import esp

ESPRESSIF, LOADER_PID, MICROPYTHON_PID = 0x303A, 0x1001, 0x4001
CYCLE_SECONDS, AWAY_SECONDS = 2.5, 1.0  # A blank chip's watchdog; its port, after a reset.


class Arrived(BaseException):
    """MicroPython has answered, and flashing has turned to the firmware."""


def listing(name, pid, socket):
    port = ListPortInfo(name, skip_link_detection=True)
    port.vid, port.pid, port.location = ESPRESSIF, pid, f"{socket}:1.0"
    return port


class Chip:
    """It runs on its own time, which passes only as it is waited for."""

    def __init__(self, rom, folder):
        self.rom, self.folder = rom, folder
        self.now = self.reset_at = 0.0
        self.program = None  # `MicroPython`, or an `old` one.
        self.boot_held = self.forced = self.in_loader = False
        self.number = 0  # Linux takes the next while the last is still open.
        self.neighbours = []

    def wait(self, seconds):
        self.now += seconds
        while not (self.program or self.in_loader) and self.now >= self.reset_at + CYCLE_SECONDS:
            self.reset_at += CYCLE_SECONDS
            self.number += 1

    def reset(self):
        self.in_loader = self.boot_held or self.forced
        self.reset_at, self.number = self.now, self.number + 1

    @property
    def pid(self):
        tiny_usb = self.rom is ESP32S3ROM and self.program and not self.in_loader
        return MICROPYTHON_PID if tiny_usb else LOADER_PID

    @property
    def name(self):
        return f"{self.folder}/ttyACM{self.number}"

    def has(self, name):
        return name == self.name and self.now >= self.reset_at + AWAY_SECONDS

    def comports(self):
        return [listing(self.name, self.pid, "1-2")] * self.has(self.name) + self.neighbours

    def serial_for_url(self, name, *args, **options):
        assert name not in [port.device for port in self.neighbours]
        return Port(self, name)

    def detect_chip(self, name, connect_attempts):
        Port(self, name).open()
        self.wait(0.7)
        if self.has(name) and self.pid == MICROPYTHON_PID:  # It obeys DTR and RTS by restarting.
            self.forced = True
            self.reset()
        if not self.has(name):
            raise FatalError("Failed to connect: No serial data received.")
        self.in_loader = True
        return self._loader()

    def _loader(chip):
        class Loader(chip.rom):
            __init__ = __enter__ = __exit__ = change_baud = lambda *_: None
            secure_download_mode = False
            _port = None

            def get_usb_vid_pid(self):
                return ESPRESSIF, LOADER_PID

            def write_reg(self, address, value, mask=0xFFFFFFFF):
                if address == getattr(self, "RTC_CNTL_OPTION1_REG", None) and mask & 1:
                    chip.forced = bool(value & 1)
                if address == self.RTC_CNTL_WDTCONFIG0_REG and value >> 31:
                    chip.boot_held = False  # A system reset reads the pin again.
                    chip.reset()

        return Loader()


class Port:
    in_waiting = 0

    def __init__(self, chip, name):
        self.chip, self.name, self.is_open = chip, name, False

    def open(self):
        if not self.chip.has(self.name):
            raise serial.SerialException(errno.ENOENT, f"could not open port {self.name}")

    def read(self, count):
        self.chip.wait(0.2)
        if not self.chip.has(self.name):
            raise serial.SerialException("device reports readiness to read but returned no data")
        return b">>> " if self.chip.program and not self.chip.in_loader else b""

    write = close = isOpen = reset_output_buffer = lambda *_: None


@pytest.fixture(params=[(ESP32C3ROM, 5), (ESP32S3ROM, 9)], ids=["C3", "S3"])
def chip(request, tmp_path, monkeypatch):
    rom, chip_id = request.param
    chip = Chip(rom, tmp_path)
    (tmp_path / "image.bin").write_bytes(esp(chip_id))

    def repl(transport):
        name = {ESP32C3ROM: "ESP32C3", ESP32S3ROM: "ESP32S3"}[rom]
        version = (1, 24, 1) if chip.program == "old" else (1, 26, 1)
        return SimpleNamespace(identity=remote.Identity("micropython", version, "esp32", name, 0))

    def arrive(identity):
        raise Arrived

    stand_ins = {
        "time.monotonic": lambda: chip.now,
        "time.sleep": chip.wait,
        f"{rom.__module__}.sleep": chip.wait,
        "serial.tools.list_ports.comports": chip.comports,
        "serial.serial_for_url": chip.serial_for_url,
        "psutil.disk_partitions": lambda all=False: [],
        "mpremote.transport_serial.SerialTransport.enter_raw_repl": lambda *_, **__: None,
        "mcuchess.board.remote.Remote": repl,
        "mcuchess.board.backup.save": lambda board: None,
        "mcuchess.commands.flash.choose_build": arrive,
        "esptool.loader.HardReset": lambda *_, **__: chip.reset,
        "esptool.cmds.detect_chip": chip.detect_chip,
        "esptool.cmds.run_stub": lambda rom: rom,
        "esptool.cmds.attach_flash": lambda rom: None,
        "esptool.cmds.detect_flash_size": lambda rom: "4MB",
        "esptool.cmds.read_flash": lambda rom, at, size, no_progress: b"\xff" * size,
        "esptool.cmds.write_flash": lambda *_, **__: setattr(chip, "program", "MicroPython"),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(name, stand_in)
    return chip


def brings_up(chip, *words):
    with pytest.raises(Arrived):
        cli.main(["flash", "--image", str(chip.folder / "image.bin"), *words])
    assert (chip.program, chip.in_loader) == ("MicroPython", False)


@pytest.mark.parametrize("tenths", range(0, 25, 3))
def test_a_blank_chip_is_caught_between_two_restarts(chip, tenths):
    chip.wait(tenths / 10)
    brings_up(chip)


@pytest.mark.parametrize("named", [False, True])
def test_a_chip_that_was_plugged_in_with_boot_held_leaves_its_loader(chip, named):
    chip.boot_held = chip.in_loader = True
    chip.wait(5)
    brings_up(chip, *["--port", chip.name] * named)


def test_an_older_micropython_is_followed_into_the_loader_and_back(chip):
    chip.program = "old"
    chip.wait(5)
    brings_up(chip, "--port", chip.name)


def test_a_board_that_appears_in_another_socket_is_left_alone(chip, monkeypatch):
    def detect_chip(*args, **options):
        chip.neighbours = [listing(f"{chip.folder}/ttyACM", LOADER_PID, "1-3")]
        return chip.detect_chip(*args, **options)

    monkeypatch.setattr(esptool.cmds, "detect_chip", detect_chip)
    chip.wait(2)
    brings_up(chip, "--port", chip.name)


@pytest.mark.parametrize(("device", "kind"), [("msdos://disk4s1/RPI-RP2", "lifs"), ("/", "msdos")])
def test_a_picos_drive_is_found_on_macos(tmp_path, monkeypatch, device, kind):
    (tmp_path / "INFO_UF2.TXT").write_text("UF2 Bootloader v3.0\nBoard-ID: RPI-RP2\n")
    volume = SimpleNamespace(device=device, mountpoint=str(tmp_path), fstype=kind)

    def disk_partitions(all=False):
        return [volume] if all or (os.path.isabs(device) and os.path.exists(device)) else []

    monkeypatch.setattr("psutil.disk_partitions", disk_partitions)
    assert bootsel.drives() == [bootsel.Drive(tmp_path, "rp2040")]
