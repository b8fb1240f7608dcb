"""The command that changes the game being played."""

from base.arguments import choice
from play import changes

from console.commands import MODES, command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from config.current import Settings
    from play.controller import GameController


@command("mode [NAME]", "chess, torres, octavius or connect4")
def mode(controller: GameController, settings: Settings, args: str) -> Task:
    if not args:
        controller.report("mode %s" % controller.mode.name)
    elif choice(args, MODES, "the mode") == controller.mode.name:
        from console.commands.game import new

        yield from new(controller, "")
    else:
        if controller.game.result:
            from console.commands.game import stop_rating

            stop_rating(controller)
        if controller.game.terms:
            changes.warn(controller, changes.keep(controller))
        yield from settings.restart(args.lower())
