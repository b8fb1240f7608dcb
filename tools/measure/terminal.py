"""How soon the full screen appears and answers a key, timed from outside through a pty.

The keys are typed while the simulated board searches without a limit, and again while its
gantry moves. The times are wall time, so run this on a quiet machine.
"""

import argparse
import contextlib
import fcntl
import os
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path

FIRST_SCREEN_MS = 2000
KEY_MS = 50
TIMEOUT_SECONDS = 60
BIG_FILE_BYTES = 100_000_000
GAME = '[Event "Filler"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 1/2-1/2\n\n'
MARKER = "¤"  # On no screen until it is typed.


class Terminal:
    def __init__(self, end: int) -> None:
        self._end = end
        self._sent_at = time.perf_counter()
        self._seen = b""

    def type(self, keys: str) -> None:
        self._seen, self._sent_at = b"", time.perf_counter()
        os.write(self._end, keys.encode())

    def ms_until(self, text: str) -> float:
        """From the last keys, or the start, to `text` reaching the terminal."""
        while text.encode() not in self._seen:
            if time.perf_counter() - self._sent_at > TIMEOUT_SECONDS:
                raise SystemExit(f"{text!r} never appeared")
            self.read(0.1)
        return 1000 * (time.perf_counter() - self._sent_at)

    def read(self, seconds: float) -> None:
        if select.select([self._end], [], [], seconds)[0]:
            self._seen += os.read(self._end, 65_536)

    def idle(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            self.read(left)


@contextlib.contextmanager
def terminal(folder: str, *words: str) -> Iterator[Terminal]:
    end, client = os.openpty()
    fcntl.ioctl(client, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color", "MCUCHESS_DATA": folder}
    screen = Terminal(end)
    command = [sys.executable, "-m", "mcuchess", *words, "--sim"]
    with subprocess.Popen(
        command, stdin=client, stdout=client, stderr=client, env=environment
    ) as app:
        try:
            yield screen
        finally:
            screen.type("\x11")
            while app.poll() is None:
                screen.read(0.1)
    os.close(end)
    os.close(client)


def key_times(screen: Terminal, count: int) -> list[float]:
    times = []
    for _ in range(count):
        screen.type(MARKER)
        times.append(screen.ms_until(MARKER))
        screen.type("\x7f")
        screen.idle(0.1)
    return times


def report(what: str, times: list[float], target: float) -> bool:
    print(
        f"{what}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms "
        f"of {len(times)} (target {target} ms)"
    )
    return max(times) <= target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=5)
    parser.add_argument("--keys", type=int, default=40)
    args = parser.parse_args()
    first, ready = [], []
    before = os.times()
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(args.starts):
            with terminal(folder, "play") as screen:
                first.append(screen.ms_until("Help"))
                ready.append(screen.ms_until("Your move"))
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        with terminal(folder, "play") as screen:
            screen.ms_until("Your move")
            screen.type("go infinite\r")
            screen.ms_until("depth")
            thinking = key_times(screen, args.keys)
            screen.type("stop\r")
            screen.ms_until("Moving the pieces")
            moving = key_times(screen, args.keys // 2)
        big = Path(folder, "big.pgn")
        big.write_text(GAME * (BIG_FILE_BYTES // len(GAME)))
        with terminal(folder, "replay", str(big), "--paused") as screen:
            opened = screen.ms_until("Paused: ply 0 of 6")
    met = [
        report("first screen", first, FIRST_SCREEN_MS),
        report("ready for a move", ready, FIRST_SCREEN_MS),
        report("a key while the board thinks", thinking, KEY_MS),
        report("a key while the gantry moves", moving, KEY_MS),
        report("the first game of a 100 MB file", [opened], FIRST_SCREEN_MS),
    ]
    print(f"CPU time from start to quit, with the simulator's: {1000 * cpu / args.starts:.0f} ms")
    print(f"load average {os.getloadavg()[0]:.1f}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
