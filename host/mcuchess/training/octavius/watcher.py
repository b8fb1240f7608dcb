"""Whoever follows a training run."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mcuchess.training.run import Run


class Stopped(Exception):
    """A watcher's `read_game` or `learnt` raises it to end the run, which can then be resumed."""


class Watcher:
    """This one, the command line's, draws `curve.png`."""

    def read_game(self) -> None:
        """One more game has been read."""

    def learnt(self, epochs: float, loss: float, nodes: list[list[float]]) -> None:
        """After each batch. `nodes` are those of a move played, and of another move."""

    def ended_epoch(self, run: "Run") -> None:
        names = list(run.history[0])
        panels = {
            "Loss": [name for name in names if name.endswith("loss")],
            "Picks the move played": [name for name in names if name.startswith("match_")],
            "Passes the test": [name for name in names if name.startswith("pass_")],
        }
        run.plot({title: lines for title, lines in panels.items() if lines})
