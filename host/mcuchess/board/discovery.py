"""Finds the board among the ports, and shakes hands with its firmware."""

import re
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import serial

from mcuchess.board import ports
from mcuchess.link import (
    PROTOCOL,
    REPL_PROMPT,
    LineReader,
    Link,
    close_port,
    fields,
    is_closing,
    why_at_repl,
)
from mcuchess.problems import Problem

OLDEST_FIRMWARE = (0, 2)
ASK_AGAIN_SECONDS = 1.0
NUDGE_AFTER_ASKS = 4
HANDSHAKE_SECONDS = 10.0
BOOT_SECONDS = 30.0  # More, for a board seen to boot, which a long saved game makes slow.
BOOTING = ("rst:0x", "MPY: soft reboot")  # An ESP32's ROM says the first at any reset.
# Ctrl-B leaves the raw REPL, which is mute; `stop` ends a search that another program left.
NUDGE = b"\x02\nstop\n"
# Ends the lease of a program that was killed. Any number of `version` replies may be on their
# way, and the last reply here is like none of them.
SETTLE = b"lease off\nset echo off\nget echo\n"
CTRL_D = b"\x04"
FOR_PEOPLE = ("note ", "alarm ")
MOST_HEARD = 1000


def find_board(port: str | None, timeout: float | None = None) -> Link:
    """Open `port`, or else the one candidate that answers the handshake.

    `timeout` counts unless there are several to try: a mute one would hold the others up.
    """
    names = [port] if port else list(ports.candidates())
    if len(names) == 1:
        return open_link(names[0], timeout)
    outcomes = probe(names)
    links = [outcome for outcome in outcomes.values() if isinstance(outcome, Link)]
    if len(links) == 1:
        return links[0]
    for link in links:
        link.close()
    if links:
        raise ports.several_boards([link.name for link in links])
    if not outcomes:
        raise ports.no_board()
    raise Problem("\n".join(str(outcome) for outcome in outcomes.values()))


def probe(names: list[str]) -> dict[str, Link | Problem]:
    """Try every port at once, so that mute ones cost the wait only once."""

    def attempt(name: str) -> Link | Problem:
        try:
            return open_link(name)
        except Problem as problem:
            return problem

    with ThreadPoolExecutor() as pool:
        return dict(zip(names, pool.map(attempt, names), strict=True))


def open_link(name: str, timeout: float | None = None) -> Link:
    port = ports.open_port(name)
    try:
        handshake = _Handshake(port, name, timeout or HANDSHAKE_SECONDS)
        return Link(port, handshake.run(), handshake.greeting)
    except BaseException as error:
        close_port(port)
        if isinstance(error, OSError):
            raise Problem(f"{name} went away", "Check the cable, and try again.") from error
        raise


