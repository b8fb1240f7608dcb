"""The circuits round the coils and the motor drivers, for the pages in docs/build/."""

from typing import Any

from schemdraw import elements as elm

from tools.drawing import ROW, box, sheet, text

_WIDTH, _LEAD = 4.4, 1.6  # of a driver's box, and of a wire that leaves it
_WINDING = "a winding"


def coil_driver() -> bytes:
    drawing = sheet()
    drawing.add(elm.Dot(open=True).at((0, 0)).label("IN", "left"))
    drawing.add(elm.Line().right(1.5))
    drawing.add(elm.Dot())
    drawing.add(elm.Resistor().right(3).label("100 Ω"))
    fet = drawing.add(elm.NFet(bulk=False).right().reverse().anchor("gate"))
    x = fet.drain.x
    text(drawing, (x + 0.4, 0), "logic-level MOSFET,\nfully on at 3.3 V", "left")
    drawing.add(elm.Resistor().at((1.5, 0)).down(2.5).label("4.7k"))
    drawing.add(elm.Line().tox(x))
    drawing.add(elm.Line().at(fet.source).toy(-2.5))
    drawing.add(elm.Dot())
    drawing.add(elm.Ground())
    drawing.add(elm.Line().at(fet.drain).toy(1.3))
    drawing.add(elm.Dot())
    drawing.add(elm.Inductor2().up(2.5).label("coil"))
    drawing.add(elm.Dot())
    drawing.add(elm.Fuse().up(2.5).label("thermal fuse,\non the coil"))
    drawing.add(elm.Vdd().label("coil supply, after fuse and emergency stop"))
    drawing.add(elm.Line().at((x, 1.3)).right(2))
    drawing.add(elm.Diode().up(2.5).label("flyback diode, 1N5819:\nband toward plus", "bottom"))
    drawing.add(elm.Line().left(2))
    return bytes(drawing.get_imagedata("svg"))


def optocoupler() -> bytes:
    """The transistor feeds the driver's input, so that the driver is off while the LED is dark."""
    drawing = sheet()
    coupler = drawing.add(elm.Optocoupler().right().at((0, 0)).label("4N35", "top"))
    drawing.add(elm.Resistor().at(coupler.anode).left(3).label("220 Ω"))
    drawing.add(elm.Dot(open=True).label("GPIO", "left"))
    drawing.add(elm.Line().at(coupler.cathode).left(1))
    drawing.add(elm.Ground().right().label("the board's ground", "left"))
    drawing.add(elm.Line().at(coupler.collector).right(2))
    drawing.add(elm.Dot(open=True).label("5 V on the coil's side", "right"))
    drawing.add(elm.Line().at(coupler.emitter).right(2))
    drawing.add(
        elm.Dot(open=True).label("IN of the coil driver,\nwith its 4.7k to ground", "right")
    )
    return bytes(drawing.get_imagedata("svg"))


def carrier() -> bytes:
    inputs = {
        "ENABLE": "GPIO, and 4.7k to 3.3 V",
        "MS1 (M0)": "3.3 V for half steps",
        "MS2 (M1)": "open",
        "MS3 (M2)": "open",
        "RESET": "",
        "SLEEP": "3.3 V",
        "STEP": "GPIO, and 10k to ground",
        "DIR": "GPIO",
    }
    outputs = {"2B, 2A": _WINDING, "1A, 1B": "the other", "VDD": "3.3 V; on a DRV8825, nothing"}
    drawing = _driver("A4988 (DRV8825) carrier", inputs, outputs, "VMOT")
    _tie(drawing, 4)
    text(drawing, (_WIDTH / 2, -9.6 * ROW), "Set the current limit on VREF before the first move.")
    return _with_warning(drawing, 10.4)


def tmc2209() -> bytes:
    inputs = {
        "EN": "GPIO, and 4.7k to 3.3 V",
        "MS1": "ground on A, 3.3 V on B",
        "MS2": "ground",
        "STEP": "GPIO",
        "DIR": "GPIO",
        "PDN_UART": "RX, and the other driver",
    }
    outputs = {"A1, A2": _WINDING, "B1, B2": "the other", "VIO": "3.3 V"}
    drawing = _driver("TMC2209 on its UART", inputs, outputs, "VM")
    drawing.add(elm.Dot().at((-0.6, -6 * ROW)))
    drawing.add(elm.Line().down(1.6 * ROW))
    drawing.add(elm.Resistor().left(2.4).label("1k", "bottom"))
    text(drawing, (-3.35, -7.6 * ROW), "TX", "right")
    return _with_warning(drawing, 9.8)


def uc3770() -> bytes:
    inputs = {
        "PHASE": "its optocoupler",
        "I0": "",
        "I1": "ground: both low is full current",
        "VR": "sets the current limit",
        "T": "56k and 820 pF to ground",
        "C": "E, through an RC filter",
    }
    outputs = {"MA, MB": _WINDING, "E": "the sense resistor, to ground", "VCC": "5 V"}
    drawing = _driver("UC3770, one for each winding", inputs, outputs, "VM")
    _tie(drawing, 1)
    return _with_warning(drawing, 9.6)


def _driver(title: str, inputs: dict[str, str], outputs: dict[str, str], supply: str) -> Any:
    """A box with its inputs on the left; on the right its supply and capacitor, then the rest."""
    drawing = sheet()
    box(drawing, 0, 0, _WIDTH, -ROW * (max(len(inputs), 4 + len(outputs)) + 0.8))
    text(drawing, (_WIDTH / 2, 0.5), title)
    for row, (name, source) in enumerate(inputs.items(), 1):
        text(drawing, (0.15, -row * ROW), name, "left")
        drawing.add(elm.Line().at((0, -row * ROW)).left(_LEAD if source else _LEAD / 2))
        text(drawing, (-_LEAD - 0.35, -row * ROW), source, "right")
    rows = [(1, supply, "motor supply, after fuse\nand emergency stop", 3), (4, "GND", "ground", 3)]
    rows += [(row, name, load, 1) for row, (name, load) in enumerate(outputs.items(), 5)]
    for row, name, load, leads in rows:
        text(drawing, (_WIDTH - 0.35, -row * ROW), name, "right")
        drawing.add(elm.Line().at((_WIDTH, -row * ROW)).right(leads * _LEAD))
        text(drawing, (_WIDTH + leads * _LEAD + 0.15, -row * ROW), load, "left")
    drawing.add(elm.Dot().at((_WIDTH + 1, -ROW)))
    drawing.add(elm.Capacitor(polar=True).down(3 * ROW))
    drawing.add(elm.Dot())
    text(drawing, (_WIDTH + 1.6, -2.5 * ROW), "100 µF, right at the driver", "left")
    return drawing


def _tie(drawing: Any, above: int) -> None:
    """Join the input after this many others to the next one."""
    drawing.add(elm.Line().at((-_LEAD / 2, -(above + 1) * ROW)).down(ROW))
    drawing.add(elm.Dot())


def _with_warning(drawing: Any, row: float) -> bytes:
    text(drawing, (_WIDTH / 2, -row * ROW), "Never plug or unplug a motor while it has power.")
    return bytes(drawing.get_imagedata("svg"))
