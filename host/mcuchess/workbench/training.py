"""Starts and stops the process that trains. There is at most one."""

import contextlib
import json
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import replace

from mcuchess.problems import Problem
from mcuchess.training import check_extra
from mcuchess.training.octavius import training_set
from mcuchess.training.octavius.cli import CHECKPOINT, SET_FILE
from mcuchess.training.octavius.recipe import Recipe
from mcuchess.workbench import sets, sources, worker
from mcuchess.workbench.networks import LOG, Network
from mcuchess.workbench.progress import Progress
from mcuchess.workbench.sets import TrainingSet

MOST_BOARDS = 20_000  # In a step, at 7 KB each.
USUAL_MOVES = 40


class Training:
    def __init__(self, changed: Callable[[], None]) -> None:
        """`changed` is called from any thread."""
        self.running: tuple[Network, Progress] | None = None
        self.stopping = False
        self._changed = changed
        self._lock = threading.Lock()
        self._closed = False
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, network: Network, wanted: TrainingSet) -> None:
        """A new run, from the weights that the network has. A refusal changes nothing."""
        with self._lock:
            self._check_free()
            record, recipe = network.own(), wanted.recipe(network.settings)
            chosen = sources.chosen(wanted.games)
            sources.check_games(chosen, recipe.player)
            _check_step(recipe)
            (record.folder / CHECKPOINT).unlink(missing_ok=True)
            games = sources.copy(chosen, record.folder / "games")
            training_set.write(record.folder / SET_FILE, games, recipe)
            ids = [source.id for source in chosen]
            record.update(training={"games": ids, "settings": sets.settings_of(recipe)})
            self._spawn(network, Progress(epochs=recipe.epochs))

    def go_on(self, network: Network, epochs: int) -> None:
        """From the checkpoint, until the run has had that many epochs in all."""
        with self._lock:
            self._check_free()
            if not (progress := Progress.read(network.own().folder)):
                raise Problem(f"{network.name} has no training to go on with")
            TrainingSet([], {"epochs": epochs}).recipe(network.settings)
            if epochs < progress.done or (epochs == progress.done and progress.phase == "done"):
                raise Problem(f"it has had {progress.done:.3g} epochs already: ask for more")
            self._spawn(network, replace(progress, epochs=epochs, games=0))

    def stop(self) -> None:
        """Returns at once. `running` ends when the checkpoint is written."""
        if self.running and self._process and self._process.stdin and not self.stopping:
            self.stopping = True
            with contextlib.suppress(OSError, ValueError):  # It has just ended.
                self._process.stdin.write(b"\n")
            self._changed()

    def remove(self, network: Network) -> None:
        with self._lock:
            if self.running and self.running[0].id == network.id:
                raise Problem(f"{network.name} is being trained", "Stop that first.")
            network.own().remove()

    def close(self) -> None:
        """Returns when the process has ended."""
        with self._lock:
            self._closed = True
        if (process := self._process) and process.stdin:
            process.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(worker.GRACE_SECONDS + 1)
            process.kill()
            process.wait()

    def _check_free(self) -> None:
        check_extra()
        if self._closed:
            raise Problem("the server is ending")
        if self.running:
            raise Problem(f"{self.running[0].name} is being trained", "Stop that first.")

    def _spawn(self, network: Network, progress: Progress) -> None:
        folder = network.own().folder
        progress.write(folder, "stopped")
        flags = ["--resume", f"--set={folder / SET_FILE}", f"--folder={folder}"]
        flags += [f"--epochs={progress.epochs}"]
        flags += [f"--start-from={network.path}"] * network.path.exists()
        with open(folder / LOG, "ab") as log:  # With a log, --resume needs no checkpoint.
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker.__name__, *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )
        self.running, self.stopping = (network, replace(progress, phase="starting")), False
        threading.Thread(target=self._follow, args=(network, process), daemon=True).start()
        self._changed()

    def _follow(self, network: Network, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        try:
            with process, open(process.stdout.fileno(), "rb", closefd=False) as lines:
                for line in (line for line in lines if line.endswith(b"\n")):
                    self.running = network, Progress(**json.loads(line))
                    self._changed()
            if process.returncode and not self._closed:
                error = f"the trainer ended with code {process.returncode}: see the log"
                folder = network.own().folder
                replace(Progress.read(folder) or Progress(), error=error).write(folder, "failed")
        finally:
            self.running = None
            self._changed()


def _check_step(recipe: Recipe) -> None:
    moves = USUAL_MOVES if recipe.every_move else recipe.alternatives + 1
    if recipe.batch * moves > MOST_BOARDS:
        most = MOST_BOARDS // moves
        raise Problem(f"with that many other moves, batch can be at most {most:,} on the page")
