"""`calibrate light`: finds where each LED is, by lighting it for a person to look at."""

from base.arguments import integer
from base.errors import Refused
from config.facts import BAD_LIGHT, BAD_LIGHT_PLACE, LIGHT, NO_LIGHTS

from console.commands.machine import trials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from config.current import Settings
    from panel.panel import Panel
    from play.turns import Turns
    from protocol.links import Links


def light(turns: Turns, links: Links, settings: Settings, number: str, place: str) -> None:
    """Light that LED alone; or, with its place, store that."""
    panel: Panel | None = links.panel  # type: ignore[assignment]
    if not (panel and panel.view.lights):
        raise Refused(NO_LIGHTS)
    from panel.text import place_name

    lights = panel.view.lights
    if number == "off":
        panel.view.alone = None
        return
    names = [place_name(each) for each in lights.places]
    index = integer(number, 1, len(names), BAD_LIGHT) - 1
    size = 9 if lights.corners else 8
    if not place:
        panel.view.alone = index
    elif place == "--" or (
        len(place) == 2 and place[0] in "abcdefghi"[:size] and place[1] in "123456789"[:size]
    ):
        names[index] = place
        trials().change(turns, settings, {"lights_map": "".join(names)})
    else:
        raise Refused(BAD_LIGHT_PLACE, "i9" if lights.corners else "h8")
    links.reply(LIGHT, index + 1, len(names), names[index])
