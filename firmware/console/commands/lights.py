"""`calibrate light`: finds where each LED is, by lighting it for a person to look at."""

from base.arguments import is_integer
from base.errors import Refused

from console.commands.machine import trials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from config.current import Settings
    from panel.panel import Panel
    from play.controller import GameController
    from protocol.links import Links


def light(
    controller: GameController, links: Links, settings: Settings, number: str, place: str
) -> None:
    """Light that LED alone; or, with its place, store that."""
    panel: Panel | None = links.panel  # type: ignore[assignment]
    if not (panel and panel.view.lights):
        raise Refused("setting", "this board has no lights: see `get lights`")
    from panel.text import place_name

    lights = panel.view.lights
    if number == "off":
        panel.view.alone = None
        return
    names = [place_name(each) for each in lights.places]
    if not is_integer(number, 1, len(names)):
        raise Refused(
            "argument", "the LED must be off, or a whole number from 1 to %d" % len(names)
        )
    index = int(number) - 1
    size = 9 if lights.corners else 8
    if not place:
        panel.view.alone = index
    elif place == "--" or (
        len(place) == 2 and place[0] in "abcdefghi"[:size] and place[1] in "123456789"[:size]
    ):
        names[index] = place
        trials().change(controller, settings, {"lights_map": "".join(names)})
    else:
        raise Refused(
            "argument",
            "its place must be a1 to %s, or -- for none" % ("i9" if lights.corners else "h8"),
        )
    links.reply("light %d of %d at %s" % (index + 1, len(names), names[index]))
