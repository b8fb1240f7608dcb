"""Boards with no MicroPython, as `mcuchess flash` meets them."""

import contextlib
import os
import select
import socket
import struct
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.chips import esp32
from tools.pico import Pico, serve

_Client = socket.socket | None
_POLL_SECONDS = 0.05
_INFO = "UF2 Bootloader v3.0\nModel: Raspberry Pi RP2\nBoard-ID: {}\n"
_SYNC = b"\xc0\x00\x08\x24"  # how esptool's first packet starts


@contextlib.contextmanager
def _beside(work: Callable[[threading.Event], None]) -> Iterator[None]:
    ending = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work, ending)
        try:
            yield
        finally:
            ending.set()
            working.result()


@contextlib.contextmanager
def bootsel(drive: Path, port: Path, flash: Path, board: str = "pico") -> Iterator[None]:
    """A folder as the drive. Once it has a whole UF2 file it goes, and `port` is that program's."""
    info = drive / "INFO_UF2.TXT"
    drive.mkdir(exist_ok=True)
    info.write_text(_INFO.format("RP2350" if board.startswith("pico2") else "RPI-RP2"))

    def work(ending: threading.Event) -> None:
        while not (whole := [path for path in drive.glob("*.uf2") if _has_every_block(path)]):
            if ending.wait(_POLL_SECONDS):
                return
        image = whole[0].replace(flash.with_suffix(".uf2"))
        info.unlink()
        with Pico(drive, uf2=image, board=board, flash=flash) as pico, serve(pico) as served:
            port.symlink_to(served)
            ending.wait()
            port.unlink()

    with _beside(work):
        yield


def _has_every_block(path: Path) -> bool:
    data = path.read_bytes()
    if not data or len(data) % 512:
        return False
    number, count = struct.unpack_from("<II", data, len(data) - 512 + 20)
    return bool(number + 1 == count)


@contextlib.contextmanager
def esp32_on_port(chip: str, flash: Path, pull_after: int | None = None) -> Iterator[str]:
    """QEMU behind a loopback port. The cable is pulled when esptool has sent `pull_after` bytes.

    A socket has no DTR or RTS. So esptool's first packet stands for the reset into the ROM's loader
    that they make, and its leaving for the reset out of it.
    """

    def run(client: _Client, loader: bool, ending: threading.Event) -> _Client:
        """From one reset to the next."""
        with esp32.start(chip, flash, *esp32.counting(racing=False), loader=loader) as qemu:
            assert qemu.stdin and qemu.stdout
            sent = 0
            while not ending.is_set():
                ends = [qemu.stdout.fileno(), (client or server).fileno()]
                ready = select.select(ends, [], [], _POLL_SECONDS)[0]
                if qemu.stdout.fileno() in ready:
                    said = os.read(qemu.stdout.fileno(), 4096)
                    with contextlib.suppress(OSError):
                        if client:
                            client.sendall(said)
                if server.fileno() in ready:
                    client = server.accept()[0]
                    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                elif client and client.fileno() in ready:
                    data = b""
                    with contextlib.suppress(OSError):
                        data = client.recv(4096)
                    sent += len(data)
                    if not data or (loader and pull_after and sent > pull_after):
                        client.close()
                        client = None
                    if client is None if loader else data.startswith(_SYNC):
                        break
                    qemu.stdin.write(data)
            qemu.terminate()
        return client

    def work(ending: threading.Event) -> None:
        client, loader = None, False
        while not ending.is_set():
            client, loader = run(client, loader, ending), not loader

    with socket.create_server(("127.0.0.1", 0)) as server, _beside(work):
        yield f"socket://127.0.0.1:{server.getsockname()[1]}"
