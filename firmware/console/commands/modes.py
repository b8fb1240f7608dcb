"""The command that changes the game being played."""

from base.arguments import choice

from console.commands import MODES, command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from config.current import Settings
    from play.turns import Turns


@command("mode [NAME]", "chess, torres, octavius or connect4")
def mode(turns: Turns, settings: Settings, args: str) -> Task:
    if not args:
        turns.report("mode %s" % turns.mode.name)
    elif choice(args, MODES, "the mode") == turns.mode.name:
        from console.commands.game import new

        yield from new(turns, "")
    else:
        if turns.game.result:
            from console.commands.game import stop_rating

            stop_rating(turns)
        yield from settings.restart(args.lower())
