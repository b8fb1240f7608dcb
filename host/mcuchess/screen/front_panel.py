"""The simulated board's own display, lights and keys, as the simulator decodes them."""

from rich.style import Style
from rich.text import Text
from textual.binding import Binding

from mcuchess.screen.panels import clickable
from mcuchess.screen.picture import ACCENT, DIM
from mcuchess.screen.widgets import Panel

# Each of the board's keys: the arrow that presses it with Shift, and its label.
KEYS = {
    "up": ("up", "↑"),
    "down": ("down", "↓"),
    "select": ("right", "→ OK"),
    "back": ("left", "← back"),
}
BINDINGS = [
    Binding(f"shift+{arrow}", f"press('{key}')", priority=True) for key, (arrow, _) in KEYS.items()
]
DISPLAY_STYLE = "#d8f3ff on #06222e"
LIGHTS = {"leds": 8, "corners": 9}  # By the event's word: how many there are along a side.


def _bright(colour: str) -> str:
    """At full brightness, since a dimmed LED still looks lit."""
    parts = bytes.fromhex(colour)
    return "#" + bytes(255 * part // max(parts) for part in parts).hex()


class FrontPanel(Panel):
    """Hidden until the simulator tells of a display or of lights."""

    DEFAULT_CSS = "FrontPanel { display: none; text-wrap: nowrap; border-top: solid $panel; }"

    def __init__(self) -> None:
        super().__init__()
        self.display_rows: list[str] = []
        self.rows = 0  # That it takes on the screen.
        self._lit: dict[str, str] = {}
        self._side = 0

    def hear(self, line: str) -> None:
        word, _, rest = line.removeprefix("event ").partition(" ")
        if not line.startswith("event ") or word not in ("display", *LIGHTS):
            return
        if word == "display":
            self.display_rows = rest.split("|")[1:-1]
        else:
            self._side, self._lit = LIGHTS[word], dict(one.split("=") for one in rest.split())
        lines = [
            self._row(row) + self._rank(row)
            for row in range(max(len(self.display_rows), self._side))
        ]
        if self.display_rows:
            keys = [
                Text.assemble((label, Style.parse(ACCENT) + clickable(f"press('{key}')")))
                for key, (_, label) in KEYS.items()
            ]
            lines.append(Text(" ").join([Text("click, or Shift+", DIM), *keys]))
        self.rows = self.styles.height = len(lines) + 1
        self.display = True
        self.show(Text("\n").join(lines))

    def _row(self, row: int) -> Text:
        width = max(map(len, self.display_rows), default=0)
        gap = " " * (width < 20)  # The widest display leaves none in 80 columns.
        if row >= len(self.display_rows):
            return Text(" " * width + gap)
        return Text.assemble((self.display_rows[row].ljust(width), DISPLAY_STYLE), gap)

    def _rank(self, row: int) -> Text:
        text = Text()
        for file in "abcdefghi"[: self._side if row < self._side else 0]:
            colour = self._lit.get(f"{file}{self._side - row}")
            text.append("● " if colour else "· ", _bright(colour) if colour else DIM)
        return text