class _Handshake:
    def __init__(self, port: serial.Serial, name: str, timeout: float) -> None:
        self._port = port
        self._name = name
        self._timeout = timeout
        self._reader = LineReader(port)
        self._heard: deque[str] = deque(maxlen=MOST_HEARD)
        self._restarted = False

    @property
    def greeting(self) -> list[str]:
        """What the board had to tell a person, each line once."""
        return [line for line in dict.fromkeys(self._heard) if line.startswith(FOR_PEOPLE)]

    def run(self) -> str:
        """Return the board's version fields, with its echo off and no reply outstanding."""
        banner = self._await_version()
        protocol = fields(banner).get("protocol", "?")
        if protocol != str(PROTOCOL):
            newer = protocol.isdecimal() and int(protocol) > PROTOCOL
            raise Problem(
                f"the board on {self._name} speaks protocol {protocol}, "
                f"and this program {PROTOCOL}",
                "Upgrade mcuchess on this computer." if newer else "Run `mcuchess flash`.",
            )
        version = fields(banner)["mcuchess"]
        if tuple(map(int, re.findall("[0-9]{1,6}", version))) < OLDEST_FIRMWARE:
            raise Problem(
                f"the board on {self._name} has firmware {version}, which is older than 0.2.0",
                "Flash the board: `mcuchess flash` keeps its game and settings.",
            )
        self._port.write(SETTLE)
        deadline = time.monotonic() + self._timeout
        answered = False
        while time.monotonic() < deadline:
            for line in self._read():
                if answered and is_closing(line):
                    return banner
                answered = answered or line == "echo off"
                if line.startswith("ready "):
                    self._port.write(b"\n" + SETTLE)
                if line == REPL_PROMPT:
                    raise self._at_repl()
        raise self._no_answer()

    def _read(self) -> list[str]:
        lines = self._reader.read()
        self._heard += lines
        return lines

    def _await_version(self) -> str:
        """Keep asking: a board that is still booting drops what it is sent."""
        began = due = time.monotonic()
        deadline, asks, boots = due + self._timeout, 0, 0
        while time.monotonic() < deadline:
            if time.monotonic() >= due:
                asks += 1
                # A board that is moving pieces keeps them all, and its queue must not fill.
                due += ASK_AGAIN_SECONDS * max(1, asks - NUDGE_AFTER_ASKS)
                self._port.write((NUDGE if asks == NUDGE_AFTER_ASKS else b"\r\n") + b"version\r\n")
            lines = self._read()
            for line in lines:
                if line.startswith("version mcuchess "):
                    return line.removeprefix("version ")
                if line.startswith(BOOTING):  # One that keeps resetting has no firmware.
                    boots += 1
                    deadline = began + self._timeout + BOOT_SECONDS * (boots == 1)
            if any(line == REPL_PROMPT or line.startswith("error repl") for line in lines):
                self._restart(simulated=REPL_PROMPT not in lines)
                began = due = time.monotonic()
                deadline = due + self._timeout
        raise self._no_answer()

    def _restart(self, simulated: bool) -> None:
        """Start our firmware again, and no other program: it runs, or shows why it does not."""
        if self._restarted or not (simulated or self._holds_firmware()):
            raise self._at_repl()
        self._restarted = True
        self._port.write(CTRL_D)
        deadline = time.monotonic() + self._timeout + BOOT_SECONDS
        self._heard.clear()
        while not any(line.startswith("ready ") for line in self._heard):
            self._read()
            while self._heard and self._heard[0] == REPL_PROMPT:  # From before the restart.
                self._heard.popleft()
            if REPL_PROMPT in self._heard or time.monotonic() > deadline:
                raise self._at_repl()

    def _holds_firmware(self) -> bool:
        from mcuchess.toolchain.build import MANIFEST  # Slow to load, and seldom needed.

        self._port.write(f"print('ours', {MANIFEST!r} in __import__('os').listdir())\r\n".encode())
        deadline = time.monotonic() + ASK_AGAIN_SECONDS
        while time.monotonic() < deadline:
            for line in self._read():
                if line.startswith("ours "):
                    return line == "ours True"
        return False

    def _at_repl(self) -> Problem:
        fault = f"the board on {self._name} is at the MicroPython REPL: the firmware "
        if self._restarted and (cause := why_at_repl(self._heard)):
            return Problem(
                f"{fault}stops with {cause}",
                "Mend that if you can; else `mcuchess flash --debug` names the line.",
            )
        return Problem(
            f"{fault}is not running",
            "Reset the board. If it comes back to the REPL, run `mcuchess flash`.",
        )

    def _no_answer(self) -> Problem:
        if any("waiting for download" in line for line in self._heard):
            return Problem(
                f"the board on {self._name} is in its boot loader",
                "Reset it without holding BOOT, or run `mcuchess flash`.",
            )
        return Problem(
            f"no MCU Chess firmware answers on {self._name}",
            "If pieces are moving, let them arrive and try again. Otherwise reset the board, or "
            "run `mcuchess flash` if it is new.",
        )
