"""Times the robot's planning under MicroPython, for tools/measure/planning.py.

The real robot runs with its carrying and saving left out, so all the time is planning. As a script
it plays the games on stdin, a line of moves each, and prints every move's case and time.
"""

import gc
import json
import sys
from time import ticks_diff, ticks_us

from base.events import ASK
from base.heap import TemporaryImports, module
from config import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from base.types import Task


def _nothing(*_: object) -> Task:
    yield 0


def _report(line: str, event: int = 0, *details: object) -> None:
    if event == ASK:
        raise RuntimeError(line.split()[1])


class Probe:
    def __init__(self, overrides: dict[str, str]) -> None:
        values = settings.Sources(overrides).machine_values()
        self.robot = module("robot.robot").build(values, None, _report, lambda: None, bool, bool)
        self.robot.gantry.prepare = self.robot.carrier.carry = self.robot.carrier.rest = _nothing
        self.ballast: list[bytearray] = []

    def fill_heap(self, free_bytes: int) -> None:
        """Take the rest of the heap, as the hash table does, so that collections count."""
        gc.collect()
        in_one_piece = bytearray(free_bytes // 2)
        for size in (16384, 4096, 1024, 256):
            try:
                while gc.mem_free() - size > len(in_one_piece):
                    self.ballast.append(bytearray(size))
            except MemoryError:
                pass  # the holes that are left are smaller

    def time(self, pieces: str, layout: str, transfers: list[Any]) -> tuple[int, int]:
        """The microseconds that the move takes to plan, and the longest between two yields."""
        table = self.robot.scene.table
        table.pieces, table.layout = bytearray(pieces.encode()), bytearray(layout.encode())
        longest = 0
        start = last = ticks_us()
        with TemporaryImports():
            for _ in self.robot.perform(transfers):
                now = ticks_us()
                longest, last = max(longest, ticks_diff(now, last)), now
        return ticks_diff(ticks_us(), start), longest


def main() -> None:
    from modes.chessrules import ChessRules

    module("rig.standins").install()  # for the pins; this file keeps the real clock
    probe = Probe(json.loads(sys.argv[1]))
    rules = ChessRules(None, None)  # type: ignore[arg-type]
    table = probe.robot.scene.table
    for line in sys.stdin:
        rules.load("")
        pieces = rules.layout().decode()
        pieces += "".join([chr(table.places.stock.get(at, 46)) for at in table.places.stores])
        for text in line.split():
            move = rules.parse(text)
            case = pieces, rules.layout().decode(), rules.transfers(move)
            gc.collect()
            print(json.dumps([probe.time(*case)[0], case]))
            pieces = table.pieces.decode()
            rules.play(move)


if __name__ == "__main__":
    main()
