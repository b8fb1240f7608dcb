"""The bare serial protocol on standard input and output, without echo.

Live input goes to the board as it comes, so that nothing can hold `halt` back. Input that has
already ended is a script, and is fed no faster than the board's queue takes it.
"""

import argparse
import contextlib
import re
import threading

from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.link import REPL_PROMPT, Link
from mcuchess.screen.stdin import StdinReader

REBOOT_SECONDS = 60.0
CTRL_C, CTRL_D = b"\x03", b"\x04"
ERASED = re.compile(rb"[^\x08\x7f][\x08\x7f]|^[\x08\x7f]")
DEFERRED_COMMAND = re.compile(rb"\s*sim\s+after\s+\d+\s+(?!sim\b)\S")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_link_arguments(parser)


def run(args: argparse.Namespace) -> int:
    source = StdinReader()
    source.listen()
    with connect(args, greet=False) as link:
        print(f"ready {link.banner}")
        standing = [
            re.sub("^chore", "note", line)  # As the board said it, before anyone heard.
            for line in link.command("state")
            if line.startswith(("chore ", "ask ", "alarm "))
        ]
        for line in (*(line for line in link.greeting if line not in standing), *standing):
            print(line)
        _Relay(link, source).run()
        if link.lost:
            raise link.lost
    return 0


class _Relay:
    def __init__(self, link: Link, source: StdinReader) -> None:
        self._link = link
        self._source = source
        self._at_repl = False
        self._listening = threading.Event()
        self._listening.set()
        link.listeners.append(self._show)
        link.on_lost = self._give_up

    def run(self) -> None:
        link, source = self._link, self._source
        previous = b""
        for line in source:
            if _is_blank(line):
                continue
            self._listening.wait(REBOOT_SECONDS)
            if link.lost:
                return
            restarts = self._at_repl and line.strip() == CTRL_D
            if restarts:
                link.drain()  # It acts at once, and would overtake the lines before it.
            if restarts or line.endswith(CTRL_C):
                self._listening.clear()
                link.send_control(line.strip()[-1:])
                continue
            if source.ended:
                link.wait_for_room(line)
            reply = link.send_bytes(line)
            if link.simulated and DEFERRED_COMMAND.match(previous):
                link.send_bytes(b"")
            if link.simulated and previous.split()[:2] == [b"sim", b"cut"]:
                reply.closed.wait()  # What followed it at once would be lost with the power.
            previous = line
        link.drain()
        self._listening.wait(REBOOT_SECONDS)
        link.drain()

    def _give_up(self) -> None:
        self._listening.set()
        self._source.close()

    def _show(self, line: str) -> None:
        if line.startswith("error power"):
            self._listening.clear()
        with contextlib.suppress(BrokenPipeError):  # The commands still count if nobody reads.
            print(line)
        if line.startswith(("ready ", REPL_PROMPT)):
            self._at_repl = line == REPL_PROMPT
            self._listening.set()


def _is_blank(line: bytes) -> bool:
    """Whether the board will see nothing, and so will close nothing."""
    erased = 1
    while erased:
        line, erased = ERASED.subn(b"", line)
    return not line.strip()
