"""The same visit to the simulator and to the emulated Pico, whose buses must show the same.

Both start from one flash, and get only keys, pieces and power cuts. After each of those the Pico's
I2C and LED traffic is decoded until it gives the simulator's screen and lights. The emulator has
no table, so `standalone` runs without sensors and switches, and `sensor-board` on a diode matrix.
"""

import argparse
import contextlib
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import chess

from mcuchess.sim.client import BoardError, SimBoard
from mcuchess.sim.trace import TracedTable
from mcuchess.toolchain import account, build, sources
from tools.measure import memory
from tools.person import Person, edited
from tools.pico import Pico

SETTINGS = {"nodes": 60, "hash": 8, "seed": 1, "book": "off"}
KEYS = {"up": 26, "down": 27, "select": 20, "back": 22}
SCL, SDA, LIGHTS = 1, 0, 28
ROWS, COLUMNS = range(2, 10), range(10, 18)
MATRIX = {"sensors": "matrix", "settle_ms": "250", "button_up_pin": "!26", "button_down_pin": "!27"}
MATRIX |= {"sensor_select_pins": " ".join(f"!{pin}" for pin in ROWS)}
MATRIX |= {"sensor_data_pins": " ".join(f"!{pin}" for pin in COLUMNS)}
PRESS_SECONDS = 0.1
TIMEOUT_SECONDS = 20


class Lockstep(Person):
    """All that is done to the simulated board is done to the Pico too."""

    def __init__(self, board: SimBoard, pico: Pico, table: TracedTable, sensed: bool) -> None:
        super().__init__(board)
        self.pico = pico
        self.compared: set[tuple[str, ...]] = set()
        self._table = table
        self._sensed = sensed
        self._follow_pieces()

    def do(self, *actions: str) -> None:
        for action in actions:
            super().do(action)
            verb, *words = action.split()
            if verb == "press":
                self.pico.drive(KEYS[words[0]], 0)
                self._run(PRESS_SECONDS)
                self.pico.drive(KEYS[words[0]], None)
            self._follow_pieces()
            self._run(PRESS_SECONDS)
            if verb != "put":  # which the simulated hand follows with a wait
                self.compare()

    def cut_power(self) -> None:
        self.board.ok("sim cut 0")
        self.board.send("sim wait 100")
        self.pico.reset()
        self.heard += self.pico.expect("^ready")
        self.compare()

    def compare(self) -> None:
        rows = [line[12:] for line in self.board.ok("sim display")]
        wanted, deadline = (
            (rows, self.board.value("sim leds")),
            self.pico.seconds + TIMEOUT_SECONDS,
        )
        while (shown := self._decoded()) != wanted:
            if self.pico.seconds > deadline:
                raise BoardError(f"the Pico shows {shown}, and the simulator {wanted}")
            self._run(PRESS_SECONDS)
        self.compared.add((*rows, wanted[1]))

    def _run(self, seconds: float) -> None:
        for line in self.pico.run(seconds):
            if line.startswith(("Traceback", "note internal", "note memory", "note display")):
                raise BoardError("\n".join([line, *self.pico.run(1)]))

    def _decoded(self) -> tuple[list[str], str]:
        self._table.feed_i2c(self.pico.transfers())
        self._table.feed(edge for edge in self.pico.edges() if edge.pin == LIGHTS)
        return self._table.panel()

    def _follow_pieces(self) -> None:
        if self._sensed:
            squares = chess.BaseBoard(self.board.value("sim board")).piece_map()
            self.pico.connect([(ROWS[at // 8], COLUMNS[at % 8]) for at in squares])


@contextlib.contextmanager
def lockstep(name: str, changes: Mapping[str, str], address: int) -> Iterator[Lockstep]:
    """Both are switched on with the flash of a board that has just been commissioned."""
    with tempfile.TemporaryDirectory() as scratch:
        profile, state = edited(name, changes, Path(scratch)), Path(scratch, "state")
        with SimBoard(profile, state=state, settings=SETTINGS):
            pass
        files: dict[str, str | bytes] = dict(sources.contents(state / "flash"))
        with (
            SimBoard(profile, state=state) as board,
            Pico(files=files, trace=True) as pico,
            TracedTable(profile) as table,
        ):
            pico.attach_i2c(SCL, SDA, address)
            both = Lockstep(board, pico, table, name == "sensor-board")
            pico.expect("^ready")
            both.compare()
            yield both
            print(f"{name}: {len(both.compared)} different screens and lights, all the same")


def standalone() -> bool:
    """Gives whether the heap is within its budget, with sensors, switches and clocks on again."""
    with lockstep("standalone", memory.UNWIRED | memory.FAST, 0x3C) as person:
        person.do("mark", "press select", "press back", "press up", "press up", "press select")
        person.choose("Home")
        person.menu("New game", "Black", "Level 3")
        person.press("select select select")  # the first move of the first piece
        person.menu("Hint")
        person.menu("Take back")

        pico = person.pico
        wired = {"sensors": "mux", "switch_x_pin": "!8", "switch_y_pin": "!9", "clock": "300"}
        for key, value in (wired | {"home_x": "-135", "home_y": "-35"}).items():
            memory.ok(pico, f"stage {key} {value}")
        memory.ok(pico, "stage apply")
        pico.run(0.5)
        heap = memory.heap(pico)
    worst = heap["held"] + memory.MOST_PLIES * memory.BYTES_PER_PLY
    planned = account.heap_by_mode(build.build("pico"), "armv6m", panel=True)["chess"]
    print(f"heap held, with the longest game's record: {worst:,} of {account.PANEL_BUDGET:,}")
    print(f"the build's account: {planned:,}; hash table and network: {heap['spare']:,}")
    return worst <= account.PANEL_BUDGET


def sensor_board() -> bool:
    with lockstep("sensor-board", MATRIX, 0x27) as person:
        person.move("g1 f3")
        reply = person.moves_heard()[1]
        person.cut_power()
        person.move(f"{reply[:2]} {reply[2:]}")
        person.move("b1 b3")
        person.move("b3 b1")
        person.move(f"{reply[2:]} {reply[:2]}")
        person.do("lift e1", "lift e8")
        person.move("box e4", "box d5")
        return person.screen()[0] == "White wins 1-0"


def main() -> int:
    visits = {"standalone": standalone, "sensor-board": sensor_board}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="*", metavar="EXAMPLE", help=" or ".join(visits))
    results = [visits[name]() for name in parser.parse_args().examples or visits]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
