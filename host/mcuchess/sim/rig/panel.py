"""The display, the lights and the menu's keys, as a blueprint has them wired."""

from rig import i2c
from rig.clock import clock
from rig.contacts import Contacts
from rig.hints import Spec, Task
from rig.leds import Max7219, ShiftedLeds, Ws2812
from rig.machine import Chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rig.lcd import Lcd, ParallelLcd
    from rig.oled import Oled

KEYS = ("up", "down", "select", "back")

_QUARTER_US = 2000  # of a knob's click: a brisk turn


def _display(kind: str) -> "Lcd | Oled | None":
    if kind.startswith("lcd"):
        from rig.lcd import Lcd

        return Lcd(int(kind[3:5]), int(kind[6]))
    if kind == "none":
        return None
    from rig.oled import Oled

    return Oled(kind == "sh1106", 32 if kind.endswith("_32") else 64)


class Panel:
    def __init__(self, spec: Spec, contacts: Contacts) -> None:
        self._spec = spec
        self._contacts = contacts
        self.display = _display(spec["display"])
        self._parallel: ParallelLcd | None = None
        if spec["lcd_pins"]:
            from rig import lcd

            columns, rows = int(spec["display"][3:5]), int(spec["display"][6])
            self.display = self._parallel = lcd.ParallelLcd(columns, rows, spec["lcd_pins"])
        self._address = spec["display_address"] or (0x27 if "lcd" in spec["display"] else 0x3C)
        self._plugged = self.watched = False
        self._writes = 0  # to the display
        self._reported: list[object] = [None, None, None]  # those, its rows, and the lights
        self.plug(True)
        self._places = [
            spec["lights_map"][at : at + 2] for at in range(0, len(spec["lights_map"]), 2)
        ]
        self.lights: Max7219 | ShiftedLeds | Ws2812 | None = None
        self.chain: Ws2812 | None = None
        self.scanned: bool = spec["lights"] == "74hc595_matrix"  # so a look takes time
        Chip.streams.clear()
        if spec["lights"] == "max7219":
            self.lights = Max7219(spec["lights_pins"])
        elif spec["lights"].startswith("74hc595"):
            self.lights = ShiftedLeds(spec["lights_pins"], len(self._places), self.scanned)
        elif spec["lights"] != "none":
            self.lights = self.chain = Ws2812(len(self._places))
            Chip.streams[spec["lights_pins"][0]] = self.chain.stream
        for pin in [spec["button_%s_pin" % key] for key in KEYS] + list(spec["encoder_pins"]):
            contacts.attach(pin)

    def plug(self, plugged: bool) -> None:
        """The display's power comes with its plug."""
        if self.display and plugged != self._plugged:
            self._plugged = plugged
            self._writes += 1
            self.display.power_on()
            if self._parallel:
                self._parallel.plugged = plugged
            elif plugged:
                i2c.devices[self._address] = self
            else:
                del i2c.devices[self._address]

    def write(self, data: bytes) -> None:
        if self.display and data:
            self._writes += 1
            self.display.write(data)

    def watch(self, on: bool) -> None:
        """Whether the client wants `events`. It starts with all that there is to see."""
        self.watched, self._reported = on and bool(self.display or self.lights), [None, None, None]

    def events(self) -> list[str]:
        """An `event` line for the display and for the lights, if it has changed."""
        writes, rows, lit = self._reported
        lines = []
        written = self._writes + (self._parallel.writes if self._parallel else 0)
        if self.display and writes != written:
            self._reported[:2] = written, "|".join(self.display.rows())
            lines += ["event display |%s|" % self._reported[1]] * (self._reported[1] != rows)
        if self.lights:
            self._reported[2] = self.lit()
            word = "corners" if self._spec["lights"].endswith("corners") else "leds"
            lines += [("event %s %s" % (word, self._reported[2])).strip()] * (
                self._reported[2] != lit
            )
        return lines

    def lose_power(self) -> None:
        self._writes += 1
        for part in (self.display, self.lights):
            if part:
                part.power_on()

    def rows(self) -> list[str]:
        return [row.rstrip() for row in self.display.rows()] if self.display else []

    def lit(self) -> str:
        """Each place that is lit, with its colour."""
        colours = self.lights.colours() if self.lights else []
        lit = {
            "%s=%02x%02x%02x" % ((at,) + rgb) for at, rgb in zip(self._places, colours) if any(rgb)
        }
        return " ".join(sorted(lit))

    def has_knob(self, key: str) -> bool:
        """Whether a knob stands in for this key."""
        knob = self._spec["encoder_pins"] and key in ("up", "down")
        return bool(knob and self._spec["button_%s_pin" % key] is None)

    def click(self, clockwise: bool) -> Task:
        """From one detent to the next. Clockwise, A closes first."""
        first, second = (
            self._spec["encoder_pins"] if clockwise else reversed(self._spec["encoder_pins"])
        )
        for pin, closed in ((first, True), (second, True), (first, False), (second, False)):
            self._contacts.hold(pin, closed)
            if not clock.dead:
                Chip.interrupt(pin)
            yield _QUARTER_US
