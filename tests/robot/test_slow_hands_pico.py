"""A slide, a slow castling and a promotion on a Pico's stack."""

import chess
import pytest

from mcuchess.sim.client import SimBoard
from mcuchess.toolchain import sources
from tools.measure.panel import COLUMNS, MATRIX, ROWS, SCL, SDA
from tools.person import edited
from tools.pico import Pico

pytestmark = pytest.mark.pico

FEN = "4k3/P6p/8/8/8/8/8/4K2R w K - 0 1"


def test_the_slow_paths_fit_the_stack_and_the_heap(tmp_path):
    profile, state = edited("sensor-board", MATRIX, tmp_path), tmp_path / "state"
    with SimBoard(profile, state=state, settings={"nodes": 30, "hash": 8}) as board:
        for line in "setup " + FEN, "sim arrange " + FEN.split()[0], "placed":
            board.ok(line)
    files = sources.contents(state / "flash")
    standing = set(chess.Board(FEN).piece_map())

    with Pico(files=files) as pico:

        def touch(squares, awaited):
            standing.symmetric_difference_update(map(chess.parse_square, squares.split()))
            pico.connect([(ROWS[at // 8], COLUMNS[at % 8]) for at in standing])
            said = pico.expect(awaited + "|^Traceback|^note internal|^note memory", seconds=20)
            assert said[-1].startswith(awaited), said
            return said

        pico.attach_i2c(SCL, SDA, 0x27)
        touch("", "ready")
        pico.command("placed")
        touch("e1 f1", "ask hand")  # the king rests on f1 until the machine has shown its reply
        said = touch("f1 g1", "ask finish")
        assert any(line.startswith("event game") and " plies 0 " in line for line in said)
        pico.command("sides manual")
        touch("h1 f1", "move e1g1")
        touch("h7 h6", "move h7h6")
        touch("h6 h5", "move h7h5")
        touch("a7 a8", "ask promotion")
        assert pico.command("a7a8n")[-1] == "ok"
        assert pico.command("history")[0] == "history e1g1 h7h5 a7a8n"
