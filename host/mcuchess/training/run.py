"""What every trainer needs around its loop: seed, log, checkpoint and curve."""

import argparse
import pickle
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure

from mcuchess.problems import Problem

CHECKPOINT_VERSION = 1
OUTPUTS = (
    *("engine.net", "engine-wide.net", "tables.net", "octavius.net", "connect4.net"),
    *("training-set.toml", "curve.png", "board-image.png", "output-nodes.png"),
)


class Run:
    """One training run and its folder: `train.log`, `checkpoint.pt` and `curve.png`.

    Draw random numbers from `rng` or from torch. The checkpoint keeps both, so a resumed run
    ends with the same weights as one that was never interrupted.
    """

    def __init__(
        self,
        arguments: argparse.Namespace,
        settings: Mapping[str, Any],
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        """`arguments` are those of `add_run_options`; `settings` must not change on resumption.

        `defaults` stand in for the settings that are younger than a checkpoint.
        """
        self._defaults = defaults or {}
        self.folder: Path = arguments.folder
        self.settings = {**settings, "seed": arguments.seed}
        self.history: list[dict[str, float]] = []
        self.rng = np.random.default_rng(arguments.seed)
        self._parts: dict[str, Any] = {}
        self._checkpoint = self.folder / "checkpoint.pt"
        self._log = self.folder / "train.log"
        self._claim_folder(arguments.resume, arguments.force)
        self._saved = self._read_checkpoint() if arguments.resume else None
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log.touch()
        torch.manual_seed(arguments.seed)
        torch.set_num_threads(arguments.threads)
        torch.set_flush_denormal(True)  # the momentum of idle weights fades into slow numbers

    def _claim_folder(self, resume: bool, force: bool) -> None:
        if force and not resume:
            self._checkpoint.unlink(missing_ok=True)
        found = [name for name in OUTPUTS if (self.folder / name).exists()]
        if found and not (force or self._log.exists() or self._checkpoint.exists()):
            raise Problem(
                f"{self.folder} holds {found[0]}, which no training run there has written",
                "Choose another folder with --folder, or add --force to replace it.",
            )
        if not resume and self._checkpoint.exists():
            raise Problem(
                f"{self.folder} holds an earlier run: continue it with --resume, "
                "choose another folder with --folder, or replace it with --force"
            )

    def restore(self, **parts: Any) -> dict[str, Any] | None:
        """Load these models and optimisers, which every checkpoint then holds.

        Gives the rest of the state, or None in a new run. Call it just before the loop.
        """
        self._parts = parts
        saved, self._saved = self._saved, None
        if saved is None:
            return None
        self.history = saved["history"]
        self.rng.bit_generator.state = saved["numpy"]
        torch.set_rng_state(saved["torch"])
        state: dict[str, Any] = saved["state"]
        for name, part in parts.items():
            part.load_state_dict(state[name])
        return state

    def save(self, **state: Any) -> None:
        """Write a checkpoint atomically. `state` holds any more tensors and plain values."""
        partial = self._checkpoint.with_suffix(".part")
        saved = {
            "version": CHECKPOINT_VERSION,
            "settings": self.settings,
            "history": self.history,
            "numpy": self.rng.bit_generator.state,
            "torch": torch.get_rng_state(),
            "state": {name: part.state_dict() for name, part in self._parts.items()} | state,
        }
        torch.save(saved, partial)
        partial.replace(self._checkpoint)

    def log(self, text: str, shown: bool = True) -> None:
        """Add a line to the log, and print it above any progress bar."""
        if shown:
            print(text)
        with self._log.open("a", encoding="utf-8") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {text}\n")

    def record(self, **figures: float) -> None:
        """Log a point of the learning curve. The first figure is its x axis."""
        self.history.append({name: float(value) for name, value in figures.items()})
        self.log("  ".join(f"{name} {round(value, 4)}" for name, value in figures.items()))

    def plot(self, panels: Mapping[str, Sequence[str]]) -> None:
        """Draw `curve.png`: for each title, a panel with those recorded figures."""
        figure = Figure(figsize=(5 * len(panels), 4), layout="constrained")
        x_name = next(iter(self.history[0]))
        x = [point[x_name] for point in self.history]
        for index, (title, names) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(1, len(panels), index, title=title, xlabel=x_name)
            for name in names:
                axes.plot(x, [point[name] for point in self.history], marker=".", label=name)
            axes.grid(alpha=0.3)
            axes.legend()
        figure.savefig(self.folder / "curve.png")

    def _read_checkpoint(self) -> dict[str, Any] | None:
        if not self._checkpoint.exists():
            if self._log.exists():
                return None  # interrupted before its first checkpoint
            raise Problem(f"there is no run to resume in {self.folder}")
        try:
            saved: dict[str, Any] = torch.load(self._checkpoint, weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
            raise Problem(f"{self._checkpoint} is damaged") from error
        if saved.get("version") != CHECKPOINT_VERSION:
            raise Problem(f"{self._checkpoint} was made by another version of mcuchess")
        for name, value in self.settings.items():
            if (was := saved["settings"].get(name, self._defaults.get(name))) != value:
                raise Problem(f"cannot resume: {name} was {was} and is now {value}")
        return saved
