"""Writes docs/build/wiring.md and its diagrams from the profiles: `python -m tools.wiring`."""

import json
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from schemdraw import elements as elm

from mcuchess.board.wiring import BOARDS, Wire, wires_of
from mcuchess.sim.runtimes import run_script
from tools import circuits
from tools.drawing import ROW, box, sheet, text

DOCS = Path(__file__).parents[1] / "docs"
DRAWN = ("rp2040", "esp32")

_PROBE = Path(__file__).with_name("probes") / "wiring.py"
_BOARD_WIDTH, _WIRE, _MODULE_WIDTH = 4.6, 3.6, 7.8
_ESP32_NO_PULL = range(34, 40)

_CIRCUITS = {
    "coil-driver": circuits.coil_driver,
    "optocoupler": circuits.optocoupler,
    "driver-carrier": circuits.carrier,
    "driver-tmc2209": circuits.tmc2209,
    "driver-uc3770": circuits.uc3770,
}


class Machine(NamedTuple):
    profile: str
    chip: str
    wires: list[Wire]


def machines() -> list[Machine]:
    with tempfile.TemporaryDirectory() as flash:
        listed = json.loads(run_script(_PROBE, cwd=Path(flash)))
    return [
        Machine(profile, chip, wires_of(dict(pins), driver, sensors))
        for profile, chip, driver, sensors, pins in listed
    ]


def page(every: list[Machine]) -> str:
    lines = [
        "# Wiring",
        "",
        "`python -m tools.wiring` writes this page and its diagrams from `firmware/profiles/`.",
        "[Building](machine.md) has the parts and the coil driver, [Motor drivers](drivers.md)",
        "what each of those needs, and [Profiles](profiles.md#pins) the rules for other pins.",
        "Numbers are GPIOs, and `!` marks a line that is active when low. No GPIO may see more",
        "than 3.3 V, and each switch needs [its pull-up](machine.md#inputs-and-33-v).",
        "The Pico 2 is wired as the Pico. Join the grounds of the board, the supplies and every",
        "module that is not behind an optocoupler. Behind one, a dark LED must mean",
        "[coil off](machine.md#coil-safety). None of this has been built on real hardware.",
    ]
    for profile in sorted({machine.profile for machine in every}, reverse=True):
        chips = [machine for machine in every if machine.profile == profile]
        lines += ["", f"## {profile}", ""]
        lines.append("| Setting | Goes to | " + " | ".join(BOARDS[m.chip] for m in chips) + " |")
        lines.append("|---|---|" + "---|" * len(chips))
        rows = [{wire[:3]: wire for wire in machine.wires} for machine in chips]
        for row in dict.fromkeys(row for wires in rows for row in wires):
            key, module, terminal = row
            cells = [f"`{key}`", f"{module.splitlines()[0]}: {terminal}"]
            for wire in (wires.get(row) for wires in rows):
                cells.append("!" * wire.inverted + str(wire.gpio) if wire else "none")
            lines.append("| " + " | ".join(cells) + " |")
        for chip in DRAWN:
            lines += ["", f"![{profile} on the {BOARDS[chip]}](../{_picture(profile, chip)})"]
    return "\n".join(lines) + "\n"


def _picture(profile: str, chip: str) -> str:
    return f"images/wiring-{profile}-{BOARDS[chip].lower()}.svg"


def diagram(machine: Machine) -> bytes:
    """The board in the middle, switches and lamp on its left, and modules on its right."""
    drawing = sheet()
    modules: dict[str, list[Wire]] = {}
    left = 0.0
    for wire in machine.wires:
        if wire.terminal == "switch" or wire.key == "lamp_pin":
            left -= 3 * ROW
            _draw_to_ground(drawing, wire, left + ROW, machine.chip)
        else:
            modules.setdefault(wire.module, []).append(wire)
    right = -ROW
    for module, wires in modules.items():
        right = _draw_module(drawing, module, wires, right)
    box(drawing, 0, 0, _BOARD_WIDTH, min(left, right))
    text(drawing, (_BOARD_WIDTH / 2, 0.5), f"{BOARDS[machine.chip]}, profile {machine.profile}")
    return bytes(drawing.get_imagedata("svg"))


def _draw_to_ground(drawing: Any, wire: Wire, y: float, chip: str) -> None:
    text(drawing, (0.15, y), f"GP{wire.gpio}", "left")
    if wire.terminal == "LED":
        drawing.add(elm.Resistor().at((0, y)).left(2.4).label("330 Ω"))
        drawing.add(elm.LED().left(2.4).label(wire.module, "bottom"))
    else:
        drawing.add(elm.Line().at((0, y)).left(2.4))
        drawing.add(elm.Button(nc=not wire.inverted).right(2.4).at((-4.8, y)).label(wire.module))
        if chip == "esp32" and wire.gpio in _ESP32_NO_PULL:
            drawing.add(elm.Dot().at((-0.6, y)))
            drawing.add(elm.Resistor().at((-0.6, y)).up(1.1).scale(0.6))
            drawing.add(elm.Line().at((-0.85, y + 1.1)).right(0.5))
            text(drawing, (-1.05, y + 0.5), "10k", "right")
            text(drawing, (-1.05, y + 1.1), "3.3 V", "right")
    drawing.add(elm.Ground().at((-4.8, y)).right())


def _draw_module(drawing: Any, module: str, wires: list[Wire], y: float) -> float:
    """From `y` downward; returns where the next may start."""
    x = _BOARD_WIDTH + _WIRE
    end, middle = x + _MODULE_WIDTH, y - ROW * (len(wires) - 1) / 2
    box(drawing, x, y + ROW * 0.65, end, y - ROW * (len(wires) - 0.35))
    text(drawing, (end - 0.35, middle), module, "right")
    if load := wires[0].load:
        drawing.add(elm.Arrow().at((end, middle)).right(0.9))
        text(drawing, (end + 1, middle), load, "left")
    for wire in wires:
        text(drawing, (_BOARD_WIDTH - 0.35, y), f"GP{wire.gpio}", "right")
        drawing.add(elm.Line().at((_BOARD_WIDTH, y)).right(_WIRE - 0.24 * wire.inverted))
        if wire.inverted:
            drawing.add(elm.Dot(open=True, radius=0.12).at((x - 0.12, y)))
        if wire.resistor:
            text(drawing, (x - _WIRE / 2, y + 0.3), wire.resistor)
        text(drawing, (x + 0.15, y), wire.terminal, "left")
        y -= ROW
    return y - ROW


def files() -> dict[str, bytes]:
    """Everything that is generated, by its path under docs/."""
    every = machines()
    made = {"build/wiring.md": page(every).encode()}
    for name, circuit in _CIRCUITS.items():
        made[f"images/{name}.svg"] = circuit()
    drawn = [machine for machine in every if machine.chip in DRAWN]
    return made | {_picture(machine.profile, machine.chip): diagram(machine) for machine in drawn}


if __name__ == "__main__":
    (DOCS / "images").mkdir(exist_ok=True)
    for name, content in files().items():
        (DOCS / name).write_bytes(content)
