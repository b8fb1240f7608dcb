"""Winning strategies for Connect Four, down to where the firmware's own solver takes over."""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from mcuchess.problems import Problem
from mcuchess.sim import runtimes
from mcuchess.training.connect4.bitboards import Position
from mcuchess.training.connect4.solver import Solver

FEWEST_DISCS = 8  # for the firmware to try its solver

_SCRIPT = Path(runtimes.__file__).parent / "scripts" / "run_connect4.py"
_MIRROR = str.maketrans("1234567", "7654321")
_CENTRE = 3
_FIRST_TURN_NODES = 1000


class FirmwareSolver(runtimes.RunningScript):
    """The firmware's own solver, in a process, so the table fits the very code that will use it."""

    def __init__(self, nodes: int) -> None:
        self._nodes = nodes
        runtime, firmware, _ = runtimes.fastest()
        super().__init__(_SCRIPT, runtime=runtime, firmware=firmware)

    def proves(self, moves: str) -> bool:
        """Whether it finds the win in both mirror images, which it searches in other orders."""
        images = moves, moves.translate(_MIRROR)
        return all(int(self.answer(f"{image} {self._nodes}")) for image in images)


class Chooser:
    """Finds the winning move with the smallest proof, which needs the fewest entries after it."""

    def __init__(self) -> None:
        self._solvers = {bits: Solver(bits) for bits in (24, 19)}

    def column(self, position: Position) -> int:
        """The moves take turns at the solver, from an empty table, until one is proven."""
        if not position.filled:
            return _CENTRE  # the rest of the strategy is its proof
        solver = self._solvers[24 if position.discs() < FEWEST_DISCS else 19]
        solver.forget()
        symmetric = position == position.mirrored()
        rivals = [
            column for column in position.safe_columns() if column <= _CENTRE or not symmetric
        ]
        nodes = _FIRST_TURN_NODES
        while rivals:
            for column in rivals[:]:
                holds = solver.try_reaching(position.play(column), 0, nodes)
                if holds is False:
                    return column
                if holds:
                    rivals.remove(column)
            nodes += nodes // 4
        raise Problem("the solver finds no win in a position that should be won")


def extend(choices: dict[str, int | None], starts: Sequence[str], nodes: int) -> Iterator[str]:
    """Fill in `choices` from those won positions on, and yield each position as it is added.

    A position is its moves, as `setup` takes them. It gets a column, or None if the firmware finds
    the win within `nodes`. What `choices` holds already is kept, so a run can be resumed.
    """
    chooser = Chooser()
    later, waiting = deque(starts), deque[str]()
    seen = {Position.after(moves).key() for moves in starts}
    with FirmwareSolver(nodes) as firmware:
        while waiting or later:
            position = Position.after(moves := (waiting or later).popleft())
            if moves not in choices:
                easy = len(moves) >= FEWEST_DISCS and firmware.proves(moves)
                choices[moves] = None if easy else chooser.column(position)
                yield moves
            if (column := choices[moves]) is not None:
                after = position.play(column)
                for reply in after.safe_columns():
                    if (key := after.play(reply).key()) not in seen:
                        seen.add(key)
                        waiting.append(f"{moves}{column + 1}{reply + 1}")
