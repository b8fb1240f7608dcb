"""The archive, a replay, a puzzle and their menus on the emulated Pico: heap, stack and `halt`.

The board is `standalone`, made fast and without sensors, with 500 games in its archive. The
simulator prepares its flash: the game is 80 plies that go round and round from a puzzle's position,
so that little has to move.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chess

from mcuchess.sim.client import BoardError, SimBoard
from mcuchess.sim.runtimes import run_script
from mcuchess.toolchain import account, sources
from tools import board_puzzles
from tools.measure import latency, memory, panel
from tools.measure.memory import ok
from tools.person import edited
from tools.pico import Pico

GAMES, PLIES = 500, 80
MADE_GAMES = Path(__file__).parents[1] / "probes" / "made_games.py"
SETTINGS = {"draws": "off", "nodes": 60, "hash": "auto"}
INSTANTS = (0.6, 0.67, 0.73)  # Seconds after a command, once its code is loaded.


def round_trip(board: chess.Board) -> list[str]:
    """Four quiet plies that give the position again."""
    for first in list(board.legal_moves):
        board.push(first)
        for second in list(board.legal_moves):
            back = [chess.Move(move.to_square, move.from_square) for move in (first, second)]
            trial = board.root()
            for move in (first, second, *back):
                if move in trial.legal_moves and not trial.is_zeroing(move):
                    trial.push(move)
            if len(trial.move_stack) == 4:
                board.pop()
                return [move.uci() for move in trial.move_stack]
        board.pop()
    return []


def prepared(fen: str, moves: list[str]) -> dict[str, str | bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        profile = edited("standalone", memory.UNWIRED | memory.FAST, Path(scratch))
        state = Path(scratch, "state")
        with SimBoard(profile, state=state, settings=SETTINGS) as board:
            run_script(MADE_GAMES, str(GAMES), cwd=state / "flash")
            for line in ("sides manual", f"setup {fen}", *moves):
                board.ok(line)
        return dict(sources.contents(state / "flash"))


def press(pico: Pico, keys: str) -> list[str]:
    """Gives all that the board says meanwhile."""
    said = pico.run(0.7)  # The keys are not read while the display is written.
    for key in keys.split():
        for level, seconds in ((0, panel.PRESS_SECONDS), (None, 0.7)):
            pico.drive(panel.KEYS[key], level)
            said += pico.run(seconds)
    if any(line.startswith(("Traceback", "note internal", "note memory")) for line in said):
        raise BoardError("\n".join(said))
    return said


def timed(pico: Pico, line: str) -> float:
    began = pico.seconds
    ok(pico, line)
    return 1000 * (pico.seconds - began)


def pins_halt_ms(pico: Pico) -> float:
    """From a `halt` among step pulses to the last of them."""
    pico.run(5, until_edges=latency.STEP_PINS, count=10)
    sent = pico.seconds
    pico.edges()
    ok(pico, "halt")
    if pico.level(latency.MAGNET_PIN):
        raise BoardError("the magnet is still on after halt")
    pulses = [edge.ns / 1e9 for edge in pico.edges() if edge.pin in latency.STEP_PINS]
    return 1000 * (max(pulses, default=sent) - sent)


def measure() -> Iterator[tuple[str, float]]:
    puzzles = board_puzzles.chosen()
    number, puzzle = min(
        (one for one in enumerate(puzzles, 1) if len(one[1].lines[0]) > 1),
        key=lambda one: board_puzzles.posed(one[1]).occupied.bit_count(),
    )
    board = chess.Board(board_puzzles.posed(puzzle).epd())
    trip = round_trip(board)
    files = prepared(board.fen(), trip * (PLIES // 4))
    with Pico(files=files, trace=True) as pico:
        pico.attach_i2c(panel.SCL, panel.SDA, 0x3C)
        pico.expect("^ready")
        for line in ("set echo off", "home", "placed"):
            ok(pico, line)
        yield "ms to keep a game and set a puzzle", timed(pico, f"puzzle {number}")
        yield "ms to give a game", timed(pico, f"archive after {GAMES}")
        yield "ms to note that a PC has it", timed(pico, f"archive fetched {GAMES + 1}")

        quiet = (move for move in board.legal_moves if not board.is_zeroing(move))
        wrong = next(move.uci() for move in quiet if move.uci() != puzzle.lines[0][0])
        assert any("try again" in line for line in ok(pico, wrong))
        assert any("look at" in line for line in press(pico, "back select"))
        said = [line for move in puzzle.lines[0][::2] for line in ok(pico, move)]
        assert any(line.endswith(" solved") for line in said)

        press(pico, "back up up up up select")  # Replay a game
        assert any("script replay" in line for line in press(pico, "select") + pico.run(1))
        ok(pico, "stop")
        yield "heap held, replaying", memory.heap(pico)["held"]

        halts = []
        for seconds in INSTANTS:
            halts.append(latency.thinking_ms(pico, "archive", "halt", seconds))
            ok(pico, "home")
            ok(pico, "placed")
        yield "halt ms, listing", max(halts)
        pico.send("replay go\n")
        pico.expect("^move ", 60)
        yield "halt ms, replaying", pins_halt_ms(pico)


def is_within_budgets(figures: dict[str, float]) -> bool:
    worst = figures["heap held, replaying"] + memory.MOST_PLIES * memory.BYTES_PER_PLY
    halt = max(ms for name, ms in figures.items() if name.startswith("halt"))
    return worst <= account.PANEL_BUDGET and halt <= latency.BUDGET_MS["halt"]


def main() -> int:
    figures = {}
    for name, figure in measure():
        figures[name] = figure
        print(f"{name}: {figures[name]:,.0f}", flush=True)
    return int(not is_within_budgets(figures))


if __name__ == "__main__":
    sys.exit(main())
