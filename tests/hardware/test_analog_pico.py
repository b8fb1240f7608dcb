"""Analog sensors on the emulated Pico: its real ADC, a scan's time, the heap and the stack."""

import itertools

import pytest

from mcuchess.calibration.analog import learn_lines
from mcuchess.link import fields
from mcuchess.paths import FIRMWARE
from mcuchess.sim.client import SimBoard
from mcuchess.toolchain import account
from tools.measure.memory import FAST
from tools.person import edited
from tools.pico import Pico

pytestmark = pytest.mark.pico

ADDRESS, DATA = [10, 11, 12, 13, 14, 15], 26
LED_PINS, MODULES = (17, 18, 19), ("pins", "shifted_leds")
EMPTY, PIECE = 2000, 400
# All the new parts at once, on a board with no gantry.
PARTS = {"sensors": "addressed", "sensor_address_pins": " ".join(map(str, ADDRESS))}
PARTS |= {"sensor_select_pins": "none", "sensor_settle_us": "auto", "lights_pins": "17 18 19"}
PARTS |= {"display": "lcd16x2", "lcd_pins": "0 1 2 3 4 5"}


def run(pico, *lines):
    said = []
    for line in lines:
        said += pico.command(line, seconds=60)
        assert said[-1] == "ok", (line, said)
    return said


def firmware(profile, records=()):
    files = {f"profiles/{profile.name}": profile.read_text()}
    return Pico(files=files | dict(records), trace=True)


def held(pico):
    memory = fields(run(pico, "memory")[-2].removeprefix("memory "))
    return int(memory["used"]) - int(memory["spare"])


def test_a_scan_and_a_move_by_colour(tmp_path):
    """Its records come from a simulated board, as they would outlast a reflash."""
    profile = edited("echess", PARTS, tmp_path)
    with SimBoard(profile, state=tmp_path / "state") as board:
        for line in "unset hash", "set ponder off", "new manual":
            board.ok(line)
    saved = (tmp_path / "state" / "flash" / "saved").iterdir()
    counts = [EMPTY + PIECE] * 16 + [EMPTY] * 32 + [EMPTY - PIECE] * 16
    with firmware(profile, {f"saved/{each.name}": each.read_bytes() for each in saved}) as pico:
        pico.analog(DATA, ADDRESS, counts)
        pico.expect("^ready")
        heap = held(pico)
        pico.edges()
        pico.run(0.3)
        ends = [edge.ns for edge in pico.edges() if edge.pin == ADDRESS[-1]]
        reading_ms = 2 * min(b - a for a, b in itertools.pairwise(ends)) / 1e6
        period_ms = (ends[-1] - ends[-3]) / 1e6
        print(f"reading {reading_ms:.1f} ms, every {period_ms:.0f} ms; {heap} bytes")
        assert reading_ms < 20 and period_ms < 60 and heap < account.PANEL_BUDGET
        counts[6], counts[21] = EMPTY, EMPTY + PIECE
        pico.analog(DATA, ADDRESS, counts)
        pico.expect("^move g1f3", seconds=5)


def test_a_matrix_of_leds_is_scanned_through_the_real_soft_spi(tmp_path):
    sources = {f"{name}.py": (FIRMWARE / "hardware" / f"{name}.py").read_text() for name in MODULES}
    with Pico(tmp_path, files=sources, trace=True) as pico:
        pico.execute(
            "from pins import Line; from shifted_leds import LedMatrix\n"
            f"LedMatrix([Line(pin, False) for pin in {LED_PINS}]).show([1] + [0] * 62 + [1])"
        )
        pico.edges()
        pico.run(0.02)
        data, word, latched = 0, 0, []
        for _, pin, level in pico.edges():
            data = level if pin == LED_PINS[0] else data
            word = word << 1 & 0xFFFF | data if (pin, level) == (LED_PINS[1], 1) else word
            latched += [word] * ((pin, level) == (LED_PINS[2], 1))
        assert len(latched) >= 15 and set(latched[2:]) == {0xFE01, 0x7F80}


def test_levels_are_learnt_beside_a_gantry_with_a_long_leash(tmp_path):
    counts = [EMPTY + PIECE] * 16 + [EMPTY] * 32 + [EMPTY + PIECE] * 16
    bare = {"switch_x_pin": "none", "switch_y_pin": "none", "home_x": 48, "home_y": 0, "lag_mm": 8}
    with firmware(edited("autopatzer", FAST | bare, tmp_path)) as pico:
        pico.analog(DATA, ADDRESS, counts)
        pico.expect("^ready")
        said = run(pico, "set ponder off", "set profile autopatzer", "calibrate levels")
        assert any("levels have been learnt" in line for line in said)
        assert f"levels 16 {' '.join([str(EMPTY)] * 16)}" in said
        run(pico, *learn_lines([EMPTY] * 64, [PIECE // 3] * 64), "home", "placed", "new manual")
        pico.send("Nc3\n")
        pico.run(5, until_edges=[7], count=1)  # the magnet has taken the knight
        counts[1], counts[18] = EMPTY, EMPTY + PIECE
        pico.analog(DATA, ADDRESS, counts)
        assert not [line for line in pico.expect("^ok", seconds=20) if "retry" in line]
        heap = held(pico)
        print(f"{heap} bytes")
        assert heap < account.HEAP_BUDGET
