"""A board's files and identity, reached through mpremote's raw REPL."""

import base64
import contextlib
import io
import re
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from mcuchess.board import ports
from mcuchess.link import close_port
from mcuchess.problems import Problem
from mcuchess.toolchain import build

FOLDER = "folder"  # stands for a digest in a scan
SCRATCH = "flashing.tmp"
MAKE_ROOM = "List its files with `mpremote ls`, remove some, and flash again."

_ANSWER_SECONDS = 10
_WORK_SECONDS = 60  # for a boot or a checksum, which say nothing until they end
_STARTED_OR_FAILED = re.compile(rb"ready mcuchess.*\n|>>> ")
_CHUNK_BYTES = 1536
_FULL = re.compile(r"OSError: 28$|ENOSPC")

# Runs on any MicroPython, however old.
_IDENTITY = """(
    sys.implementation.name, sys.implementation.version[:3], sys.platform,
    os.uname().machine, getattr(sys.implementation, "_mpy", 0),
)"""

_HELPERS = """
from binascii import a2b_base64, hexlify
from hashlib import sha256

def digest(path):
    total = sha256()
    with open(path, "rb") as file:
        while block := file.read(512):
            total.update(block)
    return hexlify(total.digest()).decode()

def survey(path, found):
    if os.stat(path)[0] & 0x4000:
        found.append((path, None))
        for name in os.listdir(path):
            survey(path + "/" + name, found)
    else:
        found.append((path, os.stat(path)[6]))
    return found
"""


class NoRepl(Problem):
    """Something is on the port, but no MicroPython answers."""


class PortUnavailable(Problem):
    """The port does not open."""


class Identity(NamedTuple):
    implementation: str
    version: tuple[int, ...]
    platform: str
    machine: str
    mpy: int  # bits 0-9: the .mpy format that it loads; bits 10-13: its architecture

    @property
    def release(self) -> str:
        return ".".join(map(str, self.version))


class FileInfo(NamedTuple):
    digest: str
    size: int


def folders_of(name: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(name).parents[:-1]]


