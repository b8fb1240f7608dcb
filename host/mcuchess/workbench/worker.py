"""The process that trains: `mcuchess train octavius`, with its progress as lines of JSON.

A byte on its input stops it at a checkpoint. So does the input's end, which means that the server
has gone, but then it takes no longer than GRACE_SECONDS.
"""

import argparse
import contextlib
import json
import os
import signal
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from mcuchess.problems import Problem, describe
from mcuchess.training import needing_extra
from mcuchess.training.octavius import cli
from mcuchess.training.octavius.watcher import Stopped, Watcher
from mcuchess.workbench.progress import Progress

if TYPE_CHECKING:
    from mcuchess.training.run import Run

GRACE_SECONDS = 3.0
SEND_SECONDS = 0.25
MOST_POINTS = 300  # Of a curve.
POINT_SHARE = 1 / 60  # Of the run so far, or of its first epoch, lies between two points.
NICENESS = 10


class Reporter(Watcher):
    def __init__(self, folder: Path, output: int) -> None:
        self.progress = Progress.read(folder) or Progress()
        self.progress.phase, self.progress.error = "starting", ""
        self.stopping = False
        self._folder, self._output = folder, output
        self._losses: list[float] = []  # Since the curve's last point.
        self._sent_at = 0.0

    def read_game(self) -> None:
        self.progress.games += 1
        self._reach("reading")

    def learnt(self, epochs: float, loss: float, nodes: list[list[float]]) -> None:
        progress = self.progress
        progress.done = epochs
        progress.nodes = [[round(node, 3) for node in row] for row in nodes]
        self._losses.append(loss)
        last = progress.curve[-1][0] if progress.curve else None
        if last is None or epochs - last >= POINT_SHARE * max(1, epochs):
            mean = sum(self._losses) / len(self._losses)
            progress.curve.append([round(epochs, 4), round(mean, 4)])
            self._losses.clear()
        if len(progress.curve) > MOST_POINTS:
            del progress.curve[1::2]
        self._reach("training")

    def ended_epoch(self, run: "Run") -> None:
        shown = run.history[:: -(len(run.history) // MOST_POINTS + 1)][::-1]
        self.progress.history = [{key: round(one[key], 4) for key in one} for one in shown]
        self.progress.write(self._folder, "stopped")

    def end(self, phase: str, error: str = "") -> None:
        self.progress.error = error
        self.progress.write(self._folder, phase)

    def _reach(self, phase: str) -> None:
        if self.stopping:
            raise Stopped
        if phase != self.progress.phase or time.monotonic() - self._sent_at > SEND_SECONDS:
            self.progress.phase, self._sent_at = phase, time.monotonic()
            line = json.dumps(asdict(self.progress)) + "\n"
            with contextlib.suppress(OSError), open(self._output, "w", closefd=False) as output:
                output.write(line)


def _listen(reporter: Reporter, source: int) -> None:
    while True:
        server_is_there = os.read(source, 1)
        reporter.stopping = True
        if reporter.progress.phase == "starting":  # PyTorch is loading, and nothing is lost.
            os._exit(0)
        if not server_is_there:
            time.sleep(GRACE_SECONDS)
            os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's, which then stops us.
    if sys.platform != "win32":
        os.nice(NICENESS)
    # The pipes are moved aside, so that no library reads or prints into them.
    source, output, nothing = os.dup(0), os.dup(1), os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    parser = argparse.ArgumentParser()
    cli.add_parser(parser.add_subparsers())
    arguments = parser.parse_args(["octavius", *sys.argv[1:]])
    reporter = Reporter(arguments.folder, output)
    threading.Thread(target=_listen, args=(reporter, source), daemon=True).start()
    try:
        with needing_extra():
            cli.train(arguments, reporter)
        reporter.end("done")
    except Stopped:
        reporter.end("stopped")
    except (Problem, OSError) as error:
        reporter.end("failed", describe(error))


if __name__ == "__main__":
    main()
