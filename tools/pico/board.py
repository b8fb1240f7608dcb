"""Drives the emulator in lock step: the board runs only while a call here waits for it.

So a run repeats exactly, however loaded the PC is, and every time here is the board's own.
"""

import base64
import json
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from mcuchess import paths
from mcuchess.toolchain import build, sources
from tools.pico import filesystem, parts, profiler
from tools.pico.emulated import BoardError, Edge, EmulatedBoard, encode

# The heap lies just below the stack. MicroPython checks the stack only at calls from Python, and
# leaves 256 bytes for what follows one, where opening a file takes 900.
STACK_BYTES = 8192
SPARE_STACK_BYTES = 500  # that the firmware must leave, for an interrupt


class SecondCore(NamedTuple):
    """Core 1 now, and since the first power-up."""

    running: bool  # it has a thread, which may be waiting
    launches: int
    busy_cycles: int
    flash_writes: int  # erases and programs while it had a thread
    stack_bytes: int  # the most that it was seen to use


class Pico(EmulatedBoard):
    """A board with `folder` as its filesystem; by default the firmware, freshly built.

    `files` are laid over the folder's, and `main=False` leaves main.py out. `flash` names a file
    that keeps the filesystem between runs. `trace` records GPIO edges for `edges`. For another
    `board` of the Pico family, `uf2` must be its image.
    """

    def __init__(
        self,
        folder: Path | None = None,
        *,
        files: Mapping[str, str | bytes] | None = None,
        main: bool = True,
        flash: Path | None = None,
        trace: bool = False,
        uf2: Path | None = None,
        board: str = "pico",
    ) -> None:
        super().__init__()
        chip, flash_kb, filesystem_kb = parts.BOARDS[board]
        image, machine = parts.micropython_image(uf2), [chip, *parts.chip_files(chip)]
        self._folder = folder or build.build(board)
        contents = sources.contents(self._folder)
        if not main:
            contents.pop("main.py", None)
        contents |= {name: encode(data) for name, data in (files or {}).items()}
        self._scratch = tempfile.TemporaryDirectory()
        self._flash = flash or Path(self._scratch.name, "flash.img")
        kept = self._flash.read_bytes() if self._flash.exists() else None
        self._flash.write_bytes(filesystem.with_files(kept, contents, filesystem_kb * 1024))
        script = Path(__file__).with_name("board.mjs")
        self._process = subprocess.Popen(
            ["node", script, image, self._flash, str(flash_kb * 1024), *map(str, machine)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._trace = trace
        self._edges: list[Edge] = []
        self._levels = [0] * 30
        self.stack_bytes = 0  # the most that core 0 of an RP2040 has used
        self._stack_limit = STACK_BYTES - SPARE_STACK_BYTES * main

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Save the flash and end the emulator."""
        with self._scratch:
            self._process.communicate(b'{"operation": "saveFilesystem"}\n')

    def send(self, data: str | bytes, link: str = "usb") -> None:
        """Queue text or bytes, as they are, on `usb`, `uart0` or `uart1`."""
        self._call("send", link=link, data=encode(data).decode("latin-1"))

    # Time and pins

    def run(self, seconds: float, until_edges: Collection[int] = (), count: int = 1) -> list[str]:
        """Let time pass, or less if those pins make `count` edges; returns the USB lines."""
        deadline = self.seconds + seconds
        while self._ns < round(deadline * 1e9) and count > 0:
            count = self._run("run", deadline, watch=list(until_edges), count=count)
        return self.lines()

    def advance(self, seconds: float) -> None:
        """Let time pass, or less if the board prints; what it prints is left unread."""
        self._run("run", self.seconds + seconds)

    def reset(self) -> None:
        """Cut the power and restore it: only the flash survives."""
        self._run("reset", 0)
        self._at_raw_prompt = False

    def drive(self, pin: int, level: int | None) -> None:
        """Hold an input high or low from outside, as a switch does; None leaves it to its pull."""
        self._call("drive", pin=pin, level=level)

    def connect(self, pairs: Collection[tuple[int, int]]) -> None:
        """Close just these contacts of a diode matrix; each is its row's pin and its column's."""
        self._call("connect", pairs=list(pairs))

    def analog(self, pin: int, address: list[int], counts: list[int]) -> None:
        """Be a multiplexer before an ADC pin, with a count of 0 to 4095 for each address."""
        self._call("analog", pin=pin, address=address, counts=counts)

    def attach_i2c(self, scl: int, sda: int, address: int) -> None:
        """Pull both lines up, and acknowledge all that is written to this address."""
        self._call("attachI2c", scl=scl, sda=sda, address=address)

    def transfers(self) -> list[tuple[int, int, bytes]]:
        """Take the I2C writes so far: the ns at which each ended, its address and its bytes."""
        return [(ns, address, bytes(data)) for ns, address, *data in self._call("takeTransfers")]

    def level(self, pin: int) -> int:
        """1 while the board drives the pin high, else 0."""
        return self._levels[pin]

    def edges(self) -> list[Edge]:
        """Take the changes of `level` recorded so far."""
        if not self._trace:
            raise ValueError("edges are recorded only by Pico(trace=True)")
        edges, self._edges = self._edges, []
        return edges

    # Looking inside

    def files(self) -> dict[str, bytes]:
        """The filesystem as it is now."""
        self._call("saveFilesystem")
        return filesystem.read_files(self._flash.read_bytes())

    def second_core(self) -> SecondCore:
        return SecondCore(*self._call("secondCore"))

    @contextmanager
    def profile(self, source: Path = paths.FIRMWARE) -> Iterator[profiler.Profile]:
        """Count the cycles run inside the block; viper is named if its .mpy is imported by now."""
        ram = base64.b64decode(self._call("readRam"))
        functions = list(profiler.locate(self.files(), source, ram, self._folder))
        self._call("startProfile", ranges=[(each.start, each.end) for each in functions])
        profile = profiler.Profile()
        yield profile
        counts = self._call("endProfile")
        profile.by_address = dict(counts["addresses"])
        profile.costs = [
            profiler.Cost(function, cost["calls"], cost["own"], cost["runtime"])
            for function, cost in zip(functions, counts["functions"], strict=True)
        ]

    def _listen(self, deadline: float) -> None:
        self._run("run", deadline)

    def _run(self, operation: str, deadline: float, **watching: object) -> int:
        """Collect what one stretch of running gave; returns how many watched edges remain."""
        result = self._call(operation, until=round(deadline * 1e9), trace=self._trace, **watching)
        self._ns, self._levels = result["ns"], result["levels"]
        self.stack_bytes = max(self.stack_bytes, result["stack"])
        self._edges += map(Edge._make, result["edges"])
        for link, text in result["output"].items():
            self._unread[link] += text.encode("latin-1")
        if result["faults"]:
            raise BoardError("a real RP2040 would fault: " + "; ".join(result["faults"]))
        if result["stack"] > self._stack_limit:
            raise BoardError(f"the stack took {result['stack']} bytes, of {self._stack_limit}")
        return int(result["edgesLeft"])

    def _call(self, operation: str, **arguments: object) -> Any:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(
            json.dumps({"operation": operation, **arguments}).encode() + b"\n"
        )
        self._process.stdin.flush()
        reply = self._process.stdout.readline()
        if not reply:
            raise BoardError("the emulator has stopped")
        return json.loads(reply)