class Remote:
    """An interrupted board. Paths are relative to the root of its flash."""

    def __init__(self, transport: SerialTransport) -> None:
        self._transport = transport
        transport.exec("import os, sys")
        self.identity = Identity(*transport.eval(_IDENTITY))

    def unique_id(self) -> str:
        return bytes(self._transport.eval("__import__('machine').unique_id()")).hex()

    def listing(self) -> list[str]:
        """The names at the top of the flash."""
        return list(self._transport.eval("os.listdir()"))

    def scan(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """All that is at or under these top-level names. Call it before any `write`."""
        self._transport.exec(_HELPERS)
        found = {}
        for name in sorted(set(names) & set(self.listing())):
            for path, size in self._transport.eval(f"survey({name!r}, [])"):
                folder = size is None
                found[path] = FileInfo(FOLDER, 0) if folder else FileInfo(self._digest(path), size)
        return found

    def free_space(self) -> tuple[int, int]:
        """The size of a block, and how many are free."""
        block_bytes, _, _, free, *_ = self._transport.eval("os.statvfs('/')")
        return block_bytes, free

    def read(self, path: str) -> bytes:
        """The file's bytes, or none if it is missing."""
        if not self._transport.fs_exists(path) or self._transport.fs_isdir(path):
            return b""
        return bytes(self._transport.fs_readfile(path, _CHUNK_BYTES))

    def write(self, path: str, data: bytes, advance: Callable[[int], object]) -> None:
        """Replace the file, and only with a whole and verified copy; `advance` is told of bytes."""
        self._transport.exec(f"file = open({SCRATCH!r}, 'wb')")
        for start in range(0, len(data), _CHUNK_BYTES):
            chunk = data[start : start + _CHUNK_BYTES]
            # Base 64 is half as long as mpremote's own encoding, which tells at 115,200 baud.
            self._transport.exec(f"file.write(a2b_base64({base64.b64encode(chunk)!r}))")
            advance(len(chunk))
        self._transport.exec("file.close()")
        if self._digest(SCRATCH) != build.digest(data):
            raise OSError(f"{path} arrived damaged")
        self._transport.exec(f"os.rename({SCRATCH!r}, {path!r})")

    def _digest(self, path: str) -> str:
        digest, error = self._transport.exec_raw(f"print(digest({path!r}))", _WORK_SECONDS)
        if error:
            raise TransportExecError(digest, error.decode())
        return str(digest.decode().strip())

    def make_folder(self, path: str) -> None:
        self._transport.fs_mkdir(path)

    def remove(self, path: str, folder: bool) -> None:
        (self._transport.fs_rmdir if folder else self._transport.fs_rmfile)(path)

    def enter_boot_loader(self) -> None:
        """The port goes away."""
        self._transport.exec_raw_no_follow(
            "import machine, time; time.sleep_ms(100); machine.bootloader()"
        )
        self._transport.in_raw_repl = False

    def restart(self) -> list[str]:
        """Soft-reset into main.py; returns what the board prints, up to the firmware's banner."""
        self._transport.exit_raw_repl()
        self._transport.read_until(1, b">>> ")
        self._transport.serial.write(b"\x04")
        printed, deadline = b"", time.monotonic() + _WORK_SECONDS
        while not _STARTED_OR_FAILED.search(printed) and time.monotonic() < deadline:
            printed += self._transport.serial.read(1)
        return printed.decode(errors="replace").splitlines()


@contextlib.contextmanager
def attach(port: str) -> Iterator[Remote]:
    """Stop whatever the board runs. mpremote's failures come out as a Problem or an OSError."""
    try:
        transport = SerialTransport(port, ports.BAUD, timeout=_ANSWER_SECONDS)
    except (TransportError, ValueError) as error:
        try:
            close_port(ports.open_port(port))  # mpremote keeps the reason to itself; this gives it
        except Problem as reason:
            raise PortUnavailable(reason.fault, reason.remedy) from error
        raise PortUnavailable(f"cannot open {port}", "Try again.") from error
    try:
        _interrupt(transport, port)
        yield Remote(transport)
    except TransportExecError as error:
        said = error.error_output.strip().splitlines()[-1]
        if _FULL.search(said):
            raise Problem("the board's flash is full", MAKE_ROOM) from error
        raise OSError(f"the board says {said}") from error
    except TransportError as error:
        raise OSError(f"the board stopped answering ({error})") from error
    finally:
        with contextlib.suppress(OSError):
            if transport.in_raw_repl:  # after a refusal, let the board run what it ran before
                transport.exit_raw_repl()
                transport.serial.write(b"\x04")
            transport.close()
        close_port(transport.serial)  # mpremote leaves it open if the device has gone


def _interrupt(transport: SerialTransport, port: str) -> None:
    # Opening the port resets some ESP32 boards, which then miss the first Ctrl-C.
    for _ in range(2):
        try:
            if not _prompts(transport):
                continue
        except OSError:  # A blank chip on native USB restarts, and its port goes with it.
            break
        with contextlib.suppress(TransportError), contextlib.redirect_stdout(io.StringIO()):
            transport.enter_raw_repl(timeout_overall=_ANSWER_SECONDS)
            return
    raise NoRepl(f"no MicroPython answers on {port}")


def _prompts(transport: SerialTransport) -> bool:
    """Send Ctrl-C and Ctrl-B. mpremote would wait for ever on a blank ESP32, which never pauses."""
    port, heard = transport.serial, b""
    port.write(b"\r\x03\x02")
    deadline = time.monotonic() + _ANSWER_SECONDS
    while b">>> " not in heard and time.monotonic() < deadline:
        heard = heard[-3:] + port.read(port.in_waiting or 1)
    return b">>> " in heard
