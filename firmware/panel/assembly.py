"""Puts the panel together from checked settings. Only the parts that a board has are loaded."""

from base.heap import TemporaryImports
from hardware.wiring import buttons, contacts, i2c, optional, outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Values
    from config.current import Settings
    from hardware.display import Display
    from hardware.keys import Keys
    from play.controller import GameController
    from protocol.links import Links
    from robot.scene import Scene

    from panel.lights import Driver, Lights
    from panel.panel import Panel
    from panel.view import View

_OLED_HZ = 250_000  # SoftI2C's next step up would break the bus's least time low


def build(links: Links, settings: Settings, controller: GameController, scene: Scene) -> Panel:
    """It touches no bus, so a part that is missing cannot keep the board from starting."""
    values = settings.values
    with TemporaryImports(keep=True):
        from panel.panel import Panel
        from panel.view import View

        view = View(controller, settings, scene)
        if values["lights"] != "none":
            view.lights = _lights(values, view)
        if values["display"] == "none":
            return Panel(links, view, None, None)
        from panel.screen import Screen

        display = _display(values)
        view.columns, view.rows = display.columns, display.rows
        carriage = scene.gantry.carriage
        keys = _keys(values, carriage.motors.running if carriage else bool)
        view.has_keys = keys is not None
        return Panel(links, view, Screen(display, view), keys)


def _display(values: Values) -> Display:
    kind, address = values["display"], values["display_address"]
    if kind.startswith("lcd") and values["lcd_pins"]:
        from hardware.parallel_lcd import ParallelLcd  # unbudgeted

        return ParallelLcd(outputs(values["lcd_pins"]), int(kind[3:5]), int(kind[6]))
    if kind.startswith("lcd"):
        from hardware.lcd import Lcd  # unbudgeted

        return Lcd(i2c(values), address, int(kind[3:5]), int(kind[6]))
    from hardware.oled import Oled

    return Oled(i2c(values, _OLED_HZ), address, 4 if kind.endswith("32") else 8, kind == "sh1106")


def _keys(values: Values, running: Callable[[], bool]) -> Keys | None:
    from hardware.keys import Keys

    encoder = None
    if values["encoder_pins"]:
        from hardware.encoder import Encoder

        encoder = Encoder(contacts(values["encoder_pins"]))
    names = ("up", "down", "select", "back")
    lines = [optional(buttons(values, "button_%s_pin" % name, running)) for name in names]
    return Keys(lines, encoder) if any(lines) else None


def _lights(values: Values, view: View) -> Lights:
    from panel.lights import NOWHERE, Lights

    lines, driver = outputs(values["lights_pins"]), values["lights"]
    limits = values["lights_percent"], values["lights_limit_ma"]
    leds: Driver
    if driver == "max7219":
        from hardware.max7219 import Max7219  # unbudgeted

        leds = Max7219(lines, *limits)
    elif driver.startswith("74hc595"):
        from hardware.shifted_leds import LedChain, LedMatrix  # unbudgeted

        leds = (LedMatrix if driver.endswith("matrix") else LedChain)(lines)
    else:
        from hardware.ws2812 import Ws2812

        leds = Ws2812(lines[0], *limits)
    corners, places = driver.endswith("corners"), values["lights_map"]
    if isinstance(places, str):
        size, snake = 8 + corners, places == "snake"
        places = bytes(
            [
                9 * rank + (size - 1 - file if snake and rank % 2 else file)
                for rank in range(size)
                for file in range(size)
            ]
        )
    count = len(places) if values["lights_count"] == "auto" else values["lights_count"]
    return Lights(leds, (places + bytes([NOWHERE] * count))[:count], corners, view)
