"""Commands that move the carriage alone: `jog` and `home`."""

from base.arguments import decimal
from base.errors import Refused
from motion import jogging

from console.commands import command
from console.commands.machine import gantry_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.controller import GameController


@command("jog X Y, home", "move by millimetres; find the switches, or declare the mark")
def jog(controller: GameController, args: str) -> Task:
    words = args.split()
    if len(words) != 2:
        raise Refused("argument", "jog takes two distances in mm, as in: jog 10 -2.5")
    dx, dy = (decimal(word, -4000, 4000, "a distance") for word in words)
    gantry = gantry_of(controller)
    yield from jogging.jog(gantry, dx, dy)
    controller.report(jogging.position_line(gantry))


@command()
def home(controller: GameController) -> Task:
    gantry = gantry_of(controller)
    yield from jogging.home(gantry)
    controller.report(jogging.position_line(gantry))
